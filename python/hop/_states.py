"""Attractors: all those of a small network, or a sample of any network's."""

from dataclasses import dataclass, field
from typing import Any

from . import _hop
from ._arguments import Array
from ._results import Result, count, lazy


@dataclass(frozen=True, eq=False)
class Attractor:
    """A fixed point, or a set of states that the network never leaves.

    Attributes:
        states: Its states, one in each row.
        size: The number of those.
        basin: How many states can reach it. Asynchronous basins may overlap.
        share: That number as a share of all.
        energy: The lowest energy among its states.
        kind: A few words on it, such as "stored A" or "2-cycle".
    """

    kind: str
    size: int
    basin: int
    share: float
    energy: float
    states: Array = field(repr=False)


@dataclass(frozen=True, eq=False)
class SampledAttractor(Attractor):
    """An attractor that random starts reached. Its `basin` counts them, and `states` has one row.

    Its `outcome`, `nearest`, `overlap` and `parts` are as in a `Recall`.
    """

    outcome: str | None = field(repr=False)
    nearest: int | None = field(repr=False)
    overlap: float | None = field(repr=False)
    parts: list[dict[str, Any]] = field(repr=False)


class SampledStates(Result[_hop.Drawing]):
    """The attractors that some random starts reached.

    Attributes:
        starts: The number of starts.
        unsettled: How many of them reached neither a fixed point nor a cycle.
        attractors: The attractors, with the most often reached first.
        attractor_count: The number of those.
        seconds: The time that the runs took.
    """

    def __init__(self, sampled: dict[str, Any]) -> None:
        self._native = sampled["drawing"]
        self.starts: int = sampled["starts"]
        self.unsettled: int = sampled["unsettled"]
        self.attractors = [SampledAttractor(**found) for found in sampled["attractors"]]
        self.attractor_count = len(self.attractors)
        self.seconds: float = sampled["seconds"]

    def __repr__(self) -> str:
        attractors = count(self.attractor_count, "attractor")
        return f"<SampledStates from {count(self.starts, 'start')}: {attractors}>"

    def _drawing(self) -> _hop.Drawing:
        return self._original()


class States(Result[_hop.StateSpace]):
    """Every state of a network. A state's number is its row in `states`.

    Attributes:
        neurons: The number of neurons.
        attractors: The attractors, by rising energy. Of very many, only the lowest are here.
        attractor_count: How many there are in all.
        energy: The energy of each state.
        seconds: The time that the search took.
    """

    def __init__(self, space: _hop.StateSpace) -> None:
        self._native = space
        self.neurons = space.neurons
        self.attractors = [Attractor(**found) for found in space.attractors()]
        self.attractor_count = space.attractor_count
        self.energy = space.energies()
        self.seconds = space.seconds

    @lazy
    def states(self) -> Array:
        """Every state, one in each row."""
        return self._original().states()

    def next(self, number: int) -> dict[int, float]:
        """The numbers of the states that one update leads to, with their probabilities."""
        if not 0 <= number < len(self.energy):
            raise ValueError(f"there is no state with the number {number}")
        return dict(self._original().transitions(number))

    def dot(self) -> str:
        """The states and their moves as a graph for Graphviz."""
        return self._original().dot()

    def __repr__(self) -> str:
        attractors = count(self.attractor_count, "attractor")
        return f"<States of {count(self.neurons, 'neuron')}: {attractors}>"

    def _drawing(self) -> _hop.Drawing:
        return self._original().drawing()
