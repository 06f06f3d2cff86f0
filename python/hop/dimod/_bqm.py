"""The sampler of binary quadratic models."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import dimod
import numpy as np
from numpy.typing import ArrayLike

from .. import _hop, _terms
from .._arguments import Array
from .._choices import METHODS, Method
from ._schedule import SCHEDULE_TYPES, schedule
from ._seeds import SEEDS, seed_or_random


class HopSampler(dimod.Sampler, dimod.Initialized):
    """A dimod sampler that takes the arguments of dwave-samplers' `SimulatedAnnealingSampler`.

    >>> import dimod
    >>> bqm = dimod.BQM({"a": 1, "b": 0}, {("a", "b"): 2}, 10, "SPIN")
    >>> best = HopSampler().sample(bqm, num_reads=5, seed=0).first
    >>> int(best.sample["a"]), int(best.sample["b"]), float(best.energy)
    (-1, 1, 7.0)
    """

    @property
    def parameters(self) -> dict[str, list[str]]:
        """The arguments of `sample`, each with the properties that bear on it."""
        return {
            "beta_range": [],
            "num_reads": [],
            "num_sweeps": [],
            "num_sweeps_per_beta": [],
            "beta_schedule_type": ["beta_schedule_options"],
            "seed": [],
            "interrupt_function": [],
            "beta_schedule": [],
            "initial_states": [],
            "initial_states_generator": [],
            "time_limit": [],
            "method": ["methods"],
            "threads": [],
            "max_memory": [],
        }

    @property
    def properties(self) -> dict[str, tuple[str, ...]]:
        """The values that `beta_schedule_type` and `method` take."""
        return {"beta_schedule_options": SCHEDULE_TYPES, "methods": METHODS}

    def sample(
        self,
        bqm: dimod.BinaryQuadraticModel,
        beta_range: Sequence[float] | None = None,
        num_reads: int | None = None,
        num_sweeps: int | None = None,
        num_sweeps_per_beta: int = 1,
        beta_schedule_type: str = "geometric",
        seed: int | None = None,
        interrupt_function: Callable[[], bool] | None = None,
        beta_schedule: ArrayLike | None = None,
        initial_states: Any = None,
        initial_states_generator: Any = "random",
        *,
        time_limit: float | None = None,
        method: Method = None,
        threads: int | None = None,
        max_memory: int | str | None = None,
        **unknown: Any,
    ) -> dimod.SampleSet:
        """Draw samples, each from a run of its own.

        Args:
            bqm: The model, with any labels and of either vartype.
            beta_range: The first and last inverse temperature. By default hop chooses its own
                course, and its own method, and each sample ends in a local minimum.
            num_reads: The number of samples. By default it is that of `initial_states`, or 1.
            num_sweeps: The sweeps for each sample; 1000 by default.
            num_sweeps_per_beta: The sweeps at each beta of a range or a schedule.
            beta_schedule_type: "geometric", "linear", or "custom" with `beta_schedule`.
            seed: By default each call draws another.
            interrupt_function: It is asked 50 times a second whether to stop. If it says so,
                the samples that have begun are returned.
            beta_schedule: The inverse temperatures, in turn.
            initial_states: States to start from. With no betas, each is improved and not melted.
            initial_states_generator: "random", "tile" or "none", if there are too few states.
            time_limit: The seconds for all samples together. With `num_sweeps` it only cuts the
                runs short. With nothing else, they go to the search of `hop.qubo` for one sample.
            method: As for `hop.qubo`.
            threads, max_memory: See `help(hop)`.
        """
        self.remove_unknown_kwargs(**unknown)
        seed = seed_or_random(seed)
        temperatures, sweeps = schedule(
            beta_schedule_type, beta_range, beta_schedule, num_sweeps, num_sweeps_per_beta
        )

        def initial(count: int | None) -> dimod.SampleSet:
            return self.parse_initial_states(
                bqm, initial_states, initial_states_generator, count, seed % SEEDS
            ).initial_states

        if bqm.num_variables == 0 or sweeps == 0:
            return initial(num_reads)

        keywords = _terms.constants_of_bqm(bqm) | {
            "temperature": temperatures,
            "sweeps": sweeps,
            "time": time_limit,
            "interrupt_function": interrupt_function,
            "method": method,
            "seed": seed,
            "threads": threads,
            "max_memory": max_memory,
        }
        if sweeps is not None and time_limit is not None:
            keywords |= {"time": None, "interrupt_function": _until(time_limit, interrupt_function)}
        names, entries, _ = _terms.of_bqm(bqm)
        problem = _hop.Quadratic.of_terms(entries, False, keywords)

        if initial_states is not None:
            starts = initial(num_reads)
            rows = starts.record.sample[:, [starts.variables.index(name) for name in names]]
            is_filled = initial_states_generator == "random" and temperatures is None
            given = len(initial(None)) if is_filled else len(rows)
            answers = _from_starts(problem, rows[:given], len(rows), keywords)
        elif num_reads is None and temperatures is None and keywords["time"] is not None:
            answers = [problem.solve(keywords)]
        else:
            answers = [
                problem.sample(keywords | {"samples": 1 if num_reads is None else num_reads})
            ]

        return dimod.SampleSet.from_samples(
            (np.concatenate([answer.states() for answer in answers]), names),
            bqm.vartype,
            energy=np.concatenate([answer.values() for answer in answers]),
            info={
                "beta_range": beta_range,
                "beta_schedule_type": beta_schedule_type,
                "method": answers[0].method or "exact",
                "timing": {"sampling_ns": round(1e9 * sum(answer.seconds for answer in answers))},
            },
        )


def _from_starts(
    problem: _hop.Quadratic, starts: Array, reads: int, keywords: dict[str, Any]
) -> list[_hop.QuadraticAnswer]:
    """A run from a start is only cool, so the reads that have none get whole runs of their own."""

    def draw(count: int, **changes: Any) -> _hop.QuadraticAnswer:
        seconds = keywords["time"] and keywords["time"] * count / reads
        return problem.sample(keywords | changes | {"samples": count, "time": seconds})

    answers = [draw(len(starts), start=starts)]
    if reads > len(starts):
        answers.append(draw(reads - len(starts), seed=keywords["seed"] ^ 1))
    return answers


def _until(seconds: float, also: Callable[[], bool] | None) -> Callable[[], bool]:
    """A function that says to stop once the time is over, or when `also` does."""
    if not seconds > 0:
        raise ValueError(f"time_limit must be above zero, not {seconds}")
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline or (also is not None and also())
