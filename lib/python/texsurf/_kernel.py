"""Modules of kernels, and checked launches."""

import ctypes
import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from . import _api as api
from . import _frameworks as frameworks
from ._device import Object, choose, context
from ._library import Error, c, create, failure, holding, refusal, text
from ._native import launch
from ._tensor import view_input, working
from ._texture import Surface, Texture

Size = int | Sequence[int] | None
# A letter for native.c, what gets the value, and what finds the stream.
Converter = tuple[int, Callable[[Any], Any] | None, Callable[[int], int] | None]

SCALARS = {
    np.float32: "f",
    np.float64: "d",
    np.int32: "i",
    np.uint32: "i",
    np.int64: "q",
    np.uint64: "q",
}


class NeedsOrderingError(Exception):
    """An argument has no stream that a launch could simply follow."""


def on_host(tensor: Any) -> Error:
    return refusal("tensor-device", f"a {type(tensor).__name__} is on the CPU: move it to the GPU")


def torch_address(tensor: Any) -> int:
    if not tensor.is_cuda:
        raise on_host(tensor)
    address: int = tensor.data_ptr()
    return address


def refuse_host(tensor: Any) -> None:
    raise on_host(tensor)


def needs_ordering(tensor: Any) -> None:
    raise NeedsOrderingError


class Address(int):
    """Of a tensor that has been put in order."""


class Converters(dict[type, Converter]):
    """How each type of argument is passed. A launch looks here, and nowhere slower."""

    def __missing__(self, kind: type) -> Converter:
        letter, get, find_stream = self.choose(kind)
        return self.setdefault(kind, (ord(letter), get, find_stream))

    @staticmethod
    def choose(kind: type) -> tuple[str, Any, Any]:
        framework = frameworks.of_type(kind)
        if framework is frameworks.CUPY:
            current = framework.module.cuda.get_current_stream
            return "p", attrgetter("data.ptr"), lambda device: current(device).ptr
        if framework is frameworks.PYTORCH:
            return "p", torch_address, framework.stream
        if framework is frameworks.NUMPY:
            return "p", refuse_host, None
        if issubclass(kind, Texture | Surface):
            return "t" if issubclass(kind, Texture) else "s", attrgetter("_on_gpu"), None
        if kind is Address:
            return "p", None, None
        if kind is type(None):
            return "p", lambda nothing: 0, None
        if kind in SCALARS:
            return SCALARS[kind], None, None
        if issubclass(kind, np.generic):
            return "b", kind.tobytes, None
        if issubclass(kind, int | float):
            return "n", None, None
        if issubclass(kind, bytes | ctypes.Structure | ctypes.Array | ctypes._SimpleCData):
            return "b", bytes, None
        if hasattr(kind, "__dlpack__"):
            return "p", needs_ordering, None
        raise TypeError(
            f"a kernel takes no {kind.__name__}: pass a texture, a surface, a tensor on the GPU, a "
            "number, None, or a struct as a NumPy scalar, a ctypes object or bytes"
        )


converters = Converters()


class Kernel(Object):
    """Call it with its arguments and an `extent` or a `grid`. See Module."""

    def __init__(self, module: "Module", name: str) -> None:
        self.name, self._gpu = name, module._gpu
        self._create("kernel", module._gpu, c.module_get_kernel, module._pointer, text(name))

    def __repr__(self) -> str:
        return f"<texsurf.Kernel {self.name} on {self.device}>"

    def __call__(
        self,
        *args: object,
        extent: Size = None,
        grid: Size = None,
        block: Size = None,
        shared_bytes: int = 0,
        strict: bool = False,
        stream: Any = None,
    ) -> None:
        """Check the launch, and queue it.

        `extent` counts threads, and `grid` blocks. Like a tensor's shape, all sizes have x last.
        `strict` also refuses what is allowed but seldom meant, such as an int32 for a float.
        """
        try:
            error = launch(
                self._pointer,
                args,
                converters,
                extent,
                grid,
                block,
                shared_bytes,
                api.LAUNCH_STRICT if strict else 0,
                frameworks.current_stream if stream is None else frameworks.stream_handle(stream),
                self._gpu,
            )
        except NeedsOrderingError:
            tensors = [arg for arg in args if hasattr(arg, "__dlpack__")]
            views = {id(tensor): view_input(tensor) for tensor in tensors}
            for tensor in tensors:
                if views[id(tensor)].device is None:
                    raise on_host(tensor) from None
            passed = [Address(views[id(arg)].address) if id(arg) in views else arg for arg in args]
            with working(self._gpu, stream, *tensors) as handle:
                sizes = {"extent": extent, "grid": grid, "block": block}
                self(*passed, **sizes, shared_bytes=shared_bytes, strict=strict, stream=handle)
            return
        if error:
            raise failure(api.Error.from_buffer_copy(error))


class Module(Object, Mapping[str, Kernel]):
    """Kernels by their symbols or C++ names. Make one with compile() or load_module()."""

    def __init__(self, device: int, function: Any, desc: Any) -> None:
        self._gpu = device
        self._kernels: dict[str, Kernel] = {}
        with holding("report", create(c.report_create)) as report:
            desc.report = report
            try:
                self._create("module", device, function, context(device), desc)
            except Error as error:
                log = c.report_get_log(report).decode(errors="backslashreplace")
                raise Error(f"{error}\n{log}".strip(), error.status, error.rule) from None
            self.log: str = c.report_get_log(report).decode(errors="backslashreplace")

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            self._kernels[name] = Kernel(self, name)
        return self._kernels[name]

    def __contains__(self, name: object) -> bool:
        try:
            return isinstance(name, str) and bool(self[name])
        except Error:
            return False

    def __iter__(self) -> Iterator[str]:
        names = (c.module_get_kernel_name(self._pointer, index) for index in itertools.count())
        return (name.decode() for name in itertools.takewhile(bool, names))

    def __len__(self) -> int:
        return sum(1 for _ in self)


@cache
def open_packaged_nvrtc() -> None:
    """The library finds an NVRTC that is open, but does not know where pip puts one."""
    for folder in sys.path:
        for path in Path(folder).glob("nvidia/cu*/lib/libnvrtc.so.1[23]"):
            ctypes.CDLL(str(path))


def choose_gpu(device: object) -> int:
    chosen = choose("cuda" if device is None else device)
    if chosen is None:
        raise Error('kernels run only on a GPU: use device="cuda"', "unsupported")
    return chosen


def compile(
    source: str | os.PathLike[str],
    *,
    defines: Mapping[str, object] | None = None,
    instances: Iterable[str] = (),
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    options: Iterable[str] = (),
    device: object = None,
) -> Module:
    """Compile CUDA source, or the file that a Path names, and load it.

    <texsurf/device.cuh> is built in. `instances` names those of templates, such as "blur<3>".
    """
    gpu = choose_gpu(device)
    open_packaged_nvrtc()
    desc = api.ProgramDesc(**{"source" if isinstance(source, str) else "path": text(source)})
    lists = {
        "defines": [f"{name}={value}" for name, value in (defines or {}).items()],
        "instances": instances,
        "include_dirs": include_dirs,
        "options": options,
    }
    for field, given in lists.items():
        items = [text(item) for item in ([given] if isinstance(given, str) else given)]
        array = (ctypes.c_char_p * (len(items) + 1))(*items)
        setattr(desc, field, ctypes.cast(array, ctypes.c_void_p))
    return Module(gpu, c.module_compile, desc)


def load_module(code: bytes | str | os.PathLike[str], *, device: object = None) -> Module:
    """Load PTX, a cubin or a fatbin: its bytes, or the file at a path. This needs no NVRTC."""
    if isinstance(code, bytes):
        desc = api.ModuleDesc(
            data=ctypes.cast(ctypes.c_char_p(code), ctypes.c_void_p), size=len(code)
        )
    else:
        desc = api.ModuleDesc(path=text(code))
    return Module(choose_gpu(device), c.module_create, desc)
