"""Arrays: CUDA arrays on a GPU, and the library's images on the CPU."""

import ctypes
import numbers
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _api as api
from . import _region as regions
from ._device import Object, choose, context
from ._frameworks import Shape, View
from ._library import c, constant, count, create, holding, parse, query, refusal, text, threads
from ._tensor import allocate, describe, view_input, view_output, working
from ._texture import Surface, Texture, colour, make_sampler

Levels = int | Literal["all"]
Path = str | os.PathLike[str]


class Level:
    """One level of an array. An index reads or writes a box of its texels, as they are stored."""

    def __init__(self, array: "Array", index: int) -> None:
        self._array, self._index = array, count("level", index)
        self._lengths = regions.lengths(array._desc, index)

    def __repr__(self) -> str:
        return f"<level {self._index} of {self._array!r}>"

    @property
    def shape(self) -> Shape:
        """That of what read() gives."""
        return regions.stored_shape(self._array._desc.format, self._lengths)

    def read(self, out: Any = None, *, axes: str | None = None, stream: Any = None) -> Any:
        """The texels: in `out`, or in a new Tensor on a GPU, or a new NumPy array on the CPU."""
        return self._read(..., out, axes, stream)

    def write(self, tensor: Any, *, axes: str | None = None, stream: Any = None) -> None:
        """Replace the texels. `axes` has a letter for each axis of the tensor, such as "cyx"."""
        region = api.Region(level=self._index)
        self._array._copy("write", region, tensor, view_input(tensor), axes, stream)

    def __getitem__(self, key: Any) -> Any:
        return self._read(key, None, None, None)

    def __setitem__(self, key: Any, value: Any) -> None:
        """A number, or a tuple of one for each channel, is a colour as a sample would return it."""
        array = self._array
        region, kept = regions.select(array._desc, self._index, key)
        if isinstance(value, numbers.Real | tuple):
            array._run("clear", [region, None if value == 0 else colour(value)])
        else:
            array._copy("write", region, value, view_input(value), self._name(kept, value))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("NumPy needs a copy of an array's texels")
        return np.asarray(self.read(np.empty(self.shape, self._array.dtype)), dtype)

    def _name(self, kept: dict[str, int], tensor: Any) -> str:
        return "".join(kept) + "c" * (len(np.shape(tensor)) > len(kept))

    def _read(self, key: Any, out: Any, axes: str | None, stream: Any) -> Any:
        array = self._array
        region, kept = regions.select(array._desc, self._index, key)
        if out is None:
            shape = regions.stored_shape(array._desc.format, kept)
            stored = "".join(kept) + "c" * (len(shape) > len(kept))
            axes = stored if axes is None else axes
            sizes = {"1": 1, "c": 1} | dict(zip(stored, shape, strict=True))
            out = allocate(tuple(sizes.get(at, 1) for at in axes), array.dtype, array._device)
        array._copy("read", region, out, view_output(out), axes, stream)
        return out


class Array(Object):
    """Texels with their levels. Make one with array(), empty() or load().

    Indices, read() and write() are those of level 0.
    """

    def __init__(self, device: int | None, function: Any, *args: Any) -> None:
        self._create("image" if device is None else "array", device, function, *args)
        self._desc = query(getattr(c, f"{self._noun}_get_desc"), api.ArrayDesc, self._pointer)

    def __repr__(self) -> str:
        words = ctypes.create_string_buffer(128)
        c.array_desc_to_text(self._desc, words, len(words))
        return f"<texsurf.Array {words.value.decode()} on {self.device}>"

    @property
    def shape(self) -> Shape:
        """That of what read() gives, with channels last."""
        return self.level(0).shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """Of the stored numbers. Those of rgb10a2 and of blocks are bytes."""
        return regions.element(self._desc.format)[0]

    @property
    def axes(self) -> str:
        """A letter for each axis of `shape`."""
        return regions.AXES[self._desc.shape] + "c" * len(regions.element(self._desc.format)[1])

    @property
    def format(self) -> str:
        return str(c.format_get_name(self._desc.format).decode())

    @property
    def levels(self) -> int:
        return int(self._desc.levels)

    def level(self, index: int) -> Level:
        return Level(self, index)

    def read(self, out: Any = None, *, axes: str | None = None, stream: Any = None) -> Any:
        return self.level(0).read(out, axes=axes, stream=stream)

    def write(self, tensor: Any, *, axes: str | None = None, stream: Any = None) -> None:
        self.level(0).write(tensor, axes=axes, stream=stream)

    def __getitem__(self, key: Any) -> Any:
        return self.level(0)[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.level(0)[key] = value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.level(0).__array__(dtype, copy)

    def generate_mips(
        self,
        reduction: str = "mean",
        *,
        from_level: int = 0,
        alpha: str = "separate",
        alpha_coverage: float = 0,
        transfer: str = "format",
        stream: Any = None,
    ) -> None:
        """Build each level from the one above, by "mean", "minimum", "maximum" or "normal".

        The options are those of texsurf_mips, such as `alpha="weighted"` and `transfer="srgb"`.
        """
        mips = api.Mips(reduction=constant("reduction", reduction), threads=threads())
        mips.from_level = count("from_level", from_level)
        mips.alpha, mips.alpha_coverage = constant("alpha", alpha), alpha_coverage
        mips.transfer = constant("transfer", transfer)
        self._run("generate_mips", [mips], stream)

    def texture(
        self,
        *,
        filter: str = "nearest",
        address: str | Sequence[str] = "clamp",
        normalized: bool = False,
        border: float | Sequence[float] = 0,
        mip_filter: str = "none",
        format: str | None = None,
        level: int = 0,
        layer: int = 0,
        **more: float,
    ) -> Texture:
        """A texture that shows the array from that level and layer on.

        `address` is one mode, or one for each axis with x last. `more` takes the other fields of
        texsurf_sampler, such as `lod_bias` and `seamless`.
        """
        sampler = make_sampler(self._desc, filter, address, normalized, border, mip_filter, more)
        view = api.View(level=count("level", level), layer=count("layer", layer))
        view.format = parse("format", format)
        return Texture(self, sampler, view)

    def surface(self, level: int = 0) -> Surface:
        """A surface, through which kernels read and write that level."""
        return Surface(self, count("level", level))

    def to(self, device: object) -> "Array":
        """The array on that device: itself, or a copy of all its levels."""
        chosen = choose(device)
        if chosen == self._device:
            return self
        with self._image() as image:
            return from_image(image, chosen)

    def save(self, path: Path, *, compression: str = "none") -> None:
        """Write a file of the type that the extension names."""
        options = api.SaveOptions(compression=parse("compression", compression), threads=threads())
        with self._image() as image:
            c.file_save(image, text(path), options)

    def _repr_png_(self) -> bytes:
        """A notebook shows the sheet of all levels, layers and slices."""
        data, size = ctypes.c_void_p(), ctypes.c_size_t()
        options = api.SaveOptions(type=api.FILE_PNG, threads=threads())
        with self._image() as image:
            c.file_save_memory(image, options, ctypes.byref(data), ctypes.byref(size))
        try:
            return ctypes.string_at(data, size.value)
        finally:
            c.file_free(data)

    @contextmanager
    def _image(self) -> Iterator[int]:
        if self._device is None:
            yield self._pointer
            return
        with working(self._device, None) as stream:
            image = create(c.image_create_from_array, self._pointer, stream)
        with holding("image", image):
            yield image

    def _run(self, verb: str, args: list[Any], stream: Any = None, *tensors: Any) -> None:
        """The call of that name for an image, or for an array with its stream."""
        function = getattr(c, f"{self._noun}_{verb}")
        if self._device is None:
            function(self._pointer, *args)
            return
        with working(self._device, stream, *tensors) as handle:
            function(self._pointer, *args, handle)

    def _copy(
        self, verb: str, region: Any, tensor: Any, view: View, axes: str | None, stream: Any = None
    ) -> None:
        # To the library, every tensor has an x axis.
        if axes is not None and "x" not in axes:
            view, axes = (
                view._replace(shape=(1, *view.shape), strides=(0, *view.strides)),
                "x" + axes,
            )
        self._run(f"{verb}_dlpack", [region, describe(view, axes)], stream, tensor)


def from_image(image: int, device: int | None) -> Array:
    if device is None:
        return Array(None, c.image_extract, image, None)
    with working(device, None, image) as stream:
        return Array(device, c.array_create_from_image, context(device), image, stream)


def level_count(levels: Levels) -> int:
    return int(api.LEVELS_ALL) if levels == "all" else count("levels", levels, 1)


def from_desc(desc: Any, levels: Levels, gather: bool, device: int | None) -> Array:
    desc.levels, desc.flags = level_count(levels), api.ARRAY_GATHER if gather else 0
    if device is None:
        return Array(None, c.image_create, desc)
    return Array(device, c.array_create, context(device), desc)


def array(
    tensor: Any,
    axes: str | None = None,
    *,
    format: str | None = None,
    levels: Levels = 1,
    gather: bool = False,
    device: object = None,
    stream: Any = None,
) -> Array:
    """An array whose level 0 is a copy of a tensor of any library.

    `axes` has a letter for each axis: x, y, z, l for layers, f for faces, c for channels, and 1 for
    a spare one. `format` says what the numbers mean, as "rgba8-srgb" does, and never converts them.
    """
    view = view_input(tensor)
    dlpack = describe(view, axes, parse("format", format))
    desc = query(c.dlpack_get_desc, api.ArrayDesc, dlpack)
    made = from_desc(desc, levels, gather, choose(device, view.device))
    made._run("write_dlpack", [None, dlpack], stream, tensor)
    return made


def empty(
    shape: Sequence[int],
    format: str,
    axes: str | None = None,
    *,
    levels: Levels = 1,
    gather: bool = False,
    device: object = None,
) -> Array:
    """An array with undefined texels. `shape` counts texels, with x last and without channels."""
    letters = "zyx"[-len(shape) :] if axes is None else axes
    kinds = {spelling: kind for kind, spelling in regions.AXES.items()}
    if letters not in kinds or len(letters) != len(shape):
        raise refusal(
            "tensor-axes", f"axes is {letters!r} for {len(shape)} sizes: use {', '.join(kinds)}"
        )
    sizes = {
        regions.FIELDS[at][1]: count("a size", n, 1) for at, n in zip(letters, shape, strict=True)
    }
    if sizes.pop("faces", 6) != 6:
        raise refusal("cube-faces", f"the shape is {tuple(shape)}; a cube has 6 faces")
    desc = api.ArrayDesc(shape=kinds[letters], format=parse("format", format), **sizes)
    return from_desc(desc, levels, gather, choose(device))


def load(
    path: Path, *, format: str | None = None, levels: Levels | None = None, device: object = None
) -> Array:
    """The array in a file, with its levels or with so many. Those that it gains are zero."""
    chosen = choose(device)
    options = api.LoadOptions(desc=ctypes.pointer(api.ArrayDesc(format=parse("format", format))))
    loaded = Array(None, c.file_load, text(path), options)
    if levels is not None:
        loaded = Array(None, c.image_with_levels, loaded._pointer, level_count(levels))
    return loaded if chosen is None else from_image(loaded._pointer, chosen)
