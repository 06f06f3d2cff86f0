"""Patterns and cues with names, and cues that could be misunderstood."""

import re

import numpy as np
import pandas as pd
import pytest

import hop


@pytest.fixture
def frame():
    rows = [[1, 1, 1, 0, 0, 0], [1, 0, 1, 0, 1, 1]]
    return pd.DataFrame(rows, index=["A", "B"], columns=list("abcdef"))


@pytest.mark.parametrize("neurons", [20, 5000])
def test_true_is_one_whatever_its_byte(random, neurons):
    bits = random.integers(0, 2, size=(2, neurons), dtype=np.uint8)
    truths = (255 * bits).view(bool)
    memory = hop.store(truths)
    np.testing.assert_array_equal(memory.patterns, bits)
    np.testing.assert_array_equal(hop.store(truths, rule="softmax").patterns, bits)
    np.testing.assert_array_equal(
        np.isnan(memory.recall(truths[0], mask=truths[1]).starts), bits[1]
    )


@pytest.mark.parametrize("rule", ["hebb", "softmax"])
def test_a_frame_gives_labels_and_its_columns_are_matched_by_name(frame, rule):
    frame.to_csv("stored.csv")
    backwards = frame[list("fedcba")]
    backwards.to_csv("backwards.csv")
    for stored in [frame, "stored.csv"]:
        memory = hop.store(stored, rule=rule)
        assert memory.labels == ["A", "B"]
        for cues in [backwards, "backwards.csv", hop.read_patterns("backwards.csv")]:
            np.testing.assert_array_equal(memory.recall(cues).starts, frame)
            np.testing.assert_array_equal(memory.append(cues).patterns[2:], frame)
        assert memory.recall(backwards.loc["A"]).label == "A"
        with pytest.raises(ValueError, match='no column is named "a"'):
            memory.recall(backwards.rename(columns={"a": "z"}))


def test_a_frame_of_weights_is_matched_by_name():
    names = list("abc")
    weights = pd.DataFrame([[0, 1, 2], [1, 0, -3], [2, -3, 0]], index=names, columns=names)
    network = hop.network(weights[list("cba")])
    np.testing.assert_array_equal(network.weights(), weights)
    np.testing.assert_array_equal(network.with_weights(weights[list("bca")]).weights(), weights)


def test_the_keys_of_a_dictionary_are_labels(patterns):
    memory = hop.store({"T": patterns[0], "L": patterns[1]}).append({"X": patterns[2]})
    assert memory.labels == ["T", "L", "X"]
    assert memory.recall({"L": patterns[1], "T": patterns[2]}).accuracy == 0.5


def test_a_cue_can_be_typed(frame):
    result = hop.store(frame).recall("1?1?11")
    assert (result.label, np.isnan(result.starts).sum()) == ("B", 2)


def test_a_zero_that_could_be_unknown_is_noted():
    memory = hop.store([[1, 1, 1, -1]])
    assert "0 as -1" in repr(memory.recall([1, 0, 0, 0]))
    assert memory.recall([1, 0, 0, -1]).read == []


def test_a_threshold_refuses_values_on_another_scale(random):
    pixels = random.integers(0, 256, size=(3, 8, 8))
    for stored, threshold, other in [(pixels, 128, pixels / 255), (pixels / 255, 0.5, pixels)]:
        memory = hop.store(stored, threshold=threshold)
        assert memory.recall(stored).nearest.tolist() == [0, 1, 2]
        for call in [memory.recall, memory.append]:
            with pytest.raises(ValueError, match="another scale"):
                call(other[0])


def test_settings_that_change_nothing_are_warned_of():
    memory = hop.store([[1, 1, 1, -1]])
    with pytest.warns(UserWarning, match="0.1 rounds to no neuron"):
        memory.recall(noise=0.1)
    with pytest.warns(UserWarning, match="0.1 rounds to no neuron"):
        memory.basins(noise=[0, 0.1, 0.25])
    with pytest.warns(UserWarning, match="clamped"):
        memory.recall([1, 1, 1, 1], clamp=True)


def test_the_energy_of_a_state_is_that_of_its_formula(random, patterns):
    memory = hop.store(patterns, rule="hebb")
    states = random.choice([-1, 1], size=(3, 200))
    energies = -((states @ memory.weights()) * states).sum(axis=1) / 2
    np.testing.assert_array_equal(memory.energy(states), energies)
    assert memory.energy(states[1]) == energies[1]


@pytest.mark.parametrize("channels", [3, 4])
def test_an_array_of_colours_is_drawn_as_its_picture(random, channels):
    colours = random.integers(0, 2, size=(2, 5, 7, 3)) * 255
    opaque = np.concatenate([colours, np.full((2, 5, 7, 1), 255)], axis=3)

    def pictures(memory):
        return re.findall('base64,[^"]+', memory.svg())[:2]

    expected = pictures(hop.store(colours, rule="softmax"))
    assert len(expected) == 2
    assert pictures(hop.store(opaque[..., :channels], rule="softmax")) == expected
    assert pictures(hop.store(opaque[..., :channels], threshold=128)) == expected
