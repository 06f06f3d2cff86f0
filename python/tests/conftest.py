import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def folder(root, tmp_path, monkeypatch):
    """Each test works in a folder of its own, with a copy of the samples."""
    shutil.copytree(root / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def patterns(random):
    return random.choice([-1, 1], size=(5, 200))
