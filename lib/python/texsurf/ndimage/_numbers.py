"""Between NumPy's types and the library's formats, with SciPy's rounding."""

from typing import Any

import numpy as np

from .. import _api as api
from .._frameworks import NUMPY, NumPy
from ._arguments import Sampling

DType = np.dtype[Any]
FLOAT32, COMPLEX64 = np.dtype(np.float32), np.dtype(np.complex64)

FLOATS: dict[DType, int] = {
    np.dtype(np.float16): api.FORMAT_R16F,
    FLOAT32: api.FORMAT_R32F,
    COMPLEX64: api.FORMAT_RG32F,
}
# By the size of an element: formats that blend it as an unsigned integer, and that only move it.
CODES = {1: api.FORMAT_R8, 2: api.FORMAT_R16}
BITS = {
    1: api.FORMAT_R8_UINT,
    2: api.FORMAT_R16_UINT,
    4: api.FORMAT_R32_UINT,
    8: api.FORMAT_RG32_UINT,
    16: api.FORMAT_RGBA32_UINT,
}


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
    if number == 0:
        return np.zeros(1, dtype)
    if isinstance(number, complex) and dtype.kind != "c":
        raise TypeError(f"cval is {number}, but the output is real")
    return store(NUMPY, np.array([number], complex if dtype.kind == "c" else float), dtype)


def narrow_points(framework: NumPy, points: Any) -> Any:
    """As float32. On the host, none is rounded onto a centre or an edge, where samples may jump."""
    narrow = framework.convert(points, FLOAT32)
    if framework is NUMPY and points.dtype == np.float64:
        moved = (narrow != points) & (np.rint(2 * narrow) == 2 * narrow)
        away = np.where(points[moved] > narrow[moved], np.inf, -np.inf).astype(FLOAT32)
        narrow[moved] = np.nextafter(narrow[moved], away)
    return narrow


def choose_formats(
    source: DType, dtype: DType, sampling: Sampling
) -> tuple[DType, int, DType, int, list[float]]:
    """The type and format that are read, those that are written, and the border."""
    cval = sampling.cval if sampling.mode.endswith("constant") else 0
    if sampling.order == 0:
        words = stored_number(cval, dtype).view(f"u{min(dtype.itemsize, 4)}").tolist()
        return dtype, BITS[dtype.itemsize], dtype, BITS[dtype.itemsize], words
    if dtype.kind == "b":
        raise NotImplementedError("blends of booleans are left to chance: use order=0, or floats")
    if isinstance(cval, complex) and source.kind != "c":
        raise TypeError(f"cval is {cval}, but the input is real")
    if sampling.mode == "grid-constant" and sampling.order == 3 and not np.isfinite(cval):
        raise NotImplementedError(f'a spline spreads a cval of {cval} everywhere: use "constant"')

    if source == dtype and dtype.kind in "iu" and dtype.itemsize in CODES:
        codes = 1 << 8 * dtype.itemsize
        border = (cval + (dtype.kind == "i") * codes // 2) / (codes - 1)
        if 0 <= border <= 1:
            return dtype, CODES[dtype.itemsize], dtype, CODES[dtype.itemsize], [border]
    working = COMPLEX64 if source.kind == "c" else FLOAT32
    read = source if source in FLOATS else working
    written = dtype if dtype in FLOATS and dtype.kind == working.kind else working
    return read, FLOATS[read], written, FLOATS[written], [cval.real, cval.imag]
