"""The travelling salesman."""

from collections.abc import Hashable, Iterable, Sequence
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _frames, _hop, _terms
from ._arguments import Array, Path, cells, indices, is_path, listed
from ._results import Searched, count


class TourResult(Searched):
    """The result of `tsp`.

    Attributes:
        tour: The indices of the cities in visiting order, or None if no tour was found.
        length: Its length, or None.
        names: The names of the cities in visiting order, if they have any.
        broken: If there is no tour, what the best attempt breaks, with cities counted from 1.
        missing_roads: The pairs of indices of the missing roads among those.
        runs, valid_runs: How many runs were made, and how many ended in a tour.
        method: The method, unless the tour was only scored.
        offset: The constant term of the exported QUBO, if there is one.
    """

    def __init__(self, outcome: dict[str, Any], names: Sequence[Hashable] | None) -> None:
        super().__init__(outcome, outcome["notes"])
        found = outcome["solution"]
        order = found["tour"]
        names = outcome["names"] if names is None else names
        self.tour: Array | None = None if order is None else np.array(order)
        self.length: float | None = found["length"]
        self.names = None if order is None or names is None else [names[city] for city in order]
        self.broken: list[str] = found["broken"]
        self.missing_roads: list[tuple[int, int]] = found["missing_roads"]
        self.runs: int = found["runs"]
        self.valid_runs: int = found["valid_runs"]
        self.method: str | None = outcome["method"]
        self.offset: float | None = outcome["offset"]

    def __repr__(self) -> str:
        if self.tour is None:
            return f"<TourResult: no tour, {count(len(self.broken), 'constraint')} broken>"
        return f"<TourResult: length {self.length:.7g}, {count(len(self.tour), 'stop')}>"


def tsp(
    points: ArrayLike | Path | None = None,
    *,
    distances: Any = None,
    metric: Literal["euclidean", "great-circle"] | None = None,
    names: Iterable[Hashable] | None = None,
    open: bool = False,
    from_: Hashable | None = None,
    to: Hashable | None = None,
    fixed_edges: ArrayLike | None = None,
    no_road: float | Literal["none"] | None = None,
    one_way: bool = False,
    two_way: bool = False,
    time: float | str | None = None,
    rounds: int | None = None,
    target: float | None = None,
    runs: int | None = None,
    start: ArrayLike | Path | None = None,
    score: ArrayLike | Path | None = None,
    method: Literal["anneal", "tank", "discrete"] | None = None,
    cooling_steps: int | None = None,
    update: Literal["async", "sync"] | None = None,
    cool: bool = False,
    penalties: ArrayLike | None = None,
    preset: Literal[1985, "1985"] | None = None,
    export_qubo: Path | None = None,
    export_network: Path | None = None,
    header: bool | None = None,
    labels: str | int | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> TourResult:
    """Find a short round trip or path through some cities.

    >>> hop.tsp(points=[[0, 0], [1, 1], [1, 0], [0, 1]]).length
    4.0
    >>> hop.tsp(distances=[[0, 1, np.inf], [1, 0, 2], [np.inf, 2, 0]], from_=2, open=True).tour
    array([2, 1, 0])

    Args:
        points: Two or three coordinates for each city; or any file that `hop tsp` reads.
        distances: A matrix from each city to each, with inf for no road. Or only the roads: a
            SciPy sparse matrix, a NetworkX graph, or a dictionary `{(a, b): length}`.
        metric: "euclidean", or "great-circle" for latitudes and longitudes. The default is
            "euclidean", unless a data frame's headings name a latitude and a longitude.
        names: A name for each city of an array. A data frame's index gives them by default.
        open: Find a path, with no leg home.
        from_, to: The first and the last city, by index or by name. For a graph or a
            dictionary, they are nodes. A last city makes the tour an open path.
        fixed_edges: Pairs of indices of cities that must be neighbours.
        no_road: A number that stands for a missing road, as inf does.
        one_way, two_way: Which ways the roads of a dictionary or of a file's list run.
        time: Search for this many seconds. By default the work follows from the size.
        rounds: The work for each run, in place of a time.
        target: Stop once a tour is this short.
        runs: Independent runs, of which the best is kept.
        start: A tour to improve, or a file of one.
        score: Measure this tour, and solve nothing.
        method: "anneal" (the default), Hopfield and Tank's "tank", or "discrete".
        cooling_steps: For "anneal", the steps in which each part is cooled.
        update, cool: For "discrete", how neurons are updated, and whether to cool first.
        penalties, preset: The weights of the four terms, or Hopfield and Tank's own constants.
        export_qubo, export_network: Also write the penalty encoding to these files.
        header, labels: As for `read_patterns`.
        seed, threads, max_memory: See `help(hop)`.
    """
    start = indices(start, "start")
    score = indices(score, "score")
    fixed_edges = indices(fixed_edges, "fixed_edges")
    penalties = listed(penalties, "penalties")
    keywords = locals().copy()
    if (points is None) == (distances is None):
        raise ValueError("give points or distances, and not both")

    own_names: Sequence[Hashable] | None = None if names is None else list(names)
    notes: tuple[str, ...] = ()
    if is_path(points) or is_path(distances):
        source = SimpleNamespace(path=distances if points is None else points)
    elif points is not None:
        coordinates, keywords["metric"], row_names = _frames.points(points, metric)
        own_names = row_names if names is None else own_names
        source = SimpleNamespace(points=coordinates)
    elif _terms.is_graph(distances) or _terms.is_dictionary(distances):
        own_names, roads, notes = _roads(distances, keywords)
        source = SimpleNamespace(roads=roads)
    else:
        values, row_names = _frames.square(distances, "distances")
        own_names = row_names if names is None else own_names
        source = SimpleNamespace(distances=cells(values, "distances"))
    keywords["names"] = None if own_names is None else _frames.texts(own_names)
    outcome = _hop.tsp(source, keywords)
    outcome["notes"] += notes
    return TourResult(outcome, own_names)


def _roads(network: Any, keywords: dict[str, Any]) -> _terms.Terms:
    """The roads of a graph or a dictionary. The arguments that name its nodes become indices."""
    if keywords["names"] is not None:
        raise ValueError("names has no effect on roads, whose ends are the names")
    if _terms.is_graph(network):
        if not (keywords["one_way"] or keywords["two_way"]):
            keywords["one_way" if network.is_directed() else "two_way"] = True
        roads = _terms.of_graph(network)
    else:
        roads = _terms.of_dictionary(network, fills_gaps=False)
    for end in ("from_", "to"):
        if keywords[end] is not None:
            if keywords[end] not in roads.names:
                raise ValueError(f"{end}: there is no node {keywords[end]!r}")
            keywords[end] = roads.names.index(keywords[end])
    return roads
