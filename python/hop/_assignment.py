"""Quadratic assignment."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _frames, _hop
from ._arguments import Array, Path, indices, is_path, matrix
from ._results import Searched


class AssignmentResult(Searched):
    """The result of `qap`.

    Attributes:
        assignment: The index of each facility's location.
        cost: The sum of flow times distance.
        facilities, locations: The names of the rows of each file or data frame, if it has any.
    """

    def __init__(self, outcome: dict[str, Any]) -> None:
        super().__init__(outcome, outcome["notes"])
        self.assignment: Array = np.array(outcome["solution"]["assignment"])
        self.cost: float = outcome["solution"]["cost"]
        self.facilities: list[str] | None = outcome["facilities"]
        self.locations: list[str] | None = outcome["locations"]

    def __repr__(self) -> str:
        return f"<AssignmentResult: cost {self.cost:.12g}, size {len(self.assignment)}>"


def qap(
    flow: ArrayLike | Path,
    distance: ArrayLike | Path | None = None,
    *,
    time: float | str | None = None,
    sweeps: int | None = None,
    target: float | None = None,
    start: ArrayLike | Path | None = None,
    header: bool | None = None,
    labels: str | int | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> AssignmentResult:
    """Give each facility a location of its own, so that the sum of flow times distance is least.

    >>> flow = [[0, 5, 5], [5, 0, 0], [5, 0, 0]]
    >>> result = hop.qap(flow, distance=[[0, 1, 2], [1, 0, 1], [2, 1, 0]])
    >>> result.cost, result.assignment[0].item()
    (20.0, 1)

    Args:
        flow: The flow from each facility to each; or a QAPLIB file, which has the distances too.
        distance: The distance from each location to each, or one triangle of them. Both may be
            files, or data frames whose columns are matched to their rows by name.
        start: An assignment to improve, or a file of one.

    The other arguments are those of `qubo`.
    """
    start = indices(start, "start")
    keywords = locals().copy()
    flow, keywords["facilities"] = _square(flow, "flow")
    if distance is None:
        return AssignmentResult(_hop.qap(flow, None, keywords))
    distance, keywords["locations"] = _square(distance, "distance")
    return AssignmentResult(_hop.qap(flow, distance, keywords))


def _square(source: Any, name: str) -> tuple[Array | Path, list[str] | None]:
    """A file, or else a matrix with the names of its rows."""
    if is_path(source):
        return source, None
    values, names = _frames.square(source, name)
    return matrix(values, name), None if names is None else _frames.texts(names)
