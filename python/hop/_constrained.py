"""Problems with constraints."""

from collections.abc import Mapping
from typing import Any, Literal

from . import _frames, _hop
from ._arguments import Path, indices, is_path
from ._results import Searched, count


class ConstrainedResult(Searched):
    """The result of `solve`: the best feasible state found, or else the least broken one.

    Attributes:
        solution: The value of each variable, by its name.
        objective: The objective there.
        feasible: Whether every row holds.
        broken: The names of the rows that do not.
        proved: Whether it is certain that no state is better or, if this one is infeasible, that
            none is feasible.
        sense: "minimize" or "maximize".
        format: The format that the file was read in.
        offset: The constant term of the exported QUBO, if there is one.
    """

    def __init__(
        self, problem: _hop.Constrained, outcome: dict[str, Any], offset: float | None
    ) -> None:
        super().__init__(outcome, problem.notes)
        found = outcome["solution"]
        self.solution: dict[str, int] = dict(zip(problem.names, found["values"], strict=True))
        self.objective: float = found["objective"]
        self.broken: list[str] = found["broken"]
        self.feasible = not self.broken
        self.proved: bool = found["is_proved"]
        self.sense = problem.sense
        self.format = problem.format
        self.offset = offset

    def __repr__(self) -> str:
        state = "feasible" if self.feasible else f"breaks {count(len(self.broken), 'row')}"
        variables = count(len(self.solution), "variable")
        return f"<ConstrainedResult: objective {self.objective:.12g}, {variables}, {state}>"


def solve(
    path: Path,
    *,
    time: float | str | None = None,
    sweeps: int | None = None,
    target: float | None = None,
    start: Mapping[str, int] | Path | None = None,
    format: Literal["lp", "mps", "opb"] | None = None,
    export_qubo: Path | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> ConstrainedResult:
    """Solve a problem with whole variables and linear rows. For dimod's models, see `hop.dimod`.

    >>> from pathlib import Path
    >>> text = "Maximize\\n 3 x + 2 y\\nSubject To\\n x + y <= 1\\nBinary\\n x y\\nEnd"
    >>> _ = Path("model.lp").write_text(text)
    >>> hop.solve("model.lp").solution
    {'x': 1, 'y': 0}

    Args:
        path: An LP, MPS or OPB file, gzipped or not.
        start: Values by name, which need not be feasible, or a file of them. The rest are 0.
        format: The format of a file whose name and first word do not tell it.
        export_qubo: Also write the problem to this file, as a QUBO with penalties.

    The other arguments are those of `qubo`.
    """
    keywords = locals().copy()
    if not is_path(path):
        raise ValueError(
            "expected the path of a file; hop.dimod.HopCQMSampler takes dimod's models"
        )
    problem = _hop.Constrained.read(path, keywords)
    start = _frames.by_name(start)
    if isinstance(start, Mapping):
        keywords["start"] = indices(_in_order_of(problem.names, start), "start")
    offset = None if export_qubo is None else problem.export_qubo(export_qubo, keywords)
    return ConstrainedResult(problem, problem.solve(keywords), offset)


def _in_order_of(names: list[str], start: Mapping[str, int]) -> list[int]:
    """The values of a start, in which a variable that is left out is 0."""
    known = set(names)
    for name in start:
        if name not in known:
            raise ValueError(f"start: there is no variable {name!r}")
    return [start.get(name, 0) for name in names]
