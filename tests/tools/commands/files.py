"""Writers and readers of the file types, from their specifications, sharing nothing with ours."""

import ast
import math
import struct
import zlib
from collections import namedtuple

Array = namedtuple("Array", "dtype shape values")
Picture = namedtuple("Picture", "width height channels values")

CODES = dict(u1="B", i1="b", u2="H", i2="h", u4="I", i4="i", i8="q", f2="e", f4="f", f8="d")
PNG_MAGIC = b"\x89PNG\r\n\x1a\n"
PNG_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}


def pack(dtype, values, order="<"):
    return struct.pack(f"{order}{len(values)}{CODES[dtype]}", *values)


def npy(dtype, shape, values):
    header = repr({"descr": "<" + dtype, "fortran_order": False, "shape": tuple(shape)}).encode()
    header += b" " * (-(len(header) + 11) % 64) + b"\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + pack(dtype, values)


def read_npy(data):
    assert data[:8] == b"\x93NUMPY\1\0"
    start = 10 + struct.unpack_from("<H", data, 8)[0]
    header = ast.literal_eval(data[10:start].decode())
    assert not header["fortran_order"] and header["descr"][0] in "<|"
    dtype, shape = header["descr"][1:], header["shape"]
    values = struct.unpack(f"<{math.prod(shape)}{CODES[dtype]}", data[start:])
    return Array(dtype, shape, list(values))


def chunk(body):
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def png(width, height, channels, values, extra=b"", colour_type=None):
    """`extra` holds whole chunks, which go before the pixels."""
    row = width * channels
    rows = b"".join(b"\0" + bytes(values[y * row : (y + 1) * row]) for y in range(height))
    header = struct.pack(">IIBBxxx", width, height, 8, colour_type or PNG_COLOUR_TYPES[channels])
    pixels = chunk(b"IDAT" + zlib.compress(rows))
    return PNG_MAGIC + chunk(b"IHDR" + header) + extra + pixels + chunk(b"IEND")


def png_prediction(kind, left, above, corner):
    paeth = min((left, above, corner), key=lambda near: abs(left + above - corner - near))
    return (0, left, above, (left + above) // 2, paeth)[kind]


def read_png(data):
    """Reads 8 bits a channel, without interlacing."""
    assert data[:8] == PNG_MAGIC
    width, height, bits, colour_type = struct.unpack_from(">IIBB", data, 16)
    assert bits == 8
    channels = next(count for count, kind in PNG_COLOUR_TYPES.items() if kind == colour_type)

    at, packed = 8, b""
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + size] if name == b"IDAT" else b""
        at += size + 12

    rows, stride = zlib.decompress(packed), width * channels + 1
    values, above = [], [0] * (stride - 1 + channels)
    for y in range(height):
        row = [0] * channels
        for x, byte in enumerate(rows[y * stride + 1 : (y + 1) * stride]):
            guess = png_prediction(rows[y * stride], row[x], above[x + channels], above[x])
            row.append((byte + guess) % 256)
        values += row[channels:]
        above = row
    return Picture(width, height, channels, values)


def ktx2_r8(width, height, values, metadata):
    """One level of R8_UNORM, with `metadata` from bytes to bytes."""
    sample = struct.pack("<HBB4xII", 0, 7, 0, 0, 255)
    block = struct.pack("<IHH4B4xB7x", 0, 2, 24 + len(sample), 1, 1, 1, 0, 1) + sample
    descriptor = struct.pack("<I", 4 + len(block)) + block

    pairs = b""
    for key, value in sorted(metadata.items()):
        pair = key + b"\0" + value
        pairs += struct.pack("<I", len(pair)) + pair + b"\0" * (-len(pair) % 4)

    pairs_at = 104 + len(descriptor)
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<9I", 9, 1, width, height, 0, 0, 1, 1, 0)
    index = struct.pack("<4I2Q", 104, len(descriptor), pairs_at, len(pairs), 0, 0)
    level = struct.pack("<3Q", pairs_at + len(pairs), len(values), len(values))
    return header + index + level + descriptor + pairs + bytes(values)
