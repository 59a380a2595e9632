"""The resampling of scipy.ndimage, for NumPy, CuPy, PyTorch, JAX and Dask arrays.

Each function has SciPy's signature, and gives an array of the input's kind on the input's device.
Orders 0, 1 and 3 are there, for up to three axes; the rest raises NotImplementedError. Blends are
computed in float32, whatever the types.
"""

import math
import operator
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ._arguments import Map, Rows, Sampling, Shape, each_axis, host_array, take_input, take_sampling
from ._resample import filter_spline, resample, resample_at

__all__ = [
    "affine_transform",
    "map_coordinates",
    "rotate",
    "shift",
    "spline_filter",
    "spline_filter1d",
    "zoom",
]


def apply(input: Any, map: Map, sampling: Sampling, output: Any) -> Any:
    numbers = sum(map.rows, ())
    if not math.isfinite(sum(numbers)):
        raise ValueError("the matrix and the offset must be finite")
    # Whole steps and quarter turns lead from centres to centres, where there is nothing to blend.
    if sampling.order == 1 and not map.from_edges and not any(number % 1 for number in numbers):
        sampling = sampling._replace(order=0)
    if hasattr(input, "__dask_graph__"):
        from ._chunks import resample_lazily

        return resample_lazily(input, map, sampling, output)
    return resample(input, map, sampling, output)


def diagonal(steps: Sequence[float], offsets: Sequence[float]) -> Rows:
    zeros = (0.0,) * len(steps)
    return tuple(
        [(*zeros[:at], step, *zeros[at + 1 :], offsets[at]) for at, step in enumerate(steps)]
    )


def affine_transform(
    input: Any,
    matrix: Any,
    offset: Any = 0.0,
    output_shape: Any = None,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> Any:
    """The output at index o is the input at `matrix @ o + offset`."""
    sampling = take_sampling(order, mode, cval, prefilter)
    input = take_input(input, lazily=True)
    if output_shape is None:
        is_array = isinstance(getattr(output, "shape", None), tuple) and output.shape
        output_shape = output.shape if is_array else input.shape
    shape, axes = tuple(map(operator.index, output_shape)), input.ndim
    matrix = host_array(matrix).astype(np.float64, copy=False)

    if matrix.shape in ((axes, axes + 1), (axes + 1, axes + 1)):
        if len(matrix) > axes and matrix[axes].tolist() != [0] * axes + [1]:
            raise ValueError(f"the last row of a homogeneous matrix must be {[0] * axes + [1]}")
        matrix, offset = matrix[:axes, :axes], matrix[:axes, axes]
    if matrix.shape != (axes, len(shape)) and not matrix.shape == (axes,) == (len(shape),):
        raise RuntimeError(
            f"the matrix is {matrix.shape}; it needs a row for each of the input's {axes} axes, "
            f"and a column for each of the output's {len(shape)}"
        )
    offsets = each_axis("offset", offset, axes)
    if matrix.ndim == 1:
        rows = diagonal(matrix.tolist(), offsets)
    else:
        rows = tuple((*row, at) for row, at in zip(matrix.tolist(), offsets, strict=True))
    return apply(input, Map(shape, rows), sampling, output)


def map_coordinates(
    input: Any,
    coordinates: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> Any:
    """The input at points, whose first axis holds an index for each of the input's axes."""
    sampling = take_sampling(order, mode, cval, prefilter)
    return resample_at(take_input(input), take_input(coordinates), sampling, output)


def shift(
    input: Any,
    shift: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> Any:
    """Move the input by `shift`, which is one distance or one for each axis."""
    sampling = take_sampling(order, mode, cval, prefilter)
    input = take_input(input, lazily=True)
    offsets = [-distance for distance in each_axis("shift", shift, input.ndim)]
    return apply(
        input, Map(tuple(input.shape), diagonal([1] * input.ndim, offsets)), sampling, output
    )


@lru_cache(maxsize=64)
def scale(size: Shape, factors: tuple[float, ...], from_edges: bool) -> Map:
    shape = tuple(round(n * factor) for n, factor in zip(size, factors, strict=True))
    less = 0 if from_edges else 1
    steps = [(n - less) / (m - less) if m > less else 1 for n, m in zip(size, shape, strict=True)]
    return Map(shape, diagonal(steps, [0] * len(size)), from_edges=from_edges)


def zoom(
    input: Any,
    zoom: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> Any:
    """Scale the input. Outer centres stay in place, or with `grid_mode` the outer edges do."""
    sampling = take_sampling(order, mode, cval, prefilter)
    input = take_input(input, lazily=True)
    factors = each_axis("zoom", zoom, input.ndim)
    if prefilter and factors.count(1) == len(factors):
        sampling = sampling._replace(order=0)
    elif grid_mode and mode in ("constant", "wrap"):
        warnings.warn(
            f"It is recommended to use mode = grid-{mode} with grid_mode, since {mode} ends at the "
            "outer centres.",
            stacklevel=2,
        )
    map = scale(tuple(input.shape), tuple(factors), bool(grid_mode))
    return apply(input, map, sampling, output)


@lru_cache(maxsize=64)
def turn_plane(degrees: float, size: Shape, fit: bool) -> tuple[Shape, Rows]:
    """The size of a turned plane, and its map. Quarter turns are exact."""
    quarters = math.floor(abs(degrees) / 90 + 0.5)
    rest = math.radians(abs(degrees) - 90 * quarters)
    cycle = [math.sin(rest), math.cos(rest), -math.sin(rest), -math.cos(rest)]
    sine, cosine = math.copysign(1, degrees) * cycle[quarters % 4], cycle[(quarters + 1) % 4]
    turn, source = np.array([[cosine, sine], [-sine, cosine]]), np.array(size)
    target = np.floor(abs(turn) @ source + 0.5) if fit else source
    offset = (source - 1) / 2 - turn @ ((target - 1) / 2)
    return tuple(map(int, target)), tuple(map(tuple, np.column_stack([turn, offset]).tolist()))


def rotate(
    input: Any,
    angle: float,
    axes: Any = (1, 0),
    reshape: bool = True,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> Any:
    """Turn each plane of two axes by `angle` degrees. The input may have any number of others."""
    input, axes = take_input(input, lazily=True), list(axes)
    plane = sorted({int(at) % input.ndim for at in axes if at in range(-input.ndim, input.ndim)})
    if len(axes) != 2 or len(plane) != 2:
        raise ValueError(f"axes is {axes}; it must name two of the input's {input.ndim} axes")
    if not math.isfinite(angle):
        raise ValueError(f"angle is {angle}; it must be finite")
    sampling = take_sampling(order, mode, cval, prefilter)
    shape = list(input.shape)
    size, rows = turn_plane(float(angle), (shape[plane[0]], shape[plane[1]]), bool(reshape))
    shape[plane[0]], shape[plane[1]] = size
    return apply(input, Map(tuple(shape), rows, axes=tuple(plane)), sampling, output)


def spline_filter(
    input: Any, order: int = 3, output: Any = np.float64, mode: str = "mirror"
) -> Any:
    """The coefficients of the cubic B-spline that passes through the input."""
    if order < 2:
        raise RuntimeError(f"order is {order}; splines of order 0 and 1 have no filter")
    return filter_spline(take_input(input), None, take_sampling(order, mode, 0, True), output)


def spline_filter1d(
    input: Any, order: int = 3, axis: int = -1, output: Any = np.float64, mode: str = "mirror"
) -> Any:
    """The same along one axis. The input may have any number of others."""
    sampling, input = take_sampling(order, mode, 0, True), take_input(input)
    if not -input.ndim <= axis < input.ndim:
        raise getattr(np, "exceptions", np).AxisError(axis, input.ndim)
    return filter_spline(input, axis % input.ndim, sampling, output)
