"""Between a descriptor and NumPy's terms: axes, shapes, types and indices."""

import operator
from typing import Any

import numpy as np

from . import _api as api
from ._frameworks import Shape
from ._library import c, query, refusal

AXES = {
    api.SHAPE_1D: "x",
    api.SHAPE_2D: "yx",
    api.SHAPE_3D: "zyx",
    api.SHAPE_1D_LAYERED: "lx",
    api.SHAPE_2D_LAYERED: "lyx",
    api.SHAPE_CUBE: "fyx",
    api.SHAPE_CUBE_LAYERED: "lfyx",
}
# For each axis, the fields of a region's start and of its length.
FIELDS = {
    "l": ("layer", "layers"),
    "f": ("face", "faces"),
    "z": ("z", "depth"),
    "y": ("y", "height"),
    "x": ("x", "width"),
}
KINDS = {
    api.NUMBER_UNORM: "u",
    api.NUMBER_SNORM: "i",
    api.NUMBER_UINT: "u",
    api.NUMBER_SINT: "i",
    api.NUMBER_FLOAT: "f",
}


def format_info(format: int) -> Any:
    return query(c.format_get_info, api.FormatInfo, format)


def element(format: int) -> tuple[np.dtype[Any], Shape]:
    """How a texel is stored: its type, and the axis of its channels if it has one."""
    info = format_info(format)
    if not info.channel_bits:
        return np.dtype(np.uint8), (info.block_bytes,)
    dtype = np.dtype(f"{KINDS[info.number]}{info.channel_bits // 8}")
    return dtype, (info.channels,) if info.channels > 1 else ()


def lengths(desc: Any, level: int) -> dict[str, int]:
    """In texels, slowest axis first."""
    info = query(c.array_desc_get_level, api.LevelInfo, desc, level)
    return {letter: getattr(info, FIELDS[letter][1]) for letter in AXES[desc.shape]}


def stored_shape(format: int, counts: dict[str, int]) -> Shape:
    """Of the tensor that holds so many texels, in which x and y may count blocks."""
    edge = format_info(format).block_edge
    shape = tuple(-(-n // edge) if letter in "xy" else n for letter, n in counts.items())
    return shape + element(format)[1]


def select(desc: Any, level: int, key: Any) -> tuple[Any, dict[str, int]]:
    """The region that an index names, and the lengths of the axes that it keeps."""
    whole = lengths(desc, level)
    parts = list(key) if isinstance(key, tuple) else [key]
    at = next((i for i, part in enumerate(parts) if part is Ellipsis), len(parts))
    given = len(parts) - (at < len(parts))
    parts[at : at + 1] = [slice(None)] * (len(whole) - given)
    if given > len(whole):
        raise IndexError(f"the axes are {''.join(whole)}; channels cannot be indexed")

    region, kept = api.Region(level=level), {}
    for (letter, length), part in zip(whole.items(), parts, strict=True):
        if isinstance(part, slice):
            start, stop, step = part.indices(length)
            if step != 1:
                raise IndexError(f"the step along {letter} is {step}; a region has no gaps")
            if stop <= start:
                raise refusal("size-zero", f"{part} selects nothing of the {length} along {letter}")
            kept[letter] = stop - start
        elif -length <= operator.index(part) < length:
            start = operator.index(part) % length
        else:
            raise IndexError(f"index {part} is out of bounds for {letter}, of length {length}")
        for field, value in zip(FIELDS[letter], (start, kept.get(letter, 1)), strict=True):
            setattr(region, field, value)
    return region, kept
