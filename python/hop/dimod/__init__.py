"""Samplers for dimod's models. They need the extra `dimod`.

>>> from hop.dimod import HopSampler
>>> HopSampler().sample_qubo({("a", "a"): -1, ("a", "b"): 2}, num_reads=10).first.energy.item()
-1.0
"""

from ._bqm import HopSampler
from ._cqm import HopCQMSampler

__all__ = ["HopCQMSampler", "HopSampler"]
