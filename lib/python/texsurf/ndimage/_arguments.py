"""SciPy's arguments, checked. Mistakes raise the types of exception that SciPy raises."""

import operator
import sys
import warnings
from functools import lru_cache
from itertools import takewhile
from numbers import Number
from traceback import walk_stack
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _api as api
from .. import _frameworks as frameworks

Shape = tuple[int, ...]
Rows = tuple[tuple[float, ...], ...]

FILTERS = {0: api.FILTER_NEAREST, 1: api.FILTER_EXACT, 3: api.FILTER_CUBIC}
ADDRESSES = {
    "constant": api.ADDRESS_BORDER_CENTRES,
    "grid-constant": api.ADDRESS_BORDER,
    "grid-mirror": api.ADDRESS_MIRROR,
    "grid-wrap": api.ADDRESS_WRAP,
    "mirror": api.ADDRESS_MIRROR_CENTRES,
    "nearest": api.ADDRESS_CLAMP,
    "reflect": api.ADDRESS_MIRROR,
    "wrap": api.ADDRESS_WRAP_CENTRES,
}


class Sampling(NamedTuple):
    order: int
    mode: str
    cval: Any
    prefilter: bool
    # Jobs are kept by their sampling, and 0.0, -0.0 and 0j would be equal without this.
    cval_text: str = ""

    @property
    def has_prefilter(self) -> bool:
        return self.order == 3 and self.prefilter


class Map(NamedTuple):
    """Where in the input each element of the output lies."""

    shape: Shape  # Of the output.
    rows: Rows  # For each resampled axis of the input, its steps and then its offset.
    axes: Shape | None = None  # Those that are resampled, if the others only hold more planes.
    from_edges: bool = False  # The centre of element i is at i + 0.5.
    # For a chunk: where it and its input start in the wholes.
    output_origin: Shape = ()
    input_origin: Shape = ()


@lru_cache(maxsize=256, typed=True)
def check_sampling(order: int, mode: str, cval: Any, prefilter: bool, cval_text: str) -> Sampling:
    if not 0 <= operator.index(order) <= 5:
        raise RuntimeError(f"order is {order}; splines have orders 0 to 5")
    if mode not in ADDRESSES:
        raise RuntimeError(f"mode is {mode!r}: use one of {', '.join(ADDRESSES)}")
    if order not in FILTERS:
        raise NotImplementedError(f"order is {order}; texsurf has 0, 1 and 3: use scipy.ndimage")
    if not isinstance(cval, Number):
        raise TypeError(f"cval is {cval_text}: give a number")
    return Sampling(order, mode, cval, bool(prefilter), cval_text)


def take_sampling(order: int, mode: str, cval: complex, prefilter: bool) -> Sampling:
    number = cval if type(cval) is float or type(cval) is int else host_array(cval).item()
    text = repr(number)
    try:
        return check_sampling(order, mode, number, prefilter, text)
    except TypeError:
        # A list or an array cannot be looked up.
        return check_sampling(operator.index(order), str(mode), number, bool(prefilter), text)


def take_input(given: Any, *, lazily: bool = False) -> Any:
    framework = frameworks.of_type(type(given))
    if framework is None or framework is frameworks.NUMPY:
        return given if lazily and hasattr(given, "__dask_graph__") else np.asarray(given)
    if (
        framework is frameworks.PYTORCH
        and given.requires_grad
        and framework.module.is_grad_enabled()
    ):
        raise NotImplementedError("texsurf.ndimage gives no gradients: detach() the tensor")
    return given


def host_array(given: Any) -> NDArray[Any]:
    framework = frameworks.of(given)
    if framework is frameworks.PYTORCH:
        given = given.detach().cpu().resolve_conj().resolve_neg()
    return np.asarray(given.get() if framework is frameworks.CUPY else given)


def each_axis(name: str, given: Any, axes: int) -> list[float]:
    if type(given) in (int, float):
        return [float(given)] * axes
    if frameworks.of(given):
        given = host_array(given).tolist()
    numbers = [float(number) for number in given] if np.iterable(given) else [float(given)] * axes
    if len(numbers) != axes:
        raise RuntimeError(f"{name} has {len(numbers)} numbers: give one, or one for each axis")
    return numbers


def check_type(name: str, dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.kind not in "biufc" or dtype.char in "gG":
        raise RuntimeError(f"the {name}'s data type, {dtype}, is not supported")
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def take_output(output: Any) -> Any:
    """The layout of an array to fill. A type stays as it is."""
    owner = frameworks.of(output)
    if isinstance(owner, frameworks.JAX):
        raise TypeError("a JAX array cannot be written: give a dtype as output")
    if owner:
        return owner.layout(output)
    # A tuple would pass for a layout, and the others cannot be looked up.
    if output is not None and isinstance(output, (tuple, list, dict, memoryview)):
        raise TypeError(f"output is a {type(output).__name__}: give an array or a dtype")
    return output


def check_output(
    output: Any, shape: Shape, source: np.dtype[Any], framework: frameworks.NumPy
) -> tuple[np.dtype[Any], bool]:
    """The type of the result, and whether that is the output's made complex."""
    if shape and min(shape) < 0:
        raise ValueError(f"the output's shape would be {shape}; lengths cannot be negative")
    if output is None:
        return source, False
    is_array = isinstance(output, tuple)
    if is_array and output[2] != shape:
        raise RuntimeError(f"output is {output[2]}; the result is {shape}")
    dtype = check_type("output", output[3] if is_array else framework.dtype(output))
    if source.kind != "c" or dtype.kind == "c":
        return dtype, False
    if is_array or isinstance(output, str):
        raise RuntimeError("the input is complex, so output must have complex dtype")
    return np.promote_types(dtype, np.complex64), True


def warn_of_promotion() -> None:
    """The warning names the line that called the package, however far up that is."""
    packages = [frame.f_globals.get("__package__") for frame, _ in walk_stack(sys._getframe())]
    level = 1 + len(list(takewhile(lambda package: package == __package__, packages)))
    warnings.warn("promoting specified output dtype to complex", stacklevel=level)
