"""Memories, against NumPy and against worked examples."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hop

RULES = ["auto", "hebb", "storkey", "projection", "margin", "dense", "softmax"]


def hebb_weights(patterns):
    weights = patterns.T @ patterns
    np.fill_diagonal(weights, 0)
    return weights


def flipped(patterns, bits):
    cues = patterns.copy()
    cues[..., :bits] *= -1
    return cues


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_repairs_cues(patterns, rule):
    result = hop.store(patterns, rule=rule).recall(flipped(patterns, 15))
    np.testing.assert_allclose(result.states, patterns, atol=1e-3)
    assert result.nearest.tolist() == [0, 1, 2, 3, 4]
    assert (result.outcome == "stored").all()
    assert (result.stop == "fixed-point").all()


def test_a_synchronous_step_is_that_of_numpy(random):
    patterns = random.choice([-1, 1], size=(30, 101))
    cues = random.choice([-1, 1], size=(40, 101))
    memory = hop.store(patterns, rule="hebb")
    weights = hebb_weights(patterns)
    fields = cues @ weights
    expected = np.where(fields == 0, cues, np.sign(fields))

    result = memory.recall(cues, update="sync", sweeps=1)
    np.testing.assert_array_equal(memory.weights(), weights)
    np.testing.assert_array_equal(result.states, expected)
    np.testing.assert_array_equal(result.energy, -((expected @ weights) * expected).sum(1) / 2)
    np.testing.assert_allclose(abs(result.overlap), abs(expected @ patterns.T).max(1) / 101)


def test_one_cue_gives_plain_values_and_a_stack_gives_arrays(patterns):
    memory = hop.store(patterns)
    one = memory.recall(-patterns[3])
    assert (one.nearest, one.overlap, one.outcome, one.period) == (3, -1, "inverse", None)
    assert one.states.shape == (200,)
    assert memory.recall(patterns[3:4]).nearest.tolist() == [3]
    assert memory.recall(patterns[:0]).states.shape == (0, 200)


@pytest.mark.parametrize("shape", [(120,), (10, 12), (10, 12, 1), (5, 8, 3), (2, 3, 4, 5)])
@pytest.mark.parametrize("rule", ["hebb", "softmax"])
def test_the_trailing_shape_is_kept_through_files_and_appending(random, shape, rule):
    patterns = random.choice([-1, 1], size=(3, *shape))
    hop.store(patterns[:2], rule=rule).append(patterns[2]).save("m.hop")
    memory = hop.load("m.hop")
    assert memory.shape == shape
    np.testing.assert_array_equal(memory.patterns, patterns)
    np.testing.assert_array_equal(memory.recall().states.round(), patterns)
    assert memory.recall(patterns[0]).states.shape == shape
    assert memory.recall(patterns.reshape(3, -1)).states.shape == (3, 120)
    assert memory.trace(patterns[0]).states.shape[1:] == shape


def test_unknown_neurons_are_filled_in(patterns):
    memory = hop.store(patterns)
    is_hidden = np.arange(200) >= 80
    pattern = patterns[2]
    for result in [
        memory.recall(np.where(is_hidden, np.nan, pattern)),
        memory.recall(np.where(is_hidden, 0, pattern)),
        memory.recall(np.ma.array(pattern, mask=is_hidden)),
        memory.recall(np.where(is_hidden, 1, pattern), mask=is_hidden),
    ]:
        np.testing.assert_array_equal(np.isnan(result.starts), is_hidden)
        np.testing.assert_array_equal(result.states, pattern)


def test_clamped_neurons_stay_wrong(patterns):
    cue = flipped(patterns[0], 3).astype(float)
    cue[100:] = np.nan
    result = hop.store(patterns).recall(cue, clamp=True)
    np.testing.assert_array_equal(result.states, flipped(patterns[0], 3))


def test_noise_follows_the_seed_and_not_the_threads(patterns):
    memory = hop.store(patterns, rule="hebb")
    cues = np.tile(patterns, (8, 1))

    def run(**settings):
        return memory.recall(cues, noise=0.25, temperature=0.8, sweeps=3, **settings)

    assert ((run().starts != cues).sum(axis=1) == 50).all()
    np.testing.assert_array_equal(run(threads=1).states, run(threads=3).states)
    assert (run(seed=1).states != run(seed=2).states).any()


def test_a_threshold_cuts_the_patterns_and_later_cues(random):
    pixels = random.integers(0, 256, size=(3, 12, 12), dtype=np.uint8)
    with pytest.raises(ValueError, match="threshold"):
        hop.store(pixels)
    memory = hop.store(pixels[:2], threshold=127).append(pixels[2])
    np.testing.assert_array_equal(memory.recall(pixels).states, pixels > 127)


def test_a_trace_descends_to_the_end_state(patterns):
    memory = hop.store(patterns, rule="hebb")
    cue = flipped(patterns[1], 50)
    trace = memory.trace(cue)
    np.testing.assert_array_equal(trace.states[[0, -1]], [cue, patterns[1]])
    np.testing.assert_allclose(trace.overlaps, trace.states @ patterns.T / 200)
    energies = -((trace.states @ hebb_weights(patterns)) * trace.states).sum(axis=1) / 2
    np.testing.assert_array_equal(trace.energy, energies)


def test_weights_of_ones_own_keep_their_patterns(patterns):
    clipped = np.sign(hebb_weights(patterns))
    for memory in [
        hop.store(patterns).with_weights(clipped),
        hop.network(clipped, patterns=patterns),
    ]:
        np.testing.assert_array_equal(memory.weights(), clipped)
        assert memory.stable == 5
        assert memory.basins(noise=[0.1]).exact.tolist() == [1] * 5


def test_the_states_of_three_neurons_are_those_worked_by_hand():
    weights = np.array([[0, 1, 2], [1, 0, -3], [2, -3, 0]])
    thresholds = np.array([-5, 0, 3])
    space = hop.network(weights, thresholds=thresholds, coding="binary").states(tie="low")
    states = space.states
    energies = -((states @ weights) * states).sum(axis=1) / 2 + states @ thresholds
    np.testing.assert_array_equal(space.energy, energies)
    (attractor,) = space.attractors
    assert (attractor.states.tolist(), attractor.basin) == ([[1, 1, 0]], 8)
    assert all(sum(space.next(number).values()) == pytest.approx(1) for number in range(8))
    assert space.dot().startswith("digraph")


def test_the_circuit_settles_where_its_equation_says():
    net = hop.network([[0, 1], [1, 0]])
    result = net.recall([0.3, -0.1], update="ode", gain=2)
    assert result.outputs.min() > 0.5
    np.testing.assert_allclose(result.outputs, np.tanh(2 * result.outputs[::-1]), atol=1e-4)
    assert result.nearest is None
    assert net.recall([0.0, 0.0], update="ode", gain=2).outputs.tolist() == [0, 0]


def test_a_bam_recalls_each_side_from_the_other(random):
    x = random.choice([-1, 1], size=(3, 8, 9))
    y = random.choice([-1, 1], size=(3, 50))
    memory = hop.store_pairs(x, y, rule="hebb", labels=["a", "b", "c"])
    np.testing.assert_array_equal(memory.weights(), x.reshape(3, -1).T @ y)
    np.testing.assert_array_equal(memory.recall(x).states, y)
    np.testing.assert_array_equal(memory.recall(y=y[1]).states, x[1])
    assert memory.recall(y, side="y").label.tolist() == ["a", "b", "c"]


def test_words_come_from_lists_and_from_files():
    memory = hop.store(["Curie", "Newton"], words=True).append("Noether")
    assert memory.recall(["Cu", "Noe"]).word.tolist() == ["Curie", "Noether"]
    Path("starts.txt").write_text("New\n")
    assert memory.recall(Path("starts.txt")).word == "Newton"
    names = Path("samples/names.txt").read_text().split()
    assert hop.store("samples/names.txt", words=True).labels == names


def test_read_patterns_gives_an_array_that_keeps_its_labels():
    digits = hop.read_patterns("samples/digits")
    assert type(digits.sum()) is np.int64
    assert digits[:2].labels is None
    memory = hop.store(digits)
    assert memory.labels == list("0123456789")
    assert memory.recall("samples/digits/7.pbm", noise=0.05).label == "7"
    assert memory.recall(digits[4], mask="samples/lower-half.pbm").nearest == 4


def test_a_doubt_about_a_table_names_the_keyword_that_settles_it():
    Path("t.csv").write_text("0,1,2,3\n5,9,7,7\n8,6,4,9\n")
    with pytest.raises(ValueError, match=r"t\.csv.*header=True"):
        hop.read_patterns("t.csv", grey=True)
    patterns = hop.read_patterns("t.csv", grey=True, header=True)
    assert (patterns.shape, patterns.read) == ((2, 4), ["line 1 as the header"])


def test_unstable_patterns_are_reported_also_after_loading():
    stored = hop.store("samples/digits", rule="hebb")
    stored.save("m.hop")
    for memory in [stored, hop.load("m.hop")]:
        assert memory.stable + len(memory.unstable) == 10
        assert memory.cause.startswith("correlation")


def test_every_released_model_file_opens_and_pickles(root):
    paths = sorted((root / "crates/hop-io/tests/format-1").glob("*.hop"))
    assert len(paths) >= 9
    for path in paths:
        memory = hop.load(path)
        memory.save("original.hop")
        pickle.loads(pickle.dumps(memory)).save("copy.hop")
        assert Path("copy.hop").read_bytes() == Path("original.hop").read_bytes()


def test_results_pickle_with_their_values(patterns):
    memory = hop.store(patterns)
    copy = pickle.loads(pickle.dumps(memory.recall(noise=0.1)))
    np.testing.assert_array_equal(copy.states, patterns)
    assert repr(copy) == "<Recall of 5 cues: 5 stored>"
    table = pickle.loads(pickle.dumps(memory.basins(noise=0, trials=1)))
    assert table.exact.tolist() == [1] * 5


def test_a_sweep_is_a_data_frame_whether_whole_or_in_shards():
    sweep = {"neurons": 100, "loads": np.array([0.02, 0.4]), "rule": ["hebb", "dense"]}
    frame = pd.DataFrame(hop.capacity(**sweep))
    assert frame["rule"].tolist() == ["hebb", "hebb", "dense", "dense"]
    assert frame["exact"].tolist() == [1, 0, 1, 1]
    merged = hop.merge_capacity(hop.capacity(**sweep, shard=f"{k}/2") for k in (2, 1))
    pd.testing.assert_frame_equal(pd.DataFrame(merged), frame)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"update": "fast"}, "update='fast'.*async"),
        ({"noise": 1.5}, "from 0 to 1"),
        ({"noise": "much"}, "noise='much'"),
        ({"seed": -1}, "seed=-1"),
        ({"sweeps": 0}, "sweeps=0: expected a whole number, 1 or more"),
        ({"order": [0, 3, 2, 1]}, "order=.*random.*cyclic"),
        ({"threads": 0}, "threads=0"),
        ({"gain": 2}, "gain.*no effect"),
        ({"header": True}, "header has no effect"),
        ({"update": "sync", "order": "cyclic"}, "order.*no effect"),
        ({"side": "y"}, "side.*no effect"),
        ({"word": "cat"}, "not words"),
        ({"max_memory": 10}, "raise max_memory"),
        ({"cues": np.ones(7)}, r"\(200,\) or \(any, 200\), not \(7,\)"),
    ],
)
def test_a_bad_setting_is_named(patterns, settings, message):
    with pytest.raises(ValueError, match=message):
        hop.store(patterns).recall(**settings)


def test_the_system_s_refusals_are_os_errors(patterns):
    with pytest.raises(FileNotFoundError, match="none.hop"):
        hop.load("none.hop")
    with pytest.raises(OSError, match="m.hop"):
        hop.store(patterns).save("no/such/m.hop")
    with pytest.raises(ValueError, match="not a model"):
        hop.load("samples/names.txt")
