"""The sampler of constrained quadratic models."""

import math
from collections.abc import Hashable
from typing import Any

import dimod
import numpy as np

from .. import _hop
from ._seeds import seed_or_random


class HopCQMSampler:
    """A sampler of dimod's constrained models, called as Leap's hybrid sampler is.

    >>> import dimod
    >>> x, y = dimod.Binaries("xy")
    >>> cqm = dimod.CQM()
    >>> cqm.set_objective(-3 * x - 2 * y)
    >>> _ = cqm.add_constraint(x + y <= 1)
    >>> best = HopCQMSampler().sample_cqm(cqm).first
    >>> float(best.energy), bool(best.is_feasible)
    (-3.0, True)
    """

    @property
    def parameters(self) -> dict[str, list[str]]:
        """The arguments of `sample_cqm`."""
        names = ["time_limit", "num_reads", "num_sweeps", "target", "seed", "threads", "max_memory"]
        return {name: [] for name in [*names, "label"]}

    @property
    def properties(self) -> dict[str, Any]:
        """It has none."""
        return {}

    def sample_cqm(
        self,
        cqm: dimod.ConstrainedQuadraticModel,
        time_limit: float | None = None,
        *,
        num_reads: int = 1,
        num_sweeps: int | None = None,
        target: float | None = None,
        seed: int | None = None,
        label: str | None = None,
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> dimod.SampleSet:
        """Look for the best feasible state. Each sample has `is_feasible` and `is_satisfied`.

        Args:
            cqm: A model with binary, spin and integer variables. In a constraint, each product
                needs a binary or spin factor, and a soft constraint needs whole numbers.
            time_limit: The seconds for all samples together. By default the work follows from
                the size.
            num_reads: The number of independent searches, each of which gives its best state.
            num_sweeps: The sweeps for each search, in place of a time.
            target: Stop a search once a feasible state has this energy.
            seed: By default each call draws another.
            label: A name for the job, which is kept in the samples' `info`.
            threads, max_memory: See `help(hop)`.
        """
        if num_reads < 1:
            raise ValueError(f"num_reads must be 1 or more, not {num_reads}")
        keywords = {
            "time": None if time_limit is None else time_limit / num_reads,
            "sweeps": num_sweeps,
            "target": target,
            "threads": threads,
            "max_memory": max_memory,
        }
        names = list(cqm.variables)
        is_spin = np.array([cqm.vartype(name) is dimod.SPIN for name in names], dtype=bool)
        without_spins = cqm.spin_to_binary() if is_spin.any() else cqm
        problem = _hop.Constrained.describe(_description(without_spins, names), keywords)

        seeds = np.random.SeedSequence(seed_or_random(seed)).generate_state(num_reads)
        outcomes = [problem.solve(keywords | {"seed": seed}) for seed in seeds.tolist()]
        values = [outcome["solution"]["values"][: len(names)] for outcome in outcomes]
        rows = np.array(values, dtype=np.int64)
        rows[:, is_spin] = 2 * rows[:, is_spin] - 1

        samples = dimod.SampleSet.from_samples_cqm((rows, names), cqm)
        samples.info["run_time"] = round(1e6 * sum(outcome["seconds"] for outcome in outcomes))
        if label is not None:
            samples.info["problem_label"] = label
        return samples


def _description(cqm: Any, names: list[Hashable]) -> dict[str, Any]:
    """The model in plain lists, over the indices of its variables."""
    index_of = {name: index for index, name in enumerate(names)}

    def variable(name: Hashable) -> dict[str, Any]:
        if cqm.vartype(name) is dimod.REAL:
            raise ValueError(f"the variable {name!r} is real; hop takes only whole variables")
        return {"name": str(name), "lower": cqm.lower_bound(name), "upper": cqm.upper_bound(name)}

    def terms(expression: Any) -> dict[str, Any]:
        products = expression.iter_quadratic()
        return {
            "linear": [(index_of[name], bias) for name, bias in expression.iter_linear()],
            "products": [(index_of[u], index_of[v], bias) for u, v, bias in products if bias],
        }

    def row(label: Hashable, comparison: Any) -> dict[str, Any]:
        left = comparison.lhs
        limit = comparison.rhs - left.offset
        return {
            "name": str(label),
            "sum": terms(left),
            "lower": -math.inf if comparison.sense is dimod.sym.Sense.Le else limit,
            "upper": math.inf if comparison.sense is dimod.sym.Sense.Ge else limit,
            "penalty": {left.penalty(): left.weight()} if left.is_soft() else None,
        }

    return {
        "variables": [variable(name) for name in names],
        "objective": terms(cqm.objective),
        "constant": cqm.objective.offset,
        "rows": [row(label, comparison) for label, comparison in cqm.constraints.items()],
    }
