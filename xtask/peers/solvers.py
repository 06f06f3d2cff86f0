"""Other solvers on a constrained problem or a quadratic assignment that hop wrote as JSON.

Usage:
  solvers.py cp-sat|highs PROBLEM SECONDS CORES   the best values, or null; products are linearised
  solvers.py scipy MATRICES SECONDS CORES         the best assignment of restarts of SciPy's FAQ
  solvers.py dwave COO SECONDS CORES              the states of the annealer and of tabu search
Prints JSON. Building a model is not counted in the time.
"""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

# OR-Tools carries its own HiGHS, which clashes with highspy. So each solver is imported on use.


@dataclass
class Row:
    terms: list[tuple[int, float]]
    lower: float | None
    upper: float | None


@dataclass
class Linear:
    """A problem to minimise. Its first `given` variables are those of the original."""

    given: int
    bounds: list[tuple[int, int]]
    costs: list[float]
    rows: list[Row]


def linearised(path: str) -> Linear:
    """Each product of two binary variables becomes a third, with the rows that its sign needs."""
    problem = json.loads(Path(path).read_text())
    rows = [Row(**row) for row in problem["rows"]]
    linear = Linear(len(problem["bounds"]), problem["bounds"], problem["costs"], rows)
    for first, second, cost in problem["products"]:
        if first == second:
            linear.costs[first] += cost
            continue
        product = len(linear.costs)
        linear.bounds.append((0, 1))
        linear.costs.append(cost)
        if cost > 0:
            rows.append(Row([(first, 1), (second, 1), (product, -1)], None, 1))
        else:
            rows.extend(Row([(product, 1), (factor, -1)], None, 0) for factor in (first, second))
    return linear


def cp_sat(path: str, seconds: float, cores: int) -> object:
    from ortools.sat.python import cp_model

    problem = linearised(path)
    model = cp_model.CpModel()
    variables = [model.new_int_var(lower, upper, "") for lower, upper in problem.bounds]
    for row in problem.rows:
        total = sum(round(size) * variables[index] for index, size in row.terms)
        lower = cp_model.INT_MIN if row.lower is None else round(row.lower)
        upper = cp_model.INT_MAX if row.upper is None else round(row.upper)
        model.add_linear_constraint(total, lower, upper)
    if any(problem.costs):
        model.minimize(cp_model.LinearExpr.weighted_sum(variables, problem.costs))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = cores
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    return [solver.value(variable) for variable in variables[: problem.given]]


def highs(path: str, seconds: float, cores: int) -> object:
    import highspy

    problem = linearised(path)
    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("time_limit", seconds), ("threads", cores)):
        solver.setOptionValue(option, value)
    columns = np.arange(len(problem.costs), dtype=np.int32)
    solver.addVars(len(columns), *np.array(problem.bounds, dtype=float).T.copy())
    solver.changeColsCost(len(columns), columns, np.array(problem.costs, dtype=float))
    solver.changeColsIntegrality(len(columns), columns, np.ones(len(columns), dtype=np.uint8))
    for row in problem.rows:
        indices, sizes = zip(*row.terms, strict=True)
        lower = -np.inf if row.lower is None else row.lower
        upper = np.inf if row.upper is None else row.upper
        solver.addRow(lower, upper, len(sizes), np.array(indices, np.int32), np.array(sizes, float))
    solver.run()
    solution = solver.getSolution()
    if not solution.value_valid:
        return None
    return [round(value) for value in solution.col_value[: problem.given]]


def scipy_faq(path: str, seconds: float, cores: int) -> object:
    """It runs on one core, for as long as all the cores would together."""
    from scipy.optimize import quadratic_assignment

    flow, distance = np.array(json.loads(Path(path).read_text()))
    options = {"P0": "randomized", "rng": np.random.default_rng(0)}
    end = time.process_time() + seconds * cores
    results = [quadratic_assignment(flow, distance, options=options)]
    while time.process_time() < end:
        results.append(quadratic_assignment(flow, distance, options=options))
    return min(results, key=lambda result: result.fun).col_ind.tolist()


def dwave(path: str, seconds: float, cores: int) -> object:
    """The two samplers share the cores."""
    from annealers import bits, filling, load

    model = load(path)
    samplers = [filling(model, seconds * cores / 2, name) for name in ("anneal", "tabu")]
    return [bits(sample(seed=0).first.sample) for sample in samplers]


def main() -> None:
    solver, path, seconds, cores = sys.argv[1:]
    solve = {"cp-sat": cp_sat, "highs": highs, "scipy": scipy_faq, "dwave": dwave}[solver]
    print(json.dumps(solve(path, float(seconds), int(cores))))


if __name__ == "__main__":
    main()
