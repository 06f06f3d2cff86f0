"""Updates of all the cues at once, in NumPy and SciPy. Spins are float32, with a cue in each row."""

from collections.abc import Callable

import numpy as np
from scipy.integrate import solve_ivp
from scipy.sparse import csr_array

Array = np.ndarray
Fields = Callable[[Array], Array]

# hop's own limit, which ends the longer cycles that dense memory can have.
MOST_SWEEPS = 1000

# A weight below exp of this would be subnormal in float32, which slows a product.
LOWEST_SCORE = -60


def until_rest(cues: Array, fields_of: Fields) -> Array:
    """Updates the rows that have reached neither a fixed point nor a cycle of two."""
    ends = np.empty_like(cues)
    active = np.arange(len(cues))
    before, old = None, cues
    for _ in range(MOST_SWEEPS):
        new = fields_of(old)
        np.copysign(np.float32(1), new, out=new)
        moving = (new != old).any(axis=1)
        if before is not None:
            moving &= (new != before).any(axis=1)
        if not moving.all():
            ends[active[~moving]] = new[~moving]
            active, old, new = active[moving], old[moving], new[moving]
        before, old = old, new
        if not len(active):
            break
    ends[active] = old
    return ends


def heated(cues: Array, fields_of: Fields, temperature: float, sweeps: int) -> Array:
    random = np.random.default_rng(0)
    states = cues
    for _ in range(sweeps):
        means = np.tanh(fields_of(states) / np.float32(temperature))
        means -= 2 * random.random(states.shape, np.float32) - 1
        states = np.copysign(np.float32(1), means, out=means)
    return states


def hebbian_fields(x: Array, states: Array) -> Array:
    """Fields are whole numbers, so half the old spin settles a tie and nothing else."""
    fields = (states @ x.T) @ x
    fields -= (len(x) - 0.5) * states
    return fields


def low_rank_fields(basis: Array, diagonal: Array, states: Array) -> Array:
    fields = (states @ basis.T) @ basis
    fields -= diagonal * states
    return fields


def matrix_fields(outgoing: Array, biases: Array, states: Array) -> Array:
    fields = states @ outgoing
    if biases.any():
        fields += biases
    return fields


def quartic_fields(x: Array, states: Array) -> Array:
    """The change in the sum of max(m, 0)^4 between a neuron's two values, from two products."""
    overlaps = states @ x.T
    below, here, above = (np.square(np.square(np.maximum(overlaps + m, 0))) for m in (-2, 0, 2))
    curvature = (above - here) - (here - below)
    return (above - below) @ x - curvature.sum(axis=1, keepdims=True) * states


def bam(x: Array, y: Array, cues: Array) -> Array:
    """Both layers, with no copies, until one of them does not change. Returns the Y layer."""

    def threshold(fields: Array, old: Array) -> Array:
        fields += 0.5 * old
        return np.sign(fields, out=fields)

    left = cues
    right = (left @ x.T) @ y
    np.sign(right, out=right)
    while True:
        new_left = threshold((right @ y.T) @ x, left)
        if np.array_equal(new_left, left):
            return right
        left = new_left
        new_right = threshold((left @ x.T) @ y, right)
        if np.array_equal(new_right, right):
            return right
        right = new_right


def softmax(x: Array, half_norms: Array, beta: float, states: Array) -> Array:
    """One update, with patterns scored by distance."""
    scores = states @ x.T
    scores -= half_norms
    return blend(x, beta, scores)


def blend(x: Array, beta: float, scores: Array) -> Array:
    """The mean of the rows of x, weighted by the softmax of some scores, which it overwrites."""
    scores -= scores.max(axis=1, keepdims=True)
    scores *= beta
    np.maximum(scores, LOWEST_SCORE, out=scores)
    weights = np.exp(scores, out=scores)
    return (weights @ x) / weights.sum(axis=1, keepdims=True)


def sparsemax(x: Array, half_norms: Array, beta: float, states: Array) -> Array:
    """One update. Only scores within 1 / beta of the best can count, so the rest stay unsorted."""
    scores = states @ x.T
    scores -= half_norms
    best = scores.max(axis=1)
    rows, columns = np.nonzero(scores > (best - 1 / beta)[:, None])
    values = beta * (scores[rows, columns] - best[rows])
    while True:
        thresholds = (np.bincount(rows, values) - 1) / np.bincount(rows)
        kept = values > thresholds[rows]
        if kept.all():
            weights = (values - thresholds[rows]).astype(np.float32)
            return csr_array((weights, (rows, columns)), scores.shape) @ x
        rows, columns, values = rows[kept], columns[kept], values[kept]


def sparse_until_rest(cues: Array, sums_of: Fields, theta: float) -> Array:
    """Updates the rows of 0 and 1 that have reached neither a fixed point nor a cycle of two."""
    ends = cues.copy()
    active, before, old = np.arange(len(cues)), cues, cues
    for _ in range(MOST_SWEEPS):
        new = sums_of(old) > theta
        ends[active] = new
        moving = (new != old).any(axis=1) & (new != before).any(axis=1)
        active, before, old = active[moving], old[moving], new[moving]
        if not len(active):
            break
    return ends


def play(cues: Array, fields_of: Fields, steps: int) -> Array:
    """A sequence. A tie goes high, which is quicker than to keep it, and seldom matters."""
    states = cues
    for _ in range(steps):
        states = fields_of(states)
        np.copysign(np.float32(1), states, out=states)
    return states


def ode(fields_of: Fields, gain: float, cues: Array) -> Array:
    """All the cues as one system, stopped when no |du/dt| is above 1e-6."""
    speed = [1.0]

    def motion(_: float, flat: Array) -> Array:
        u = flat.reshape(cues.shape)
        velocity = (fields_of(np.tanh(gain * u)) - u).ravel()
        speed[0] = np.abs(velocity).max()
        return velocity

    class Rest(Exception):
        pass

    def at_rest(t: float, u: Array) -> float:
        if t > 0 and speed[0] < 1e-6:
            raise Rest(u)
        return 1.0

    start = np.arctanh(cues / 2).ravel() / gain
    tolerances = {"rtol": 1e-6, "atol": 1e-6 / gain, "max_step": 2}
    try:
        solve_ivp(motion, (0, 1000), start, t_eval=[1000], events=at_rest, **tolerances)
    except Rest as rest:
        return np.tanh(gain * rest.args[0]).reshape(cues.shape)
    raise RuntimeError("the circuit did not come to rest")
