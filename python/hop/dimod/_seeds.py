"""Seeds, which in dimod's samplers are random unless they are given."""

import numpy as np

# The seeds that every generator of NumPy and dimod takes.
SEEDS = 2**31


def seed_or_random(seed: int | None) -> int:
    """The draw is from NumPy's global generator, so that `numpy.random.seed` repeats it."""
    return int(np.random.randint(SEEDS)) if seed is None else seed
