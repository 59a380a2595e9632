"""The benchmark's rows, as NPP, CuPy and PyTorch do them.

Axes are in SciPy's order here, slowest first, and texels' centres lie at whole numbers. An array
has its layers, its axes and its channels, in that order.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy

from . import npp
from .device import Array, Work, load, noise, value_of_one
from .tasks import FORMATS, Task

TURNS = {"oblique": (20, 30, 40), "turn5": (0, 0, 5), "turn90": (0, 0, 90)}  # About x, y and z.
SHRINKS = {"shrink2": 2, "shrink37": 3.7, "shrink4": 4, "shrink8": 8}
PATCH = 8  # A result is checked in a box of this edge.
MARGIN = 12  # The prefilter feels nothing from further away.

# Bounds on the median error, as a fraction of the values' range. The median forgives a nearest
# filter that rounds a few positions the other way, but not a result that is off by a texel.
SAME_FILTER = 0.005
SIMILAR_FILTER = 0.07


@dataclass
class Peer:
    work: Work  # Gives its result, laid out as ours.
    tolerance: float = SAME_FILTER
    spares_prefilter: bool = False  # Its cubic needs none.
    # As in NPP's Resize, but for SUPER: texel i lies at i times the step, and no filter widens.
    decimates: bool = False


class Job:
    """A task's data. A method named by_* gives that library's way, or None if it has none."""

    def __init__(self, task: Task, size: tuple[int, ...]) -> None:
        self.task, self.words, self.axes = task, task.words, len(task.size)
        self.channels, self.dtype = FORMATS[task.format]
        self.source = noise((task.layers, *size, self.channels), self.dtype)
        self.is_scalar = task.layers == 1 and self.channels == 1
        self.is_picture = task.layers == 1 and self.axes == 2

    def peers(self) -> dict[str, Callable[[], Peer | None]]:
        return {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("by_")}

    def tensor(self) -> Array:
        return load("torch").from_dlpack(self.source).movedim(-1, 1)

    def window(self, box: tuple[slice, ...]) -> Array:
        """Of the first layer and channel, on the host."""
        return self.source[(0, *box, 0)].get().astype(float)

    def reference(self, peer: Peer) -> tuple[tuple[slice, ...], Array]:
        """A box of the result, and what SciPy or NumPy makes of it."""
        raise NotImplementedError

    def error_of(self, peer: Peer) -> float:
        box, expected = self.reference(peer)
        got = load("cupy").from_dlpack(peer.work())[(0, *box, 0)].get()
        return float(numpy.median(abs(got - expected))) / value_of_one(self.dtype)


def centre(size: tuple[int, ...], edge: int) -> tuple[slice, ...]:
    return tuple(slice(max(0, (n - edge) // 2), min(n, (n + edge) // 2)) for n in size)


class Mips(Job):
    """On odd sizes the peers have simpler filters. Their work gives the first small level."""

    def __init__(self, task: Task) -> None:
        super().__init__(task, task.size)

    def reference(self, peer: Peer) -> tuple[tuple[slice, ...], Array]:
        corner = self.window((slice(4),) * self.axes).reshape((2, 2) * self.axes)
        if peer.decimates:
            return (slice(1),) * self.axes, self.window((slice(1),) * self.axes)
        reduce = corner.max if "max" in self.words else corner.mean
        return (slice(2),) * self.axes, reduce(axis=(1, 3, 5)[: self.axes])

    def by_torch(self) -> Peer | None:
        if not self.dtype.startswith("float") or "min" in self.words:
            return None
        name = f"{'max' if 'max' in self.words else 'avg'}_pool{self.axes}d"
        pool, top = getattr(load("torch.nn.functional"), name), self.tensor()

        def chain() -> Array:
            levels = [top]
            while max(size := levels[-1].shape[2:]) > 1:
                levels.append(pool(levels[-1], [min(n, 2) for n in size]))
            return levels[1].movedim(1, -1)

        return Peer(chain)

    def resized(self, mode: int) -> Peer | None:
        if not self.is_picture or "mean" not in self.words:
            return None
        levels = [self.source[0]]
        while min(size := levels[-1].shape[:2]) > 1:
            levels.append(
                load("cupy").empty((size[0] // 2, size[1] // 2, self.channels), self.dtype)
            )
        steps = [npp.resize(levels[i], levels[i + 1], mode) for i in range(len(levels) - 1)]
        return Peer(
            lambda: [step() for step in steps][0][None], SIMILAR_FILTER, decimates=mode != npp.SUPER
        )

    def by_npp_linear(self) -> Peer | None:
        return self.resized(npp.LINEAR)

    def by_npp_super(self) -> Peer | None:
        return self.resized(npp.SUPER)


class Prefilter(Job):
    def __init__(self, task: Task) -> None:
        super().__init__(task, task.size)

    def reference(self, peer: Peer) -> tuple[tuple[slice, ...], Array]:
        texels = self.window(centre(self.task.size, PATCH + 2 * MARGIN))
        spline = load("scipy.ndimage").spline_filter(texels, mode="reflect")
        return centre(self.task.size, PATCH), spline[centre(spline.shape, PATCH)]

    def by_cupy(self) -> Peer | None:
        if not self.is_scalar:
            return None
        ndimage, target = load("cupyx.scipy.ndimage"), load("cupy").empty(self.source.shape, "f4")

        def work() -> Array:
            ndimage.spline_filter(self.source[0, ..., 0], 3, target[0, ..., 0], "reflect")
            return target

        return Peer(work)


def rotation(axes: int, words: frozenset[str]) -> Array:
    matrix = numpy.identity(3)
    for axis, angle in enumerate(next((TURNS[word] for word in words if word in TURNS), ())):
        if axes == 3 or axis == 2:
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            pair = [(axis + 1) % 3, (axis + 2) % 3]
            matrix[pair] = numpy.array([[cos, -sin], [sin, cos]]) @ matrix[pair]
    return matrix[:axes, :axes][::-1, ::-1]


def shrunk(task: Task) -> tuple[int, ...]:
    factor = next((SHRINKS[word] for word in task.words if word in SHRINKS), 1)
    return tuple(max(1, int(n / factor)) for n in task.size)


class Shrink(Job):
    """By the area or the Lanczos filter. PyTorch's antialiased filters are the nearest it has."""

    def __init__(self, task: Task) -> None:
        super().__init__(task, task.size)
        self.to, self.is_area = shrunk(task), "area" in task.words
        self.is_picture &= self.words.isdisjoint(TURNS)

    def reference(self, peer: Peer) -> tuple[tuple[slice, ...], Array]:
        box, around, weights = centre(self.to, PATCH), [], []
        for part, size, to in zip(box, self.task.size, self.to):
            step = size / to
            first = max(0, int((part.start - 3) * step))
            around.append(slice(first, min(size, int((part.stop + 3) * step))))
            texels = numpy.arange(first, around[-1].stop) + 0.5
            width = 1 if peer.decimates else step
            offsets = abs(texels - numpy.arange(part.start, part.stop)[:, None] * step - width / 2)
            lobes = numpy.sinc(offsets / width) * numpy.sinc(offsets / width / 3)
            area = (step / 2 + 0.5 - offsets).clip(0, 1)
            rows = area if self.is_area else lobes * (offsets < 3 * width)
            weights.append(rows / rows.sum(axis=1, keepdims=True))
        return box, weights[0] @ self.window(tuple(around)) @ weights[1].T

    def by_npp(self) -> Peer | None:
        if not self.is_picture:
            return None
        target = load("cupy").zeros((*self.to, self.channels), self.dtype)
        call = npp.resize(self.source[0], target, npp.SUPER if self.is_area else npp.LANCZOS)
        return Peer(lambda: call()[None], SIMILAR_FILTER, decimates=not self.is_area)

    def by_torch(self) -> Peer | None:
        if not self.is_picture or self.dtype != "float32":
            return None
        call = functools.partial(load("torch.nn.functional").interpolate, self.tensor(), self.to)
        mode = "bilinear" if self.is_area else "bicubic"
        return Peer(lambda: call(mode=mode, antialias=True).movedim(1, -1), SIMILAR_FILTER)


class Resample(Job):
    def __init__(self, task: Task) -> None:
        self.size = tuple(max(1, n // (2 if "zoom2" in task.words else 1)) for n in task.size)
        self.to = shrunk(task)
        super().__init__(task, self.size)
        self.scale = self.size[-1] / self.to[-1]
        self.matrix = self.scale * rotation(self.axes, self.words)
        self.offset = (numpy.array(self.size) - 1 - self.matrix @ (numpy.array(self.to) - 1)) / 2
        self.only_scales = self.scale != 1 and self.words.isdisjoint({"field", *TURNS})
        self.order = 0 if "nearest" in self.words else 1 if "linear" in self.words else 3

    def positions(self, xp: Array, box: tuple[slice, ...]) -> Array:
        """Where a box of the target lies in the source, by NumPy or CuPy. The axis comes first."""
        at = xp.meshgrid(
            *(xp.arange(s.start, s.stop, dtype="f4") for s in box), indexing="ij", sparse=True
        )
        result = xp.empty((self.axes, *(s.stop - s.start for s in box)), "f4")
        for k, row in enumerate(self.matrix.tolist()):
            if "field" in self.words:
                result[k] = self.scale * (at[k] + 0.5) - 0.5 + 6 * xp.sin(at[k - 1] / 20)
            else:
                result[k] = sum(row[i] * at[i] for i in range(self.axes)) + float(self.offset[k])
        return result

    @functools.cached_property
    def field(self) -> Array:
        return self.positions(load("cupy"), tuple(slice(0, n) for n in self.to))

    def target(self) -> Array:
        return load("cupy").zeros((self.task.layers, *self.to, self.channels), self.dtype)

    def reference(self, peer: Peer) -> tuple[tuple[slice, ...], Array]:
        box = centre(self.to, PATCH)
        points = self.positions(numpy, box).astype(float)
        points -= (self.scale - 1) / 2 if peer.decimates else 0
        around = tuple(slice(max(0, int(p.min()) - MARGIN), int(p.max()) + MARGIN) for p in points)
        points = [p - part.start for p, part in zip(points, around)]
        interpolates = "prefilter" in self.words or peer.spares_prefilter
        values = load("scipy.ndimage").map_coordinates(
            self.window(around), points, order=self.order, prefilter=interpolates, mode="nearest"
        )
        return box, values if "float" in self.dtype else values.clip(0, value_of_one(self.dtype))

    def with_own_cubic(self, work: Work) -> Peer:
        """NPP's and PyTorch's cubics are convolutions, which pass through the texels unaided."""
        return Peer(work, SIMILAR_FILTER, True) if self.order == 3 else Peer(work)

    def by_cupy(self) -> Peer | None:
        if not self.is_scalar:
            return None
        ndimage, target, source = load("cupyx.scipy.ndimage"), self.target(), self.source[0, ..., 0]
        if "field" in self.words:
            call = functools.partial(ndimage.map_coordinates, source, self.field)
        elif self.only_scales:
            factors = numpy.divide(self.to, self.size).tolist()
            call = functools.partial(ndimage.zoom, source, factors, grid_mode=True)
        else:
            matrix = load("cupy").asarray(numpy.column_stack([self.matrix, self.offset]))
            call = functools.partial(ndimage.affine_transform, source, matrix, output_shape=self.to)
        # Any other mode would have CuPy pad the source for its prefilter, which takes longer.
        prefilter = "prefilter" in self.words
        mode = "reflect" if prefilter else "nearest"

        def work() -> Array:
            call(output=target[0, ..., 0], order=self.order, prefilter=prefilter, mode=mode)
            return target

        return Peer(work)

    def by_npp(self) -> Peer | None:
        if not self.is_picture:
            return None
        source, target = self.source[0], self.target()[0]
        mode = {0: npp.NEAREST, 1: npp.LINEAR, 3: npp.CUBIC}[self.order]
        if "field" in self.words:
            call = npp.remap(source, target, self.field[1], self.field[0], mode)
        elif self.only_scales:
            call = npp.resize(source, target, mode)
        else:
            forward = numpy.linalg.inv(self.matrix[::-1, ::-1])
            shift = -forward @ self.offset[::-1]
            call = npp.warp(source, target, numpy.column_stack([forward, shift]), mode)
        peer = self.with_own_cubic(lambda: call()[None])
        peer.decimates = self.only_scales and self.scale > 1
        return peer

    def by_torch(self) -> Peer | None:
        """Without the making of its grid."""
        if self.dtype != "float32" or (self.order, self.axes) == (3, 3):
            return None
        functional, source = load("torch.nn.functional"), self.tensor()
        mode = {0: "nearest", 1: "bilinear", 3: "bicubic"}[self.order]
        if self.only_scales:
            mode = {"nearest": "nearest-exact"}.get(mode, "trilinear" if self.axes == 3 else mode)
            call = functools.partial(functional.interpolate, source, self.to, mode=mode)
        else:
            scaled = [(2 * self.field[k] + 1) / n - 1 for k, n in enumerate(self.size)]
            grid = load("torch").from_dlpack(load("cupy").stack(scaled[::-1], axis=-1))
            grid = grid.expand(len(source), *grid.shape)
            call = functools.partial(functional.grid_sample, source, grid, mode, "border", False)
        return self.with_own_cubic(lambda: call().movedim(1, -1))


JOBS: dict[str, Callable[[Task], Job]] = {
    "mips": Mips,
    "prefilter": Prefilter,
    "resample": lambda task: (Shrink if task.words & {"area", "lanczos"} else Resample)(task),
}
