"""Hopfield networks for associative memory and for optimisation.

>>> import hop
>>> memory = hop.store([[1, 1, 1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]])
>>> memory.recall([1, 1, 1, 0, 0, 0, 0, 0])
<Recall: stored, nearest '0', overlap 1>

`store`, `store_pairs`, `network` and `load` make a `Memory`, and `capacity` measures a rule.
`tsp`, `qubo`, `maxcut`, `qap` and `solve` optimise, and `hop.dimod` has samplers for dimod.

Keywords are the flags of the `hop` command, and indices count from 0. Bad input raises ValueError
or OSError, as does a keyword that would have no effect. These three are common to most calls:

    seed: The same seed gives the same result, unless the budget is one of time.
    threads: How many threads may work; by default one for each core.
    max_memory: The most that a job may take, in bytes or as a text such as "16GB"; 8 GB by default.
"""

from . import _hop
from ._assignment import AssignmentResult, qap
from ._capacity import capacity, merge_capacity
from ._constrained import ConstrainedResult, solve
from ._memory import Memory
from ._patterns import Patterns, read_patterns
from ._quadratic import CutResult, QuboResult, maxcut, qubo
from ._recall import Recall, Trace
from ._results import Table
from ._states import Attractor, SampledAttractor, SampledStates, States
from ._store import load, network, store, store_pairs
from ._tours import TourResult, tsp

__version__: str = _hop.VERSION

__all__ = [
    "AssignmentResult",
    "Attractor",
    "ConstrainedResult",
    "CutResult",
    "Memory",
    "Patterns",
    "QuboResult",
    "Recall",
    "SampledAttractor",
    "SampledStates",
    "States",
    "Table",
    "TourResult",
    "Trace",
    "capacity",
    "load",
    "maxcut",
    "merge_capacity",
    "network",
    "qap",
    "qubo",
    "read_patterns",
    "solve",
    "store",
    "store_pairs",
    "tsp",
]
