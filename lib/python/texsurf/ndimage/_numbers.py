"""Between NumPy's types and the library's formats, with SciPy's rounding."""

from typing import Any, NamedTuple

import numpy as np

from .. import _api as api
from .._frameworks import NUMPY, NumPy
from ._arguments import Sampling

DType = np.dtype[Any]
FLOAT32, FLOAT64, COMPLEX64 = np.dtype(np.float32), np.dtype(np.float64), np.dtype(np.complex64)

NUMBERS: dict[DType, int] = {
    np.dtype(np.bool_): api.FORMAT_R8_UINT,
    np.dtype(np.uint8): api.FORMAT_R8_UINT,
    np.dtype(np.int8): api.FORMAT_R8_SINT,
    np.dtype(np.uint16): api.FORMAT_R16_UINT,
    np.dtype(np.int16): api.FORMAT_R16_SINT,
    np.dtype(np.uint32): api.FORMAT_R32_UINT,
    np.dtype(np.int32): api.FORMAT_R32_SINT,
    np.dtype(np.float16): api.FORMAT_R16F,
    FLOAT32: api.FORMAT_R32F,
    COMPLEX64: api.FORMAT_RG32F,
}
# These go as the formats of half their size, with a flag.
WIDE_NUMBERS: dict[DType, int] = {
    np.dtype(np.uint64): api.FORMAT_R32_UINT,
    np.dtype(np.int64): api.FORMAT_R32_SINT,
    FLOAT64: api.FORMAT_R32F,
    np.dtype(np.complex128): api.FORMAT_RG32F,
}
# By the size of an element: the format that only moves it.
BITS = {
    1: api.FORMAT_R8_UINT,
    2: api.FORMAT_R16_UINT,
    4: api.FORMAT_R32_UINT,
    8: api.FORMAT_RG32_UINT,
    16: api.FORMAT_RGBA32_UINT,
}


class Formats(NamedTuple):
    """The numbers as the library reads and writes them."""

    read: DType
    source: int
    written: DType
    target: int
    border: list[float]
    flags: int


def store(framework: NumPy, values: Any, dtype: DType) -> Any:
    """As SciPy stores numbers: rounded with halves away from zero, and clamped."""
    xp, source = framework.module, framework.dtype(values.dtype)
    if source == dtype or dtype.kind in "fc" or source.kind == "b":
        return framework.convert(values, dtype)
    if dtype.kind == "b":
        return framework.convert(abs(values) >= 1, dtype)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    if source.kind != "f":
        low, high = max(low, np.iinfo(source).min), min(high, np.iinfo(source).max)
        return framework.convert(xp.clip(values, low, high), dtype)
    source = np.promote_types(source, FLOAT32)
    values = framework.convert(values, source)
    top = source.type(high)
    top = top if int(top) <= high else np.nextafter(top, source.type(0))
    nearly_half = float(np.nextafter(source.type(0.5), source.type(0)))
    rounded = xp.nan_to_num(values + xp.sign(values) * nearly_half)
    return framework.convert(xp.clip(rounded, float(low), float(top)), dtype)


def stored_number(number: Any, dtype: DType) -> Any:
    """The same for one number, as an array that holds it."""
    if isinstance(number, complex) and dtype.kind != "c":
        raise TypeError(f"cval is {number}, but the output is real")
    return store(NUMPY, np.array([number], complex if dtype.kind == "c" else float), dtype)


def holds(dtype: DType, number: Any) -> bool:
    """Whether a border of that number suits the type's format."""
    if dtype.kind in "fc":
        return True
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return bool(max(low, 1 - 2**31) <= number <= min(high, 2**31 - 1) and number % 1 == 0)


def choose_formats(
    source: DType, dtype: DType, sampling: Sampling, wide: bool = False, narrows: bool = False
) -> Formats:
    """The library takes 64 bits only on a GPU, as `wide` says. With `narrows` it reads none."""
    cval = sampling.cval if sampling.mode.endswith("constant") else 0
    working = COMPLEX64 if source.kind == "c" else FLOAT32
    formats = NUMBERS | WIDE_NUMBERS if wide and sampling.order > 0 else NUMBERS
    can_write = (
        dtype in formats and dtype.kind != "b" and (dtype.kind == "c") == (source.kind == "c")
    )
    # The library converts by way of float32, which would round some types twice.
    if sampling.order == 0 and not (
        source != dtype and can_write and np.can_cast(source, working) and cval == 0
    ):
        words = stored_number(cval, dtype).view(f"u{min(dtype.itemsize, 4)}").tolist()
        return Formats(dtype, BITS[dtype.itemsize], dtype, BITS[dtype.itemsize], words, 0)
    if dtype.kind == "b":
        raise NotImplementedError("blends of booleans are left to chance: use order=0, or floats")
    if isinstance(cval, complex) and source.kind != "c":
        raise TypeError(f"cval is {cval}, but the input is real")
    if sampling.mode == "grid-constant" and sampling.order == 3 and not np.isfinite(cval):
        raise NotImplementedError(f'a spline spreads a cval of {cval} everywhere: use "constant"')

    readable = NUMBERS if sampling.has_prefilter or narrows else formats
    can_read = source in readable and holds(source, cval)
    read, written = source if can_read else working, dtype if can_write else working
    flags = api.RESAMPLE_CAST
    flags |= api.RESAMPLE_WIDE_SOURCE if read in WIDE_NUMBERS else 0
    flags |= api.RESAMPLE_WIDE_TARGET if written in WIDE_NUMBERS else 0
    return Formats(read, formats[read], written, formats[written], [cval.real, cval.imag], flags)
