"""What users pass, in the forms that the compiled module takes."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Sequence[Path]
ImageSize: TypeAlias = str | tuple[int, int] | None

# The types that are read in place. Any other is converted to float64 first.
NATIVE_TYPES = frozenset(
    map(np.dtype, ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"])
)

# Up to this many booleans, a copy takes less time than finding out whether one is needed.
LARGEST_COPIED = 4096

# Whole numbers below this size fit in 64 bits.
LARGEST_WHOLE = np.float64(1e18)


class Entries(NamedTuple):
    """The terms of a problem, or the cells of a sparse matrix."""

    rows: NDArray[np.uintp]
    columns: NDArray[np.uintp]
    values: NDArray[np.float64]
    shape: tuple[int, ...]


def entries(rows: object, columns: object, values: object, shape: tuple[int, ...]) -> Entries:
    coefficients = numbers(values, "the coefficients").astype(np.float64, copy=False)
    if coefficients.ndim != 1:
        raise ValueError("each coefficient must be one number")
    return Entries(np.asarray(rows, np.uintp), np.asarray(columns, np.uintp), coefficients, shape)


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, (str, os.PathLike))


def as_paths(value: object) -> list[str] | None:
    """The paths or texts that a value lists, or None if it is something else."""
    if isinstance(value, np.ndarray) and value.dtype.kind not in "UO":
        return None
    if is_path(value):
        return [os.fspath(value)]
    is_list = isinstance(value, (list, tuple, np.ndarray)) and getattr(value, "ndim", 1) == 1
    items: Any = value
    if is_list and len(items) > 0 and all(map(is_path, items)):
        return [os.fspath(item) for item in items]
    return None


def is_sparse(value: object) -> bool:
    """Whether it is one of SciPy's sparse matrices, which is told without importing SciPy."""
    return hasattr(value, "tocoo")


def numbers(values: Any, name: str) -> Array:
    """An array of real numbers, which is the caller's own wherever that can be read in place."""
    if type(values) is not np.ndarray:
        values = _to_array(values, name)
    if values.dtype in NATIVE_TYPES and values.flags.aligned:
        return values
    if values.dtype.kind == "b":
        return _as_bytes(values)
    if values.dtype.kind not in "iufO":
        raise ValueError(f"{name} must be real numbers, and not {values.dtype}")
    try:
        return values.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers: {error}") from None


def _as_bytes(truths: Array) -> Array:
    """Booleans as 0 and 1. Pillow keeps True as the byte 255, which only a conversion makes 1."""
    if truths.size <= LARGEST_COPIED or truths.view(np.uint8).max() > 1:
        return truths.astype(np.uint8)
    return truths.view(np.uint8)


def _to_array(values: Any, name: str) -> Array:
    if is_sparse(values):
        return np.asarray(values.toarray())
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, numbers(values.data, name))
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be an array with rows of one length") from error


def matrix(values: object, name: str) -> Array:
    array = numbers(values, name)
    if array.ndim != 2:
        raise ValueError(f"{name} must have two axes, but the shape is {array.shape}")
    return array


def listed(values: object, name: str) -> list[Any] | None:
    """One number or several as a list. None stays None."""
    if values is None:
        return None
    array = numbers(values, name)
    if array.ndim > 1:
        raise ValueError(f"{name} must be a number or a list, but the shape is {array.shape}")
    return array.reshape(-1).tolist()


def cells(values: Any, name: str) -> Array | Entries:
    """A matrix, which stays sparse if it is."""
    if not is_sparse(values) or values.ndim != 2:
        return matrix(values, name)
    stored = values.tocoo()
    return entries(stored.row, stored.col, stored.data, stored.shape)


def indices(values: Any, name: str) -> Any:
    """A list of whole numbers. None and the path of a file stay as they are."""
    if values is None or is_path(values):
        return values
    array = numbers(values, name)
    if not ((abs(array) < LARGEST_WHOLE) & (array == array.round())).all():
        raise ValueError(f"{name} must be whole numbers of up to 18 digits")
    return array.astype(np.int64).tolist()
