"""Constrained problems and quadratic assignment, against brute force."""

import itertools
from pathlib import Path

import dimod
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hop
from hop.dimod import HopCQMSampler

KNAPSACK = """Maximize
 9 tent + 6 stove + 5 book
Subject To
 weight: 5 tent + 3 stove + 3 book <= 7
 {row}
Binary
 tent stove book
End"""


def knapsack(row=""):
    Path("model.lp").write_text(KNAPSACK.format(row=row))
    return "model.lp"


def test_a_file_is_solved_and_its_solution_starts_another_search():
    result = hop.solve(knapsack(), export_qubo="model.coo")
    assert result.solution == {"tent": 0, "stove": 1, "book": 1}
    assert (result.objective, result.feasible, result.broken) == (11, True, [])
    assert hop.qubo("model.coo").objective == -11
    result.save("best.txt")
    for start in [result.solution, "best.txt"]:
        assert hop.solve("model.lp", start=start, sweeps=1).objective == 11


def test_an_infeasible_problem_names_what_is_broken():
    result = hop.solve(knapsack("all: tent + stove + book >= 3"))
    assert not result.feasible
    assert result.broken in (["weight"], ["all"])


def random_model(seed):
    """Every vartype, odd labels, offsets, and products and soft rows among the constraints."""
    random = np.random.default_rng(seed)
    a, b = dimod.Binaries([("a", 1), 7])
    s, t = dimod.Spins(["s", frozenset("t")])
    level = dimod.Integer("level", lower_bound=-2, upper_bound=3)

    def some_of(*terms):
        weights = random.integers(-3, 4, size=len(terms) + 1).tolist()
        return dimod.quicksum(w * term for w, term in zip(weights, terms)) + weights[-1]

    cqm = dimod.CQM()
    cqm.set_objective(some_of(a, b, s, t, level, a * s, s * t, level * level) + 0.5)
    cqm.add_constraint(some_of(a, b, s, level) <= 1, label=("first",))
    cqm.add_constraint(some_of(t, a * b, s * level) >= -1)
    cqm.add_constraint(some_of(a, t, level) == 0, weight=1.5)
    cqm.add_constraint(some_of(a, b) <= -1, weight=0.75, penalty="quadratic")
    return cqm


def energy_and_feasibility(cqm, sample):
    energy = cqm.objective.energy(sample)
    is_feasible = True
    for label, miss in cqm.violations(sample, clip=True).items():
        row = cqm.constraints[label].lhs
        if row.is_soft():
            energy += row.weight() * miss ** (2 if row.penalty() == "quadratic" else 1)
        else:
            is_feasible &= miss == 0
    return energy, is_feasible


@given(st.integers(0, 10**6))
def test_the_sampler_finds_what_brute_force_does(seed):
    cqm = random_model(seed)
    every_state = dimod.ExactCQMSolver().sample_cqm(cqm).filter(lambda row: row.is_feasible)
    best = HopCQMSampler().sample_cqm(cqm, seed=seed).first
    assert set(best.sample) == set(cqm.variables)
    assert (best.energy, best.is_feasible) == energy_and_feasibility(cqm, best.sample)
    assert best.is_feasible == bool(len(every_state))
    if best.is_feasible:
        assert best.energy == every_state.first.energy


def test_dimod_s_own_models_come_back_feasible():
    models = [
        dimod.generators.random_bin_packing(12, seed=0),
        dimod.generators.random_multi_knapsack(20, 3, seed=0),
    ]
    for cqm in models:
        samples = HopCQMSampler().sample_cqm(cqm, num_sweeps=5000, num_reads=2, seed=0)
        assert samples.record.is_feasible.tolist() == [True, True]
        assert cqm.check_feasible(samples.first.sample)


def test_an_integer_needs_no_upper_bound():
    x, y = dimod.Integers("xy")
    cqm = dimod.CQM()
    cqm.set_objective(-x * y)
    cqm.add_constraint(2 * x + 2 * y <= 8)
    assert HopCQMSampler().sample_cqm(cqm, time_limit=1).first.sample == {"x": 2, "y": 2}


def test_an_empty_model_has_one_feasible_sample():
    cqm = dimod.CQM()
    cqm.set_objective(dimod.BQM({}, {}, 2.5, "BINARY"))
    best = HopCQMSampler().sample_cqm(cqm).first
    assert (best.sample, best.energy, best.is_feasible) == ({}, 2.5, True)


@pytest.mark.parametrize(
    ("constraint", "weight", "message"),
    [
        (dimod.Real("flow") <= 1, None, "'flow' is real"),
        (dimod.Integer("i") * dimod.Integer("j") <= 1, None, "binary factor"),
        (0.5 * dimod.Binary("x") <= 0, 2, "whole numbers"),
    ],
)
def test_what_cannot_be_solved_is_refused(constraint, weight, message):
    cqm = dimod.CQM()
    cqm.add_constraint(constraint, weight=weight)
    with pytest.raises(ValueError, match=message):
        HopCQMSampler().sample_cqm(cqm)


def test_an_assignment_is_the_cheapest_from_arrays_and_from_files(random):
    flow, distance = random.integers(0, 10, size=(2, 6, 6))

    def cost(places):
        return (flow * distance[np.ix_(places, places)]).sum()

    result = hop.qap(flow, distance)
    assert (
        result.cost == cost(result.assignment) == min(map(cost, itertools.permutations(range(6))))
    )
    result.save("best.txt")
    np.save("flow.npy", flow)
    np.save("distance.npy", distance)
    np.savetxt("both.dat", np.vstack([flow, distance]), fmt="%d", header="6", comments="")
    assert hop.qap("flow.npy", "distance.npy", start="best.txt", sweeps=1).cost == result.cost
    assert hop.qap("both.dat", start=result.assignment, sweeps=1).cost == result.cost
