"""A first lab on Hopfield's network: repair, errors, capacity, spurious states and damage.

It needs only NumPy, and saves its plots in the current folder.
"""

import math

import numpy as np

import hop

NEURONS = 400


def random_patterns(count: int) -> np.ndarray:
    return np.random.default_rng(0).choice([-1, 1], size=(count, NEURONS))


def repair() -> float:
    """The share of ten patterns that come back exactly when a fifth of their bits are flipped."""
    patterns = random_patterns(10)
    result = hop.store(patterns, rule="hebb").recall(patterns, noise=0.2)
    result.plot("repair.png")
    return float((result.states == patterns).all(axis=1).mean())


def one_step_errors() -> list[tuple[float, float]]:
    """The share of bits that one step flips in a stored pattern, and what theory predicts."""
    errors = []
    for count in (80, 120, 160):
        patterns = random_patterns(count)
        step = hop.store(patterns, rule="hebb").recall(patterns, update="sync", sweeps=1)
        predicted = math.erfc(math.sqrt((NEURONS - 1) / (2 * (count - 1)))) / 2
        errors.append((float((step.states != patterns).mean()), predicted))
    return errors


def critical_load() -> float:
    """The highest load at which the patterns are still recalled. It is 0.138 in a huge network."""
    sweep = hop.capacity(neurons=NEURONS, loads=np.linspace(0.02, 0.3, 15), trials=40)
    sweep.plot("capacity.png")
    return float(sweep.load[sweep.mean_overlap > 0.9].max())


def mixture() -> str:
    """What the majority of three patterns comes to. It is a fixed point that nobody stored."""
    patterns = random_patterns(3)
    return hop.store(patterns, rule="hebb").recall(np.sign(patterns.sum(axis=0))).outcome


def recall_after_damage(share: float) -> float:
    """The mean overlap from noisy cues, once this share of the connections is cut."""
    memory = hop.store(random_patterns(10), rule="hebb")
    is_kept = np.triu(np.random.default_rng(1).random((NEURONS, NEURONS)) >= share)
    damaged = memory.with_weights(memory.weights() * (is_kept | is_kept.T))
    return float(damaged.basins(noise=0.1).mean_overlap.mean())


def main() -> None:
    print(f"{repair():.0%} of the patterns come back from 20% noise.")
    for measured, predicted in one_step_errors():
        print(f"One step flips {measured:.4f} of the bits, and theory says {predicted:.4f}.")
    print(f"Recall breaks down past {critical_load():.2f} patterns a neuron.")
    print(f"The majority of three patterns ends as a {mixture()}.")
    for share in (0.5, 0.8, 0.95):
        print(
            f"With {share:.0%} of the weights cut, the overlap is {recall_after_damage(share):.2f}."
        )


if __name__ == "__main__":
    main()
