"""The inverse temperatures of dwave-samplers' annealer, as hop's temperatures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._arguments import Array, numbers

SCHEDULE_TYPES = ("linear", "geometric", "custom")

# The most stages between two ends. More would be too fine to matter, and would only fill memory.
MOST_STAGES = 1000

# This stands for a beta of 0, since a temperature must be finite.
LEAST_BETA = 1e-30


class Schedule(NamedTuple):
    """Either part is None if it is left to hop."""

    temperatures: list[float] | None
    sweeps: int | None


def schedule(
    kind: str,
    beta_range: Sequence[float] | None,
    beta_schedule: ArrayLike | None,
    sweeps: int | None,
    sweeps_per_beta: int,
) -> Schedule:
    if kind not in SCHEDULE_TYPES:
        raise ValueError(f"beta_schedule_type must be one of {SCHEDULE_TYPES}, not {kind!r}")
    if sweeps_per_beta < 1:
        raise ValueError(f"num_sweeps_per_beta must be 1 or more, not {sweeps_per_beta}")
    if (kind == "custom") != (beta_schedule is not None):
        raise ValueError('beta_schedule and beta_schedule_type="custom" go together')
    if beta_schedule is not None:
        betas = _betas(beta_schedule, "beta_schedule")
        if sweeps not in (None, len(betas) * sweeps_per_beta):
            raise ValueError("num_sweeps must be num_sweeps_per_beta for each of beta_schedule")
        return Schedule(_temperatures(betas), len(betas) * sweeps_per_beta)
    if beta_range is None:
        return Schedule(None, sweeps)
    stages = MOST_STAGES if sweeps is None else min(MOST_STAGES, sweeps // sweeps_per_beta)
    return Schedule(_temperatures(_between(kind, beta_range, stages)), sweeps)


def _between(kind: str, beta_range: Sequence[float], stages: int) -> Array:
    ends = _betas(beta_range, "beta_range")
    if len(ends) != 2:
        raise ValueError("beta_range must be a first and a last beta")
    if stages <= 1:
        return ends[1:]
    if kind == "linear":
        return np.linspace(ends[0], ends[1], stages)
    if ends.min() == 0:
        raise ValueError("a geometric beta_range cannot start or end at 0")
    return np.geomspace(ends[0], ends[1], stages)


def _betas(values: object, name: str) -> Array:
    betas = numbers(values, name).astype(float)
    if betas.ndim != 1 or not (betas >= 0).all():
        raise ValueError(f"{name} must be a list of numbers that are 0 or more")
    return betas


def _temperatures(betas: Array) -> list[float]:
    return (1 / np.maximum(betas, LEAST_BETA)).tolist()
