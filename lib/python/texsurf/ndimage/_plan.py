"""What a call comes to, as far as its shapes, types and sampling decide."""

import math
from functools import lru_cache

from .. import _api as api
from ._arguments import ADDRESSES, FILTERS, Map, Sampling, Shape
from ._calls import Grid, Part, Prefilter, Resampler, make_sampler
from ._numbers import COMPLEX64, FLOAT32, NUMBERS, DType, Formats, choose_formats


def check_axes(input_shape: Shape, shape: Shape, by_matrix: bool) -> None:
    if not input_shape or not shape:
        raise RuntimeError("the input and the output each need an axis or more")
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
    """`axes` is as in a Map. `points` is their type, if they take the place of one."""

    def __init__(
        self,
        input_shape: Shape,
        shape: Shape,
        formats: Formats,
        sampling: Sampling,
        axes: Shape | None = None,
        points: DType | None = None,
    ) -> None:
        by_matrix = points is None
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

        self.input_shape, self.shape = input_shape, shape
        self.taps = math.prod(shape) * (sampling.order + 1) ** len(addresses)

        count = len(addresses) if layered else max(len(input_shape), len(shape) * by_matrix)
        sampler = make_sampler(FILTERS[sampling.order], addresses, formats.border)
        texels = Grid(input_shape, formats.source, formats.read.itemsize, count, layered)
        target = Grid(shape, formats.target, formats.written.itemsize, count, layered)
        is_wide = points is not None and points != FLOAT32
        flags = formats.flags | (api.RESAMPLE_WIDE_COORDS if is_wide else 0)
        if sampling.order == 3 and not sampling.prefilter:
            flags |= api.RESAMPLE_FLAT_EDGES
        # A streamed call prefilters by itself.
        self.resampler = self.streamed = Resampler(target, texels, sampler, count, flags)
        self.prefilter = None
        if sampling.has_prefilter:
            self.floats = COMPLEX64 if formats.read.kind == "c" else FLOAT32
            floats = Grid(input_shape, NUMBERS[self.floats], self.floats.itemsize, count, layered)
            self.prefilter = Prefilter(floats, texels, sampler)
            self.resampler = Resampler(target, floats, sampler, count, flags)


@lru_cache(maxsize=64)
def plan_chunk(input_shape: Shape, shape: Shape, order: int, mode: str) -> Resampler:
    plain = Sampling(order, mode, 0, False)
    return Plan(input_shape, shape, choose_formats(FLOAT32, FLOAT32, plain), plain).resampler


def find_part(input_shape: Shape, shape: Shape, map: Map, sampling: Sampling) -> Part | None:
    """What a chunk reads. The shapes have only the axes that are resampled."""
    return plan_chunk(input_shape, shape, sampling.order, sampling.mode).find_part(map)


def plan_filter(shape: Shape, dtype: DType, mode: str, one_axis: bool) -> Prefilter:
    if not one_axis:
        check_axes(shape, shape, False)
    count = 1 if one_axis else len(shape)
    grid = Grid(shape, NUMBERS[dtype], dtype.itemsize, count, one_axis)
    # By itself, SciPy's filter takes every mode that does not repeat for a mirror.
    address = ADDRESSES[{"nearest": "reflect", "grid-constant": "mirror"}.get(mode, mode)]
    return Prefilter(grid, grid, make_sampler(FILTERS[3], [address] * count, ()))
