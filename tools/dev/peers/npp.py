"""NPP's geometric transforms, on CuPy arrays of rows, columns and channels."""

import ctypes
import functools
import glob
import os
from ctypes import c_double, c_int, c_size_t, c_void_p

from .device import Array, Work, load

NEAREST, LINEAR, CUBIC, SUPER, LANCZOS = 1, 2, 4, 8, 16
TYPES = {"uint8": "8u", "uint16": "16u", "float16": "16f", "float32": "32f"}


class Size(ctypes.Structure):
    _fields_ = [("width", c_int), ("height", c_int)]


class Rect(ctypes.Structure):
    _fields_ = [("x", c_int), ("y", c_int), ("width", c_int), ("height", c_int)]


class StreamContext(ctypes.Structure):
    _fields_ = [
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_memory_per_block", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_int),
        ("reserved", c_int),
    ]


@functools.cache
def library() -> ctypes.CDLL:
    toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    paths = glob.iglob(f"{toolkit}/**/libnppig.so*", recursive=True)
    try:
        return ctypes.CDLL(next(paths, "libnppig.so"))
    except OSError as error:
        raise ImportError(f"NPP: {error}") from error


@functools.cache
def context() -> StreamContext:
    runtime = load("cupy").cuda.runtime
    facts = runtime.getDeviceProperties(runtime.getDevice())
    names = """multiProcessorCount maxThreadsPerMultiProcessor maxThreadsPerBlock
        sharedMemPerBlock major minor"""
    return StreamContext(None, runtime.getDevice(), *(facts[name] for name in names.split()))


def size(image: Array) -> Size:
    return Size(image.shape[1], image.shape[0])


def whole(image: Array) -> Rect:
    return Rect(0, 0, image.shape[1], image.shape[0])


def address(image: Array) -> c_void_p:
    return c_void_p(image.data.ptr)


def bind(name: str, target: Array, *args: object) -> Work:
    """The caller keeps the arrays behind `args` alive."""
    name = f"nppi{name}_{TYPES[target.dtype.name]}_C{target.shape[2]}R_Ctx"
    function = getattr(library(), name, None)
    if not function:
        raise NotImplementedError(f"NPP has no {name}")

    def call() -> Array:
        status = function(*args, context())
        if status < 0:
            raise NotImplementedError(f"{name} refuses, with status {status}")
        return target

    return call


def resize(source: Array, target: Array, mode: int) -> Work:
    ends = [(address(end), end.strides[0], size(end), whole(end)) for end in (source, target)]
    return bind("Resize", target, *ends[0], *ends[1], mode)


def warp(source: Array, target: Array, forward: Array, mode: int) -> Work:
    """`forward` takes x, y and 1 in the source to x and y in the target."""
    read = address(source), size(source), source.strides[0], whole(source)
    written = address(target), target.strides[0], whole(target)
    return bind("WarpAffine", target, *read, *written, (c_double * 6)(*forward.ravel()), mode)


def remap(source: Array, target: Array, x: Array, y: Array, mode: int) -> Work:
    read = address(source), size(source), source.strides[0], whole(source)
    maps = address(x), x.strides[0], address(y), y.strides[0]
    written = address(target), target.strides[0], size(target)
    return bind("Remap", target, *read, *maps, *written, mode)
