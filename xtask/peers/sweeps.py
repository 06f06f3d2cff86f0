"""Cyclic sweeps in Numba, with a cue on each thread. They update their arguments in place.

`columns[i]` holds neuron i's entry of each pattern, and `outgoing[i]` the weights out of it.
"""

import numba
import numpy as np

Array = np.ndarray


@numba.njit(parallel=True, fastmath=True, cache=True)
def low_rank(columns: Array, diagonal: Array, states: Array, coordinates: Array) -> None:
    neurons, rank = columns.shape
    for cue in numba.prange(len(states)):
        state, c = states[cue], coordinates[cue]
        changed = True
        while changed:
            changed = False
            for i in range(neurons):
                column = columns[i]
                field = np.float32(0)
                for k in range(rank):
                    field += np.float32(column[k]) * c[k]
                if field * state[i] < diagonal[i]:
                    state[i] = -state[i]
                    change = np.float32(2) * state[i]
                    for k in range(rank):
                        c[k] += change * np.float32(column[k])
                    changed = True


@numba.njit(parallel=True, fastmath=True, cache=True)
def cached(outgoing: Array, states: Array, fields: Array) -> None:
    neurons = len(outgoing)
    for cue in numba.prange(len(states)):
        state, field = states[cue], fields[cue]
        changed = True
        while changed:
            changed = False
            for i in range(neurons):
                if field[i] * state[i] < 0:
                    state[i] = -state[i]
                    change = np.float32(2) * state[i]
                    row = outgoing[i]
                    for j in range(neurons):
                        field[j] += change * row[j]
                    changed = True


@numba.njit(parallel=True, fastmath=True, cache=True)
def heated(outgoing: Array, states: Array, fields: Array, gain: np.float32, sweeps: int) -> None:
    """The heat bath with cached fields, which have the type of the weights."""
    neurons = len(outgoing)
    for cue in numba.prange(len(states)):
        state, field = states[cue], fields[cue]
        for _ in range(sweeps):
            for i in range(neurons):
                new = 1 if np.random.random() * (1 + np.exp(-gain * field[i])) < 1 else -1
                if new == state[i]:
                    continue
                state[i] = new
                row = outgoing[i]
                if new > 0:
                    for j in range(neurons):
                        field[j] += row[j] + row[j]
                else:
                    for j in range(neurons):
                        field[j] -= row[j] + row[j]


@numba.njit(parallel=True, fastmath=True, cache=True)
def quartic(columns: Array, states: Array, overlaps: Array) -> None:
    neurons, count = columns.shape
    zero, two = np.float32(0), np.float32(2)
    for cue in numba.prange(len(states)):
        state, m = states[cue], overlaps[cue]
        changed = True
        while changed:
            changed = False
            for i in range(neurons):
                column, step = columns[i], two * state[i]
                gain = zero
                for mu in range(count):
                    now = max(m[mu], zero)
                    then = max(m[mu] - step * np.float32(column[mu]), zero)
                    now *= now
                    then *= then
                    gain += then * then - now * now
                if gain > 0:
                    for mu in range(count):
                        m[mu] -= step * np.float32(column[mu])
                    state[i] = -state[i]
                    changed = True


@numba.njit(parallel=True, fastmath=True, cache=True)
def quartic_cached(columns: Array, states: Array, overlaps: Array) -> None:
    """The same, but the slope of each term is kept between flips."""
    neurons, count = columns.shape
    zero, two = np.float32(0), np.float32(2)
    for cue in numba.prange(len(states)):
        state, m = states[cue], overlaps[cue]
        slopes = np.empty(count, np.float32)
        curvature, stale, changed = zero, True, True
        while changed:
            changed = False
            for i in range(neurons):
                if stale:
                    curvature = zero
                    for mu in range(count):
                        a, b, c = max(m[mu] - two, zero), max(m[mu], zero), max(m[mu] + two, zero)
                        a, b, c = a * a, b * b, c * c
                        a, b, c = a * a, b * b, c * c
                        slopes[mu] = c - a
                        curvature += (c - b) - (b - a)
                    stale = False
                column = columns[i]
                field = zero
                for mu in range(count):
                    field += np.float32(column[mu]) * slopes[mu]
                if field * state[i] < curvature:
                    step = two * state[i]
                    for mu in range(count):
                        m[mu] -= step * np.float32(column[mu])
                    state[i] = -state[i]
                    stale = changed = True
