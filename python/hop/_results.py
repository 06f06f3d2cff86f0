"""What all results share: a short text, a picture, and pickling."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from . import _hop
from ._arguments import Array, ImageSize, Path

Native = TypeVar("Native")
Value = TypeVar("Value")


class lazy(Generic[Value]):
    """An attribute that is computed once. Before Python 3.12, `cached_property` takes a lock."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


class Pictured:
    """Something that a notebook shows as the picture which the command's --plot draws."""

    def _drawing(self) -> _hop.Drawing:
        raise NotImplementedError

    def plot(self, path: Path, size: ImageSize = None) -> None:
        """Save the picture as .png, .svg or .gif. A GIF of a recall or a tour is animated.

        `size` is in pixels, such as "1920x1080" or (1920, 1080). By default the picture is 1200 wide.
        """
        self._drawing().save(path, {"size": size})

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


class Searched(Result[_hop.Answer]):
    """What `tsp`, `qap` and `solve` all give.

    Attributes:
        stop: Why the search ended, such as "limit" or "target".
        seconds: The time that the search took.
        history: The columns `seconds` and `value`, with a row for each new best value.
        read: Each line and column of a file that was not taken as data.
    """

    def __init__(self, outcome: dict[str, Any], notes: list[str]) -> None:
        self._native = outcome["answer"]
        self.stop: str = outcome["solution"]["stop"]
        self.seconds: float = outcome["seconds"]
        self.history = history_of(outcome["solution"]["history"])
        self.read = notes

    def save(self, path: Path) -> None:
        """Write the solution as the command's -o does, in the form that `start` reads."""
        self._original().save(path)

    def _drawing(self) -> _hop.Drawing:
        return self._original().drawing()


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
        filled = [name for name in self if any(row[name] for row in self.rows)]
        return f"<Table of {count(len(self.rows), 'row')}: {', '.join(filled)}>"

    def _drawing(self) -> _hop.Drawing:
        return self._original()


def _column(cells: list[Any]) -> Array:
    known = [cell for cell in cells if cell is not None]
    if all(isinstance(cell, (int, float)) for cell in known):
        return np.array([np.nan if cell is None else cell for cell in cells])
    return np.fromiter(cells, object, len(cells))


def history_of(improvements: list[dict[str, float]]) -> dict[str, Array]:
    """The columns `seconds` and `value`, with a row for each new best value."""
    return {name: np.array([best[name] for best in improvements]) for name in ("seconds", "value")}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
