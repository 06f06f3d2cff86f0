"""Arrays of every type, order and stride give the right result, and others a ValueError.

A panic is no ValueError, so it fails these tests.
"""

import contextlib
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import hop

REAL_TYPES = [
    *(
        order + name
        for order in "<>"
        for name in ["i2", "i4", "i8", "u2", "u4", "u8", "f2", "f4", "f8"]
    ),
    *("?", "i1", "u1", "g", "O"),
]


def strided(array):
    every_other = (slice(None, None, 2),) * array.ndim
    wide = np.zeros([2 * side for side in array.shape], array.dtype)
    wide[every_other] = array
    return wide[every_other]


def in_records(array):
    """A field after one byte, so that it is unaligned and its stride is no multiple of its size."""
    records = np.zeros(array.shape, [("flag", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


def read_only(array):
    copy = array.copy()
    copy.flags.writeable = False
    return copy


LAYOUTS = [
    np.ascontiguousarray,
    np.asfortranarray,
    lambda array: np.flip(np.flip(array).copy()),
    lambda array: np.moveaxis(np.moveaxis(array, 0, -1).copy(), -1, 0),
    strided,
    in_records,
    read_only,
    np.ndarray.tolist,
]

seeds = st.integers(0, 2**32 - 1)


@st.composite
def forms(draw):
    """A function that gives the same numbers another type and layout."""
    dtype = draw(st.sampled_from(REAL_TYPES))
    layout = draw(st.sampled_from(LAYOUTS))
    return lambda array: layout(array.astype(dtype))


@given(forms(), forms(), arrays.array_shapes(max_dims=3, min_side=2, max_side=9), seeds)
def test_a_memory_does_not_depend_on_the_form_of_its_arrays(patterns_form, cues_form, shape, seed):
    patterns, cues = np.random.default_rng(seed).integers(0, 2, size=(2, 3, *shape))
    memory = hop.store(patterns_form(patterns), rule="hebb")
    np.testing.assert_array_equal(memory.patterns, patterns)

    spins = 2 * patterns.reshape(3, -1) - 1
    weights = spins.T @ spins - 3 * np.eye(spins.shape[1])
    fields = ((2 * cues.reshape(3, -1) - 1) @ weights).reshape(cues.shape)
    states = memory.recall(cues_form(cues), update="sync", sweeps=1).states
    np.testing.assert_array_equal(states, np.where(fields == 0, cues, fields > 0))


@given(forms(), st.integers(1, 7), seeds)
def test_a_matrix_does_not_depend_on_its_form(form, size, seed):
    matrix = np.random.default_rng(seed).integers(0, 2, size=(size, size))
    np.testing.assert_array_equal(hop.network(form(matrix)).weights(), matrix)
    np.testing.assert_array_equal(hop.store(form(matrix), rule="softmax").patterns, matrix)
    assert hop.qubo(form(matrix), maximize=True).objective == matrix.sum()
    assert hop.qap(form(matrix), form(np.eye(size)), sweeps=1).cost == matrix.trace()


def test_a_broadcast_array_is_read_or_refused_by_its_size():
    assert hop.store(np.broadcast_to([1, -1, 1], (4, 3))).patterns.tolist() == [[1, -1, 1]] * 4
    for call in (hop.store, hop.network, hop.qubo):
        with pytest.raises(ValueError, match="max_memory"):
            call(np.broadcast_to(1.0, (10**6, 10**6)))


@pytest.mark.parametrize("dtype", ["?", "i1", "i8", "f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_numpy_makes_no_copy_of_a_contiguous_input(random, dtype, order):
    patterns = random.integers(0, 2, size=(40, 10_000)).astype(dtype, order=order)
    tracemalloc.start()
    hop.store(patterns, rule="hebb").recall(patterns)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < patterns.size / 10


MEMORY = hop.store([[1, 1, 0, 0], [1, 0, 1, 0]], rule="hebb")
SOFTMAX = hop.store([[0.5, 2.0], [1.0, -3.0]], rule="softmax")
PAIRS = hop.store_pairs([[1, 0], [1, 1]], [[1, 0, 0], [0, 1, 1]])

CALLS = {
    "store": hop.store,
    "store softmax": lambda array: hop.store(array, rule="softmax").recall(),
    "store projection": lambda array: hop.store(array, rule="projection", threshold=0.5),
    "store_pairs": lambda array: hop.store_pairs(array, array),
    "network": lambda array: hop.network(array).states(),
    "thresholds": lambda array: hop.network(np.eye(2), thresholds=array),
    "append": MEMORY.append,
    "with_weights": MEMORY.with_weights,
    "recall": MEMORY.recall,
    "recall ode": lambda array: MEMORY.recall(array, update="ode"),
    "recall softmax": SOFTMAX.recall,
    "recall pairs": lambda array: PAIRS.recall(y=array),
    "mask": lambda array: MEMORY.recall(mask=array),
    "resistance": lambda array: MEMORY.recall(update="ode", resistance=array, sweeps=10),
    "basins": lambda array: MEMORY.basins(noise=array, trials=1),
    "qubo": hop.qubo,
    "start": lambda array: hop.qubo(np.eye(2), start=array),
    "temperature": lambda array: hop.qubo(np.eye(2), samples=2, sweeps=2, temperature=array),
    "maxcut": hop.maxcut,
    "points": lambda array: hop.tsp(array, rounds=2),
    "distances": lambda array: hop.tsp(distances=array, rounds=2),
    "score": lambda array: hop.tsp(np.eye(4, 2), score=array),
    "fixed_edges": lambda array: hop.tsp(np.eye(4, 2), fixed_edges=array, rounds=2),
    "qap": lambda array: hop.qap(array, array, sweeps=2),
    "assignment": lambda array: hop.qap(np.eye(2), np.eye(2), start=array, sweeps=2),
}

shapes = st.one_of(
    arrays.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4),
    st.sampled_from([(2,), (4,), (2, 2), (3, 3), (4, 4), (4, 2)]),
)
edges = st.sampled_from([0, 1, -1, 0.5, 1e-300, 1e30, 1e150, -1e300, np.inf, np.nan])
any_arrays = st.one_of(
    arrays.arrays(arrays.scalar_dtypes(), shapes),
    arrays.arrays(float, shapes, elements=edges),
    arrays.arrays(np.int8, shapes, elements=st.integers(-1, 1)),
    st.sampled_from([[[1, 0], [1]], [None], {}, object(), np.zeros((1,) * 32), [b"bytes"]]),
)


@pytest.mark.parametrize("name", CALLS)
@given(any_arrays)
def test_any_array_gives_a_result_or_a_value_error(name, array):
    with contextlib.suppress(ValueError):
        assert repr(CALLS[name](array)).startswith("<")
