"""The names in data frames and graphs mean what they do in files."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hop


def sample(name):
    return pd.read_csv(f"samples/{name}.csv", index_col=0)


def test_columns_are_matched_to_rows_and_names_are_kept():
    flows, distances = sample("flows"), sample("distances")
    plan = hop.qap(flows.iloc[:, ::-1], distances.iloc[::-1])
    assert plan.cost == 9900
    assert (plan.facilities, plan.locations) == (list(flows.index), list("EDCBA"))

    tour = hop.tsp(distances=distances.iloc[:, ::-1], from_="C")
    assert (tour.length, tour.names[0]) == (hop.tsp("samples/distances.csv").length, "C")
    assert hop.maxcut(flows.iloc[:, ::-1]).cut == hop.maxcut(flows.to_numpy()).cut

    q = pd.DataFrame([[3, -1], [-2, 0]], index=["a", "b"], columns=["b", "a"])
    assert hop.qubo(q).by_name() == {"a": 0, "b": 1}
    start = pd.Series({"b": 0, "a": 1})
    held = hop.qubo(q, start=start, samples=1, method="descent")
    assert held.by_name() == {"a": 1, "b": 0}


def test_an_index_that_only_counts_is_matched_only_to_the_same_numbers():
    q = pd.DataFrame([[-1, 3], [0, -2]])
    assert hop.qubo(q.iloc[:, ::-1]).solution.tolist() == [0, 1]
    assert hop.qubo(q.set_axis([1, 2], axis=1)).solution.tolist() == [0, 1]


def test_a_frame_that_is_no_matrix_is_refused():
    with pytest.raises(ValueError, match='no column is named "b"'):
        hop.qubo(pd.DataFrame(np.eye(2), index=["a", "b"], columns=["c", "a"]))
    with pytest.raises(ValueError, match="a list of entries"):
        hop.qubo(pd.DataFrame({"i": [0, 0, 1], "j": [0, 1, 1], "value": [-1, 2, -3]}))


def test_headings_say_which_columns_are_degrees():
    capitals = sample("capitals")
    by_file = hop.tsp("samples/capitals.csv")
    tour = hop.tsp(capitals.iloc[:, ::-1].assign(note="x"), from_="Paris")
    assert (tour.length, tour.names[0]) == (pytest.approx(by_file.length), "Paris")
    in_a_plane = hop.tsp(capitals.to_numpy()).length
    assert hop.tsp(capitals, metric="euclidean").length == in_a_plane


def test_one_triangle_of_distances_holds_both_ways():
    result = hop.qap([[0, 5, 2], [0, 0, 3], [0, 0, 0]], [[0, 10, 20], [0, 0, 30], [0, 0, 0]])
    assert (result.cost, result.read) == (170, ["one triangle as the distances both ways"])


def test_edges_weigh_their_only_numeric_attribute():
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, 2), (1, 2, 3), (2, 0, 4)], "length", paved=True)
    note = ['the attribute "length" as the weights']
    tour, cut = hop.tsp(distances=graph), hop.maxcut(graph)
    assert (tour.length, tour.read, cut.cut, cut.read) == (9, note, 7, note)
    graph.add_edge(0, 3)
    with pytest.raises(ValueError, match="from 0 to 3 has no 'length'"):
        hop.maxcut(graph)
    graph.add_edge(0, 3, minutes=1)
    with pytest.raises(ValueError, match="could each weigh"):
        hop.maxcut(graph)


def test_a_start_may_leave_out_zeros_but_not_name_strangers():
    result = hop.solve("samples/knapsack.lp", start=pd.Series({"map": 1}))
    assert result.objective == 114
    with pytest.raises(ValueError, match="no variable 'mop'"):
        hop.solve("samples/knapsack.lp", start={"mop": 1})
    with pytest.raises(ValueError, match="does not write"):
        result.save("best.json")
