"""QUBO, Ising and Max-Cut."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _frames, _hop, _terms
from ._arguments import Array, Path, cells, is_path, listed, matrix, numbers
from ._choices import Method
from ._results import Result, count, history_of


class Prepared(NamedTuple):
    """A problem, the names of its variables, the notes on reading it, and a search's arguments."""

    problem: _hop.Quadratic
    names: Sequence[Hashable]
    notes: list[str]
    keywords: dict[str, Any]


class QuadraticResult(Result[_hop.QuadraticAnswer]):
    """What `qubo` and `maxcut` both give.

    Attributes:
        solution: The value of each variable in the best state.
        names: What the problem calls each variable, in the order of `solution`.
        samples: If they were asked for, a record of each run, with the best first.
        method: The method that found the solution, or "exact".
        optimal: Whether the solution is proved to be the best.
        stop: Why the search ended, such as "limit" or "target".
        sense: "minimize" or "maximize".
        seconds: The time that the search took.
        history: The columns `seconds` and `value`, with a row for each new best value.
        format: The format that a file was read in.
        read: Each line and column of a file that was not taken as data.
    """

    _value_name: str

    def __init__(self, prepared: Prepared) -> None:
        problem, names, notes, keywords = prepared
        has_samples = keywords["samples"] is not None
        answer = problem.sample(keywords) if has_samples else problem.solve(keywords)
        values = answer.values()
        best_first = np.argsort(-values if problem.sense == "maximize" else values, kind="stable")
        states = answer.states()[best_first]

        self._native = answer
        self._value = float(values[best_first[0]])
        self.solution: Array = states[0].astype(int)
        self.names = names
        self.samples = self._records(states, values[best_first]) if has_samples else None
        self.method = answer.method or "exact"
        self.optimal = answer.method is None
        self.stop = answer.stop
        self.sense = problem.sense
        self.seconds = answer.seconds
        self.history = history_of(answer.history)
        self.format = problem.format
        self.read = notes

    def by_name(self) -> dict[Hashable, int]:
        """The solution as a dictionary from each variable's name to its value."""
        return dict(zip(self.names, self.solution.tolist(), strict=True))

    def save(self, path: Path) -> None:
        """Write the solution or the samples, as text or .npy, in the form that `start` reads."""
        self._original().save(path, self._texts_of_names())

    def __repr__(self) -> str:
        parts = [f"{self._value_name} {self._value:.12g}", count(len(self.names), "variable")]
        if self.samples is not None:
            parts.append(count(len(self.samples), "sample"))
        parts.append("optimal" if self.optimal else f"by {self.method}")
        return f"<{type(self).__name__}: {', '.join(parts)}>"

    def _records(self, states: Array, values: Array) -> np.recarray[Any, Any]:
        fields = [("solution", states.dtype, states.shape[1:]), (self._value_name, values.dtype)]
        return np.rec.fromarrays([states, values], dtype=np.dtype(fields))

    def _texts_of_names(self) -> list[str] | None:
        """The names, unless the compiled module has them already."""
        is_known = self.format is not None or isinstance(self.names, range)
        return None if is_known else [str(name) for name in self.names]

    def _drawing(self) -> _hop.Drawing:
        return self._original().drawing(self._texts_of_names())


class QuboResult(QuadraticResult):
    """The result of `qubo`. Each of its `samples` has a `solution` and an `objective`."""

    _value_name = "objective"

    @property
    def objective(self) -> float:
        """The value of the solution."""
        return self._value


class CutResult(QuadraticResult):
    """The result of `maxcut`. Its `solution` has side 0 or 1 for each node."""

    _value_name = "cut"

    @property
    def cut(self) -> float:
        """The weight of the edges between the two sides."""
        return self._value


def qubo(
    q: Any,
    *,
    vartype: Literal["binary", "spin"] | None = None,
    maximize: bool = False,
    time: float | str | None = None,
    sweeps: int | None = None,
    target: float | None = None,
    method: Method = None,
    start: ArrayLike | Mapping[Any, int] | Path | None = None,
    samples: int | None = None,
    temperature: ArrayLike | None = None,
    format: Literal["qbsolv", "biqmac", "coo", "matrix"] | None = None,
    problem: int | None = None,
    header: bool | None = None,
    labels: str | int | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> QuboResult:
    """Minimise a quadratic function of binary variables or spins.

    >>> hop.qubo([[-1, 3], [0, -2]]).solution
    array([0, 1])
    >>> hop.qubo({("a", "a"): 1, ("a", "b"): 2}, vartype="spin").by_name()
    {'a': -1, 'b': 1}

    Args:
        q: A dense or SciPy sparse matrix or a data frame, whose objective is `x @ q @ x`; a
            dictionary `{(i, j): value}`, in which `(i, i)` is a linear term; a dimod model; or
            a file.
        vartype: Whether the variables are 0 and 1 (the default), or -1 and +1.
        maximize: Look for the highest value instead.
        time: Search for this many seconds. By default the work follows from the size.
        sweeps: The sweeps for each replica or sample, in place of a time.
        target: Stop once this value is reached.
        method: By default those that suit the problem compete, and a tiny one is solved exactly.
        start: A solution to improve, or several in rows, or a file of them.
        samples: Make this many independent runs, and keep them all.
        temperature: Hold the samples at this temperature, or at each of these in turn.
        format: The format of a file that does not declare one.
        problem: Which problem of an OR-Library file to solve, from 0.
        header, labels: As for `read_patterns`.
        seed, threads, max_memory: See `help(hop)`.
    """
    keywords = locals().copy()
    if hasattr(q, "to_numpy_vectors"):
        if vartype is not None:
            raise ValueError("vartype has no effect on a dimod model, which has its own")
        terms = _terms.of_bqm(q)._replace(names=list(q.variables))
        return QuboResult(_prepare(terms, False, keywords | _terms.constants_of_bqm(q)))
    source = _terms.of_dictionary(q) if _terms.is_dictionary(q) else q
    return QuboResult(_prepare(source, False, keywords))


def maxcut(
    graph: Any,
    *,
    time: float | str | None = None,
    sweeps: int | None = None,
    target: float | None = None,
    method: Method = None,
    start: ArrayLike | Mapping[Any, int] | Path | None = None,
    samples: int | None = None,
    temperature: ArrayLike | None = None,
    format: Literal["gset", "dimacs", "edges", "matrix"] | None = None,
    header: bool | None = None,
    labels: str | int | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> CutResult:
    """Split a graph so that the edges across weigh the most.

    >>> hop.maxcut({("a", "b"): 1, ("b", "c"): 2, ("c", "a"): 3}).cut
    5.0

    Args:
        graph: A symmetric or triangular matrix, dense or SciPy sparse; a NetworkX graph, whose
            edges weigh their "weight", their only numeric attribute, or else 1; a dictionary
            `{(a, b): weight}`; or a file.

    The other arguments are those of `qubo`.
    """
    keywords = locals().copy()
    if _terms.is_graph(graph):
        graph = _terms.of_graph(graph)
    elif _terms.is_dictionary(graph):
        graph = _terms.of_dictionary(graph)
    return CutResult(_prepare(graph, True, keywords))


def _prepare(source: Any, is_cut: bool, keywords: dict[str, Any]) -> Prepared:
    names: Sequence[Hashable]
    notes: list[str] = []
    if isinstance(source, _terms.Terms):
        problem = _hop.Quadratic.of_terms(source.entries, is_cut, keywords)
        names = source.names
        notes = list(source.notes)
    elif is_path(source):
        problem = _hop.Quadratic.read(source, is_cut, keywords)
        names = problem.names
        notes = problem.notes
    else:
        values, row_names = _frames.square(source, "the matrix")
        problem = _hop.Quadratic.of_matrix(cells(values, "the matrix"), is_cut, keywords)
        names = row_names or range(problem.variables)
    converted = {
        "start": _starts(_frames.by_name(keywords["start"]), names),
        "temperature": listed(keywords["temperature"], "temperature"),
    }
    return Prepared(problem, names, notes, keywords | converted)


def _starts(start: Any, names: Sequence[Hashable]) -> Array | Path | None:
    if start is None or is_path(start):
        return start
    if isinstance(start, Mapping):
        start = _terms.in_order_of(names, start)
    return matrix(np.atleast_2d(numbers(start, "start")), "start")
