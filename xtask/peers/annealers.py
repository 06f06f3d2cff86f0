"""dwave-samplers on a model that hop wrote as COO. It runs on one core.

Usage:
  annealers.py reach MODEL ENERGY SAMPLERS   the least time to ENERGY with 99% confidence
  annealers.py default MODEL READS           the states of READS runs with default settings
  annealers.py timed MODEL SECONDS SAMPLERS  for five seeds, each sampler's best state in that time
Prints JSON. Energies leave out the model's offset.
"""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler, TabuSampler

SECONDS_FOR_EACH_SETTING = 4.0
ENOUGH_HITS = 40
SEEDS = 5
TIMED_READS = 10
Sample = Callable[..., dimod.SampleSet]


def load(path: str) -> dimod.BinaryQuadraticModel:
    rows, columns, values = np.loadtxt(path, ndmin=2).T
    linear = rows == columns
    pairs = (rows[~linear].astype(int), columns[~linear].astype(int), values[~linear])
    model = dimod.BinaryQuadraticModel.from_numpy_vectors(values[linear], pairs, 0, dimod.BINARY)
    return model.change_vartype(dimod.SPIN, inplace=False)


def annealer(model: dimod.BinaryQuadraticModel) -> Sample:
    """The default temperature range is slow to find, so it is found once, outside the timing."""
    sample = partial(SimulatedAnnealingSampler().sample, model)
    return partial(sample, beta_range=sample(num_sweeps=1).info["beta_range"])


def settings(model: dimod.BinaryQuadraticModel, sampler: str) -> Iterator[tuple[str, Sample]]:
    if sampler == "anneal":
        anneal = annealer(model)
        for sweeps in (30_000, 10_000, 3000, 1000, 300, 100, 30):
            yield f"{sweeps} sweeps", partial(anneal, num_sweeps=sweeps)
    else:
        for limit in (100, 30, 10, 3, 1):
            yield f"tabu, {limit} ms", partial(TabuSampler().sample, model, timeout=limit)


def time_to_reach(sample: Sample, energy: float, seconds: float) -> tuple[float, int]:
    """The seconds for 99% confidence, and the hits behind it. With none, one is assumed."""
    runs, hits, spent, reads = 0, 0, 0.0, 1
    while spent < seconds and hits < ENOUGH_HITS:
        start = time.perf_counter()
        energies = sample(num_reads=reads, seed=runs).record.energy
        spent += time.perf_counter() - start
        runs, hits = runs + reads, hits + int((energies <= energy + 1e-6).sum())
        reads = max(1, min(4 * reads, int((seconds - spent) * runs / spent)))
    chance = max(hits, 1) / runs
    repeats = 1.0 if chance >= 0.99 else math.log(0.01) / math.log(1 - chance)
    return repeats * spent / runs, hits


def reach(model: dimod.BinaryQuadraticModel, energy: float, samplers: str) -> dict[str, object]:
    """Tries ever shorter runs, until two lengths in a row have no hit."""
    trials = []
    for sampler in samplers.split(","):
        misses_in_a_row = 0
        for name, sample in settings(model, sampler):
            seconds, hits = time_to_reach(sample, energy, SECONDS_FOR_EACH_SETTING)
            trials.append((seconds, hits, name))
            misses_in_a_row = 0 if hits else misses_in_a_row + 1
            if misses_in_a_row == 2:
                break
    seconds, hits, name = min([trial for trial in trials if trial[1] > 0] or trials)
    return {"seconds": seconds, "hits": hits, "setting": name}


def bits(state: Mapping[int, int]) -> str:
    return "".join("01"[int(state[variable] > 0)] for variable in sorted(state))


def default(model: dimod.BinaryQuadraticModel, reads: int) -> dict[str, object]:
    anneal = annealer(model)
    start = time.perf_counter()
    samples = anneal(num_reads=reads, seed=0)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "states": [bits(state) for state in samples.samples()]}


def filling(model: dimod.BinaryQuadraticModel, seconds: float, sampler: str) -> Sample:
    """A sampler that searches for this long. Its setting up is not counted."""
    if sampler == "tabu":
        return partial(TabuSampler().sample, model, timeout=round(1000 * seconds))
    anneal = annealer(model)
    times = []
    for sweeps in (1, 1001):
        start = time.perf_counter()
        anneal(num_sweeps=sweeps)
        times.append(time.perf_counter() - start)
    sweeps = math.ceil(1000 * seconds / max(times[1] - times[0], times[1] / 2) / TIMED_READS)
    return partial(anneal, num_sweeps=sweeps, num_reads=TIMED_READS)


def timed(model: dimod.BinaryQuadraticModel, seconds: float, samplers: str) -> dict[str, object]:
    states: dict[str, object] = {}
    for sampler in samplers.split(","):
        sample = filling(model, seconds, sampler)
        states[sampler] = [bits(sample(seed=seed).first.sample) for seed in range(SEEDS)]
    return states


def main() -> None:
    task, path, *rest = sys.argv[1:]
    if task == "reach":
        print(json.dumps(reach(load(path), float(rest[0]), rest[1])))
    elif task == "timed":
        print(json.dumps(timed(load(path), float(rest[0]), rest[1])))
    else:
        print(json.dumps(default(load(path), int(rest[0]))))


if __name__ == "__main__":
    main()
