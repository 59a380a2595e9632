"""Textures and surfaces."""

import ctypes
import math
import numbers
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _api as api
from . import _frameworks as frameworks
from . import _region as regions
from ._device import Object
from ._frameworks import NUMPY, View
from ._library import Error, c, constant, parse, query, refusal, threads
from ._tensor import allocate, describe, view_input, view_output, working

if TYPE_CHECKING:
    from ._array import Array


def colour(value: Any) -> Any:
    """One number serves every channel; channels that are left out are 0."""
    values: list[Any] = [value] * 4 if isinstance(value, numbers.Real) else list(value)
    if len(values) > 4:
        raise ValueError(f"a colour has up to 4 channels, not {len(values)}")
    return (ctypes.c_double * 4)(*values)


def make_sampler(
    desc: Any,
    filter: str,
    address: str | Sequence[str],
    normalized: bool,
    border: float | Sequence[float],
    mip_filter: str,
    more: dict[str, float],
) -> Any:
    for name in more.keys() - dict(api.Sampler._fields_):
        raise TypeError(f"a sampler has no field {name!r}")
    sampler = api.Sampler(normalized=bool(normalized), border=colour(border), **more)
    sampler.filter, sampler.mip_filter = parse("filter", filter), constant("mip_filter", mip_filter)
    if isinstance(address, str):
        sampler.address = parse("address", address)
        return sampler
    axes = regions.AXES[desc.shape].lstrip("lf")
    if len(address) != len(axes):
        raise ValueError(f"address has {len(address)} modes: give one, or one for each of {axes}")
    for letter, mode in zip(axes, address, strict=True):
        setattr(sampler, f"address_{letter}", parse("address", mode))
    return sampler


def as_rows(view: View, name: str, dtype: Any, rows: int, columns: int) -> Any:
    """As a texsurf_dlpack with a row for each sample."""
    if view.dtype != dtype:
        raise refusal("tensor-type", f"{name} is of {view.dtype}: convert it to {np.dtype(dtype)}")
    if math.prod(view.shape) != rows * columns:
        raise refusal("tensor-shape", f"{name} is {view.shape}; it needs {rows} rows of {columns}")
    if view.shape != (rows, columns):
        packed = frameworks.packed_strides(view.shape, 4)
        if any(n > 1 and a != b for n, a, b in zip(view.shape, view.strides, packed, strict=True)):
            raise refusal("tensor-layout", f"{name} has gaps: make it contiguous")
        view = view._replace(shape=(rows, columns), strides=(4 * columns, 4))
    return view


class Handle(Object):
    """What a kernel takes. On the CPU it only stands for one."""

    array: "Array"

    def __repr__(self) -> str:
        return f"<texsurf.{type(self).__name__} on {self.array!r}>"

    @property
    def handle(self) -> np.uint64:
        """The driver's handle, as CuPy's RawKernel takes it. It is valid as long as this object."""
        return np.uint64(getattr(c, f"{self._noun}_get_handle")(self._on_gpu))

    @property
    def _on_gpu(self) -> int:
        if self._device is None:
            raise Error("the array is on the CPU, which runs no kernels: make it on a GPU")
        return self._pointer


class Surface(Handle):
    """Lets kernels read and write one level. See Array.surface()."""

    def __init__(self, array: "Array", level: int) -> None:
        self.array, self._noun, self._device = array, "surface", array._device
        if array._device is None:
            c.check_surface(None, array._desc, level, None)
        else:
            self._create("surface", array._device, c.surface_create, array._pointer, level)


class Texture(Handle):
    """Lets kernels, and sample(), read an array through a filter. See Array.texture()."""

    def __init__(self, array: "Array", sampler: Any, view: Any) -> None:
        self.array, self._noun, self._device = array, "texture", array._device
        self._sampler, self._view = sampler, view
        if array._device is None:
            c.check_texture(None, array._desc, sampler, view, None)
        else:
            self._create("texture", array._device, c.texture_create, array._pointer, sampler, view)

    def sample(self, coords: Any, out: Any = None, *, stream: Any = None) -> Any:
        """What a kernel would fetch: in `out`, or in a new tensor that lies where `coords` does.

        The last axis of `coords` is x, y, z as in a kernel, then any layer, and with a mip filter
        the level of detail. The result has channels in place of that axis, if there are several.
        """
        desc = self.array._desc
        columns = c.batch_get_columns(desc.shape, self._sampler.mip_filter, api.FETCH_SAMPLE)
        framework = frameworks.of(coords)
        if framework or not hasattr(coords, "__dlpack__"):
            given = coords if framework else np.asarray(coords)
            coords = (framework or NUMPY).convert(given, np.dtype(np.float32))
        points = view_input(coords)
        if points.shape[-1:] != (columns,):
            raise refusal(
                "tensor-shape", f"coords is {points.shape}; its last axis needs {columns}"
            )

        info = regions.format_info(self._view.format or desc.format)
        dtype = {api.NUMBER_UINT: np.uint32, api.NUMBER_SINT: np.int32}.get(info.number, np.float32)
        shape = points.shape[:-1] + ((info.channels,) if info.channels > 1 else ())
        if out is None:
            out = allocate(shape, np.dtype(dtype), points.device)
        rows = math.prod(points.shape[:-1])
        source = memory(as_rows(points, "coords", np.float32, rows, columns), api.Source)
        target = memory(as_rows(view_output(out), "out", dtype, rows, info.channels), api.Target)
        batch = api.Batch(count=rows, threads=threads())
        if rows and self._device is None:
            c.image_sample(self.array._pointer, self._sampler, self._view, batch, source, target)
        elif rows and self._device is not None:
            with working(self._device, stream, coords, out) as handle:
                c.texture_sample(self._pointer, batch, source, target, handle)
        return out


def memory(rows: View, struct: Any) -> Any:
    if not rows.shape[0]:
        return None
    function = c.dlpack_get_source if struct is api.Source else c.dlpack_get_target
    found = query(function, struct, describe(rows, "xc"))
    found.channels = 0  # A row may be longer than any texel.
    return found
