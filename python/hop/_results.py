"""What all results share: a short text, a picture, and pickling."""

from typing import Any, Generic, TypeVar

import numpy as np

from . import _hop
from ._arguments import Array, Path

Native = TypeVar("Native")


class Pictured:
    """Something that a notebook shows as the picture which the command's --plot draws."""

    def _drawing(self) -> _hop.Drawing:
        raise NotImplementedError

    def plot(self, path: Path) -> None:
        """Save the picture as .png or .svg."""
        self._drawing().save(path)

    def svg(self) -> str:
        """The picture as the text of an SVG file."""
        return self._drawing().svg()

    def _repr_png_(self) -> bytes | None:
        return self._drawing().png()


class Result(Pictured, Generic[Native]):
    """A result that keeps the compiled module's own, to draw or save it. A pickle has its values."""

    _native: Native | None = None

    def _original(self) -> Native:
        if self._native is None:
            raise ValueError("this result is a copy, which has only values; use the original")
        return self._native

    def _repr_png_(self) -> bytes | None:
        return None if self._native is None else super()._repr_png_()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_native"}


class Table(Result[_hop.Drawing], dict[str, Array]):
    """Columns by name, as `pandas.DataFrame` takes them. Each is also an attribute.

    Attributes:
        rows: The same as a dictionary for each row, with None where a column has NaN.
    """

    def __init__(self, rows: list[dict[str, Any]], drawing: _hop.Drawing) -> None:
        names = rows[0] if rows else ()
        super().__init__({name: _column([row[name] for row in rows]) for name in names})
        self._native = drawing
        self.rows = rows

    def __getattr__(self, name: str) -> Array:
        if name not in self:
            raise AttributeError(f"there is no column {name!r}")
        return self[name]

    def __repr__(self) -> str:
        return f"<Table of {count(len(self.rows), 'row')}: {', '.join(self)}>"

    def _drawing(self) -> _hop.Drawing:
        return self._original()


def _column(cells: list[Any]) -> Array:
    return np.array([np.nan if cell is None else cell for cell in cells])


def history_of(improvements: list[dict[str, float]]) -> dict[str, Array]:
    """The columns `seconds` and `value`, with a row for each new best value."""
    return {name: np.array([best[name] for best in improvements]) for name in ("seconds", "value")}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
