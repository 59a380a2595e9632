"""From any framework's arrays to the library's calls, and back."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _frameworks as frameworks
from .._device import choose, context, release_dropped
from .._frameworks import NUMPY, View, packed_strides
from .._library import Error, c
from .._tensor import Tensor
from ._arguments import Map, Sampling, Shape, check_type, host_array, take_output
from ._calls import Place, make_streaming
from ._numbers import COMPLEX64, FLOAT32, DType, narrow_points, store
from ._plan import make_plan, plan_filter, widen

# With fewer taps than this, the CPU is done before a NumPy array could reach a GPU.
GPU_TAPS = 2**22


def overlap(a: View, b: View) -> bool:
    ends = [view.address + math.prod(view.shape) * view.dtype.itemsize for view in (a, b)]
    return a.address < ends[1] and b.address < ends[0]


class Job:
    """One call, on arrays of one framework that lie on one device."""

    def __init__(self, input: Any, output: Any, shape: Shape) -> None:
        self.given, self.callers = input, frameworks.of(input) or NUMPY
        self.input_view = self.callers.view(input)
        self.device = self.input_view.device
        # Whatever is on the host is worked on as a NumPy array.
        self.framework = NUMPY if self.device is None else self.callers
        self.input = host_array(input) if self.device is None else input
        self.source = check_type("input", self.input_view.dtype)
        self.output, self.dtype = take_output(output, shape, self.source, self.callers)

    def empty(self, shape: Shape, dtype: DType) -> Any:
        return self.framework.empty(shape, dtype, self.input)

    def packed(self, view: View, dtype: DType, strides: Shape) -> View:
        if view.strides != strides or view.dtype != dtype:
            view = self.framework.view(self.framework.convert(view.owner, dtype))
        return self.framework.view(view.owner.copy()) if view.address % dtype.alignment else view

    def view(self, tensor: Any) -> View:
        return self.input_view if tensor is self.given else self.framework.view(tensor)

    def view_points(self, points: Any, strides: Shape) -> View:
        view = self.framework.view(points) if frameworks.of(points) is self.framework else None
        if view is None or view.device != self.device:
            view = self.framework.view(self.framework.upload(host_array(points), self.input))
        if view.dtype.kind == "c":
            raise TypeError("coordinates cannot be complex")
        if view.dtype != FLOAT32:
            view = self.framework.view(narrow_points(self.framework, view.owner))
        return self.packed(view, FLOAT32, strides)

    def target(self, shape: Shape, dtype: DType, is_final: bool, *inputs: View | None) -> Any:
        """The caller's output if the library can write it as it is, or else a new array."""
        if self.output is not None and is_final and frameworks.of(self.output) is self.framework:
            view = self.framework.view(self.output)
            wanted = (shape, packed_strides(shape, dtype.itemsize), dtype, self.device)
            if (
                view[1:5] == wanted
                and view.owner is self.output
                and (self.device is not None or self.output.flags.behaved)
                and not any(other and overlap(view, other) for other in inputs)
            ):
                return self.output
        return self.empty(shape, dtype)

    def run(self, taps: int, work: Callable[[Place], None], stream: Callable[[int], None]) -> None:
        if self.device is not None:
            work((self.device, self.framework.stream(self.device)))
            if not self.framework.has_streams:
                c.stream_synchronize(context(self.device), 0)
            return
        if taps >= GPU_TAPS and (gpu := choose()) is not None:
            # In one piece if that fits, and else in bricks if those do.
            for attempt in (lambda at: work((at, frameworks.current_stream(at))), stream):
                try:
                    return attempt(gpu)
                except Error as error:
                    if error.status != "out-of-device-memory":
                        raise
                finally:
                    release_dropped()
        return work((None, 0))

    def deliver(self, result: Any) -> Any:
        if self.output is None:
            is_foreign = self.framework is not self.callers
            return self.callers.upload(result, self.given) if is_foreign else result
        if result is not self.output:
            owner = frameworks.of(self.output) or NUMPY
            is_foreign = owner is not self.framework
            self.output[...] = (
                owner.upload(host_array(result), self.output) if is_foreign else result
            )
        return self.output

    def move_axes(self, tensor: Any, axes: Shape | None, *, back: bool = False) -> Any:
        """Put those axes last, or from there back in their places."""
        last = tuple(range(tensor.ndim - len(axes or ()), tensor.ndim))
        if axes is None or axes == last:
            return tensor
        return self.framework.module.moveaxis(tensor, *((last, axes) if back else (axes, last)))


def pad(job: Job, map: Map, sampling: Sampling) -> tuple[Any, Map]:
    """SciPy's coefficients are constant beyond the edge; the library's only tend to be."""
    shape = job.input_view.shape
    axes = map.axes or range(len(shape))
    rows = np.column_stack([np.eye(len(axes)), [-1.0] * len(axes)]).tolist()
    shape = tuple(length + 2 * (axis in axes) for axis, length in enumerate(shape))
    padding = Map(shape, tuple(tuple(row) for row in rows), axes=map.axes)
    dtype = COMPLEX64 if job.source.kind == "c" else FLOAT32
    padded = resample(job.input, padding, sampling._replace(order=0), dtype)
    if map.points is not None:
        return padded, map._replace(points=map.points + 1.0)
    origin = map.input_origin or [0] * len(axes)
    return padded, map._replace(input_origin=tuple(at - 1 for at in origin))


def resample(input: Any, map: Map, sampling: Sampling, output: Any) -> Any:
    job = Job(input, output, map.shape)
    if 0 in map.shape:
        return job.deliver(job.empty(map.shape, job.dtype))
    framework, values, source_type, axes = job.framework, job.input, job.source, map.axes
    if not sampling.prefilter and sampling[:2] in ((3, "nearest"), (3, "grid-constant")):
        values, map = pad(job, map, sampling)
        source_type = framework.dtype(values.dtype)
    by_matrix = map.points is None
    shape = tuple(values.shape)
    plan = make_plan(shape, source_type, map.shape, job.dtype, sampling, axes, by_matrix)

    if plan.widens:
        map = widen(map, 3)
    if plan.moves:
        values = job.move_axes(values, axes)
    if plan.top_bit:
        values = values ^ plan.top_bit
    if plan.stores_first:
        values = store(framework, values, plan.read)
    source = job.packed(job.view(values), plan.read, plan.input_strides)
    points = None if by_matrix else job.view_points(map.points, plan.points_strides)
    result = job.target(plan.shape, plan.written, not plan.moves, source, points)
    target = framework.address(result), job.device
    given = points and (points.address, points.device)

    def work(place: Place) -> None:
        texels = source.address, source.device
        if plan.prefilter:
            if place[0] is not None and job.device is None:
                room = Tensor(source.shape, plan.floats, place[0])._view()
            elif source.dtype == plan.floats != job.source:
                room = source  # It is a copy of ours.
            else:
                room = framework.view(job.empty(source.shape, plan.floats))
            plan.prefilter(place, (room.address, room.device), texels)
            texels = room.address, room.device
        plan.resample(place, target, texels, map, given)

    def stream(device: int) -> None:
        streaming = make_streaming(device, prefiltered=not sampling.prefilter)
        resampling = plan.streamed.describe(map, given)
        plan.streamed.stream(streaming, target, (source.address, None), resampling)

    job.run(plan.taps, work, stream)
    if plan.top_bit:
        result ^= plan.top_bit
    if plan.written != job.dtype:
        result = store(framework, result, job.dtype)
    if plan.moves:
        result = framework.convert(job.move_axes(result, axes, back=True), job.dtype)
    return job.deliver(result)


def filter_spline(input: Any, axes: Shape | None, sampling: Sampling, output: Any) -> Any:
    job = Job(input, output, tuple(input.shape))
    if sampling.order < 3 or input.ndim == 0 or 0 in input.shape:
        copy = job.framework.convert(job.input, job.dtype)
        return job.deliver(job.framework.module.multiply(copy, True).reshape(input.shape))
    if job.dtype.kind not in "fc":
        raise NotImplementedError(f"coefficients need floats, not {job.dtype}: leave output out")

    dtype = COMPLEX64 if job.source.kind == "c" else FLOAT32
    view = job.view(job.move_axes(job.input, axes))
    prefilter = plan_filter(view.shape, dtype, sampling.mode, axes is not None)
    source = job.packed(view, dtype, packed_strides(view.shape, dtype.itemsize))
    moves = axes is not None and axes[0] != len(view.shape) - 1
    result = job.target(view.shape, dtype, not moves, source)
    to, from_ = (job.framework.address(result), job.device), (source.address, job.device)
    taps = math.prod(view.shape) * len(axes or view.shape)
    job.run(taps, lambda at: prefilter(at, to, from_), lambda at: prefilter.stream(at, to, from_))
    if moves or dtype != job.dtype:
        result = job.framework.convert(job.move_axes(result, axes, back=True), job.dtype)
    return job.deliver(result)
