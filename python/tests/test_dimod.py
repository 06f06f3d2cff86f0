"""The sampler of binary quadratic models, with dimod's own tests and the tools built on dimod."""

import unittest

import dimod
import dimod.testing
import dwave.graphs
import networkx as nx
import numpy as np
import pyqubo
import pytest

import hop
from hop.dimod import HopSampler


@dimod.testing.load_sampler_bqm_tests(HopSampler)
class TestDimodSuite(unittest.TestCase):
    def test_the_interface(self):
        dimod.testing.assert_sampler_api(HopSampler())


@pytest.fixture(params=["SPIN", "BINARY"])
def bqm(request):
    labels = ["a", 7, ("x", 1), frozenset([2]), "None", 2.5, -1, "z", 0, (), "q", 3]
    model = dimod.generators.gnp_random_bqm(labels, 0.6, request.param, random_state=1)
    model.add_linear_from((label, -1.5) for label in labels)
    model.offset = 12.5
    return model


def lowest_energy(bqm):
    return dimod.ExactSolver().sample(bqm).first.energy


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"num_sweeps": 100},
        {"beta_range": (0.1, 20), "num_sweeps": 200, "num_sweeps_per_beta": 10},
        {"beta_range": [0, 20], "beta_schedule_type": "linear"},
        {"beta_schedule": [0, 1, 3, 10], "beta_schedule_type": "custom", "num_sweeps_per_beta": 9},
        {"method": "tabu"},
        {"time_limit": 0.05},
        {"time_limit": 100, "num_sweeps": 50},
    ],
)
def test_reads_have_their_own_energies_and_reach_the_lowest(bqm, settings):
    samples = HopSampler().sample(bqm, num_reads=40, seed=0, **settings)
    assert len(samples) == 40
    assert samples.vartype is bqm.vartype
    dimod.testing.assert_sampleset_energies(samples, bqm)
    assert samples.first.energy == pytest.approx(lowest_energy(bqm))


def test_a_time_alone_gives_one_best_sample(bqm):
    (energy,) = HopSampler().sample(bqm, time_limit=1).record.energy
    assert energy == pytest.approx(lowest_energy(bqm))
    assert hop.qubo(bqm).objective == pytest.approx(energy)


def test_a_fixed_beta_gives_boltzmann_s_distribution():
    bqm = dimod.BQM({"s": 0.5}, {}, 0, "SPIN")
    samples = HopSampler().sample(bqm, num_reads=4000, beta_range=(2, 2), num_sweeps=20, seed=0)
    assert samples.record.sample.mean() == pytest.approx(-np.tanh(1), abs=0.04)


def test_only_a_seed_repeats_a_call():
    bqm = dimod.generators.ran_r(1, 60, seed=0)

    def draw(**settings):
        return HopSampler().sample(bqm, num_reads=4, num_sweeps=2, **settings).record.sample

    np.testing.assert_array_equal(draw(seed=5), draw(seed=5, threads=1))
    assert (draw() != draw()).any()


def test_initial_states_are_matched_by_label_and_kept_in_order():
    chain = dimod.BQM({}, {("b", "a"): -5, ("a", "c"): 5}, 0, "SPIN")
    starts = [{"c": 1, "a": -1, "b": -1}, {"c": -1, "a": 1, "b": 1}]

    def draw(**settings):
        samples = HopSampler().sample(chain, initial_states=starts, **settings)
        return list(samples.samples(sorted_by=None))

    cold = {"beta_range": (50, 50)}
    assert draw(**cold) == draw(num_sweeps=0) == starts
    assert draw(**cold, num_reads=4, initial_states_generator="tile") == 2 * starts
    assert len(draw(num_reads=5)) == 5
    with pytest.raises(ValueError, match="insufficient"):
        draw(num_reads=3, initial_states_generator="none")


def test_an_empty_model_has_its_offset():
    samples = HopSampler().sample(dimod.BQM({}, {}, 1.5, "BINARY"), num_reads=3)
    assert samples.record.energy.tolist() == [1.5] * 3


@pytest.mark.parametrize("stop", [{"interrupt_function": lambda: True}, {"time_limit": 0.01}])
def test_endless_runs_can_be_cut_short(bqm, stop):
    samples = HopSampler().sample(bqm, num_reads=2, num_sweeps=10**12, **stop)
    assert len(samples) >= 1
    dimod.testing.assert_sampleset_energies(samples, bqm)


def test_an_unknown_argument_is_a_warning_as_in_other_samplers(bqm):
    with pytest.warns(dimod.exceptions.SamplerUnknownArgWarning):
        HopSampler().sample(bqm, randomize_order=True)


@pytest.mark.parametrize(
    "settings",
    [
        {"num_reads": 0},
        {"num_sweeps": -1},
        {"beta_range": (-1, 1)},
        {"beta_range": (0, 1)},
        {"beta_range": (1, 2, 3)},
        {"beta_schedule": [1, 2]},
        {"beta_schedule_type": "cubic"},
        {"time_limit": 0},
    ],
)
def test_bad_settings_are_value_errors(bqm, settings):
    with pytest.raises(ValueError):
        HopSampler().sample(bqm, **settings)


def test_a_composite_can_wrap_it(bqm):
    sampler = dimod.TruncateComposite(HopSampler(), 2)
    assert len(sampler.sample(bqm, num_reads=10)) == 2


def test_a_pyqubo_model_is_solved_within_its_constraint():
    x = pyqubo.Array.create("x", 6, "BINARY")
    costs = [4, 1, 7, 2, 9, 3]
    three = pyqubo.Constraint((sum(x) - 3) ** 2, "three")
    model = (sum(cost * bit for cost, bit in zip(costs, x, strict=True)) + 20 * three).compile()
    decoded = model.decode_sampleset(HopSampler().sample(model.to_bqm(), num_reads=10, seed=0))
    best = min(decoded, key=lambda sample: sample.energy)
    assert (best.energy, best.constraints(only_broken=True)) == (6, {})


def test_the_graph_algorithms_of_ocean_take_it():
    graph = nx.petersen_graph()
    settings = {"sampler": HopSampler(), "num_reads": 20, "seed": 0}
    assert len(dwave.graphs.maximum_independent_set(graph, **settings)) == 4
    assert len(dwave.graphs.min_vertex_cover(graph, **settings)) == 6
    assert nx.cut_size(graph, dwave.graphs.maximum_cut(graph, **settings)) == 12
