#!/usr/bin/env python3
"""Time the CPU twin against SciPy and Pillow, in one process and on the same random data."""

import argparse
import ctypes
import os
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage  # type: ignore[import-untyped, unused-ignore]

u32, u64, pointer = ctypes.c_uint32, ctypes.c_uint64, ctypes.c_void_p

SHAPE_2D, SHAPE_3D = 2, 3
FORMAT_RGBA8, FORMAT_R32F = 3, 34
FILTER_LINEAR = 1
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
    _fields_ = [*fields(u32, "struct_size filter"), ("rest", u64 * 10)]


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


def race(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> bool:
    """Print the best times of rounds that take turns, and tell whether ours is no slower."""
    best = [float("inf")] * 2
    for _ in range(ROUNDS):
        for side, work in enumerate((ours, theirs)):
            start = time.perf_counter()
            work()
            best[side] = min(best[side], time.perf_counter() - start)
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
    )
    # Each of the eight weights is off by little more than a step.
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=4 / 256)
    return fast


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
    theirs = np.frombuffer(b"".join(level.tobytes() for level in reduce()), np.uint8)
    np.testing.assert_array_equal(texels, theirs)
    return fast


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libtexsurf.so")
    library = ctypes.CDLL(parser.parse_args().library)

    print(f"SciPy {version('scipy')}, Pillow {version('pillow')}; {SAMPLES} samples of r32f")
    print(f"{'':42} {'ours, ms':>9} {'theirs, ms':>11} {'speed-up':>9}")
    results = [
        race_sampling(library, 32, ordered=False),
        race_sampling(library, 256, ordered=True),
        race_sampling(library, 256, ordered=False),
        race_sampling(library, 256, ordered=False, threads=len(os.sched_getaffinity(0))),
        race_mips(library, 4096),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
