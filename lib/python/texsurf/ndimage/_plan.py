"""What a call comes to, as far as its shapes, types and sampling decide. Plans are kept."""

import math
from functools import lru_cache

from .. import _api as api
from .._frameworks import packed_strides
from ._arguments import ADDRESSES, FILTERS, Map, Sampling, Shape
from ._calls import Grid, Part, Prefilter, Resampler, make_sampler
from ._numbers import COMPLEX64, FLOAT32, FLOATS, DType, choose_formats


def check_axes(input_shape: Shape, shape: Shape, by_matrix: bool) -> None:
    if max(len(input_shape), len(shape) * by_matrix) > 3:
        raise NotImplementedError(
            f"from {input_shape} to {shape} is more than 3 axes: loop over the others"
        )


def move_last(shape: Shape, axes: Shape | None) -> Shape:
    others = (length for axis, length in enumerate(shape) if axis not in (axes or ()))
    return (*others, *(shape[axis] for axis in axes or ()))


@lru_cache(maxsize=64)
def widen(map: Map, dimensions: int) -> Map:
    """The map of planes as one of the whole array."""
    assert map.axes is not None
    rows = [[float(row == column) for column in range(dimensions + 1)] for row in range(dimensions)]
    origins = [0] * dimensions, [0] * dimensions
    for index, axis in enumerate(map.axes):
        for column, step in zip((*map.axes, dimensions), map.rows[index], strict=True):
            rows[axis][column] = step
        if map.output_origin:
            origins[0][axis], origins[1][axis] = map.output_origin[index], map.input_origin[index]
    return Map(
        map.shape,
        tuple(tuple(row) for row in rows),
        output_origin=tuple(origins[0]),
        input_origin=tuple(origins[1]),
    )


class Plan:
    """`axes` is as in a Map."""

    def __init__(
        self,
        input_shape: Shape,
        source: DType,
        shape: Shape,
        dtype: DType,
        sampling: Sampling,
        axes: Shape | None,
        by_matrix: bool,
    ) -> None:
        if axes is None:
            check_axes(input_shape, shape, by_matrix)
        if 0 in input_shape and 0 not in shape:
            raise NotImplementedError("the input is empty, so there is nothing to resample")
        addresses = [ADDRESSES[sampling.mode]] * len(axes or input_shape)
        # Planes that are not blended with each other need not be moved.
        self.widens = axes is not None and len(shape) == 3 and sampling.order < 3
        if axes is not None and self.widens:
            addresses = [addresses[0] if at in axes else api.ADDRESS_CLAMP for at in range(3)]
        layered = axes is not None and len(axes) < len(shape) and not self.widens
        self.moves = axes is not None and layered and axes[0] < len(shape) - len(axes)
        if self.moves:
            input_shape, shape = move_last(input_shape, axes), move_last(shape, axes)

        self.read, read, self.written, written, border = choose_formats(source, dtype, sampling)
        # Flipping the top bit makes signed integers unsigned, in the same order.
        is_signed = sampling.order > 0 and self.read.kind == "i"
        self.top_bit = -(1 << 8 * self.read.itemsize - 1) if is_signed else 0
        self.stores_first = sampling.order == 0 and source != dtype
        self.input_shape, self.shape = input_shape, shape
        self.input_strides = packed_strides(input_shape, self.read.itemsize)
        self.points_strides = packed_strides((len(input_shape), *shape), FLOAT32.itemsize)
        self.taps = math.prod(shape) * (sampling.order + 1) ** len(addresses)

        count = len(addresses) if layered else max(len(input_shape), len(shape) * by_matrix)
        sampler = make_sampler(FILTERS[sampling.order], addresses, border)
        texels = Grid(input_shape, read, self.read.itemsize, count, layered)
        self.floats = COMPLEX64 if source.kind == "c" else FLOAT32
        floats = Grid(input_shape, FLOATS[self.floats], self.floats.itemsize, count, layered)
        has_prefilter = sampling.order == 3 and sampling.prefilter
        self.prefilter = Prefilter(floats, texels, sampler) if has_prefilter else None
        target = Grid(shape, written, self.written.itemsize, count, layered)
        self.resample = Resampler(target, floats if has_prefilter else texels, sampler, count)
        # A streamed call prefilters by itself.
        self.streamed = Resampler(target, texels, sampler, count)


make_plan = lru_cache(maxsize=256)(Plan)


def find_part(input_shape: Shape, shape: Shape, map: Map, sampling: Sampling) -> Part | None:
    """What a chunk reads. The shapes have only the axes that are resampled."""
    plain = Sampling(sampling.order, sampling.mode, 0, False)
    return make_plan(input_shape, FLOAT32, shape, FLOAT32, plain, None, True).resample.find_part(
        map
    )


@lru_cache(maxsize=64)
def plan_filter(shape: Shape, dtype: DType, mode: str, one_axis: bool) -> Prefilter:
    if not one_axis:
        check_axes(shape, shape, False)
    count = 1 if one_axis else len(shape)
    grid = Grid(shape, FLOATS[dtype], dtype.itemsize, count, one_axis)
    # By itself, SciPy's filter takes every mode that does not repeat for a mirror.
    address = ADDRESSES[{"nearest": "reflect", "grid-constant": "mirror"}.get(mode, mode)]
    return Prefilter(grid, grid, make_sampler(FILTERS[3], [address] * count, ()))
