"""Each result has a short text, and the picture that the command draws."""

import pickle
import struct
from pathlib import Path
from xml.etree import ElementTree

import pytest

import hop


def digits():
    return hop.store("samples/digits")


def solved():
    Path("model.lp").write_text("Maximize\n x + 2 y\nSubject To\n x + y <= 1\nBinary\n x y\nEnd")
    return hop.solve("model.lp")


RESULTS = {
    "Overlaps between patterns": digits,
    "Energy": lambda: digits().recall(noise=0.1),
    "Overlap with stored patterns": lambda: digits().trace("samples/digits/3.pbm", noise=0.1),
    "Exact recall": lambda: digits().basins(trials=2),
    "States by energy": lambda: hop.network("samples/weights.csv").states(),
    "starts": lambda: digits().states(sample=20),
    "Final overlap": lambda: hop.capacity(neurons=50, loads=[0.05, 0.2], trials=4),
    "Cut 12": lambda: hop.maxcut("samples/petersen.txt"),
    "Paris": lambda: hop.tsp("samples/capitals.csv"),
    "cost": lambda: hop.qap([[0, 1], [2, 0]], [[0, 3], [4, 0]]),
    "objective": solved,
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


def test_a_gif_of_a_recall_has_the_size_that_is_asked_for():
    hop.store([[1, 1, 0, 0]]).recall([1, 0, 0, 0]).plot("recall.gif", size="300x200")
    assert Path("recall.gif").read_bytes()[:10] == b"GIF89a" + struct.pack("<HH", 300, 200)
