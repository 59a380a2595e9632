"""The C libraries. `c.array_create` is texsurf_array_create, and raises where that fails."""

import ctypes
import operator
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from . import _api as api


class Error(Exception):
    """A refusal or a failure.

    `rule` is the id of the rule that the input broke, such as "level-range", or None if the input
    was not at fault. `status` names the kind, such as "invalid" or "no-driver".
    """

    def __init__(self, message: str, status: str = "invalid", rule: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.rule = rule


def failure(error: Any) -> Error:
    rule = c.rule_get_id(error.rule)
    return Error(
        error.message.decode(errors="backslashreplace"),
        c.status_get_name(error.status).decode(),
        rule and rule.decode(),
    )


def refusal(rule: str, message: str) -> Error:
    """For what breaks one of the library's rules before it can be put in the library's terms."""
    return Error(f"{message} [{rule}]", rule=rule)


@cache
def open_library(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(__file__).with_name(f"lib{name}.so.0")))


class Functions:
    """Each is bound on first use. All of them release the GIL."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in api.PROTOTYPES:
            raise AttributeError(name)
        symbol = f"texsurf_{name}"
        bare = (
            getattr(open_library("texsurf"), symbol, None) or open_library("texsurf-file")[symbol]
        )
        bare.restype, bare.argtypes = api.PROTOTYPES[name]

        def checked(*args: Any) -> None:
            error = api.Error()
            if bare(*args, error):
                raise failure(error)

        can_fail = ctypes.POINTER(api.Error) in api.PROTOTYPES[name][1][-1:]
        function: Callable[..., Any] = checked if can_fail else bare
        setattr(self, name, function)
        return function


c = Functions()


def create(function: Callable[..., None], *args: Any) -> int:
    """The object that a function gives out."""
    out = ctypes.c_void_p()
    function(*args, ctypes.byref(out))
    return out.value or 0


def query(function: Callable[..., None], struct: Any, *args: Any) -> Any:
    """The struct that a function fills in."""
    out = struct()
    function(*args, out, ctypes.sizeof(out))
    return out


@contextmanager
def holding(noun: str, pointer: int) -> Iterator[int]:
    try:
        yield pointer
    finally:
        getattr(c, f"{noun}_release")(pointer)


def text(value: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{value!r:.60} has a NUL character")
    return encoded


def count(name: str, value: int, least: int = 0) -> int:
    """A number for a field of 32 bits, which ctypes would silently cut short."""
    if not least <= operator.index(value) < 2**32 - 1:
        raise ValueError(f"{name} is {value}; it must be from {least} to {2**32 - 2}")
    return operator.index(value)


def parse(noun: str, name: str | None) -> int:
    """The constant for a name of a format, shape, filter or address mode. None is the default."""
    out = ctypes.c_uint32()
    if name is not None:
        getattr(c, f"{noun}_from_name")(text(name), ctypes.byref(out))
    return out.value


def constant(prefix: str, name: str) -> int:
    """The same where the library has no names but those of its constants."""
    start = f"{prefix.upper()}_"
    known = {
        key[len(start) :].lower(): at for key, at in vars(api).items() if key.startswith(start)
    }
    if name not in known:
        raise refusal("unknown-value", f"{prefix} is {name!r}: use one of {', '.join(known)}")
    return int(known[name])


def threads() -> int:
    return len(os.sched_getaffinity(0))
