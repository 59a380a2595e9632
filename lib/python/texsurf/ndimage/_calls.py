"""The library's resampling and prefilter on packed tensors, on the CPU or on a GPU.

A call's structs are made once, since that takes longer than a small resampling does.
"""

import ctypes
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import _api as api
from .. import _native
from .._device import context
from .._library import c, create, failure, holding, query, threads
from ._arguments import Map, Shape

# A device and a stream; and the address of packed texels, with the device that they are on.
Place = tuple[int | None, int]
Memory = tuple[int, int | None]
# A map, or the memory of points.
Where = Map | Memory

SHAPES = {
    (1, False): api.SHAPE_1D,
    (2, False): api.SHAPE_2D,
    (3, False): api.SHAPE_3D,
    (1, True): api.SHAPE_1D_LAYERED,
    (2, True): api.SHAPE_2D_LAYERED,
}
MAX_LENGTH = 2**29


class Grid:
    """The size and format of packed texels. All axes before the resampled ones count as slices."""

    def __init__(self, shape: Shape, format: int, itemsize: int, axes: int, layered: bool) -> None:
        *_, height, width = (1, *(shape[-axes:] if layered else shape))
        slices = math.prod(shape[:-axes] if layered else shape[:-2])
        if max(width, height, slices) > MAX_LENGTH:
            raise NotImplementedError(f"the shape is {shape}; an axis can be {MAX_LENGTH} long")
        self.size = math.prod(shape) * itemsize
        self.extent = api.Extent(format=format, width=width, height=height, depth=slices)
        self.desc = api.ArrayDesc(
            shape=SHAPES[axes, layered], format=format, width=width, height=height
        )
        setattr(self.desc, "layers" if layered else "depth", slices)
        self.source, self.target = api.Source(size=self.size), api.Target(size=self.size)

    def as_image(self, memory: Memory) -> Any:
        return holding("image", create(c.image_wrap, self.desc, memory[0], self.size, None))


def locate(template: Any, memory: Memory) -> Any:
    struct = type(template).from_buffer_copy(template)
    if memory[1] is None:
        struct.host = memory[0]
    else:
        struct.device = memory[0]
    return struct


def make_sampler(filter: int, addresses: Sequence[int], border: Sequence[float]) -> Any:
    """The modes have x last. An axis before the first is clamped."""
    x, y, z = [*reversed(addresses), 0, 0][:3]
    return api.Sampler(filter=filter, address_x=x, address_y=y, address_z=z, border=tuple(border))


def make_streaming(device: int, *, prefiltered: bool = False) -> Any:
    contexts = (ctypes.c_void_p * 1)(context(device))
    streaming = api.Streaming(
        contexts=ctypes.addressof(contexts), context_count=1, prefiltered=prefiltered
    )
    streaming.kept = contexts
    return streaming


class Part(NamedTuple):
    """For each axis of an input, runs that, joined and in the same mode, stand in for all of it."""

    runs: list[list[range]]
    origin: Shape


class Prefilter:
    def __init__(self, target: Grid, source: Grid, sampler: Any) -> None:
        self.target, self.source, self.sampler = target, source, sampler

    def run(self, place: Place, target: Memory, source: Memory) -> None:
        device, stream = place
        if device is not None:
            to, from_ = locate(self.target.target, target), locate(self.source.source, source)
            c.memory_prefilter(context(device), to, from_, self.source.desc, self.sampler, stream)
            return
        with self.target.as_image(target) as to, self.source.as_image(source) as from_:
            c.image_prefilter(to, from_, self.sampler, api.Prefiltering(threads=threads()))

    def stream(self, device: int, target: Memory, source: Memory) -> None:
        to, from_ = locate(self.target.target, target), locate(self.source.source, source)
        c.memory_prefilter_streamed(
            to, from_, self.source.desc, self.sampler, make_streaming(device)
        )


class Prepared(ctypes.Structure):
    """As in native.c."""

    _fields_ = (
        ("target", api.Target),
        ("extent", api.Extent),
        ("source", api.Source),
        ("coords", api.Source),
        ("desc", api.ArrayDesc),
        ("sampler", api.Sampler),
    )


class Resampler:
    def __init__(self, target: Grid, source: Grid, sampler: Any, axes: int, flags: int) -> None:
        self.target, self.source, self.sampler, self.axes = target, source, sampler, axes
        self.resampling = api.Resampling(convention=api.CONVENTION_SCIPY, flags=flags)
        step = 8 if flags & api.RESAMPLE_WIDE_COORDS else 4
        row = step * target.extent.width
        plane = row * target.extent.height
        self.coords = api.Source(stride_x=step, stride_y=row, stride_z=plane)
        self.coords.stride_channel = plane * target.extent.depth
        self.coords.size = axes * self.coords.stride_channel
        self.matrix_type: Any = ctypes.c_double * (axes * (axes + 1))
        self.prepared = Prepared(
            target.target, target.extent, source.source, self.coords, source.desc, sampler
        )
        self.addresses = ctypes.addressof(self.prepared), ctypes.addressof(self.resampling)

    def add_matrix(self, resampling: Any, map: Map) -> None:
        rows, axes = map.rows, self.axes
        if len(rows) != len(rows[0]) - 1:
            # The side that has fewer axes gains some of length 1.
            rows = ((0.0,),) * (axes - len(rows)) + rows
            rows = tuple((0.0,) * (axes + 1 - len(row)) + row for row in rows)
        if map.from_edges:
            resampling.convention = api.CONVENTION_TEXTURE
            rows = tuple((*row[-2::-1], row[-1]) for row in reversed(rows))
        matrix = resampling.kept = self.matrix_type()
        matrix[:] = sum(rows, ())
        resampling.matrix, resampling.matrix_count = ctypes.addressof(matrix), len(matrix)
        if map.output_origin or map.input_origin:
            resampling.target_origin = map.output_origin[::-1]
            resampling.source_origin = map.input_origin[::-1]

    def describe(self, where: Where) -> Any:
        resampling = api.Resampling.from_buffer_copy(self.resampling)
        if isinstance(where, Map):
            self.add_matrix(resampling, where)
        else:
            resampling.coords = ctypes.pointer(locate(self.coords, where))
        return resampling

    def run(self, place: Place, target: Memory, source: Memory, where: Where) -> None:
        device, stream = place
        if device is None:
            resampling = self.describe(where)
            resampling.threads = threads()
            to, extent = locate(self.target.target, target), self.target.extent
            with self.source.as_image(source) as image:
                c.image_resample_to_memory(to, extent, image, self.sampler, resampling)
            return
        prepared, how = self.addresses
        if isinstance(where, Map):
            resampling = self.describe(where)
            how, points = ctypes.addressof(resampling), None
        else:
            points = where
        if error := _native.resample(
            context(device), stream, prepared, how, target, source, points
        ):
            raise failure(api.Error.from_buffer_copy(error))

    def stream(self, streaming: Any, target: Memory, source: Memory, where: Where) -> None:
        resampling = self.describe(where)
        resampling.threads = threads()
        to, from_ = locate(self.target.target, target), locate(self.source.source, source)
        c.memory_resample_streamed(
            to, self.target.extent, from_, self.source.desc, self.sampler, resampling, streaming
        )

    def find_part(self, map: Map) -> Part | None:
        """It is None if the output is all border."""
        about = self.target.extent, self.source.desc, self.sampler, self.describe(map)
        part = query(c.find_source_part, api.SourcePart, *about)
        axes = range(len(map.rows))[::-1]
        ends = [(part.head[at], part.start[at], part.start[at] + part.count[at]) for at in axes]
        runs = [[range(head), range(start, stop)] for head, start, stop in ends]
        return None if part.all_border else Part(runs, tuple(part.origin[at] for at in axes))
