"""Pillow's images, which go through the same reader as image files."""

import io
import pathlib
from typing import Any

# PNG holds these modes as they are.
PNG_MODES = frozenset(["1", "L", "LA", "P", "RGB", "RGBA", "I;16", "I;16B"])

# These modes have numbers on no known scale, and so are arrays rather than pictures.
NUMBER_MODES = frozenset(["I", "F"])


def is_image(value: object) -> bool:
    """Whether it is one of Pillow's pictures, which is told without importing Pillow."""
    return hasattr(value, "getbands") and getattr(value, "mode", None) not in NUMBER_MODES


def as_images(value: object) -> list[Any] | None:
    """The images that a value lists, or None if it is something else."""
    if is_image(value):
        return [value]
    if isinstance(value, (list, tuple)) and value and all(map(is_image, value)):
        return list(value)
    return None


def name_of(image: Any) -> str:
    """The stem of the file that an image was opened from, or an empty text."""
    return pathlib.Path(str(getattr(image, "filename", ""))).stem


def to_png(image: Any) -> bytes:
    """The image's current frame as a file. Its EXIF data says which way is up."""
    encodable = image if image.mode in PNG_MODES else image.convert("RGBA")
    file = io.BytesIO()
    encodable.save(file, "PNG", compress_level=0, exif=image.getexif())
    return file.getvalue()
