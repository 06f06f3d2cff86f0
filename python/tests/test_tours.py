"""Tours and paths, against brute force."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import hop


@pytest.fixture
def points(random):
    return random.random((7, 2))


@pytest.fixture
def distances(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


def length(distances, order, is_open=False):
    legs = distances[list(order), np.roll(order, -1)]
    return legs[: -1 if is_open else None].sum()


def orders(count):
    return itertools.permutations(range(count))


def test_points_and_their_distances_give_the_shortest_tour(points, distances):
    shortest = min(length(distances, order) for order in orders(7))
    for result in [hop.tsp(points=points), hop.tsp(distances=distances, time=0.05)]:
        assert result.length == pytest.approx(shortest)
        assert length(distances, result.tour) == pytest.approx(shortest)


def test_a_path_keeps_its_ends_by_index_or_by_name(points, distances):
    paths = [order for order in orders(7) if (order[0], order[-1]) == (3, 0)]
    best = min(paths, key=lambda order: length(distances, order, is_open=True))
    assert tuple(hop.tsp(points, from_=3, to=0).tour) == best
    named = hop.tsp(points, names="abcdefg", from_="d", to="a")
    assert named.names == ["abcdefg"[city] for city in best]


def test_every_form_of_a_ring_road_has_its_one_tour():
    ring = nx.cycle_graph(6)
    nx.set_edge_attributes(ring, 2, "weight")
    matrix = nx.to_numpy_array(ring)
    results = [
        hop.tsp(distances=ring),
        hop.tsp(distances=np.where(matrix == 0, np.inf, matrix)),
        hop.tsp(distances=matrix, no_road=0),
        hop.tsp(distances=sparse.csr_array(matrix)),
        hop.tsp(distances=dict.fromkeys(ring.edges, 2), two_way=True),
    ]
    assert [result.length for result in results] == [12] * 5


def test_a_directed_graph_is_followed_from_the_node_that_is_named():
    graph = nx.DiGraph([(30, 10), (10, 20), (20, 30)])
    assert hop.tsp(distances=graph, from_=20).names == [20, 30, 10]


def test_a_dead_end_gives_no_tour_but_the_missing_road():
    result = hop.tsp(distances=nx.path_graph(4))
    assert (result.tour, result.length) == (None, None)
    assert [sorted(road) for road in result.missing_roads] == [[0, 3]]
    with pytest.raises(ValueError, match="no tour"):
        result.save("tour.csv")


def test_a_fixed_edge_is_kept(points, distances):
    first, second = np.unravel_index(distances.argmax(), distances.shape)
    tour = hop.tsp(points, fixed_edges=[(first, second)], from_=first).tour
    assert second in (tour[1], tour[-1])


def test_degrees_are_measured_along_great_circles():
    equator = [[0, 0], [0, 90], [0, 180], [0, -90]]
    assert hop.tsp(equator, metric="great-circle").length == pytest.approx(40_030, abs=1)


def test_a_saved_tour_is_scored_and_started_from():
    result = hop.tsp("samples/capitals.csv", from_="Paris")
    assert result.names[0] == "Paris"
    result.save("best.tour")
    for tour in [result.tour, "best.tour"]:
        assert hop.tsp("samples/capitals.csv", score=tour).length == pytest.approx(result.length)
        assert hop.tsp("samples/capitals.csv", start=tour, rounds=1).length <= result.length + 1e-6


def test_the_exported_qubo_has_twice_the_tour_s_length_as_its_least_value(points):
    result = hop.tsp(points[:4], method="discrete", runs=50, export_qubo="tour.coo")
    assert 0 < result.valid_runs <= result.runs == 50
    assert hop.qubo("tour.coo").objective == pytest.approx(2 * hop.tsp(points[:4]).length)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"distances": np.eye(7)}, "not both"),
        ({"start": [0, 1]}, "expected 7, found 2"),
        ({"start": [0.5] * 7}, "whole numbers"),
        ({"score": range(7), "time": 1}, "time has no effect"),
        ({"names": "ab"}, "names"),
        ({"to": 7}, "city"),
        ({"cool": True}, "discrete"),
        ({"no_road": -1}, "no roads"),
        ({"penalties": [1, 2]}, "penalties"),
    ],
)
def test_a_bad_setting_is_explained(points, settings, message):
    with pytest.raises(ValueError, match=message):
        hop.tsp(points, **settings)
