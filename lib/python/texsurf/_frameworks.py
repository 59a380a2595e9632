"""What differs between NumPy, CuPy, PyTorch and JAX. Only NumPy is ever imported from here."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

Shape = tuple[int, ...]
# What a call can be prepared for: the framework, the device, the shape, the type, and whether the
# library can use the memory as it is. Every call makes some, so it is a bare tuple.
Layout = tuple["NumPy", int | None, Shape, np.dtype[Any], bool]


class View(NamedTuple):
    """Where a tensor's elements lie."""

    address: int
    shape: Shape
    strides: Shape  # In bytes.
    dtype: np.dtype[Any]
    device: int | None
    owner: Any


def packed_strides(shape: Shape, step: int) -> Shape:
    strides = []
    for length in reversed(shape):
        strides.append(step)
        step *= length
    return tuple(reversed(strides))


class NumPy:
    """The others follow its interface where they do not say otherwise."""

    name = "numpy"
    # Whether memory that is freed waits for the work on `stream()`.
    has_streams = False
    # Whether it has types of 64 bits.
    has_doubles = True

    @property
    def module(self) -> Any:
        return sys.modules[self.name]

    def view(self, tensor: Any) -> View:
        return View(tensor.ctypes.data, tensor.shape, tensor.strides, tensor.dtype, None, tensor)

    def layout(self, tensor: Any) -> Layout:
        return self, None, tensor.shape, tensor.dtype, tensor.flags.carray

    def address(self, tensor: Any) -> int:
        return self.view(tensor).address

    def stream(self, device: int) -> int:
        return 0

    def dtype(self, given: Any) -> np.dtype[Any]:
        found: np.dtype[Any] = np.dtype(given)
        return found

    def empty(self, shape: Shape, dtype: np.dtype[Any], like: Any) -> Any:
        return np.empty(shape, dtype)

    def convert(self, tensor: Any, dtype: np.dtype[Any]) -> Any:
        """As a packed tensor of that type, which it may be already."""
        return np.require(tensor, dtype, ["C", "A"])

    def upload(self, array: Any, like: Any) -> Any:
        return array


class CuPy(NumPy):
    name = "cupy"
    has_streams = True

    def view(self, tensor: Any) -> View:
        memory = tensor.data
        return View(
            memory.ptr, tensor.shape, tensor.strides, tensor.dtype, memory.device_id, tensor
        )

    def layout(self, tensor: Any) -> Layout:
        # The public `flags` builds an object.
        return self, tensor.data.device_id, tensor.shape, tensor.dtype, tensor._c_contiguous

    def address(self, tensor: Any) -> int:
        address: int = tensor.data.ptr
        return address

    def stream(self, device: int) -> int:
        handle: int = self.module.cuda.get_current_stream(device).ptr
        return handle

    def empty(self, shape: Shape, dtype: np.dtype[Any], like: Any) -> Any:
        cupy = self.module
        if cupy.cuda.runtime.getDevice() == like.data.device_id:
            return cupy.ndarray(shape, dtype)
        with like.device:
            return cupy.ndarray(shape, dtype)

    def convert(self, tensor: Any, dtype: np.dtype[Any]) -> Any:
        if self.module.cuda.runtime.getDevice() == tensor.data.device_id:
            return tensor.astype(dtype, order="C", copy=False)
        with tensor.device:
            return tensor.astype(dtype, order="C", copy=False)

    def upload(self, array: Any, like: Any) -> Any:
        with like.device:
            return self.module.asarray(array)


class PyTorch(NumPy):
    name = "torch"
    has_streams = True

    def view(self, tensor: Any) -> View:
        tensor = tensor.resolve_conj().resolve_neg()
        _, device, shape, dtype, _ = self.layout(tensor)
        strides = tuple(step * dtype.itemsize for step in tensor.stride())
        return View(tensor.data_ptr(), shape, strides, dtype, device, tensor)

    def layout(self, tensor: Any) -> Layout:
        device = tensor.get_device() if tensor.is_cuda else None
        if device is None and not tensor.is_cpu:
            raise TypeError(f"the tensor is on {tensor.device}: move it to the CPU or to CUDA")
        is_plain = tensor.is_contiguous() and not (tensor.is_conj() or tensor.is_neg())
        return self, device, tuple(tensor.shape), numpy_type(tensor.dtype), is_plain

    def address(self, tensor: Any) -> int:
        return int(tensor.data_ptr())

    def stream(self, device: int) -> int:
        # The public way builds an object, which takes longer than a launch.
        handle: int = self.module._C._cuda_getCurrentRawStream(device)
        return handle

    def dtype(self, given: Any) -> np.dtype[Any]:
        return numpy_type(given) if isinstance(given, self.module.dtype) else super().dtype(given)

    def empty(self, shape: Shape, dtype: np.dtype[Any], like: Any) -> Any:
        return like.new_empty(shape, dtype=torch_type(dtype))

    def convert(self, tensor: Any, dtype: np.dtype[Any]) -> Any:
        return tensor.to(torch_type(dtype)).contiguous().resolve_conj().resolve_neg()

    def upload(self, array: Any, like: Any) -> Any:
        return self.module.tensor(np.ascontiguousarray(array), device=like.device)


@cache
def numpy_type(dtype: Any) -> np.dtype[Any]:
    name = str(dtype).removeprefix("torch.")
    if name not in np.sctypeDict or np.dtype(name).kind == "V":
        raise TypeError(f"NumPy has no type like {dtype}: convert the tensor to float32")
    return np.dtype(name)


@cache
def torch_type(dtype: np.dtype[Any]) -> Any:
    return getattr(sys.modules["torch"], dtype.name)


class JAX(NumPy):
    """It does not tell its stream, so the host waits for it, and it for the host."""

    name = "jax.numpy"

    def __init__(self, has_doubles: bool) -> None:
        self.has_doubles = has_doubles

    def view(self, tensor: Any) -> View:
        (device,) = tensor.block_until_ready().devices()
        if device.platform == "cpu":
            return NUMPY.view(np.asarray(tensor))
        strides = packed_strides(tensor.shape, tensor.dtype.itemsize)
        address = tensor.unsafe_buffer_pointer()
        return View(address, tensor.shape, strides, tensor.dtype, device.local_hardware_id, tensor)

    def layout(self, tensor: Any) -> Layout:
        # Types of 64 bits can be turned on and off, so a call is prepared for either state.
        framework = JAXES[self.dtype(np.float64).itemsize == 8]
        return framework, self.view(tensor).device, tensor.shape, tensor.dtype, True

    def dtype(self, given: Any) -> np.dtype[Any]:
        return super().dtype(sys.modules["jax"].dtypes.canonicalize_dtype(super().dtype(given)))

    def empty(self, shape: Shape, dtype: np.dtype[Any], like: Any) -> Any:
        return self.module.zeros(shape, dtype, device=next(iter(like.devices())))

    def convert(self, tensor: Any, dtype: np.dtype[Any]) -> Any:
        return tensor.astype(self.dtype(dtype))

    def upload(self, array: Any, like: Any) -> Any:
        return sys.modules["jax"].device_put(array, next(iter(like.devices())))


NUMPY, CUPY, PYTORCH = NumPy(), CuPy(), PyTorch()
JAXES = JAX(has_doubles=False), JAX(has_doubles=True)
BY_CLASS = {
    "numpy.ndarray": NUMPY,
    "cupy.ndarray": CUPY,
    "torch.Tensor": PYTORCH,
    "jax.Array": JAXES[0],
}


def find_framework(kind: type) -> NumPy | None:
    for path, framework in BY_CLASS.items():
        module, name = path.split(".")
        if issubclass(kind, getattr(sys.modules.get(module), name, ())):
            return framework
    return None


of_type: Callable[[type], NumPy | None] = cache(find_framework)


def of(tensor: object) -> NumPy | None:
    return of_type(type(tensor))


def layout_of(tensor: Any) -> Layout:
    return (of_type(type(tensor)) or NUMPY).layout(tensor)


def started() -> list[NumPy]:
    """Those with streams that are in use."""
    torch = sys.modules.get("torch")
    found: list[NumPy] = [PYTORCH] if torch and torch.cuda.is_initialized() else []
    return [*found, CUPY] if "cupy" in sys.modules else found


def current_device() -> int:
    for framework in started():
        cuda = framework.module.cuda
        return int(cuda.current_device() if framework is PYTORCH else cuda.Device().id)
    return 0


def current_stream(device: int) -> int:
    """For work that has no tensor to follow: the stream that a framework has made current."""
    for framework in started():
        if stream := framework.stream(device):
            return stream
    return 0


def is_capturing() -> bool:
    return any(
        framework.module.cuda.is_current_stream_capturing()
        if framework is PYTORCH
        else framework.module.cuda.get_current_stream().is_capturing()
        for framework in started()
    )


def stream_handle(stream: Any) -> int:
    """Of a stream of CuPy's, PyTorch's or cuda.core's, or a bare handle."""
    if isinstance(stream, int):
        return stream
    for name in ("cuda_stream", "ptr"):
        if hasattr(stream, name):
            return int(getattr(stream, name))
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    raise TypeError(f"stream is {stream!r}: give a stream of CuPy or PyTorch, or its handle")
