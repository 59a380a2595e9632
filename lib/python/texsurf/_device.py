"""Devices, their contexts, and the end of objects. A device is a GPU's index, or None."""

import ctypes
import os
import re
from collections import deque
from functools import cache
from typing import Any, ClassVar, NoReturn

from . import _api as api
from . import _frameworks as frameworks
from ._library import Error, c, create, threads

# Garbage collection only notes an object here, since a release may wait for the GPU.
dropped: deque[tuple[str, int]] = deque()
contexts: dict[int, int] = {}


@cache
def device_count() -> int:
    """How many GPUs can be used. It is 0 where there is no driver."""
    out = ctypes.c_uint32()
    try:
        c.device_get_count(ctypes.byref(out))
    except Error:
        return 0
    return out.value


# CUDA is of no use after a fork.
for forget in (device_count.cache_clear, dropped.clear, contexts.clear):
    os.register_at_fork(after_in_child=forget)


def choose(device: object = None, beside: int | None = None) -> int | None:
    """By default, the GPU that the data is on, or the frameworks' current one, or else the CPU."""
    if device is None:
        if beside is not None:
            return beside
        return frameworks.current_device() if device_count() else None
    named = re.fullmatch(
        r"cpu|(cuda|gpu)|(?:cuda:|gpu:)?(\d{1,9})", str(getattr(device, "id", device))
    )
    if not named:
        raise ValueError(f'device is {device!r}: use "cpu", "cuda", "cuda:N" or an index')
    return frameworks.current_device() if named[1] else int(named[2]) if named[2] else None


def name(device: int | None) -> str:
    return "cpu" if device is None else f"cuda:{device}"


def context(device: int) -> int:
    """The primary context, which the frameworks use too. It lasts as long as the process."""
    if device not in contexts:
        desc = api.ContextDesc(device=device, copy_threads=min(threads(), 8))
        contexts.setdefault(device, create(c.context_create, desc))
    return contexts[device]


def release_dropped() -> None:
    if not dropped or frameworks.is_capturing():
        return
    while True:
        try:
            noun, pointer = dropped.popleft()
        except IndexError:
            return
        getattr(c, f"{noun}_release")(pointer)


def collect() -> None:
    """Wait for the GPUs, and give back the memory of every object that is gone."""
    release_dropped()
    for each in list(contexts.values()):
        c.context_collect(each)


def synchronize() -> None:
    """Wait for all work on the GPUs that texsurf has used. A kernel's fault is raised here."""
    for each in list(contexts.values()):
        c.context_synchronize(each)


class Object:
    """One reference to an object of the library."""

    _pointer = 0
    _noun: str
    _device: int | None
    # These are bound here, since a module's names may be gone when the interpreter ends.
    _dropped: ClassVar = dropped
    _release_image: ClassVar = staticmethod(c.image_release)

    def _create(self, noun: str, device: int | None, function: Any, *args: Any) -> None:
        if device is not None:
            release_dropped()
        self._noun, self._device = noun, device
        self._pointer = create(function, *args)

    def __del__(self) -> None:
        if self._pointer and self._device is None:
            self._release_image(self._pointer)
        elif self._pointer:
            self._dropped.append((self._noun, self._pointer))

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled: read or save it")

    @property
    def device(self) -> str:
        """Either "cpu", or a name such as "cuda:0"."""
        return name(self._device)
