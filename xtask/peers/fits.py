"""The fastest NumPy and SciPy forms of each storage rule. `x` holds a ±1 pattern in each row."""

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve, cholesky, solve_triangular
from scipy.optimize import OptimizeResult, minimize

Array = np.ndarray


def hebb_matrix(x: Array, by_halves: bool = False) -> Array:
    """NumPy computes half of `x.T @ x` and mirrors it, which for a large result is the slower way."""
    weights = x.T @ (x if by_halves else x.copy())
    np.fill_diagonal(weights, 0)
    return weights


def projection_by_solving(x: Array) -> Array:
    weights = x.T @ cho_solve(cho_factor(x @ x.T), x)
    np.fill_diagonal(weights, 0)
    return weights


def projection_basis(x: Array) -> Array:
    """Orthonormal rows that span independent patterns, in the type of `x`."""
    factor = cholesky(x @ x.T, lower=True, check_finite=False)
    return solve_triangular(factor, x, lower=True, check_finite=False)


def projection_matrix(basis: Array) -> Array:
    weights = basis.T @ basis
    np.fill_diagonal(weights, 0)
    return weights


def storkey(x: Array) -> Array:
    """Symmetric rank-2 updates in place, in the type of `x`. The growth is kept as a scale."""
    neurons = x.shape[1]
    symv, syr2 = blas.get_blas_funcs(("symv", "syr2"), (x,))
    weights = np.zeros((neurons, neurons), x.dtype, order="F")
    scale = 1.0
    for xi in x:
        fields = symv(scale, weights, xi)
        scale *= 1 + 2 / neurons
        syr2(1 / neurons / scale, xi, xi / 2 - fields, a=weights, overwrite_a=True)
        np.fill_diagonal(weights, 0)
    weights *= scale
    return weights + weights.T


def margin(x: Array, noise: float = 0.04) -> tuple[Array, Array]:
    """hop's objective and start under SciPy's L-BFGS, for float64 patterns: weights, thresholds."""
    count, neurons = x.shape
    lower = np.tril_indices(neurons, -1)

    def symmetric(values: Array) -> Array:
        matrix = np.zeros((neurons, neurons))
        matrix[lower] = values
        return matrix + matrix.T

    def evaluate(parameters: Array) -> tuple[float, Array]:
        growth = np.exp(parameters[:-neurons])
        sums = [(a * growth, (1 - a) / growth) for a in (noise, 1 - noise)]
        alike, unlike = (np.log(up + down) for up, down in sums)
        alike_slope, unlike_slope = ((up - down) / (up + down) for up, down in sums)
        evens = symmetric((alike + unlike) / 2).sum(axis=0)
        bounds = np.exp(evens + x * (x @ symmetric((alike - unlike) / 2) + parameters[-neurons:]))
        losses = bounds.sum(axis=0)
        bounds *= x
        correlations = bounds.T @ x
        by_odd = (correlations + correlations.T)[lower]
        by_even = losses[lower[0]] + losses[lower[1]]
        gradient = by_odd * (alike_slope - unlike_slope) + by_even * (alike_slope + unlike_slope)
        return losses.sum(), np.concatenate([gradient / 2, bounds.sum(axis=0)])

    point = np.zeros(len(lower[0]) + neurons)
    if count < neurons:
        point[:-neurons] = projection_matrix(projection_basis(x))[lower]
    loss = evaluate(point)[0]
    while loss >= 1e-6 and (doubled := evaluate(2 * point)[0]) < loss:
        point, loss = 2 * point, doubled

    def stop_when_small(intermediate_result: OptimizeResult) -> None:
        if intermediate_result.fun < 1e-6:
            raise StopIteration

    if loss >= 1e-6:
        options = {"maxiter": 150, "maxcor": 8, "ftol": 1e-6 * min(1, loss), "gtol": 0}
        fit = minimize(
            evaluate, point, jac=True, method="L-BFGS-B", options=options, callback=stop_when_small
        )
        point = fit.x
    return symmetric(point[:-neurons]), point[-neurons:]
