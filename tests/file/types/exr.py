"""We read what OpenImageIO writes, and it reads what we write."""

import itertools
import struct
import unittest
from pathlib import Path

from optional import TypeTest, need_type, np, peer

need_type(b"v/1\x01", "libopenexr-dev")
oiio, ndimage = peer("OpenImageIO"), peer("scipy.ndimage")

TYPES = {"f2": "half", "f4": "float", "u4": "uint"}


def describe(values, names="RGBA", tile=0, **attributes):
    height, width, count = values.shape
    spec = oiio.ImageSpec(width, height, count, TYPES[values.dtype.str[1:]])
    spec.channelnames = tuple(names[:count])
    spec.tile_width = spec.tile_height = tile
    for name, value in attributes.items():
        spec.attribute(name, value)
    return spec


def save(parts, specs):
    output = oiio.ImageOutput.create("a.exr")
    assert output.open("a.exr", tuple(specs)), output.geterror()
    for index, (values, spec) in enumerate(zip(parts, specs, strict=True)):
        assert index == 0 or output.open("a.exr", spec, "AppendSubimage")
        assert output.write_image(np.ascontiguousarray(values)), output.geterror()
    output.close()


def load(path, dtype, part=0, level=0):
    file = oiio.ImageInput.open(path)
    assert file, oiio.geterror()
    values = file.read_image(part, level, 0, file.spec().nchannels, TYPES[dtype])
    assert values is not None, file.geterror()
    return values


class Exr(TypeTest):
    def test_an_environment_is_resampled_in_one_command(self):
        sky = self.noise((16, 32, 3), "f4")
        save([sky], [describe(sky, compression="piz")])
        self.texsurf(
            "resample a.exr --to-size 48x24 --filter exact --address wrap -o b.exr --to-channels 3"
        )
        wanted = ndimage.zoom(sky, (1.5, 1.5, 1), order=1, mode="grid-wrap", grid_mode=True)
        np.testing.assert_allclose(load("b.exr", "f4"), wanted, atol=1e-3)

    def test_every_number_and_compression(self):
        packings = "none rle zips zip piz pxr24 b44 b44a dwaa dwab".split()
        counts = itertools.cycle([4, 3, 1, 2, 4])
        for dtype, packing, tile in itertools.product(TYPES, packings, (0, 32)):
            values = self.noise((65, 45, next(counts)), dtype)
            # Chunks that do not shrink are stored as they are.
            values[20:] = values[20:, :1]
            save([values], [describe(values, tile=tile, compression=packing)])
            with self.subTest(dtype=dtype, packing=packing, tile=tile):
                got = np.atleast_3d(self.read("a.exr"))[..., : values.shape[2]]
                self.assert_same(got, load("a.exr", dtype))

    def test_channels_go_by_their_names(self):
        values = self.noise((5, 7, 7), "f2")
        blender = [f"View.{name}" for name in "AO.R AO.G Depth.Z".split()]
        blender += [f"View.Combined.{letter}" for letter in "RGBA"]
        for names, picked in (
            (blender, [3, 4, 5, 6]),
            (["N.x", "N.y", "N.z"], [0, 1, 2]),
            (["Y", "A"], [0, 1]),
            (["Z"], [0]),
            (["Z", "B", "G", "R", "diffuse.R"], [3, 2, 1]),
            (["\x1b[2J", "other.R"], [1]),
        ):
            stored = values[..., : len(names)]
            save([stored], [describe(stored, names)])
            got = np.atleast_3d(self.read("a.exr"))[..., : len(picked)]
            self.assert_same(got, values[..., picked])
            self.assertEqual("takes out others" in self.notes, len(picked) < len(names))

    def test_mixed_types_a_data_window_and_falling_lines(self):
        values = self.noise((40, 7, 4), "f2").astype("f4")
        spec = describe(values, **{"openexr:lineOrder": "decreasingY"})
        spec.channelformats = tuple(map(oiio.TypeDesc, ("half", "half", "float", "half")))
        spec.x, spec.y = -3, -21
        for packing, tile in itertools.product(("zip", "dwaa"), (0, 16)):
            spec.attribute("compression", packing)
            spec.tile_width = spec.tile_height = tile
            save([values], [spec])
            wanted = values if packing == "zip" else load("a.exr", "f4")
            self.assert_same(self.read("a.exr"), wanted)
        self.assert_noted("data window, from -3,-21 to 3,18")

    def test_levels_and_parts_are_read_alone(self):
        values = self.noise((40, 100, 4), "f4")
        self.assertTrue(
            oiio.ImageBufAlgo.make_texture(oiio.MakeTxTexture, oiio.ImageBuf(values), "a.exr")
        )
        for level in (0, 3, 6):
            wanted = load("a.exr", "f4", level=level)
            self.assert_same(
                self.read(f"a.exr --level {level} --max-bytes {wanted.nbytes}"), wanted
            )
        parts = [values, -values, values[..., :2]]
        save(parts, [describe(part, name=str(index)) for index, part in enumerate(parts)])
        self.assert_same(self.read("a.exr"), np.stack(parts[:2]))
        self.assert_noted("1 of its 3 parts")
        self.assert_same(self.read(f"a.exr --layer 1 --max-bytes {values.nbytes}"), -values)

    def test_openimageio_reads_ours(self):
        for dtype, count, packing in itertools.product(TYPES, (1, 2, 4), ("none", "zlib")):
            values = self.noise((2, 37, 21, count), dtype)
            values[:, 20:] = values[:, 20:, :1]
            self.write(values, f"-o a.exr --to-compression {packing}")
            with self.subTest(dtype=dtype, count=count, packing=packing):
                self.assert_same(np.stack([load("a.exr", dtype, part) for part in (0, 1)]), values)
        self.assertEqual(
            self.write(values, "-o - --to-type exr --to-compression zlib"),
            Path("a.exr").read_bytes(),
        )
        self.check_failed_write("a.exr")

    def test_codes_of_srgb_are_decoded_or_noted(self):
        codes = self.noise((5, 7, 4), "u1")
        self.write(codes, "--format rgba8-srgb -o a.png")
        self.texsurf("convert a.png -o a.exr")
        self.assert_noted("linear light", "rgba8-srgb")
        self.texsurf("convert a.png --format rgba8-srgb -o a.exr")
        self.assertNotIn("linear light", self.notes)
        shown = codes[..., :3] / 255
        light = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
        np.testing.assert_allclose(load("a.exr", "f4")[..., :3], light, rtol=1e-3)

    def test_openimageio_reads_our_mips(self):
        np.save("in.npy", self.noise((2, 70, 150, 4), "f2"))
        self.texsurf("mips in.npy --shape 2d-layered -o a.ktx2")
        self.texsurf("convert a.ktx2 -o a.exr --to-compression zlib")
        for level in range(8):
            wanted = self.read(f"a.ktx2 --level {level} --layer 1")
            self.assert_same(load("a.exr", "f2", 1, level), wanted)

    def test_refusals(self):
        values = self.noise((50, 30, 4), "f4")
        for tile in (16, 0):
            save([values], [describe(values, tile=tile)])
            self.check_ends_and_limit("a.exr")
        data = Path("a.exr").read_bytes()
        window = struct.pack("<4i", 0, 0, 29, 49)
        for corner in ((30000, 30000), (20000000, 49)):
            Path("a.exr").write_bytes(data.replace(window, struct.pack("<4i", 0, 0, *corner)))
            self.refused("a.exr", "[file-")

    def test_a_damaged_piz_chunk_is_no_lack_of_memory(self):
        values = np.ones((8, 30, 4), "f2")
        save([values], [describe(values, compression="piz")])
        data = Path("a.exr").read_bytes()
        # The chunk's size is followed by the range of its bitmap, the bitmap, and the codes' size.
        size = len(data)
        start = next(
            at for at in range(size) if data.startswith(struct.pack("<2i", 0, size - at - 8), at)
        )
        first, last = struct.unpack_from("<2H", data, start + 8)
        codes = start + 12 + last - first + 1
        Path("a.exr").write_bytes(data[:codes] + struct.pack("<i", 9999) + data[codes + 4 :])
        self.refused("a.exr", "damaged", "[file-data]")


unittest.main()
