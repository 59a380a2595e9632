"""Tensors: those of other libraries on their way in, and ours on their way out."""

import ctypes
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _api as api
from . import _frameworks as frameworks
from . import _native
from ._device import Object, context
from ._frameworks import NUMPY, Shape, View, packed_strides
from ._library import c, refusal, text

# DLPack's numbers.
CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
LEGACY_STREAM, NO_STREAM = 1, -1
TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


class DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


def suits_dlpack(view: View) -> bool:
    return view.dtype.isnative and not any(step % view.dtype.itemsize for step in view.strides)


def to_dltensor(view: View) -> DLTensor:
    if view.dtype.kind not in TYPE_CODES or view.dtype.itemsize > 16:
        raise refusal("tensor-type", f"the tensor's dtype is {view.dtype}: convert it to float32")
    numbers, size = ctypes.c_int64 * len(view.shape), view.dtype.itemsize
    return DLTensor(
        view.address,
        CPU if view.device is None else CUDA,
        view.device or 0,
        len(view.shape),
        TYPE_CODES[view.dtype.kind],
        8 * size,
        1,
        numbers(*view.shape),
        numbers(*(step // size for step in view.strides)),
    )


def describe(view: View, axes: str | None = None, format: int = 0) -> Any:
    """As a texsurf_dlpack."""
    tensor = to_dltensor(view)
    dlpack = api.Dlpack(tensor=ctypes.addressof(tensor), axes=axes and text(axes), format=format)
    dlpack.kept = tensor, view
    return dlpack


def view_dlpack(tensor: Any) -> View:
    """The host waits for its library, whose stream is not known."""
    kind, index = tensor.__dlpack_device__()
    if kind not in (CPU, CUDA, CUDA_HOST, CUDA_MANAGED):
        raise refusal("tensor-device", f"the tensor is on device type {kind}: move it to CUDA")
    device = None if kind in (CPU, CUDA_HOST) else int(index)
    capsule = tensor.__dlpack__() if device is None else tensor.__dlpack__(stream=LEGACY_STREAM)
    if device is not None:
        c.stream_synchronize(context(device), 0)

    found = DLTensor.from_address(_native.find_tensor(capsule))
    letter = {code: letter for letter, code in TYPE_CODES.items()}.get(found.code)
    if not letter or found.lanes != 1 or found.bits % 8:
        raise refusal("tensor-type", "NumPy has no type like the tensor's: convert it to float32")
    dtype, shape = np.dtype(f"{letter}{found.bits // 8}"), tuple(found.shape[: found.ndim])
    strides = packed_strides(shape, dtype.itemsize)
    if found.strides:
        strides = tuple(step * dtype.itemsize for step in found.strides[: found.ndim])
    return View(found.data + found.byte_offset, shape, strides, dtype, device, capsule)


def view_input(tensor: Any) -> View:
    if isinstance(tensor, Tensor):
        return tensor._view()
    framework = frameworks.of(tensor)
    if framework is None and hasattr(tensor, "__dlpack__"):
        return view_dlpack(tensor)
    view = (framework or NUMPY).view(tensor if framework else np.asarray(tensor))
    if suits_dlpack(view):
        return view
    return (framework or NUMPY).view(
        (framework or NUMPY).convert(view.owner, view.dtype.newbyteorder("="))
    )


def view_output(tensor: Any) -> View:
    framework = frameworks.of(tensor)
    if isinstance(framework, frameworks.JAX) or not hasattr(tensor, "__dlpack__"):
        raise TypeError(f"out is a {type(tensor).__name__}: give a tensor that can be written")
    view = view_input(tensor)
    if framework and (
        view.owner is not tensor or (framework is NUMPY and not tensor.flags.writeable)
    ):
        raise ValueError("out is read-only, or its elements are not in this machine's layout")
    return view


@contextmanager
def working(device: int, stream: Any, *tensors: Any) -> Iterator[int]:
    """The stream for work with these tensors. The host waits for those that cannot be ordered."""
    ordering = [
        framework
        for tensor in tensors
        if (framework := frameworks.of(tensor))
        and framework.has_streams
        and getattr(tensor, "is_cuda", True)
    ]
    if stream is not None:
        handle = frameworks.stream_handle(stream)
    else:
        handle = ordering[0].stream(device) if ordering else frameworks.current_stream(device)
    own = [tensor for tensor in tensors if isinstance(tensor, Tensor)]
    for tensor in own:
        tensor._hand_over(device, handle, stream)
    yield handle
    if len(ordering) + len(own) < len(tensors):
        c.stream_synchronize(context(device), handle)


class Tensor(Object):
    """Numbers on a GPU. Pass it to any library's from_dlpack, or to numpy.asarray for a copy."""

    shape: Shape
    dtype: np.dtype[Any]

    def __init__(self, shape: Shape, dtype: np.dtype[Any], device: int) -> None:
        self.shape, self.dtype, self._gpu = shape, dtype, device
        desc = api.BufferDesc(size=max(math.prod(shape) * dtype.itemsize, 1))
        self._create("buffer", device, c.buffer_create, context(device), desc)
        self._address: int = c.buffer_get_address(self._pointer)
        # The context and the stream of the latest work, and what keeps that stream alive.
        self._latest: tuple[int, int, object] | None = None

    def __repr__(self) -> str:
        return f"<texsurf.Tensor {self.shape} {self.dtype} on {self.device}>"

    def _view(self) -> View:
        strides = packed_strides(self.shape, self.dtype.itemsize)
        return View(self._address, self.shape, strides, self.dtype, self._gpu, self)

    def _precede(self, device: int, stream: int) -> None:
        if self._latest and self._latest[:2] != (context(device), stream):
            c.stream_wait(context(device), stream, *self._latest[:2])

    def _hand_over(self, device: int, stream: int, given: object) -> None:
        self._precede(device, stream)
        cupy = sys.modules.get("cupy")
        self._latest = (
            context(device),
            stream,
            (given, cupy and cupy.cuda.get_current_stream(device)),
        )

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self._gpu

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if dl_device and dl_device[0] == CPU and copy is not False:
            view = NUMPY.view(np.asarray(self))
        elif copy or (dl_device and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError(f"the tensor can be shared on {self.device}, or copied to the CPU")
        else:
            view = self._view()
            if stream != NO_STREAM:
                self._precede(self._gpu, 0 if stream in (None, LEGACY_STREAM) else stream or 0)
        tensor = to_dltensor(view)
        versioned = max_version is not None and max_version[0] >= 1
        return _native.export_tensor(ctypes.addressof(tensor), (tensor, view), versioned)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        self._precede(self._gpu, 0)
        if self._latest:
            # PyTorch does not read the interface's stream.
            c.stream_synchronize(context(self._gpu), 0)
        data = (self._address, False)
        return {"shape": self.shape, "typestr": self.dtype.str, "data": data, "version": 3}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError(f"the tensor is on {self.device}, so NumPy needs a copy")
        out = np.empty(self.shape, self.dtype)
        stream = frameworks.current_stream(self._gpu)
        self._precede(self._gpu, stream)
        if out.size:
            c.buffer_read(self._pointer, 0, out.ctypes.data, out.nbytes, stream)
        return out if dtype is None else out.astype(dtype, copy=False)


def allocate(shape: Shape, dtype: np.dtype[Any], device: int | None) -> Any:
    return np.empty(shape, dtype) if device is None else Tensor(shape, dtype, device)
