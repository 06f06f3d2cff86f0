"""Every kind of memory."""

import math
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Literal, TypeVar, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _cues, _frames, _hop, _patterns
from ._arguments import Array, Path, listed, matrix, numbers
from ._choices import Order, Polarity, Rule, Separation, Side, Similarity, Tie, Update
from ._patterns import Given, Shape
from ._recall import Recall, Trace
from ._results import Pictured, Table, count, lazy
from ._states import SampledStates, States

# The arguments of `recall` that its shortcut can pass on.
PLAIN_SETTINGS = frozenset(
    ["noise", "gaussian", "mask", "fill", "clamp", "polarity"]
    + ["update", "order", "tie", "temperature", "burn_in", "sweeps"]
    + ["beta", "similarity", "separation", "top", "near", "seed", "threads", "max_memory"]
)

RecallMethod = TypeVar("RecallMethod", bound=Callable[..., Recall])


def _with_shortcut(recall: RecallMethod) -> RecallMethod:
    """Passes one plain cue straight on. Sorting out every argument takes longer than a tiny run."""

    @wraps(recall)
    def quick(self: "Memory", cues: Any = None, **settings: Any) -> Recall:
        if type(cues) is np.ndarray:
            are_numbers = cues.dtype.kind in "fiub"
        else:
            are_numbers = type(cues) is list and len(cues) > 0 and type(cues[0]) in (int, float)
        if are_numbers and PLAIN_SETTINGS.issuperset(settings) and settings.get("update") != "ode":
            array = numbers(cues, "the cues")
            shape = array.shape
            if shape == self._plain_shape:
                if "mask" in settings:
                    settings["mask"] = _cues.mask_for(settings["mask"], self._layers[0])
                return Recall(self._model.recall(array.reshape(1, -1), settings), True, shape)
        return recall(self, cues, **settings)

    return cast(RecallMethod, quick)


class Memory(Pictured):
    """A Hopfield network of any kind, from `store`, `store_pairs`, `network` or `load`.

    It never changes: `append` and `with_weights` return another. Threads can share it, and it
    can be pickled.
    """

    def __init__(self, model: _hop.Model) -> None:
        self._model = model
        self._layers = model.layers
        self._shapes = [tuple(layer["shape"]) for layer in self._layers]
        self._plain_shape = self._shapes[0] if len(self._shapes) == 1 else None

    @property
    def rule(self) -> str | None:
        """The storage rule. For "auto", it is the rule that was chosen."""
        return self._model.rule

    @property
    def shape(self) -> Shape:
        """The shape of one pattern; for a BAM, of one in X."""
        return self._shapes[0]

    @property
    def neurons(self) -> int:
        """The number of neurons in all layers."""
        return sum(map(math.prod, self._shapes))

    @property
    def labels(self) -> list[str]:
        """A label for each stored pattern or pair."""
        return self._model.labels

    @property
    def patterns(self) -> Any:
        """A copy of the stored patterns. A BAM gives X and Y, and bare weights give None."""
        stacks = []
        for layer, shape in enumerate(self._shapes):
            rows = self._model.patterns(layer)
            stacks.append(None if rows is None else rows.reshape(-1, *shape))
        return stacks[0] if len(stacks) == 1 else tuple(stacks)

    @property
    def stable(self) -> int:
        """How many of the stored patterns are fixed points, or in a sequence lead to the next."""
        return self._report["stable"]

    @property
    def unstable(self) -> list[str]:
        """The labels of the others."""
        return self._report["unstable"]

    @property
    def cause(self) -> str | None:
        """Why some patterns are unstable, if any are."""
        return self._report["cause"]

    @property
    def forks(self) -> list[dict[str, str]]:
        """The frames of a sequence that occur `first` and `again` with another successor."""
        return self._report["forks"]

    @property
    def reason(self) -> str | None:
        """Why "auto" chose the rule, for a memory that has just been stored."""
        return self._report["reason"]

    @property
    def seconds(self) -> float | None:
        """The time that storing took, for a memory that has just been stored."""
        return self._model.seconds

    @property
    def read(self) -> list[str]:
        """Each line and column of its files that was not taken as data."""
        return self._model.notes

    @lazy
    def _report(self) -> dict[str, Any]:
        return self._model.report()

    @_with_shortcut
    def recall(
        self,
        cues: Given | None = None,
        *,
        x: Given | None = None,
        y: Given | None = None,
        word: str | Iterable[str] | None = None,
        noise: float | None = None,
        gaussian: float | None = None,
        mask: ArrayLike | Path | None = None,
        fill: float | None = None,
        clamp: bool = False,
        update: Update | Literal["ode"] = None,
        order: Order = None,
        tie: Tie = None,
        temperature: float | None = None,
        burn_in: int | None = None,
        sweeps: int | None = None,
        side: Side = None,
        beta: float | None = None,
        similarity: Similarity = None,
        separation: Separation = None,
        top: int | None = None,
        near: float | None = None,
        gain: float | None = None,
        activation: Literal["tanh", "logistic", "atan"] | None = None,
        final_gain: float | None = None,
        ramp: float | None = None,
        resistance: ArrayLike | None = None,
        capacitance: ArrayLike | None = None,
        until: float | None = None,
        tolerance: float | None = None,
        header: bool | None = None,
        labels: Iterable[object] | str | int | None = None,
        polarity: Polarity = None,
        seed: int = 0,
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> Recall:
        """Run cues, and say where they end.

        >>> memory = hop.store([[1, 1, 1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]])
        >>> result = memory.recall([1, 0, 1, 0, 1, 0, np.nan, np.nan])
        >>> result.states.tolist(), result.nearest, result.outcome
        ([1, 0, 1, 0, 1, 0, 1, 0], 1, 'stored')

        Args:
            cues: One cue or a stack of them, in which NaN is unknown; a text such as "01?0"; or
                any form that `store` takes. By default, each stored pattern, or a sequence's
                first frame. For a memory of words, texts are words, and `Path`s are files.
            x, y: For a BAM, the cues of that side. The result is the other side or, if both
                are cued, the side of which less is known.
            word: The start of a stored word, or several. "?" stands for any byte.
            noise: The share of each cue's known bits to flip.
            gaussian: The standard deviation of normal noise on real cues.
            mask: A pattern whose 1s, or an image whose dark pixels, mark the unknown neurons.
            fill: Give the masked entries of real cues this value instead.
            clamp: Hold the known neurons fixed.
            update: "async" (the default), "sync", or "ode" for the continuous circuit.
            order: The order of asynchronous updates; "random" by default.
            tie: What a neuron does when its field is zero; by default it keeps its value.
            temperature: Make updates stochastic. Hebbian memory melts at 1.
            burn_in: The sweeps that `mean_overlap` leaves out; half at a temperature.
            sweeps: The most sweeps; 1000, or 100 at a temperature, or one turn of a sequence.
            side: The side of a BAM that `cues` or `word` is for; "x" by default.
            beta, similarity, separation: Use these in place of the memory's own.
            top: List this many of the patterns that are most like each cue.
            near: The overlap from which an end state is near a pattern; 0.95 by default.
            gain, activation, resistance, capacitance: The circuit's constants.
            final_gain, ramp: Raise the circuit's gain to this, over this time.
            until, tolerance: The circuit's time limit, and its integrator's relative tolerance.
            header, labels: As for `store`. Cues with the labels of patterns get an `accuracy`.
            polarity: Take the bits as they are, or flip them. By default, arrays for a memory of
                images, and the reverse, take the polarity that fits.
            seed, threads, max_memory: See `help(hop)`.
        """
        keywords = locals()
        if x is not None or y is not None or word is not None:
            cues = _chosen_cues(keywords)
        layer = self._layers[-1 if keywords["side"] == "y" else 0]
        keywords["mask"] = _cues.mask_for(mask, layer)
        if resistance is not None or capacitance is not None:
            keywords["resistance"] = listed(resistance, "resistance")
            keywords["capacitance"] = listed(capacitance, "capacitance")
        if x is not None and y is not None:
            for_x = _cues.for_layer(x, layer, keywords)
            for_y = _cues.for_layer(y, self._layers[-1], keywords)
            runs = self._model.recall_both(for_x.source, for_y.source, keywords)
            return Recall(runs, for_x.is_single)

        source, is_single, shape = _cues.for_layer(cues, layer, keywords)
        runs = self._model.recall(source, keywords)
        return Recall(runs, is_single and len(runs) == 1, shape if len(self._shapes) == 1 else None)

    def trace(self, cue: Given | None = None, **settings: Any) -> Trace:
        """Run one cue or a stack of them, and keep every step. The settings are those of `recall`.

        >>> memory = hop.store([[1, 1, 1, 1, -1, -1, -1, -1]], rule="hebb")
        >>> memory.trace([1, 1, 1, -1, -1, -1, -1, -1]).energy.tolist()
        [-14.0, -28.0, -28.0]
        """
        return self.recall(cue, **settings).trace(max_memory=settings.get("max_memory"))

    def energy(self, states: ArrayLike) -> Any:
        """The energy of one state, or of each in a stack, just as it is.

        >>> hop.network([[0, 1], [1, 0]]).energy([[1, 1], [1, -1]]).tolist()
        [-1.0, 1.0]
        """
        if len(self._shapes) > 1:
            raise ValueError("a BAM's energy is of both layers; use trace(x=..., y=...).energy")
        polarity = None if self.rule == "softmax" else "same"
        return self.trace(states, sweeps=1, polarity=polarity).energy.T[0]

    def append(
        self,
        more: Given,
        *,
        rule: Rule = None,
        beta: float | None = None,
        degree: int | None = None,
        theta: float | None = None,
        labels: Iterable[object] | str | int | None = None,
        header: bool | None = None,
        polarity: Polarity = None,
        seed: int = 0,
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> "Memory":
        """A new memory with one more pattern or a stack of them, as if all were stored at once.

        >>> len(hop.store([[1, 1, 0, 0]]).append([1, 0, 1, 0]))
        2

        The rule is the memory's own unless one is given. The arguments are those of `store`.
        """
        keywords = locals().copy()
        source = _patterns.source(more, self._layers[0]["holds_words"], self._layers[0])
        return Memory(self._model.append(_patterns.labelled(source, keywords), keywords))

    def weights(self, *, threads: int | None = None, max_memory: int | str | None = None) -> Array:
        """A copy of the weights. Row j holds those into neuron j; a BAM has a row for each of X.

        >>> hop.store([[1, -1]], rule="hebb").weights().tolist()
        [[0.0, -1.0], [-1.0, 0.0]]
        """
        return self._model.weights(locals())

    def with_weights(
        self, weights: ArrayLike, *, scale: float | None = None, max_memory: int | str | None = None
    ) -> "Memory":
        """A new memory of the same patterns under other weights, such as those of your own rule.

        >>> memory = hop.store([[1, 1, -1, -1], [1, -1, 1, -1]], rule="hebb")
        >>> memory.with_weights(np.sign(memory.weights())).stable
        2

        The coding, thresholds and input stay as they are. `scale` is as for `network`.
        """
        weights = matrix(_frames.square(weights, "the weights").values, "the weights")
        return Memory(self._model.with_weights(weights, locals()))

    def basins(
        self,
        *,
        noise: ArrayLike | None = None,
        gaussian: ArrayLike | None = None,
        trials: int | None = None,
        beta: float | None = None,
        similarity: Similarity = None,
        separation: Separation = None,
        side: Side = None,
        update: Update = None,
        order: Order = None,
        tie: Tie = None,
        sweeps: int | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> Table:
        """Measure recall against noise, with a row for each pattern and level of noise.

        >>> hop.store("samples/digits").basins(noise=0.05).exact.mean().item()
        1.0

        Args:
            noise: The shares of bits to flip; by default from 0 to 0.5 in steps of 0.05.
            gaussian: For real values, standard deviations of normal noise instead.
            trials: The cues for each row; 20 by default.

        The other arguments are those of `recall`.
        """
        noise = listed(noise, "noise")
        gaussian = listed(gaussian, "gaussian")
        basins, drawing = self._model.basins(locals())
        rows = [
            {"pattern": label, "noise": level, **score}
            for label, scores in zip(basins["labels"], basins["scores"], strict=True)
            for level, score in zip(basins["noises"], scores, strict=True)
        ]
        return Table(rows, drawing)

    @overload
    def states(
        self,
        *,
        sample: None = None,
        update: Update = None,
        tie: Tie = None,
        seed: int = 0,
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> States: ...
    @overload
    def states(
        self,
        *,
        sample: int,
        update: Update = None,
        tie: Tie = None,
        seed: int = 0,
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> SampledStates: ...
    def states(
        self,
        *,
        sample: int | None = None,
        update: Update = None,
        tie: Tie = None,
        seed: int = 0,
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> States | SampledStates:
        """List every state of up to 24 neurons, with the attractors and their basins.

        >>> [found.kind for found in hop.store([[1, 1, 1]], rule="hebb").states().attractors]
        ['inverse 0', 'stored 0']

        With `sample`, run that many random starts of a memory of any size instead, and count
        where they end. The other arguments are those of `recall`.
        """
        if sample is not None:
            return SampledStates(self._model.sample_states(locals()))
        return States(self._model.states(locals()))

    def inspect(self, *, max_memory: int | str | None = None) -> dict[str, Any]:
        """The facts about the memory: its constants, and what is guaranteed to converge.

        >>> facts = hop.store([[1, 0, 1, 0]], rule="dense", degree=4).inspect()
        >>> facts["rule"], facts["degree"], facts["load"]
        ('dense', 4, 0.25)
        """
        facts = self._model.describe(locals())
        return facts | _constants(facts["rule"]) | {"rule": self.rule}

    def save(self, path: Path) -> None:
        """Write a model file, which `load` and the `hop` command read."""
        self._model.save(path)

    def __len__(self) -> int:
        return self._layers[0]["count"]

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        sizes = " and ".join("x".join(map(str, shape)) for shape in self._shapes)
        if len(self) == 0:
            return f"<Memory: given weights on {count(self.neurons, 'neuron')}>"
        stored = count(len(self), "pattern" if len(self._shapes) == 1 else "pair")
        return f"<Memory: {stored} of {sizes} neurons, rule {self.rule}>"

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return _from_bytes, (self._model.to_bytes(),)

    def _drawing(self) -> _hop.Drawing:
        return self._model.drawing()


def _from_bytes(model_file: bytes) -> Memory:
    return Memory(_hop.Model.from_bytes(model_file))


def _constants(rule: object) -> dict[str, Any]:
    """The numbers inside the library's nested description of a rule, such as its `beta`."""
    constants: dict[str, Any] = {}
    for name, part in rule.items() if isinstance(rule, dict) else ():
        constants |= {name: part} if isinstance(part, (int, float)) else _constants(part)
    return constants


def _chosen_cues(keywords: dict[str, Any]) -> Any:
    """Whichever argument holds the cues. If it is `x` or `y` alone, that becomes the `side`."""
    given = [name for name in ("cues", "word", "x", "y") if keywords[name] is not None]
    if given[0] in ("x", "y") and keywords["side"] is not None:
        raise ValueError(f"side has no effect with {given[0]}")
    if given in (["x"], ["y"]):
        keywords["side"] = given[0]
    elif len(given) > 1 and given != ["x", "y"]:
        raise ValueError(f"give {given[0]} or {given[1]}, and not both")
    return keywords[given[0]]
