"""Cues and masks in any form, as the compiled module takes them."""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _images, _patterns
from ._arguments import Array, as_paths, is_path, numbers
from ._patterns import Files, Shape, Source, Words

# Bits such as "01?0", "+-?" or "1,-1". A lone "-" is standard input.
TYPED_BITS = re.compile(r"[01?+\-, ]{2,}")


class Typed(NamedTuple):
    text: str


CueSource: TypeAlias = Source | Typed | None


class Cues(NamedTuple):
    """Cues, whether they were given as one, and the shape of their array if they are one."""

    source: CueSource
    is_single: bool = False
    shape: Shape | None = None


def for_layer(cues: Any, layer: dict[str, Any], keywords: dict[str, Any]) -> Cues:
    """Sorts out the cues, and takes any list of `labels` from the keywords."""
    if cues is None:
        return Cues(None)
    if _is_typed(cues, layer, keywords):
        return Cues(Typed(cues), is_single=True)
    given = list(cues.values()) if isinstance(cues, Mapping) else cues
    source, is_single, shape = _unlabelled(given, layer, keywords)
    if isinstance(cues, Mapping):
        source = _patterns.with_labels(source, cues)
    return Cues(_patterns.labelled(source, keywords), is_single, shape)


def _is_typed(cues: Any, layer: dict[str, Any], keywords: dict[str, Any]) -> bool:
    if not isinstance(cues, str) or _are_words(layer, keywords):
        return False
    return bool(TYPED_BITS.fullmatch(cues)) and not os.path.exists(cues)


def _are_words(layer: dict[str, Any], keywords: dict[str, Any]) -> bool:
    return keywords["word"] is not None or layer["holds_words"]


def _unlabelled(
    cues: Any, layer: dict[str, Any], keywords: dict[str, Any]
) -> tuple[Source, bool, Shape | None]:
    texts = as_paths(cues)
    if texts is not None:
        are_words = _are_words(layer, keywords) and not _patterns.are_path_objects(cues)
        return Words(texts) if are_words else Files(texts), is_path(cues), None
    images = _images.as_images(cues)
    if images is not None:
        return _patterns.image_files(images, prefix="#"), _images.is_image(cues), None
    array = numbers(cues, "the cues")
    if keywords["update"] == "ode":
        keywords["outputs"] = _are_outputs(array, layer)
    rows = _patterns.rows_for(layer, cues, array, "the cues")
    return rows, _patterns.is_one(array, rows.shape), array.shape


def _are_outputs(cues: Array, layer: dict[str, Any]) -> bool:
    """For bare weights, a cue of 0.0s is the circuit's origin, and not a row of low bits."""
    return layer["count"] == 0 and cues.dtype.kind == "f" and not (np.abs(cues) == 1).any()


def mask_for(mask: Any, layer: dict[str, Any]) -> Array | Files | None:
    if type(mask) is np.ndarray:
        return _patterns.as_rows(numbers(mask, "mask"), tuple(layer["shape"]), "mask")
    if mask is None:
        return None
    if is_path(mask):
        return Files([os.fspath(mask)])
    if _images.is_image(mask):
        return _patterns.image_files([mask])
    return _patterns.rows_for(layer, mask, numbers(mask, "mask"), "mask").rows
