"""NumPy and Pillow read what we write, and we read what they write and every form of PNG."""

import itertools
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

from optional import TEXSURF, TypeTest, np, peer, with_alpha

PIL, Image = peer("PIL"), peer("PIL.Image")

# Debian 12's cannot open BC4, and gives grey DDS files a wrong bit count.
OLD_PILLOW = tuple(map(int, PIL.__version__.split(".")[:2])) < (10, 2)

SUFFIXES = {
    "8": "u1",
    "8-snorm": "i1",
    "8-uint": "u1",
    "8-sint": "i1",
    "16": "u2",
    "16-snorm": "i2",
    "16-uint": "u2",
    "16-sint": "i2",
    "32-uint": "u4",
    "32-sint": "i4",
    "16f": "f2",
    "32f": "f4",
}
SHAPES = {
    "1d --size 7": (7,),
    "2d --size 7x5": (5, 7),
    "3d --size 7x5x3": (3, 5, 7),
    "1d-layered --size 7 --layers 2": (2, 7),
    "2d-layered --size 7x5 --layers 2": (2, 5, 7),
    "cube --size 5x5": (6, 5, 5),
    "cube-layered --size 5x5 --layers 2": (12, 5, 5),
}
# Colour type: channels and depths.
PNG_FORMS = {
    0: (1, (1, 2, 4, 8, 16)),
    2: (3, (8, 16)),
    3: (1, (1, 2, 4, 8)),
    4: (2, (8, 16)),
    6: (4, (8, 16)),
}
# The first column and row of each pass, and their steps.
ADAM7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png_row(samples, depth):
    bits = samples.reshape(-1, 1) >> np.arange(depth - 1, -1, -1) & 1
    return b"\0" + np.packbits(bits.ravel()).tobytes()


def png(samples, colour_type, depth, interlaced=False, chunks=b""):
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = b"".join(png_row(row, depth) for part in passes if part.size for row in part)
    height, width = samples.shape[:2]
    header = struct.pack(">IIBBxxB", width, height, depth, colour_type, interlaced)
    parts = chunk(b"IHDR", header), chunks, chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


class Peers(TypeTest):
    def convert(self, line, stdin=None, status=0):
        words = [TEXSURF, "convert", *line.split()]
        done = subprocess.run(words, input=stdin, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, f"{line}\n{done.stderr}")
        return done.stderr.decode()

    def read(self, line, stdin=None):
        self.convert(f"{line} -o out.npy", stdin)
        return np.load("out.npy")

    def noise(self, shape, dtype):
        size = np.prod(shape) * np.dtype(dtype).itemsize
        return np.frombuffer(self.random.bytes(size), dtype).reshape(shape)

    def assert_same(self, got, wanted):
        self.assertEqual((got.shape, got.dtype), (wanted.shape, wanted.dtype))
        self.assertEqual(got.tobytes(), wanted.tobytes())

    def test_numpy_reads_every_plain_format_and_shape(self):
        shapes = itertools.cycle(SHAPES.items())
        for (suffix, dtype), name in itertools.product(SUFFIXES.items(), ("r", "rg", "rgba")):
            options, axes = next(shapes)
            values = self.noise(axes if name == "r" else (*axes, len(name)), dtype)
            line = f"- --type raw --shape {options} --format {name}{suffix}"
            with self.subTest(line):
                self.assert_same(self.read(line, values.tobytes()), values)

    def test_we_read_every_version_and_order_of_numpy(self):
        versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
        shapes = itertools.cycle([(7,), (5, 7), (3, 5, 7), (5, 7, 2), (3, 5, 7, 4)])
        types = "u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8".split()
        for dtype, byte_order, order in itertools.product(types, "<>", "CF"):
            values = self.noise(next(shapes), dtype.replace("8", "4"))
            if dtype == "f8":
                values = np.nan_to_num(values)
            with open("in.npy", "wb") as file:
                stored = values.astype(byte_order + dtype, order=order)
                np.lib.format.write_array(file, stored, next(versions))
            with self.subTest(dtype=dtype, byte_order=byte_order, order=order):
                self.assert_same(self.read("in.npy"), values)

    def test_npz_with_one_array_or_a_named_one(self):
        scan, mask = self.noise((3, 50, 700), "f4"), self.noise((5, 7), "u1")
        for save in (np.savez, np.savez_compressed):
            save("one.npz", scan)
            save("two.npz", ct=np.asfortranarray(scan), mask=mask)
            file = Path("one.npz").read_bytes()
            self.assert_same(self.read("one.npz"), scan)
            self.assert_same(self.read("-", file), scan)
            self.assert_same(self.read("one.npz --slice 2"), scan[2])
            self.assert_same(self.read("two.npz:ct"), scan)
            self.assert_same(self.read("two.npz --array mask"), mask)
            self.assertIn(b"2d 7x5 r8", subprocess.check_output([TEXSURF, "dump", "two.npz:mask"]))
            for line in ("two.npz", "two.npz:mri"):
                self.assertIn("ct, mask", self.convert(f"{line} -o out.npy", status=1))
            self.assertIn("truncated", self.convert("- -o out.npy", file[:-30], status=1))
            changed = file[:9000] + bytes([file[9000] ^ 1]) + file[9001:]
            self.assertIn("damaged", self.convert("- -o out.npy", changed, status=1))

    def test_rgb_from_numpy_gains_an_alpha(self):
        for dtype, opaque in (("u1", 255), ("i2", 32767), ("f2", 1), ("f4", 1)):
            values = self.noise((5, 7, 3), dtype)
            np.save("in.npy", np.asfortranarray(values))
            self.assert_same(self.read("in.npy"), with_alpha(values, opaque))

    def png_and_texels(self, colour_type, depth, interlaced, keyed):
        channels, most = PNG_FORMS[colour_type][0], 2**depth - 1
        samples = self.random.integers(0, most + 1, (11, 13, channels))
        chunks, opaque = chunk(b"gAMA", struct.pack(">I", 35000)), max(most, 255)
        texels = samples * (opaque // most)
        if colour_type == 3:
            palette = with_alpha(self.noise((most + 1, 3), "u1"), 255)
            chunks += chunk(b"PLTE", palette[:, :3].tobytes())
            if keyed:
                palette[:most, 3] = self.noise(most, "u1")
                chunks += chunk(b"tRNS", palette[:most, 3].tobytes())
            texels = palette[samples[..., 0]]
        elif keyed:
            chunks += chunk(b"tRNS", samples[2, 3].astype(">u2").tobytes())
            shown = (samples != samples[2, 3]).any(-1, keepdims=True)
            texels = np.concatenate([texels, shown * opaque], -1)
        elif channels == 3:
            texels = with_alpha(texels, opaque)
        file = png(samples, colour_type, depth, interlaced, chunks)
        return file, texels.squeeze().astype("u2" if depth == 16 else "u1")

    def test_we_read_every_form_of_png(self):
        for colour_type, (_, depths) in PNG_FORMS.items():
            keys = (False, True) if colour_type < 4 else (False,)
            for form in itertools.product([colour_type], depths, (False, True), keys):
                file, texels = self.png_and_texels(*form)
                with self.subTest(form):
                    self.assert_same(self.read("-", file), texels)

    def test_other_chunks_leave_the_texels_alone(self):
        samples = self.random.integers(0, 256, (3, 5))
        bomb = zlib.compress(bytes(20 << 20))
        for extra in (chunk(b"zTXt", b"Comment\0\0" + bomb), chunk(b"prVt", bytes(9 << 20))):
            self.assert_same(self.read("-", png(samples, 0, 8, chunks=extra)), samples.astype("u1"))
        animated = png(samples, 0, 8, chunks=chunk(b"acTL", struct.pack(">II", 2, 0)))
        self.assertIn("animated", self.convert("- -o out.npy", animated))

    def test_a_png_that_claims_too_much_is_refused(self):
        file = png(np.zeros((1, 1), int), 0, 8)
        for width, height, depth in ((100000, 100000, 8), (7, 2**31 - 1, 1)):
            header = chunk(b"IHDR", struct.pack(">IIBBxxx", width, height, depth, 0))
            notes = self.convert("- -o out.npy", file[:8] + header + file[33:], status=1)
            self.assertIn("too soon for any compression", notes)

    def test_pillow_reads_our_pictures(self):
        for name, dtype, channels, outputs in (
            ("r8", "u1", (), ("a.png", "a.dds")),
            ("rg8", "u1", (2,), ("a.png",)),
            ("rgba8", "u1", (4,), ("a.png", "a.dds")),
            ("rgba8-srgb", "u1", (4,), ("a.png", "a.dds")),
            ("r16", "u2", (), ("a.png",)),
        ):
            values = self.noise((5, 7, *channels), dtype)
            for output in outputs:
                line = f"- --type raw --shape 2d --size 7x5 --format {name} -o {output}"
                self.convert(line, values.tobytes())
                with self.subTest(line), Image.open(output) as picture:
                    np.testing.assert_array_equal(np.asarray(picture), values)

    def test_pillow_decodes_our_blocks_as_we_do(self):
        for name in ("bc1", "bc2", "bc3", "bc4", "bc5", "bc7"):
            if OLD_PILLOW and name == "bc4":
                continue
            blocks = self.noise((32, 8 if name in ("bc1", "bc4") else 16), "u1").copy()
            # A BC7 block without a mode bit is reserved, and decoders differ on it.
            blocks[:, 0] |= 0x80
            line = f"- --type raw --shape 2d --size 30x15 --format {name} -o a.dds"
            self.convert(line, blocks.tobytes())
            ours = np.atleast_3d(self.read("a.dds")) * 255
            with self.subTest(name), Image.open("a.dds") as picture:
                theirs = np.atleast_3d(np.asarray(picture))[..., : ours.shape[-1]]
                # Pillow rounds endpoints to 8 bits before it blends them, and the blend down.
                np.testing.assert_allclose(theirs, ours, atol=1.5)

    def test_we_read_what_pillow_writes(self):
        for channels, path in itertools.product((1, 2, 3, 4), ("a.png", "a.dds")):
            if OLD_PILLOW and path == "a.dds" and channels < 3:
                continue
            values = self.noise((5, 7, channels), "u1").squeeze()
            Image.fromarray(values).save(path)
            with self.subTest(channels=channels, path=path):
                self.assert_same(
                    self.read(path), with_alpha(values, 255) if channels == 3 else values
                )


unittest.main()
