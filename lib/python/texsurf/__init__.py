"""CUDA arrays, textures and surfaces, on a GPU or on their CPU twin."""

from pathlib import Path

from . import ndimage
from ._array import Array, Level, array, empty, load
from ._device import collect, device_count, synchronize
from ._kernel import Kernel, Module, compile, load_module
from ._library import Error, c
from ._tensor import Tensor
from ._texture import Surface, Texture

__version__: str = c.get_version_string().decode()
__all__ = [
    "Array",
    "Error",
    "Kernel",
    "Level",
    "Module",
    "Surface",
    "Tensor",
    "Texture",
    "array",
    "collect",
    "compile",
    "device_count",
    "empty",
    "get_include",
    "load",
    "load_module",
    "ndimage",
    "synchronize",
]


def get_include() -> str:
    """The folder that holds <texsurf/device.cuh>, for other compilers."""
    return str(Path(__file__).with_name("include"))
