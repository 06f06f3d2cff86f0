"""The results of a recall."""

import math
from collections import Counter
from typing import Any

import numpy as np

from . import _hop
from ._arguments import Array, Path
from ._patterns import Shape
from ._results import Result, count, lazy

# The two layers in `Runs.shapes`. They differ only in a BAM.
CUED = 0
ANSWERING = 1


class Recall(Result[_hop.Runs]):
    """Where some cues ended.

    For one cue each attribute is one value, and for a stack of cues it is an array of them.
    An attribute that does not apply, such as `nearest` for a network with no patterns, is None.
    """

    def __init__(self, runs: _hop.Runs, is_one: bool, shape: Shape | None = None) -> None:
        """`shape` is that of all the states, where the cues have settled it."""
        self._native = runs
        self._is_one = is_one
        self._shape = shape

    @lazy
    def states(self) -> Array:
        """The end states, in the shape of the cues. Bits are int8, in the patterns' own coding."""
        return self._original().states(self._shape or self._whole_shape(ANSWERING))

    @property
    def state(self) -> Array:
        """Another name for `states`."""
        return self.states

    @lazy
    def outputs(self) -> Array | None:
        """The continuous circuit's last outputs."""
        outputs = self._original().outputs()
        return None if outputs is None else self._shaped(outputs)

    @lazy
    def starts(self) -> Array:
        """The cues after their mask and noise, with NaN for an unknown neuron."""
        return self._shaped(self._original().starts(), CUED)

    @lazy
    def cued_state(self) -> Array | None:
        """For a BAM, the end states of the layer that was cued."""
        states = self._original().cued_states()
        return None if states is None else self._shaped(states, CUED)

    @lazy
    def cue(self) -> Any:
        """The cue's label."""
        return self._field("cue")

    @lazy
    def stop(self) -> Any:
        """Why the run ended: "fixed-point", "cycle", "limit" or "failed"."""
        return self._field("stop")

    @lazy
    def outcome(self) -> Any:
        """What the end state is, such as "stored", "inverse", "near", "mixture" or "spurious"."""
        return self._field("outcome")

    @lazy
    def nearest(self) -> Any:
        """The index of the nearest stored pattern."""
        return self._field("nearest")

    @lazy
    def label(self) -> Any:
        """The label of the nearest stored pattern."""
        return self._field("label")

    @lazy
    def overlap(self) -> Any:
        """The overlap with the nearest stored pattern, from -1 to 1."""
        return self._field("overlap")

    @lazy
    def similarity(self) -> Any:
        """The similarity of the cue itself to that pattern; for bits, their overlap."""
        return self._field("similarity")

    @lazy
    def mean_overlap(self) -> Any:
        """At a temperature or in a sequence, the time average of the overlap with the pattern due."""
        return self._field("mean_overlap")

    @lazy
    def parts(self) -> Any:
        """The patterns in a mixture or a blend, each with its `pattern`, `label` and `weight`."""
        return self._listed_patterns("parts")

    @lazy
    def top(self) -> Any:
        """The patterns most like the cue, each with `pattern`, `label`, `similarity` and `weight`."""
        return self._listed_patterns("top")

    @lazy
    def accuracy(self) -> float | None:
        """The share of cues that were classified rightly, if their labels or a mask tell."""
        return self._original().accuracy

    @lazy
    def energy(self) -> Any:
        """The energy of the end state."""
        return self._field("energy")

    @lazy
    def sweeps(self) -> Any:
        """The sweeps, round trips or integrator's steps that were run."""
        return self._field("sweeps")

    @lazy
    def period(self) -> Any:
        """The length of the cycle, if the run ended in one."""
        return self._field("period")

    @lazy
    def time(self) -> Any:
        """The time that the continuous circuit reached."""
        return self._field("time")

    @lazy
    def word(self) -> Any:
        """The word that the end state spells, if the patterns are words."""
        return self._field("word")

    @lazy
    def seconds(self) -> float:
        """The time that all the runs took."""
        return self._original().seconds

    @lazy
    def read(self) -> list[str]:
        """What in the cues was not taken as data, and how their bits were understood."""
        return self._original().notes

    def trace(self, *, max_memory: int | str | None = None) -> "Trace":
        """Run the cues again, just as they ran, and keep every step."""
        runs = self._original()
        shape = self._one_shape(CUED)
        steps = runs.trace({"max_memory": max_memory})
        if steps["states"].shape[2] == math.prod(shape):
            steps["states"] = steps["states"].reshape(*steps["time"].shape, *shape)
        if self._is_one:
            steps = {name: array[0] for name, array in steps.items()}
        return Trace(steps, runs.drawing())

    def save(self, path: Path, *, max_memory: int | str | None = None) -> None:
        """Write the end states, or each step of a sequence, as .npy, .csv, images or a folder."""
        self._original().save(path, {"max_memory": max_memory})

    def __len__(self) -> int:
        return np.size(self.stop)

    def __repr__(self) -> str:
        notes = f"; read {self.read[-1]}" if self.read else ""
        return f"<{self._summary()}{notes}>"

    def _summary(self) -> str:
        endings = self.stop if self.outcome is None else self.outcome
        if not self._is_one:
            tally = Counter(endings.tolist()).most_common()
            summary = ", ".join(f"{cues} {ending}" for ending, cues in tally)
            return f"Recall of {count(len(self), 'cue')}: {summary}"
        if self.nearest is None:
            return f"Recall: {endings}, energy {self.energy:g}"
        return f"Recall: {endings}, nearest {self.label!r}, overlap {self.overlap:.4g}"

    def __getstate__(self) -> dict[str, Any]:
        for name, attribute in vars(Recall).items():
            if isinstance(attribute, lazy):
                getattr(self, name)
        return super().__getstate__()

    def _one_shape(self, layer: int) -> Shape:
        if self._shape is None:
            return tuple(self._original().shapes[layer])
        return self._shape if self._is_one else self._shape[1:]

    def _whole_shape(self, layer: int) -> Shape:
        shape = self._one_shape(layer)
        return shape if self._is_one else (len(self._original()), *shape)

    def _shaped(self, rows: Array, layer: int = ANSWERING) -> Array:
        return rows.reshape(self._shape or self._whole_shape(layer))

    def _listed_patterns(self, name: str) -> Any:
        labels = self._original().labels
        lists = [
            [{"label": labels[entry["pattern"]], **entry} for entry in entries]
            for entries in self._original().field(name)
        ]
        return lists[0] if self._is_one else lists

    def _field(self, name: str) -> Any:
        values = self._original().field(name)
        if self._is_one:
            return values[0]
        return None if values and values.count(None) == len(values) else np.array(values)

    def _repr_png_(self) -> bytes | None:
        return super()._repr_png_() if len(self) else None

    def _drawing(self) -> _hop.Drawing:
        return self._original().drawing()


class Trace(Result[_hop.Drawing]):
    """Runs over time. Each array has a row for the start, and one for each step.

    For a stack of cues, the cue is the first axis, and a run that ends early repeats its last step.

    Attributes:
        time: The sweeps so far, or the continuous circuit's own time.
        energy: The energy.
        overlaps: The overlap with each stored pattern.
        states: The neurons, with NaN for an unknown one. A BAM's are X and then Y, flat.
    """

    def __init__(self, steps: dict[str, Array], drawing: _hop.Drawing) -> None:
        self._native = drawing
        self.time = steps["time"]
        self.energy = steps["energy"]
        self.overlaps = steps["overlaps"]
        self.states = steps["states"]

    def __repr__(self) -> str:
        *cues, rows = self.time.shape
        return f"<Trace of {count(math.prod(cues), 'cue')} over {count(rows - 1, 'step')}>"

    def _drawing(self) -> _hop.Drawing:
        return self._original()
