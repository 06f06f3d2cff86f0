"""Data frames, whose rows and columns have names that mean what they would in a file."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from . import _hop
from ._arguments import Array, matrix


class Labelled(NamedTuple):
    """A matrix, with the names of its rows if it has any."""

    values: Any
    names: list[Hashable] | None


class Points(NamedTuple):
    """Coordinates, with their metric and the names of their rows if those are known."""

    values: Array
    metric: str | None
    names: list[Hashable] | None


def is_frame(value: object) -> bool:
    """Whether it is a data frame, which is told without importing pandas."""
    return hasattr(value, "columns")


def texts(names: Iterable[Hashable]) -> list[str]:
    return [str(name) for name in names]


def by_name(values: Any) -> Any:
    """A series whose index has names as a dictionary. Anything else stays as it is."""
    is_named = hasattr(values, "to_dict") and not is_frame(values) and row_names(values)
    return values.to_dict() if is_named else values


def row_names(frame: Any) -> list[Hashable] | None:
    """The index of a frame or a series, unless it only counts the rows from 0."""
    names = list(getattr(frame, "index", ()))
    return None if names == list(range(len(names))) else names


def square(values: Any, name: str) -> Labelled:
    """A frame's numbers, with its columns in the order of its rows. Anything else stays as it is."""
    if not is_frame(values):
        return Labelled(values, None)
    names = row_names(values)
    columns = texts(values.columns)
    rows: list[str] | None = texts(range(len(values)) if names is None else names)
    # An index that only counts is no name, unless the columns have just those numbers.
    if names is None and set(rows or ()) != set(columns):
        rows = None
    places = _hop.match_columns(name, rows, columns)
    array = matrix(values, name)
    is_in_order = places is None or places == sorted(places)
    return Labelled(array if is_in_order else array[:, places], names)


def points(values: Any, metric: str | None) -> Points:
    """The columns that a frame heads as coordinates in this metric or any, or else all of them."""
    if not is_frame(values):
        return Points(matrix(values, "points"), metric, None)
    names = row_names(values)
    headings = list(values.columns)
    axes = _hop.named_axes(texts(headings))
    if axes is not None:
        places, named_metric = axes
        if metric in (None, named_metric):
            values = values[[headings[place] for place in places]]
            metric = named_metric
    return Points(matrix(values, "points"), metric, names)
