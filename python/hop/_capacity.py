"""Sweeps over the load."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _hop
from ._arguments import indices, listed
from ._choices import Order, Rule, Separation, Similarity, Tie, Update
from ._results import Table

# The arguments that take lists, by the kind of their values.
NUMBERS = ("loads", "noise", "gaussian", "temperature", "activity", "theta", "beta", "dilute")
COUNTS = ("neurons", "patterns", "sweeps", "degree", "unlearn")
NAMES = ("rule", "similarity", "separation")


def capacity(
    *,
    neurons: ArrayLike,
    loads: ArrayLike | None = None,
    patterns: ArrayLike | None = None,
    rule: Rule | Sequence[Rule] = None,
    noise: ArrayLike | None = None,
    gaussian: ArrayLike | None = None,
    temperature: ArrayLike | None = None,
    sweeps: ArrayLike | None = None,
    activity: ArrayLike | None = None,
    theta: ArrayLike | None = None,
    beta: ArrayLike | None = None,
    degree: ArrayLike | None = None,
    similarity: Similarity | Sequence[Similarity] = None,
    separation: Separation | Sequence[Separation] = None,
    dilute: ArrayLike | None = None,
    unlearn: ArrayLike | None = None,
    asymmetric: bool = False,
    unlearn_rate: float | None = None,
    keep_diagonal: bool = False,
    sequence: bool = False,
    trials: int | None = None,
    histogram: bool = False,
    bam: int | Literal[True] | None = None,
    burn_in: int | None = None,
    update: Update = None,
    order: Order = None,
    tie: Tie = None,
    shard: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> Table:
    """Measure how many random patterns a rule holds, with a row for each point of a grid.

    >>> hop.capacity(neurons=200, loads=[0.02, 0.3], trials=10).exact.tolist()
    [1.0, 0.0]

    Each argument up to `unlearn` takes one value or several.

    Args:
        neurons: The size of the network.
        loads, patterns: Patterns per neuron, or else their number.
        rule: By default Hebb's, or the one that the other arguments belong to.
        activity: The share of high neurons in each pattern.
        histogram: Count the cues of each row by their number of wrong bits.
        trials: The cues for each row; 100 by default.
        bam: Measure a BAM, with this many neurons in Y, or with True as many as in X.
        shard: Run only one share of the rows, such as "1/4". `merge_capacity` joins the shares.

    The other arguments are those of `store` and `Memory.recall`.
    """
    keywords = locals().copy()
    for name in NUMBERS:
        keywords[name] = listed(keywords[name], name)
    for name in COUNTS:
        keywords[name] = indices(listed(keywords[name], name), name)
    for name in NAMES:
        if keywords[name] is not None:
            keywords[name] = np.atleast_1d(keywords[name]).tolist()
    if bam is True:
        if len(keywords["neurons"]) != 1:
            raise ValueError("with several numbers of neurons, bam must be the size of Y")
        keywords["bam"] = keywords["neurons"][0]
    return Table(*_hop.capacity(keywords))


def merge_capacity(shards: Iterable[Table]) -> Table:
    """Join the tables of all the shards of a sweep, into just the rows of a single run."""
    return Table(*_hop.merge_capacity([shard.rows for shard in shards]))
