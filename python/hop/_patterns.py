"""Patterns and cues, from arrays of any shape, from words, images and files."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _frames, _hop, _images
from ._arguments import Array, ImageSize, Paths, as_paths, is_path, numbers

Shape: TypeAlias = tuple[int, ...]

# Arrays, data frames and images all count as ArrayLike. A mapping's keys are labels.
Given: TypeAlias = ArrayLike | Paths | Mapping[Any, Any]


class Patterns(np.ndarray[Any, np.dtype[Any]]):
    """An array of patterns from `read_patterns`, which also tells `store` where they came from.

    A slice of it, or anything computed from it, has only the numbers.

    Attributes:
        labels: A label for each pattern.
        read: Each line and column of the files that was not taken as data.
    """

    labels: list[str] | None = None
    read: list[str] | None = None
    _catalog: dict[str, Any] | None = None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else array.view(np.ndarray)


class Rows(NamedTuple):
    """An array with a pattern in each row."""

    rows: Array
    shape: Shape
    labels: list[str] | None = None
    catalog: dict[str, Any] | None = None
    columns: list[str] | None = None


class Files(NamedTuple):
    """Files, or images in memory whose `contents` stand for files."""

    paths: list[str]
    are_words: bool = False
    contents: list[bytes] | None = None
    labels: list[str] | None = None


class Words(NamedTuple):
    words: list[str]


Source: TypeAlias = Rows | Files | Words


def read_patterns(
    path: Paths,
    *,
    size: ImageSize = None,
    threshold: float | None = None,
    words: bool = False,
    real: bool = False,
    grey: bool = False,
    header: bool | None = None,
    labels: str | int | None = None,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> Patterns:
    """Read tables, drawings, arrays, images or folders of them, as `hop store` does.

    >>> digits = hop.read_patterns("samples/digits")
    >>> digits.shape, digits.labels[:3]
    ((10, 18, 11), ['0', '1', '2'])

    Args:
        path: A file or a folder, or a list of them.
        size: Scale images to this size, such as "64x48" or (64, 48), which is 64 wide.
        threshold: Numbers above it are high, and pixels darker than it (0 to 1) are ink.
        words: Read a word from each line of text.
        real: Keep the values and any colours, for softmax memory.
        grey: Keep the values, but make colours grey.
        header: Whether the first row of a table names its columns.
        labels: The column of a table that holds labels: its name, its index, or "none".
        threads, max_memory: See `help(hop)`.
    """
    real = real or grey
    keywords = locals().copy()
    paths = as_paths(path)
    if paths is None:
        raise ValueError(f"expected a path or a list of paths, not {path!r}")
    read = _hop.read_patterns(Files(paths, words), keywords)
    patterns = read["rows"].reshape(-1, *read["shape"]).view(Patterns)
    patterns.labels = read["catalog"]["labels"]
    patterns.read = read["notes"]
    patterns._catalog = read["catalog"]
    return patterns


def source(patterns: Any, are_words: bool = False, layer: dict[str, Any] | None = None) -> Source:
    """Patterns in any form. They may have any shape, unless they are to join those of this layer."""
    if isinstance(patterns, Mapping):
        return with_labels(source(list(patterns.values()), are_words, layer), patterns)
    texts = as_paths(patterns)
    if texts is not None:
        # One word alone would make no memory, so there a text is a file.
        is_one_file = layer is None and is_path(patterns)
        are_files = not are_words or is_one_file or are_path_objects(patterns)
        return Files(texts, are_words) if are_files else Words(texts)
    catalog = patterns._catalog if isinstance(patterns, Patterns) else None
    if are_words and (catalog is None or catalog["form"] != "words"):
        raise ValueError("words must be a list of texts, or a file of them")
    images = _images.as_images(patterns)
    if images is not None:
        return image_files(images, first=layer["count"] if layer else 0)
    array = numbers(patterns, "the patterns")
    if layer is not None:
        return rows_for(layer, patterns, array, "the patterns")
    if array.ndim == 0:
        raise ValueError("the patterns must be an array, and not one number")
    # A vector is one pattern.
    count, *rest = array.shape if array.ndim > 1 else (1, *array.shape)
    rows = array.reshape(count, math.prod(rest))
    return Rows(rows, tuple(rest), _row_labels(patterns), catalog, _headings(patterns))


def image_files(images: list[Any], first: int = 0, prefix: str = "") -> Files:
    """Each image is labelled as its file is, or else with the prefix and a number from `first`."""
    paths = []
    for index, image in enumerate(images):
        label = _images.name_of(image) or f"{prefix}{first + index}"
        paths.append(f"<image {index}>/{label}.png")
    return Files(paths, contents=[_images.to_png(image) for image in images])


def rows_for(layer: dict[str, Any], given: Any, array: Array, name: str) -> Rows:
    """The numbers of what was given as rows for a layer, with named columns in the layer's order."""
    shape = tuple(layer["shape"])
    rows = as_rows(array, shape, name)
    catalog = given._catalog if isinstance(given, Patterns) else None
    headings = catalog.get("columns") if catalog else _headings(given)
    if headings and layer["columns"]:
        places = _hop.column_places(layer["columns"], headings)
        rows = rows if places is None else rows[:, places]
    if isinstance(given, Patterns):
        return Rows(rows, shape, given.labels, catalog)
    return Rows(rows, shape, None if is_one(array, shape) else _row_labels(given))


def _row_labels(patterns: Any) -> list[str] | None:
    names = _frames.row_names(patterns) if _frames.is_frame(patterns) else None
    return _frames.texts(names) if names else None


def _headings(patterns: Any) -> list[str] | None:
    """The names of the neurons, in a data frame or in one of its rows."""
    if _frames.is_frame(patterns):
        return _frames.texts(patterns.columns)
    return _frames.texts(patterns.index) if hasattr(patterns, "to_frame") else None


def are_path_objects(texts: Any) -> bool:
    """Whether one path or a list of them is of `Path`s, which cannot be words."""
    return isinstance(texts if is_path(texts) else texts[0], os.PathLike)


def labelled(patterns: Source, keywords: dict[str, Any]) -> Source:
    """Gives patterns the argument `labels`, if that lists them and does not name a column."""
    labels = keywords["labels"]
    if not isinstance(labels, Iterable) or isinstance(labels, str) or isinstance(patterns, Words):
        return patterns
    keywords["labels"] = None
    return with_labels(patterns, labels)


def with_labels(patterns: Source, labels: Iterable[Any]) -> Source:
    if not isinstance(patterns, Words):
        return patterns._replace(labels=_frames.texts(labels))
    raise ValueError("words are their own labels")


def is_one(array: Array, shape: Shape) -> bool:
    """Whether an array is one pattern of this shape, as it is or flat, and not a stack of them."""
    return array.shape == shape or array.shape == (math.prod(shape),)


def as_rows(array: Array, shape: Shape, name: str) -> Array:
    """One pattern of this shape or a stack of them, as rows."""
    if is_one(array, shape):
        return array.reshape(1, -1)
    neurons = math.prod(shape)
    if array.shape[1:] not in (shape, (neurons,)):
        stack = ", ".join(map(str, ("any", *shape)))
        raise ValueError(f"{name} must have the shape {shape} or ({stack}), not {array.shape}")
    return array.reshape(len(array), neurons)
