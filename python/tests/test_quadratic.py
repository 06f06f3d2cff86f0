"""QUBO and Max-Cut, against brute force."""

import itertools
import pickle

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import hop


def every_value(q, levels=(0, 1)):
    states = np.array(list(itertools.product(levels, repeat=len(q))))
    return ((states @ q) * states).sum(axis=1)


@pytest.fixture
def q(random):
    return random.integers(-9, 10, size=(10, 10))


def as_dictionary(q):
    return dict(reversed(list(np.ndenumerate(q))))


@pytest.mark.parametrize(
    "form", [np.asarray, np.ndarray.tolist, sparse.csr_array, sparse.dok_matrix, as_dictionary]
)
def test_every_form_of_a_qubo_gives_the_optimum(q, form):
    result = hop.qubo(form(q))
    assert result.objective == every_value(q).min() == result.solution @ q @ result.solution
    assert result.optimal
    assert hop.qubo(form(q), maximize=True).objective == every_value(q).max()


def test_spins_have_no_diagonal_in_a_matrix(q):
    with pytest.raises(ValueError, match="diagonal"):
        hop.qubo(q, vartype="spin")
    np.fill_diagonal(q, 0)
    assert hop.qubo(q, vartype="spin").objective == every_value(q, (-1, 1)).min()


def test_small_whole_keys_are_indices_and_others_are_names():
    assert hop.qubo({(3, 3): -1, (1, 1): 1}).solution[[1, 3]].tolist() == [0, 1]
    assert hop.qubo({(10**12, 10**12): -1, (5, 5): 1}).by_name() == {5: 0, 10**12: 1}
    assert hop.qubo({(("x", 1), ("x", 1)): -1, ("y", "y"): 1}).by_name() == {("x", 1): 1, "y": 0}


@pytest.mark.parametrize("method", ["anneal", "tabu", "hopping", "bifurcation", "descent"])
def test_each_method_reports_the_value_of_its_solution(random, method):
    q = random.normal(size=(60, 60))
    result = hop.qubo(q, method=method, sweeps=20)
    assert result.method == method
    assert result.objective == pytest.approx(result.solution @ q @ result.solution)
    assert result.history["value"][-1] == pytest.approx(result.objective)


def test_a_start_is_never_made_worse_and_a_target_ends_the_search(random):
    q = random.normal(size=(60, 60))
    best = hop.qubo(q, time=0.05)
    best.save("best.txt")
    for start in [best.solution, best.by_name(), "best.txt"]:
        assert hop.qubo(q, start=start, sweeps=1).objective <= best.objective + 1e-9
    assert hop.qubo(q, time="1h", target=best.objective / 2).stop == "target"


def test_samples_at_a_temperature_follow_boltzmann():
    samples = hop.qubo([[1.0]], samples=4000, temperature=1, sweeps=20).samples
    assert samples.solution.mean() == pytest.approx(1 / (1 + np.e), abs=0.03)
    assert (np.diff(samples.objective) >= 0).all()
    np.testing.assert_array_equal(samples.solution[:, 0], samples.objective)


def test_every_form_of_the_petersen_graph_is_cut_by_12():
    graph = nx.petersen_graph()
    matrix = nx.to_numpy_array(graph)
    forms = [graph, matrix, np.triu(matrix), sparse.coo_array(matrix), "samples/petersen.txt"]
    assert [hop.maxcut(form).cut for form in forms] == [12] * 5


def test_a_graph_keeps_its_nodes_and_weights():
    graph = nx.MultiGraph([("a", "b", {"weight": 2.5}), ("a", "b"), ("b", (1, 2)), ("a", (1, 2))])
    graph.add_node("alone")
    result = pickle.loads(pickle.dumps(hop.maxcut(graph, samples=3)))
    side = [node for node, side in result.by_name().items() if side]
    assert result.names == list(graph)
    assert result.cut == nx.cut_size(graph, side, weight="weight") == 4.5
    assert result.samples.cut.tolist() == [4.5] * 3


def test_a_file_gives_its_format_and_names():
    result = hop.qubo("samples/choice.coo")
    assert (result.objective, result.solution.tolist(), result.format) == (-4, [0, 1, 1], "coo")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hop.qubo(np.ones((2, 3))), "square"),
        (lambda: hop.qubo([[np.nan]]), "finite|NaN"),
        (lambda: hop.qubo({}), "at least one variable"),
        (lambda: hop.qubo({0: 1}), "pair"),
        (lambda: hop.qubo([[1]], time=1, sweeps=5), "not both"),
        (lambda: hop.qubo([[1]], time=-1), "above zero"),
        (lambda: hop.qubo([[1]], temperature=1), "no effect"),
        (lambda: hop.qubo([[1]], format="coo"), "no effect"),
        (lambda: hop.qubo([[1]], start=[1, 0]), "expected 1, found 2"),
        (lambda: hop.qubo(sparse.coo_array((10**9, 10**9))), "limit"),
        (lambda: hop.maxcut([[0, 1], [2, 0]]), "symmetric or triangular"),
    ],
)
def test_a_bad_problem_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
