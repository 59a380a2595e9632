"""As much of a ctypes binding as the tests need, written from the headers with no C in between."""

import ctypes
import os
from contextlib import contextmanager
from ctypes import byref, c_char, c_int32, c_int64, c_uint32, c_uint64, c_void_p

SHAPE_1D, SHAPE_2D, SHAPE_CUBE = 1, 2, 6
FORMAT_R32F = 34
E_INVALID = 1

library = ctypes.CDLL(os.path.join(os.environ.get("builddir", "."), ".libs", "libtexsurf.so"))


def fields(kind, names):
    return [(name, kind) for name in names.split()]


class Sized(ctypes.Structure):
    def __init__(self, **values):
        super().__init__(struct_size=ctypes.sizeof(self), **values)


class ArrayDesc(Sized):
    _fields_ = fields(c_uint32, "struct_size shape format width height depth layers levels flags")


class Region(Sized):
    _fields_ = fields(
        c_uint32, "struct_size level x y z width height depth layer layers face faces"
    )


class Memory(Sized):
    """texsurf_source and texsurf_target, which differ only by const."""

    _fields_ = [
        *fields(c_uint32, "struct_size channels"),
        ("host", c_void_p),
        ("device", c_uint64),
        ("buffer", c_void_p),
        *fields(c_uint64, "size offset"),
        *fields(c_int64, "stride_channel stride_x stride_y stride_z"),
    ]


class BufferDesc(Sized):
    _fields_ = [
        *fields(c_uint32, "struct_size kind"),
        ("size", c_uint64),
        *fields(c_uint32, "format width height pitch"),
    ]


class Launch(Sized):
    _fields_ = [
        ("struct_size", c_uint32),
        *fields(c_uint32 * 3, "extent grid block"),
        *fields(c_uint32, "shared_bytes flags"),
    ]


class Arg(ctypes.Structure):
    _fields_ = [
        *fields(c_uint32, "kind reserved"),
        ("object", c_void_p),
        *fields(c_uint64, "value size"),
    ]


class ErrorRecord(ctypes.Structure):
    _fields_ = [
        *fields(c_uint32, "status rule"),
        ("driver_result", c_int32),
        ("reserved", c_uint32 * 5),
        ("message", c_char * 992),
    ]


class Error(Exception):
    def __init__(self, record):
        super().__init__(record.message.decode())
        self.status = record.status


def call(name, *args):
    """Calls a function whose last parameter is the error record. Structs go by address."""
    record = ErrorRecord()
    args = [byref(arg) if isinstance(arg, Sized) else arg for arg in args]
    if library["texsurf_" + name](*args, byref(record)) != 0:
        raise Error(record)


@contextmanager
def owned(noun, create, *args):
    handle = c_void_p()
    call(create, *args, byref(handle))
    try:
        yield handle
    finally:
        library[f"texsurf_{noun}_release"](handle)


def kernel_arg(kind, value):
    function = library["texsurf_arg_" + kind]
    function.restype = Arg
    return function(value)


def in_host(values, **layout):
    return Memory(host=ctypes.addressof(values), size=ctypes.sizeof(values), **layout)
