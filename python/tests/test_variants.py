"""Sparse patterns, sequences, altered weights and real values, against their definitions."""

import numpy as np
import pytest

import hop


def test_sparse_patterns_get_the_covariance_weights(random):
    patterns = random.permuted(np.tile(np.arange(300) < 30, (8, 1)), axis=1)
    memory = hop.store(patterns, rule="covariance", theta=0.4)
    expected = (patterns - 0.1).T @ (patterns - 0.1) / (0.1 * 0.9 * 300)
    np.fill_diagonal(expected, 0)
    np.testing.assert_allclose(memory.weights(), expected, atol=1e-12)
    for same in [memory, memory.with_weights(expected)]:
        np.testing.assert_array_equal(same.recall(noise=0.1).states, patterns)


def test_a_sequence_plays_in_order(patterns):
    memory = hop.store(patterns, sequence=True)
    np.testing.assert_array_equal(memory.trace(patterns[0]).states, patterns[[0, 1, 2, 3, 4, 0]])
    memory.recall().save("film.npy")
    np.testing.assert_array_equal(np.load("film.npy"), patterns[[1, 2, 3, 4, 0]])
    assert hop.store(patterns[[0, 1, 0, 2]], sequence=True).forks == [{"first": "0", "again": "2"}]


def test_alterations_change_the_hebbian_weights(patterns):
    def weights(**alterations):
        return hop.store(patterns, **alterations).weights()

    np.testing.assert_array_equal(weights(keep_diagonal=True), patterns.T @ patterns)
    diluted = weights(dilute=0.5, asymmetric=True)
    assert (diluted == 0).mean() == pytest.approx(0.5, abs=0.02)
    assert (diluted != diluted.T).any()
    assert 0 < abs(weights(unlearn=3, unlearn_rate=0.01) - weights(rule="hebb")).max() < 0.031


def test_weights_mean_the_same_at_a_temperature_whatever_their_scale(patterns):
    memory = hop.store(patterns, rule="hebb")
    for same in [memory, *(memory.with_weights(memory.weights() / by) for by in (1, 200))]:
        overlap = same.recall(temperature=0.5, sweeps=60, burn_in=10).mean_overlap.mean()
        assert overlap == pytest.approx(0.957, abs=0.03)


def test_one_real_update_is_the_formula(random):
    patterns = random.normal(size=(6, 5))
    cue = random.normal(size=5)
    memory = hop.store(patterns, similarity="cosine", labels=list("abcdef"))
    result = memory.recall(cue, similarity="dot", beta=0.7, sweeps=1, top=2)
    weights = np.exp(0.7 * patterns @ cue)
    weights /= weights.sum()
    np.testing.assert_allclose(result.states, weights @ patterns, atol=1e-5)
    assert [entry["label"] for entry in result.top] == [
        "abcdef"[i] for i in np.argsort(-weights)[:2]
    ]
    assert result.top[0]["weight"] == pytest.approx(weights.max(), abs=1e-5)


def test_colour_images_stay_in_colour_unless_they_are_made_grey(random):
    photos = random.random((2, 6, 8, 3))
    hop.store(photos, rule="softmax").recall().save("photos")
    np.testing.assert_allclose(hop.read_patterns("photos", real=True), photos, atol=0.01)
    assert hop.store("photos", rule="softmax", grey=True).shape == (6, 8)


def test_only_labelled_cues_have_an_accuracy(patterns):
    memory = hop.store(patterns)
    assert memory.recall(patterns[::-1]).accuracy is None
    assert memory.recall(patterns[::-1], labels=[4, 3, 2, 1, 1]).accuracy == 0.8


def test_a_mixture_names_its_parts(patterns):
    mixture = np.sign(patterns[0] - patterns[2] + patterns[3])
    parts = hop.store(patterns, rule="hebb").recall(mixture).parts
    assert {part["pattern"]: part["weight"] for part in parts} == {0: 1, 2: -1, 3: 1}


def test_both_layers_of_a_bam_can_be_cued(patterns):
    x, y = patterns[:, :120], patterns[:, 120:]
    result = hop.store_pairs(x, y).recall(x=x[2], y=np.where(np.arange(80) < 9, y[2], np.nan))
    np.testing.assert_array_equal(result.states, y[2])
    np.testing.assert_array_equal(result.cued_state, x[2])


def test_random_starts_end_on_one_pattern_or_its_inverse(patterns):
    sample = hop.store(patterns[0, :101], rule="hebb").states(sample=200)
    assert {found.outcome for found in sample.attractors} == {"stored", "inverse"}
    assert sum(found.basin for found in sample.attractors) == sample.starts == 200


def test_a_sweep_takes_lists_and_counts_wrong_bits():
    sweep = hop.capacity(
        neurons=[100.0, 200], patterns=40, sweeps=1, update="sync", histogram=True, trials=400
    )
    assert sweep.neurons.tolist() == [100, 200]
    np.testing.assert_allclose(sweep.bit_error, sweep.theory_bit_error, rtol=0.2)
    assert [sum(cues for _, cues in counts) for counts in sweep.histogram] == [400, 400]
