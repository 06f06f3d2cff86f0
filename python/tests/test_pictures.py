"""Each result has a short text, and the picture that the command draws."""

import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest

import hop


def digits():
    return hop.store("samples/digits")


RESULTS = {
    "Overlaps between patterns": digits,
    "Energy": lambda: digits().recall(noise=0.1),
    "Overlap with stored patterns": lambda: digits().trace("samples/digits/3.pbm", noise=0.1),
    "Exact recall": lambda: digits().basins(trials=2),
    "States by energy": lambda: hop.network("samples/weights.csv").states(),
    "Final overlap": lambda: hop.capacity(neurons=50, loads=[0.05, 0.2], trials=4),
    "Cut 12": lambda: hop.maxcut("samples/petersen.txt"),
    "a<b": lambda: hop.qubo({("a<b", "c"): -1}, samples=5),
}


@pytest.mark.parametrize("text", RESULTS)
def test_a_result_draws_itself(text):
    result = RESULTS[text]()
    assert len(repr(result)) < 300
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert text in "".join(ElementTree.fromstring(result.svg()).itertext())


def test_a_notebook_gets_the_picture_that_is_saved():
    result = hop.maxcut("samples/petersen.txt")
    result.plot("cut.png")
    assert result._repr_png_() == Path("cut.png").read_bytes()
    assert result._repr_png_().startswith(b"\x89PNG")
    assert pickle.loads(pickle.dumps(result))._repr_png_() is None
    with pytest.raises(ValueError, match=r"\.png"):
        result.plot("cut.pdf")
