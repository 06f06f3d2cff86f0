"""The results of a recall."""

from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from . import _hop
from ._arguments import Array
from ._patterns import Shape
from ._results import Result, count


class Recall(Result[_hop.Runs]):
    """Where some cues ended.

    For one cue each attribute is one value, and for a stack of cues it is an array of them.
    An attribute that does not apply, such as `nearest` for a network with no patterns, is None.
    """

    def __init__(self, runs: _hop.Runs, is_one: bool, cue_shape: Shape, shape: Shape) -> None:
        self._native = runs
        self._is_one = is_one
        self._cue_shape = cue_shape
        self._shape = shape

    @cached_property
    def states(self) -> Array:
        """The end states, in the shape of the cues. Bits are int8, in the patterns' own coding."""
        return self._shaped(self._original().states(), self._shape)

    @property
    def state(self) -> Array:
        """Another name for `states`."""
        return self.states

    @cached_property
    def outputs(self) -> Array | None:
        """The continuous circuit's last outputs."""
        outputs = self._original().outputs()
        return None if outputs is None else self._shaped(outputs, self._shape)

    @cached_property
    def starts(self) -> Array:
        """The cues after their mask and noise, with NaN for an unknown neuron."""
        return self._shaped(self._original().starts(), self._cue_shape)

    @cached_property
    def cue(self) -> Any:
        """The cue's label."""
        return self._field("cue")

    @cached_property
    def stop(self) -> Any:
        """Why the run ended: "fixed-point", "cycle", "limit" or "failed"."""
        return self._field("stop")

    @cached_property
    def outcome(self) -> Any:
        """What the end state is, such as "stored", "inverse", "mixture" or "spurious"."""
        return self._field("outcome")

    @cached_property
    def nearest(self) -> Any:
        """The index of the nearest stored pattern."""
        return self._field("nearest")

    @cached_property
    def label(self) -> Any:
        """The label of the nearest stored pattern."""
        return self._field("label")

    @cached_property
    def overlap(self) -> Any:
        """The overlap with the nearest stored pattern, from -1 to 1."""
        return self._field("overlap")

    @cached_property
    def energy(self) -> Any:
        """The energy of the end state."""
        return self._field("energy")

    @cached_property
    def sweeps(self) -> Any:
        """The sweeps, round trips or integrator's steps that were run."""
        return self._field("sweeps")

    @cached_property
    def period(self) -> Any:
        """The length of the cycle, if the run ended in one."""
        return self._field("period")

    @cached_property
    def time(self) -> Any:
        """The time that the continuous circuit reached."""
        return self._field("time")

    @cached_property
    def word(self) -> Any:
        """The word that the end state spells, if the patterns are words."""
        return self._field("word")

    @cached_property
    def seconds(self) -> float:
        """The time that all the runs took."""
        return self._original().seconds

    @cached_property
    def read(self) -> list[str]:
        """Each line and column of the cues' files that was not taken as data."""
        return self._original().notes

    def trace(self, index: int = 0, *, max_memory: int | str | None = None) -> "Trace":
        """Run the cue with this index again, just as it ran, and keep every step."""
        runs = self._original()
        if not 0 <= index < len(runs):
            raise ValueError(f"there is no cue with the index {index}")
        steps = runs.trace(index, {"max_memory": max_memory})
        return Trace(steps, self._cue_shape, runs.drawing())

    def __len__(self) -> int:
        return np.size(self.stop)

    def __repr__(self) -> str:
        endings = self.stop if self.outcome is None else self.outcome
        if not self._is_one:
            tally = Counter(endings.tolist()).most_common()
            summary = ", ".join(f"{cues} {ending}" for ending, cues in tally)
            return f"<Recall of {count(len(self), 'cue')}: {summary}>"
        if self.nearest is None:
            return f"<Recall: {endings}, energy {self.energy:g}>"
        return f"<Recall: {endings}, nearest {self.label!r}, overlap {self.overlap:.4g}>"

    def __getstate__(self) -> dict[str, Any]:
        for name, attribute in vars(Recall).items():
            if isinstance(attribute, cached_property):
                getattr(self, name)
        return super().__getstate__()

    def _shaped(self, rows: Array, shape: Shape) -> Array:
        return rows.reshape(shape if self._is_one else (len(rows), *shape))

    def _field(self, name: str) -> Any:
        values = self._original().field(name)
        if self._is_one:
            return values[0]
        return None if values and values.count(None) == len(values) else np.array(values)

    def _drawing(self) -> _hop.Drawing:
        return self._original().drawing()


class Trace(Result[_hop.Drawing]):
    """One run over time. Each array has a row for the start, and one for each step.

    Attributes:
        time: The sweeps so far, or the continuous circuit's own time.
        energy: The energy.
        overlaps: The overlap with each stored pattern.
        states: The neurons, with NaN for an unknown one. A BAM's are X and then Y, flat.
    """

    def __init__(self, steps: dict[str, Array], shape: Shape, drawing: _hop.Drawing) -> None:
        self._native = drawing
        self.time = steps["time"]
        self.energy = steps["energy"]
        self.overlaps = steps["overlaps"]
        states = steps["states"]
        self.states = states.reshape(-1, *shape) if states.shape[1] == np.prod(shape) else states

    def __repr__(self) -> str:
        steps = count(len(self.time) - 1, "step")
        return f"<Trace of {steps}: energy {self.energy[0]:g} to {self.energy[-1]:g}>"

    def _drawing(self) -> _hop.Drawing:
        return self._original()
