"""Quadratic problems whose variables have names: dictionaries, graphs and dimod's models."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from numbers import Integral, Number
from typing import Any, NamedTuple

import numpy as np

from . import _hop
from ._arguments import Entries, entries, is_sparse

# Whole numbers below this are indices, even if some are unused. Larger ones may be serial numbers.
FEW_INDICES = 100_000

# The attribute that NetworkX itself weighs edges by. An edge without it weighs 1.
WEIGHT = "weight"


class Terms(NamedTuple):
    """A problem over the indices of its names, with notes on how it was understood."""

    names: Sequence[Hashable]
    entries: Entries
    notes: tuple[str, ...] = ()


def is_dictionary(value: object) -> bool:
    """One of SciPy's sparse matrices is a dictionary too, but has a shape of its own."""
    return isinstance(value, Mapping) and not is_sparse(value)


def is_graph(value: object) -> bool:
    """Whether it is one of NetworkX's graphs, which is told without importing NetworkX."""
    return hasattr(value, "edges") and hasattr(value, "is_directed")


def of_dictionary(coefficients: Mapping[Any, float], fills_gaps: bool = True) -> Terms:
    """With `fills_gaps`, a small index that no key has is a variable too."""
    for key in coefficients:
        if not (isinstance(key, tuple) and len(key) == 2):
            raise ValueError(f"each key must be a pair of variables, such as (0, 1), not {key!r}")
    names = _in_order(list(dict.fromkeys(chain.from_iterable(coefficients))), fills_gaps)
    return _indexed(names, coefficients, list(coefficients.values()))


def of_graph(graph: Any) -> Terms:
    """The edges of a NetworkX graph, over its nodes in their own order."""
    edges = list(graph.edges(data=True))
    name = _weight_attribute(attributes for *_, attributes in edges)
    notes: tuple[str, ...] = ()
    if name != WEIGHT:
        notes = (f'the attribute "{name}" as the weights',)
        for source, target, attributes in edges:
            if name not in attributes:
                raise ValueError(f"the edge from {source!r} to {target!r} has no {name!r}")
    pairs = (edge[:2] for edge in edges)
    weights = [attributes.get(name, 1) for *_, attributes in edges]
    return _indexed(list(graph.nodes), pairs, weights)._replace(notes=notes)


def _weight_attribute(edges: Iterable[Mapping[Any, Any]]) -> Hashable:
    """The key of the attribute that weighs the edges."""
    numeric: dict[str, Hashable] = {}
    for attributes in edges:
        if WEIGHT in attributes:
            return WEIGHT
        for key, value in attributes.items():
            if isinstance(value, Number) and not isinstance(value, bool):
                numeric[str(key)] = key
    name = _hop.weight_attribute(list(numeric))
    return WEIGHT if name is None else numeric[name]


def of_bqm(bqm: Any) -> Terms:
    """The biases of dimod's binary quadratic model, without its offset."""
    linear, (rows, columns, quadratic), _ = bqm.to_numpy_vectors(sort_labels=False)
    diagonal = np.arange(len(linear), dtype=rows.dtype)
    terms = entries(
        np.concatenate([diagonal, rows]),
        np.concatenate([diagonal, columns]),
        np.concatenate([linear, quadratic]),
        shape=(len(linear), len(linear)),
    )
    return Terms(bqm.variables, terms)


def constants_of_bqm(bqm: Any) -> dict[str, Any]:
    """What dimod's model has beside its biases, as arguments for the compiled module."""
    return {"vartype": bqm.vartype.name.lower(), "offset": float(bqm.offset)}


def in_order_of(names: Sequence[Hashable], start: Mapping[Any, int]) -> list[int]:
    """The values of a start that is given by name."""
    missing = [name for name in names if name not in start]
    if missing:
        raise ValueError(f"start has no value for {missing[0]!r}")
    return [start[name] for name in names]


def _in_order(names: list[Any], fills_gaps: bool) -> Sequence[Hashable]:
    """Whole numbers rise, and any other names stay as they came."""
    if not names or not all(isinstance(name, Integral) for name in names):
        return names
    if fills_gaps and min(names) >= 0 and max(names) < FEW_INDICES:
        return range(int(max(names)) + 1)
    return sorted(names)


def _indexed(names: Sequence[Hashable], pairs: Iterable[Any], values: list[Any]) -> Terms:
    index_of = {name: index for index, name in enumerate(names)}
    ends = np.fromiter(map(index_of.__getitem__, chain.from_iterable(pairs)), np.uintp)
    return Terms(names, entries(ends[0::2], ends[1::2], values, shape=(len(names), len(names))))
