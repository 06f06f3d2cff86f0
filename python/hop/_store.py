"""The ways to make a memory."""

from collections.abc import Iterable
from typing import Literal

from numpy.typing import ArrayLike

from . import _frames, _hop, _patterns
from ._arguments import ImageSize, Path, is_path, listed, matrix
from ._choices import Rule, Separation, Similarity
from ._memory import Memory
from ._patterns import Given


def store(
    patterns: Given,
    rule: Rule = None,
    *,
    beta: float | None = None,
    degree: int | None = None,
    theta: float | None = None,
    similarity: Similarity = None,
    separation: Separation = None,
    sequence: bool = False,
    keep_diagonal: bool = False,
    dilute: float | None = None,
    asymmetric: bool = False,
    unlearn: int | None = None,
    unlearn_rate: float | None = None,
    threshold: float | None = None,
    labels: Iterable[object] | str | int | None = None,
    words: bool = False,
    size: ImageSize = None,
    grey: bool = False,
    header: bool | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> Memory:
    """Store patterns in a new memory.

    >>> hop.store(np.random.default_rng(0).choice([-1, 1], size=(5, 20, 20)))
    <Memory: 5 patterns of 20x20 neurons, rule hebb>
    >>> hop.store(["Curie", "Newton"], words=True).recall("New").word
    'Newton'

    Args:
        patterns: An array with a pattern along its first axis, whose other axes are kept; a
            data frame; a dictionary of labels and patterns; Pillow's images; or files. Bits are
            booleans, 0 and 1, or -1 and 1.
        rule: The default, "auto", is Hebb's rule if it holds the patterns and repairs noise, and
            else "dense". "covariance" is for sparse patterns, and "softmax" keeps real values.
        beta: The sharpness of dense or softmax memory.
        degree: Make dense memory polynomial, of this degree.
        theta: The threshold of the covariance rule; by default the best for these patterns.
        similarity, separation: How softmax memory scores its patterns, and weighs the scores.
        sequence: Make each pattern lead to the next, and the last to the first.
        keep_diagonal: Keep each neuron's weight onto itself.
        dilute, asymmetric: Cut each connection with this chance, or each direction of one.
        unlearn, unlearn_rate: Dream this many times, and weaken each end state by this much.
        threshold: Numbers above it are high, in the patterns and in cues that are not bits.
        labels: A label for each pattern, or the column of a table that holds them.
        words: The patterns are texts, or a file with a word on each line.
        size, grey, header: As for `read_patterns`.
        seed, threads, max_memory: See `help(hop)`.
    """
    keywords = locals().copy()
    source = _patterns.labelled(_patterns.source(patterns, words), keywords)
    return Memory(_hop.Model.store(source, keywords))


def store_pairs(
    x: Given,
    y: Given,
    rule: Literal["auto", "hebb", "dense"] = "auto",
    *,
    beta: float | None = None,
    degree: int | None = None,
    threshold: float | None = None,
    labels: Iterable[object] | str | int | None = None,
    words: Literal["x", "y", "both"] | None = None,
    size: ImageSize = None,
    header: bool | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> Memory:
    """Store pairs in a bidirectional memory (BAM). Two folders pair by the stems of their files.

    >>> memory = hop.store_pairs(["cat", "dog"], ["chat", "chien"], words="both")
    >>> memory.recall(x="do").word, memory.recall(y="chat").word
    ('chien', 'cat')

    `words` says which sides are words. The other arguments are those of `store`.
    """
    keywords = locals().copy()
    if words not in (None, "x", "y", "both"):
        raise ValueError(f'words must be "x", "y" or "both", not {words!r}')
    sides = [
        _patterns.source(x, words in ("x", "both")),
        _patterns.source(y, words in ("y", "both")),
    ]
    if isinstance(labels, Iterable) and not isinstance(labels, str):
        names = list(labels)
        sides = [_patterns.labelled(side, {"labels": names}) for side in sides]
        keywords["labels"] = None
    return Memory(_hop.Model.store_pairs(sides[0], sides[1], keywords))


def network(
    weights: ArrayLike | Path,
    *,
    thresholds: ArrayLike | None = None,
    input: ArrayLike | None = None,
    coding: Literal["binary", "bipolar"] | None = None,
    scale: float | None = None,
    patterns: Given | None = None,
    sequence: bool = False,
    threshold: float | None = None,
    words: bool = False,
    size: ImageSize = None,
    labels: Iterable[object] | str | int | None = None,
    header: bool | None = None,
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> Memory:
    """Make a network from weights of your own.

    >>> weights = [[0, 1, 2], [1, 0, -3], [2, -3, 0]]
    >>> net = hop.network(weights, thresholds=[-5, 0, 3], coding="binary")
    >>> net.recall([0, 0, 0], tie="low").states.tolist()
    [1, 1, 0]

    Args:
        weights: A square matrix whose row j holds the weights into neuron j, or a file of one.
        thresholds: Each neuron's threshold, or one for all.
        input: Each neuron's external input, or one for all.
        coding: Whether neurons are 0 and 1, or -1 and +1 (the default).
        scale: What fields are divided by at a temperature and in the circuit. By default it is 1,
            or the number of neurons for Hebbian sums with `patterns`.
        patterns: The patterns that the weights are meant to hold, for overlaps and basins.
        sequence, threshold, words, size, labels, header: As for `store`.
        threads, max_memory: See `help(hop)`.
    """
    thresholds = listed(thresholds, "thresholds")
    input = listed(input, "input")
    keywords = locals().copy()
    source = (
        None
        if patterns is None
        else _patterns.labelled(_patterns.source(patterns, words), keywords)
    )
    if not is_path(weights):
        weights = matrix(_frames.square(weights, "the weights").values, "the weights")
    return Memory(_hop.Model.network(weights, source, keywords))


def load(path: Path, *, threads: int | None = None, max_memory: int | str | None = None) -> Memory:
    """Read a model file from `Memory.save` or from the `hop` command."""
    return Memory(_hop.Model.load(path, locals()))
