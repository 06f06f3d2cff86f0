"""Pillow's images, and arrays made of them, give the results of their files."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import hop

DIGITS = list("0123456789")


def digit(label, mode="L"):
    return Image.open(f"samples/digits/{label}.pbm").convert(mode)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "CMYK"])
@pytest.mark.parametrize("settings", [{}, {"threshold": 0.5}, {"rule": "softmax"}])
def test_an_image_is_stored_and_recalled_as_its_file_is(mode, settings):
    images = [digit(label, mode) for label in DIGITS]
    from_files = hop.store("samples/digits", **settings)
    from_images = hop.store(images[:8], **settings).append(images[8]).append(images[9:])
    np.testing.assert_array_equal(from_images.patterns, from_files.patterns)
    assert from_images.labels == DIGITS
    assert from_files.recall(images).label.tolist() == DIGITS
    assert from_files.recall(images[7]).label == "7"


def test_images_are_scaled_turned_labelled_and_used_as_masks():
    memory = hop.store({"seven": digit(7), "one": digit(1)}, size=(22, 36))
    assert (memory.shape, memory.labels) == ((36, 22), ["seven", "one"])

    exif = Image.Exif()
    exif[0x0112] = 3
    digit(7).rotate(180).save("turned.jpg", exif=exif, quality=95)
    result = memory.recall(Image.open("turned.jpg"))
    assert (result.cue, result.label, result.outcome) == ("turned", "seven", "stored")

    mask = Path("samples/lower-half.pbm")
    by_image = memory.recall(mask=Image.open(mask))
    np.testing.assert_array_equal(by_image.starts, memory.recall(mask=mask).starts)


def test_an_array_takes_the_polarity_of_stored_images():
    memory = hop.store("samples/digits")
    is_bright = np.array(digit(7)) > 128
    result = memory.recall(is_bright)
    assert (result.label, result.outcome) == ("7", "stored")
    assert "dark as the low numbers" in repr(result)
    np.testing.assert_array_equal(memory.recall(is_bright, polarity="same").starts, is_bright)
    np.testing.assert_array_equal(memory.append(is_bright).patterns[-1], ~is_bright)
    np.testing.assert_array_equal(memory.append(is_bright, polarity="same").patterns[-1], is_bright)

    with pytest.raises(ValueError, match="both fit alike.*polarity="):
        memory.append(is_bright, polarity="same").recall(is_bright)


def test_a_size_scales_the_images_that_are_paired_with_an_array():
    memory = hop.store_pairs([digit(0), digit(1)], np.eye(2), size=(22, 36))
    assert memory.recall(digit(1)).states.tolist() == [0, 1]
