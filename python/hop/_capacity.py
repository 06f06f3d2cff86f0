"""Sweeps over the load."""

from collections.abc import Iterable, Sequence

from numpy.typing import ArrayLike

from . import _hop
from ._arguments import listed
from ._memory import Order, Rule, Tie, Update
from ._results import Table


def capacity(
    *,
    neurons: int,
    loads: ArrayLike,
    rule: Rule | Sequence[Rule] = "hebb",
    noise: ArrayLike | None = None,
    temperature: ArrayLike | None = None,
    trials: int | None = None,
    beta: float | None = None,
    degree: int | None = None,
    bam: int | None = None,
    update: Update | None = None,
    order: Order | None = None,
    tie: Tie | None = None,
    sweeps: int | None = None,
    shard: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> Table:
    """Measure how many random patterns a rule holds, with a row for each point of a grid.

    >>> hop.capacity(neurons=200, loads=[0.02, 0.3], trials=10).exact.tolist()
    [1.0, 0.0]

    Args:
        neurons: The size of the network.
        loads: Patterns per neuron.
        rule: One rule or several.
        noise: The shares of bits flipped in the cues; 0 by default.
        temperature: The temperatures; 0 by default.
        trials: The cues for each row; 100 by default.
        bam: Measure a BAM, with this many neurons in Y.
        shard: Run only one share of the rows, such as "1/4". `merge_capacity` joins the shares.

    The other arguments are those of `store` and `Memory.recall`.
    """
    keywords = locals().copy()
    for name in ("loads", "noise", "temperature"):
        keywords[name] = listed(keywords[name], name)
    keywords["rule"] = [rule] if isinstance(rule, str) else rule
    return Table(*_hop.capacity(keywords))


def merge_capacity(shards: Iterable[Table]) -> Table:
    """Join the tables of all the shards of a sweep, into just the rows of a single run."""
    return Table(*_hop.merge_capacity([shard.rows for shard in shards]))
