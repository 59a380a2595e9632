"""Hands PyTorch or CuPy tensors to a kernel of our own, on their stream, through ctypes alone.

python3 tensors.py torch
python3 tensors.py cupy
"""

import ctypes
import importlib
import sys
from contextlib import ExitStack
from ctypes import byref, c_char, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

HEIGHT, WIDTH = 240, 320

KERNEL = b"""
extern "C" __global__ void shade(cudaTextureObject_t picture, cudaTextureObject_t light,
                                 unsigned width, unsigned height, float3 *out)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float4 colour = tex2D<float4>(picture, x + 0.5f, y + 0.5f);
    float gain = tex2D<float>(light, x + 0.5f, y + 0.5f);
    out[y * width + x] = {colour.x * gain, colour.y * gain, colour.z * gain};
}
"""

library = ctypes.CDLL("libtexsurf.so.0")


class Sized(ctypes.Structure):
    """Any struct that starts with its size may stop early: the library takes the rest as zeros."""

    def __init__(self, **values: Any) -> None:
        super().__init__(struct_size=ctypes.sizeof(self), **values)


def words(names: str) -> list[tuple[str, Any]]:
    return [(name, c_uint32) for name in names.split()]


class ArrayDesc(Sized):
    _fields_ = words("struct_size shape format width height depth layers levels flags")


class Dlpack(Sized):
    _fields_ = [*words("struct_size format"), ("tensor", c_void_p), ("axes", c_char_p)]


class ProgramDesc(Sized):
    _fields_ = [*words("struct_size architecture"), ("source", c_char_p)]


class Launch(Sized):
    _fields_ = [("struct_size", c_uint32), ("extent", c_uint32 * 3)]


class Arg(ctypes.Structure):
    _fields_ = [("opaque", c_uint64 * 4)]


class Error(ctypes.Structure):
    _fields_ = [("codes", c_uint32 * 8), ("message", c_char * 992)]


def call(name: str, *args: Any) -> None:
    error = Error()
    passed = [byref(arg) if isinstance(arg, Sized) else arg for arg in args]
    if library["texsurf_" + name](*passed, byref(error)) != 0:
        raise RuntimeError(error.message.decode())


def create(objects: ExitStack, noun: str, function: str, *args: Any) -> c_void_p:
    handle = c_void_p()
    call(function, *args, byref(handle))
    objects.callback(library[f"texsurf_{noun}_release"], handle)
    return handle


def argument(kind: str, value: Any) -> Any:
    function = library["texsurf_arg_" + kind]
    function.restype = Arg
    return function(value)


def describe(tensor: Any, axes: str, stream: c_void_p) -> Dlpack:
    """Naming the stream makes the tensor's library order its earlier work before ours."""
    try:
        capsule = tensor.__dlpack__(stream=stream.value, max_version=(1, 0))
        name, offset = b"dltensor_versioned", 32
    except TypeError:  # It speaks DLPack 0.x only, where the DLTensor comes first.
        capsule = tensor.__dlpack__(stream=stream.value)
        name, offset = b"dltensor", 0
    get_pointer = ctypes.pythonapi.PyCapsule_GetPointer
    get_pointer.restype = c_void_p
    dlpack = Dlpack(
        tensor=get_pointer(ctypes.py_object(capsule), name) + offset, axes=axes.encode()
    )
    dlpack.capsule = capsule  # It owns the DLTensor.
    return dlpack


def shade(context: c_void_p, picture: Any, light: Any, out: int, stream: c_void_p) -> None:
    """Queues out = picture * light. The picture is copied, and the light is read in place."""
    with ExitStack() as objects:
        source, desc = describe(picture, "cyx", stream), ArrayDesc()
        call("dlpack_get_desc", source, desc, c_size_t(ctypes.sizeof(desc)))
        array = create(objects, "array", "array_create", context, desc)
        call("array_write_dlpack", array, None, source, stream)
        copied = create(objects, "texture", "texture_create", array, None, None)

        rows = describe(light, "yx", stream)
        in_place = create(objects, "texture", "texture_create_dlpack", context, rows, 0, None, None)

        module = create(objects, "module", "module_compile", context, ProgramDesc(source=KERNEL))
        kernel = create(objects, "kernel", "module_get_kernel", module, b"shade")
        args = (Arg * 5)(
            argument("texture", copied),
            argument("texture", in_place),
            argument("u32", desc.width),
            argument("u32", desc.height),
            argument("pointer", c_uint64(out)),
        )
        launch = Launch(extent=(desc.width, desc.height))
        call("kernel_launch", kernel, launch, args, c_size_t(len(args)), stream)


def with_torch(context: c_void_p) -> bool:
    torch = importlib.import_module("torch")
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        picture = torch.rand(3, 1, 2 * WIDTH, device="cuda")[:, :, ::2].expand(3, HEIGHT, WIDTH)
        light = torch.rand(HEIGHT, WIDTH, device="cuda")
        out = torch.empty(HEIGHT, WIDTH, 3, device="cuda")
        shade(context, picture, light, out.data_ptr(), c_void_p(stream.cuda_stream))
        return bool(torch.equal(out, (picture * light).permute(1, 2, 0)))


def with_cupy(context: c_void_p) -> bool:
    cupy = importlib.import_module("cupy")
    with cupy.cuda.Stream(non_blocking=True) as stream:
        picture = cupy.random.rand(WIDTH, HEIGHT, 3, dtype="float32").T[:, ::-1]
        light = cupy.random.rand(HEIGHT, WIDTH + 64, dtype="float32")[:, :WIDTH]
        out = cupy.empty((HEIGHT, WIDTH, 3), "float32")
        shade(context, picture, light, out.data.ptr, c_void_p(stream.ptr))
        return bool(cupy.array_equal(out, (picture * light).transpose(1, 2, 0)))


def main(name: str) -> None:
    with ExitStack() as objects:
        # The primary context of device 0, which both libraries use.
        context = create(objects, "context", "context_create", None)
        if not {"torch": with_torch, "cupy": with_cupy}[name](context):
            sys.exit(f"the kernel's result is not {name}'s")
    print(f"the kernel's result is {name}'s, to the bit")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "torch")
