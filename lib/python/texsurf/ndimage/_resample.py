"""The two kinds of job, resampling and filtering, and those of them that are kept."""

import math
from functools import lru_cache, partial
from typing import Any

import numpy as np

from .._frameworks import Layout, layout_of
from .._tensor import Tensor
from ._arguments import Map, Sampling, Shape, host_array, take_output
from ._calls import Memory, Place, make_streaming
from ._job import Job, Step
from ._numbers import COMPLEX64, FLOAT32, FLOAT64, DType, choose_formats, store
from ._plan import Plan, plan_filter, widen

# A large GPU's cache holds about so many numbers of 64 bits.
CACHED_ELEMENTS = 3 << 20


class Resampling(Job):
    def __init__(
        self,
        input: Layout,
        output: Any,
        sampling: Sampling,
        shape: Shape,
        axes: Shape | None,
        points: Layout | None = None,
    ) -> None:
        super().__init__(input, output, shape)
        # What becomes of the map or of the points.
        self.to_positions: list[Step] = []
        points_type = points and self.take_points(points)

        source = self.source
        wide = self.device is not None and self.framework.has_doubles
        self.taps = math.prod(shape) * (sampling.order + 1) ** len(axes or input[2])
        # Taps may scatter, and then miss the cache less in a copy of half the size.
        narrows = source.kind in "iu" and self.taps > math.prod(input[2]) > CACHED_ELEMENTS
        formats = choose_formats(source, self.dtype, sampling, wide, narrows)
        on_cpu = self.device is None and self.choose_gpu() is None
        self.plan = plan = Plan(input[2], shape, formats, sampling, axes, points_type, on_cpu)
        self.prefiltered = not sampling.prefilter
        if plan.widens:
            self.to_positions.append(partial(widen, dimensions=3))
        if sampling.order == 0 and formats.read != source:
            self.before.append(partial(store, self.framework, dtype=formats.read))
        self.read_as(formats.read, axes if plan.moves else None)
        self.write_as(plan.shape, formats.written, axes if plan.moves else None)
        # A converted input is ours, so its coefficients may take its place.
        self.filters_in_place = plan.prefilter and formats.read == plan.floats != source

    def take_points(self, points: Layout) -> DType:
        """The type in which the library reads them."""
        framework, device, _, given, is_packed = points
        if given.kind == "c":
            raise TypeError("coordinates cannot be complex")
        is_narrow = np.can_cast(given, FLOAT32) or not self.framework.has_doubles
        dtype = FLOAT32 if is_narrow else FLOAT64
        self.uploads = (framework, device) != (self.framework, self.device)
        if self.uploads or not is_packed or given != dtype:
            self.to_positions.append(partial(self.framework.convert, dtype=dtype))
        return dtype

    def work(self, place: Place, target: Memory, source: Memory, where: Any, like: Any) -> None:
        plan = self.plan
        if plan.prefilter:
            if place[0] is not None and self.device is None:
                room = Tensor(plan.input_shape, plan.floats, place[0])._view()
            elif self.filters_in_place:
                room = self.framework.view(like)
            else:
                room = self.framework.view(
                    self.framework.empty(plan.input_shape, plan.floats, like)
                )
            plan.prefilter.run(place, (room.address, room.device), source)
            source = room.address, room.device
        plan.resampler.run(place, target, source, where)
        self.finish(place)

    def stream(self, device: int, target: Memory, source: Memory, where: Any) -> None:
        streaming = make_streaming(device, prefiltered=self.prefiltered)
        self.plan.streamed.stream(streaming, target, source, where)


prepare = lru_cache(maxsize=256)(Resampling)


def resample(input: Any, map: Map, sampling: Sampling, output: Any) -> Any:
    job = prepare(layout_of(input), take_output(output), sampling, map.shape, map.axes)
    for step in job.to_positions:
        map = step(map)
    return job.run(input, output, map)


@lru_cache(maxsize=256)
def prepare_for_points(
    input: Layout, points: Layout, sampling: Sampling, output: Any
) -> Resampling:
    axes, shape = len(input[2]), points[2]
    if len(shape) > 1 and shape[0] != axes:
        raise RuntimeError(f"coordinates is {shape}; its first axis needs {axes} numbers")
    return Resampling(input, output, sampling, shape[1:], None, points)


def resample_at(input: Any, points: Any, sampling: Sampling, output: Any) -> Any:
    wanted = None if output is None else take_output(output)
    job = prepare_for_points(layout_of(input), layout_of(points), sampling, wanted)
    if job.uploads:
        points = job.framework.upload(host_array(points), input)
    for step in job.to_positions:
        points = step(points)
    return job.run(input, output, (job.framework.address(points), job.device), points)


class Filtering(Job):
    """An `axis` of None stands for all."""

    def __init__(self, input: Layout, output: Any, sampling: Sampling, axis: int | None) -> None:
        shape = input[2]
        super().__init__(input, output, shape)
        if self.dtype.kind not in "fc":
            raise NotImplementedError(
                f"coefficients need floats, not {self.dtype}: leave output out"
            )
        dtype = COMPLEX64 if self.source.kind == "c" else FLOAT32
        self.prefilter = plan_filter(shape, dtype, sampling.mode, axis)
        self.taps = math.prod(shape) * (len(shape) if axis is None else 1)
        self.read_as(dtype, None)
        self.write_as(shape, dtype, None)

    def work(self, place: Place, target: Memory, source: Memory, where: Any, like: Any) -> None:
        self.prefilter.run(place, target, source)
        self.finish(place)

    def stream(self, device: int, target: Memory, source: Memory, where: Any) -> None:
        self.prefilter.stream(device, target, source)


prepare_filter = lru_cache(maxsize=64)(Filtering)


def filter_spline(input: Any, axis: int | None, sampling: Sampling, output: Any) -> Any:
    layout, wanted = layout_of(input), take_output(output)
    if sampling.order == 3 and input.ndim > 0 and 0 not in input.shape:
        return prepare_filter(layout, wanted, sampling, axis).run(input, output)
    # There is nothing to filter, so the result is a copy.
    job = Job(layout, wanted, layout[2])
    copy = job.framework.module.multiply(host_array(input) if job.device is None else input, True)
    return job.deliver(job.framework.convert(copy, job.dtype), input, output)
