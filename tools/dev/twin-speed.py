#!/usr/bin/env python3
"""Time the CPU twin against SciPy and Pillow, in one process and on the same random data."""

import argparse
import ctypes
import os
import sys
import time
import warnings
from collections.abc import Callable
from importlib.metadata import version
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage  # type: ignore[import-untyped, unused-ignore]

u32, u64, pointer = ctypes.c_uint32, ctypes.c_uint64, ctypes.c_void_p

SHAPE_2D, SHAPE_3D = 2, 3
FORMAT_RGBA8, FORMAT_R32F = 3, 34
FILTER_LINEAR = 1
FILTERS = {"exact": (2, 1), "cubic": (3, 3)}  # Our value, and SciPy's order.
MODES = {"nearest": 1, "grid-constant": 4, "reflect": 3}  # SciPy's name, and our value.
FORMATS = {
    "r32f": (np.float32, 1),
    "r8": (np.uint8, 1),
    "r16": (np.uint16, 1),
    "rgba8": (np.uint8, 4),
    "rgba32f": (np.float32, 4),
}
SAMPLES = 1 << 20
ROUNDS = 5


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Sized(ctypes.Structure):
    def __init__(self, **values: int) -> None:
        super().__init__(struct_size=ctypes.sizeof(self), **values)


class ArrayDesc(Sized):
    _fields_ = fields(u32, "struct_size shape format width height depth layers levels flags")


class Sampler(Sized):
    _fields_ = [*fields(u32, "struct_size filter mip normalized address x"), ("rest", u64 * 8)]


class Resampling(Sized):
    _fields_ = [*fields(u32, "struct_size level layer count"), *fields(u64, "matrix coords rest")]


class Batch(Sized):
    _fields_ = [*fields(u32, "struct_size fetch"), ("count", u64), *fields(u32, "channel threads")]


class Memory(Sized):
    _fields_ = [
        *fields(u32, "struct_size channels"),
        *fields(u64, "host device buffer size offset"),
        ("strides", u64 * 4),
    ]


class Error(ctypes.Structure):
    _fields_ = [("numbers", u32 * 8), ("message", ctypes.c_char * 992)]


class Twin:
    """A host image on the memory of a NumPy array."""

    def __init__(self, library: ctypes.CDLL, texels: NDArray[Any], desc: ArrayDesc) -> None:
        self.library = library
        self.texels = texels
        self.image = pointer()
        address = pointer(texels.ctypes.data)
        self.call(
            "wrap", ctypes.byref(desc), address, u64(texels.nbytes), None, ctypes.byref(self.image)
        )

    def call(self, name: str, *arguments: object) -> None:
        error = Error()
        if getattr(self.library, f"texsurf_image_{name}")(*arguments, ctypes.byref(error)):
            sys.exit(error.message.decode())

    def generate_mips(self) -> None:
        self.call("generate_mips", self.image, None)

    def sample(self, rows: NDArray[np.float32], results: NDArray[np.float32], threads: int) -> None:
        batch = Batch(count=len(rows), threads=threads)
        memories = [Memory(host=array.ctypes.data, size=array.nbytes) for array in (rows, results)]
        self.call(
            "sample",
            self.image,
            ctypes.byref(Sampler(filter=FILTER_LINEAR)),
            None,
            ctypes.byref(batch),
            *map(ctypes.byref, memories),
        )


def race(
    name: str, ours: Callable[[], object], theirs: Callable[[], object], threads: int = 1
) -> bool:
    """Print the best times of rounds that take turns, and tell whether ours is no slower."""
    # For one thread, processor time leaves out whatever else the machine is doing.
    clock = time.process_time if threads == 1 else time.perf_counter
    best = [float("inf")] * 2
    for _ in range(ROUNDS):
        for side, work in enumerate((ours, theirs)):
            start = clock()
            work()
            best[side] = min(best[side], clock() - start)
    print(f"{name:42} {best[0] * 1e3:9.1f} {best[1] * 1e3:11.1f} {best[1] / best[0]:8.2f}x")
    return best[0] <= best[1]


def race_sampling(library: ctypes.CDLL, edge: int, ordered: bool, threads: int = 1) -> bool:
    rng = np.random.default_rng(edge)
    volume = rng.random((edge, edge, edge), dtype=np.float32)
    rows = rng.random((SAMPLES, 3), dtype=np.float32) * np.float32(edge)
    if ordered:
        rows = rows[np.lexsort(np.floor(rows).T)]
    indices = np.ascontiguousarray(rows.T[::-1], dtype=np.float64) - 0.5
    ours, theirs = np.zeros(SAMPLES, np.float32), np.zeros(SAMPLES, np.float32)
    desc = ArrayDesc(shape=SHAPE_3D, format=FORMAT_R32F, width=edge, height=edge, depth=edge)
    twin = Twin(library, volume, desc)

    fast = race(
        f"trilinear {edge}^3, {'ordered' if ordered else 'scattered'}, threads {threads}",
        lambda: twin.sample(rows, ours, threads),
        lambda: ndimage.map_coordinates(volume, indices, theirs, order=1, mode="nearest"),
        threads,
    )
    # Each of the eight weights is off by little more than a step.
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=4 / 256)
    return fast


def image_of(library: ctypes.CDLL, texels: NDArray[Any], name: str) -> Twin:
    """The last axis of the texels is their channels."""
    number = u32()
    library.texsurf_format_from_name(name.encode(), ctypes.byref(number), None)
    sizes = dict(zip(("width", "height", "depth"), texels.shape[-2::-1], strict=False))
    return Twin(library, texels, ArrayDesc(shape=len(sizes), format=number.value, **sizes))


def race_resampling(library: ctypes.CDLL, axes: int, name: str, mode: str) -> bool:
    """Scale, and with more than one axis also turn, by both filters; and prefilter."""
    rng = np.random.default_rng(axes)
    kind, channels = FORMATS[name]
    top = 1 if kind is np.float32 else 256 ** np.dtype(kind).itemsize - 1
    edge = round((SAMPLES / channels) ** (1 / axes))
    texels = (rng.random((*[edge] * axes, channels)) * top).astype(kind)
    floats, ours = np.zeros(texels.shape, np.float32), np.zeros_like(texels)
    source, target = image_of(library, texels, name), image_of(library, ours, name)
    spline = image_of(library, floats, "r32f" if channels == 1 else "rgba32f")
    # SciPy takes a channel at a time, and is given each as a plane of its own.
    planes = np.ascontiguousarray(np.moveaxis(texels, -1, 0))
    theirs, coefficients = np.zeros_like(planes), np.zeros(planes.shape, np.float32)
    label = f"{axes}D {name}, {mode}"
    sampler = Sampler(address=MODES[mode])

    results = [
        race(
            f"{label}: prefilter",
            lambda: source.call(
                "prefilter", spline.image, source.image, ctypes.byref(sampler), None
            ),
            lambda: [
                ndimage.spline_filter(plane, 3, out, mode)
                for plane, out in zip(planes, coefficients, strict=True)
            ],
        )
    ]

    def race_map(filter_name: str, motion: str, linear: NDArray[np.float64]) -> bool:
        sampler.filter, order = FILTERS[filter_name]
        shift = edge / 2 * (1 - linear.sum(axis=1))
        matrix = np.column_stack([linear, shift])
        request = Resampling(count=matrix.size, matrix=matrix.ctypes.data)
        offset = (shift + linear.sum(axis=1) / 2 - 0.5)[::-1]
        # Given a diagonal alone, SciPy takes a faster path.
        given = np.diag(linear)[::-1] if motion == "scale" else linear[::-1, ::-1]
        fast = race(
            f"{label}: {filter_name} {motion}",
            lambda: source.call(
                "resample",
                target.image,
                None,
                (spline if order == 3 else source).image,
                ctypes.byref(sampler),
                ctypes.byref(request),
            ),
            lambda: [
                ndimage.affine_transform(plane, given, offset, None, out, order, mode, 0, False)
                for plane, out in zip(coefficients if order == 3 else planes, theirs, strict=True)
            ],
        )
        # Without padding, SciPy's spline is ours only where the axes are mirrored.
        if order == 1 or mode == "reflect":
            tolerance = 1e-4 if top == 1 else 1
            np.testing.assert_allclose(np.moveaxis(ours, -1, 0) * 1.0, theirs, 0, tolerance)
        return fast

    motions = {"scale": np.eye(axes) * 0.77}
    if axes > 1:
        motions["turn"] = np.linalg.qr(rng.standard_normal((axes, axes)))[0]
    results += [race_map(kernel, *motion) for kernel in FILTERS for motion in motions.items()]
    return all(results)


def race_mips(library: ctypes.CDLL, edge: int) -> bool:
    levels = edge.bit_length()
    size = sum(4 * (edge >> level) ** 2 for level in range(levels))
    texels = np.random.default_rng(edge).integers(0, 256, size, dtype=np.uint8)
    desc = ArrayDesc(shape=SHAPE_2D, format=FORMAT_RGBA8, width=edge, height=edge, levels=levels)
    twin = Twin(library, texels, desc)
    # In mode RGBA, Pillow would weigh by alpha, which we never do, and take far longer.
    top = Image.frombytes("RGBa", (edge, edge), texels[: 4 * edge * edge].tobytes())

    def reduce() -> list[Image.Image]:
        chain = [top]
        while chain[-1].width > 1:
            chain.append(chain[-1].reduce(2))
        return chain

    fast = race(f"mips of {edge}^2 rgba8", twin.generate_mips, reduce)
    # Pillow rounds ties up and we round them to even, so only the first level is compared.
    theirs = np.frombuffer(reduce()[1].tobytes(), np.uint8)
    np.testing.assert_allclose(texels[4 * edge * edge :][: len(theirs)] * 1.0, theirs, 0, 1)
    return fast


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libtexsurf.so")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--modes", nargs="+", choices=MODES, default=["reflect"])
    options = parser.parse_args()
    library = ctypes.CDLL(options.library)
    warnings.filterwarnings("ignore", "The behavior of affine_transform with a 1-D array")

    print(f"SciPy {version('scipy')}, Pillow {version('pillow')}; {SAMPLES} samples")
    print(f"{'':42} {'ours, ms':>9} {'theirs, ms':>11} {'speed-up':>9}")
    results = [
        race_sampling(library, 32, ordered=False),
        race_sampling(library, 256, ordered=True),
        race_sampling(library, 256, ordered=False),
        race_sampling(library, 256, ordered=False, threads=len(os.sched_getaffinity(0))),
        race_mips(library, 4096),
    ]
    for name, mode, axes in product(options.formats, options.modes, (1, 2, 3)):
        results.append(race_resampling(library, axes, name, mode))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
