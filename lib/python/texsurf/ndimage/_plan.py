"""What a call comes to, as far as its shapes, types and sampling decide."""

import math
from functools import lru_cache

from .. import _api as api
from ._arguments import ADDRESSES, FILTERS, Map, Sampling, Shape
from ._calls import Grid, Part, Prefilter, Resampler, make_sampler
from ._numbers import COMPLEX64, FLOAT32, NUMBERS, DType, Formats, choose_formats

SHORT_ROW = 16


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


def stay_in_place(shape: Shape, axes: Shape, order: int, on_cpu: bool) -> bool:
    """Whether the planes are best resampled as one volume, and not as a stack of layers."""
    if len(shape) != 3:
        return False
    if axes[0] > 0:
        # They are a stack already, in which a spline's many taps are read faster.
        return order < 3
    # The CPU works along rows, and is slow at short ones.
    return not (on_cpu and axes[1] == 1 and shape[2] < SHORT_ROW)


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
        on_cpu: bool = False,
    ) -> None:
        by_matrix = points is None
        if axes is None:
            check_axes(input_shape, shape, by_matrix)
        if 0 in input_shape and 0 not in shape:
            raise NotImplementedError("the input is empty, so there is nothing to resample")
        addresses = [ADDRESSES[sampling.mode]] * len(axes or input_shape)
        self.widens = axes is not None and stay_in_place(shape, axes, sampling.order, on_cpu)
        if axes is not None and self.widens:
            addresses = [addresses[0] if at in axes else api.ADDRESS_LAYERS for at in range(3)]
        layered = axes is not None and len(axes) < len(shape) and not self.widens
        self.moves = axes is not None and layered and axes[0] < len(shape) - len(axes)
        if self.moves:
            input_shape, shape = move_last(input_shape, axes), move_last(shape, axes)

        self.input_shape, self.shape = input_shape, shape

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


def plan_filter(shape: Shape, dtype: DType, mode: str, axis: int | None) -> Prefilter:
    # By itself, SciPy's filter takes every mode that does not repeat for a mirror.
    address = ADDRESSES[{"nearest": "reflect", "grid-constant": "mirror"}.get(mode, mode)]
    if axis is None:
        check_axes(shape, shape, False)
        addresses = [address] * len(shape)
    else:
        before, after = math.prod(shape[:axis]), math.prod(shape[axis + 1 :])
        shape, addresses = (before, shape[axis]), [address]
        if after > 1:
            shape, addresses = (*shape, after), [address, api.ADDRESS_LAYERS]
    grid = Grid(shape, NUMBERS[dtype], dtype.itemsize, len(addresses), axis is not None)
    return Prefilter(grid, grid, make_sampler(FILTERS[3], addresses, ()))
