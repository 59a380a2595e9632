"""We read what tifffile and Pillow write, and tifffile reads what we write."""

import io
import itertools
import unittest
from pathlib import Path

from optional import TypeTest, need_type, np, peer, with_alpha

need_type(b"II*\0", "libtiff-dev")
tifffile, Image, ImageOps = peer("tifffile"), peer("PIL.Image"), peer("PIL.ImageOps")
ndimage = peer("scipy.ndimage")

TYPES = "u1 i1 u2 i2 u4 i4 f2 f4".split()


def set_tags(path, **values):
    with tifffile.TiffFile(path, mode="r+b") as file:
        for name, value in values.items():
            file.pages[0].tags[name].overwrite(value)


class Tiff(TypeTest):
    def test_a_stack_is_resampled_in_one_command(self):
        stack = self.noise((6, 10, 14), "f4")
        tifffile.imwrite("a.tif", stack, imagej=True, metadata={"axes": "ZYX"})
        self.texsurf("resample a.tif --to-size 21x15x9 --filter exact -o b.tif")
        wanted = ndimage.zoom(stack, 1.5, order=1, mode="nearest", grid_mode=True)
        np.testing.assert_allclose(tifffile.imread("b.tif"), wanted, atol=1e-3)

    def test_a_dropped_size_of_voxels_is_noted(self):
        for kind, sizes in (("imagej", {"spacing": 3}), ("ome", {"PhysicalSizeZ": 3}), ("ome", {})):
            options = {kind: True, "metadata": {"axes": "ZYX", **sizes}}
            tifffile.imwrite("a.tif", self.noise((2, 5, 7), "u2"), **options)
            self.read("a.tif")
            self.assertEqual("size of its voxels" in self.notes, bool(sizes))

    def test_every_number_in_every_layout(self):
        layouts = [{"rowsperstrip": 5}, {"tile": (16, 16)}, {"bigtiff": True}]
        packings = itertools.cycle([None, "zlib", "lzma", "zlib", None])
        counts = itertools.cycle([1, 3, 4, 2, 4, 1, 3])
        for dtype, layout, is_planar in itertools.product(TYPES, layouts, (False, True)):
            count, packing = next(counts), next(packings)
            values = self.noise((2, 19, 21, count), dtype)
            options = {
                **layout,
                "byteorder": self.random.choice(["<", ">"]),
                "compression": packing,
                "predictor": packing is not None and dtype[0] != "f",
                "photometric": "rgb" if count > 2 else "minisblack",
                "planarconfig": None if count == 1 else "separate" if is_planar else "contig",
            }
            stored = np.moveaxis(values, -1, 1) if is_planar else values
            tifffile.imwrite("a.tif", stored.squeeze(), **options)
            with self.subTest(dtype=dtype, count=count, **options):
                got = self.read("a.tif")
                self.assert_same(got[..., :3] if count == 3 else got, values.squeeze())

    def test_numbers_of_64_bits_are_narrowed(self):
        for narrow, wide in (("f4", "f8"), ("i4", "i8"), ("u4", "u8")):
            values = self.noise((5, 7), narrow)
            tifffile.imwrite("a.tif", values.astype(wide))
            self.assert_same(self.read("a.tif"), values)
        tifffile.imwrite("a.tif", np.full((5, 7), 1 << 32))
        self.refused("a.tif", "float32")

    def test_the_compressions_and_colours_of_pillow(self):
        photo = Image.fromarray(self.noise((37, 29, 3), "u1"))
        for mode, packing, shown in (
            ("RGB", "tiff_lzw", "RGBA"),
            ("RGBA", "packbits", "RGBA"),
            ("LA", "tiff_adobe_deflate", "LA"),
            ("P", "tiff_lzw", "RGBA"),
            ("1", "group4", "L"),
            ("RGB", "jpeg", "RGBA"),
            ("YCbCr", "jpeg", "RGBA"),
            ("YCbCr", "tiff_lzw", "RGBA"),
            ("CMYK", "tiff_lzw", "RGBA"),
        ):
            photo.convert(mode).save("a.tif", compression=packing)
            with self.subTest(mode=mode, packing=packing), Image.open("a.tif") as picture:
                self.assert_same(self.read("a.tif"), np.asarray(picture.convert(shown)))

    def test_floats_with_their_predictor(self):
        values = self.noise((9, 11), "f4")
        Image.fromarray(values).save("a.tif", compression="tiff_lzw", tiffinfo={317: 3})
        self.assert_same(self.read("a.tif"), values)

    def test_an_integer_format_and_imagej_keep_the_stored_numbers(self):
        values, colours = self.noise((5, 7), "u1"), self.noise((3, 256), "u1").astype("u2") * 257
        tifffile.imwrite("white.tif", values, photometric="miniswhite")
        tifffile.imwrite("labels.tif", values, colormap=colours)
        tifffile.imwrite("imagej.tif", values, colormap=colours, imagej=True)
        self.assert_same(self.read("white.tif"), ~values)
        self.assert_noted("inverted")
        looked_up = (colours.T[values] >> 8).astype("u1")
        self.assert_same(self.read("labels.tif"), with_alpha(looked_up, 255))
        for line in ("white.tif --format r8-uint", "labels.tif --format r8-uint", "imagej.tif"):
            self.assert_same(self.read(line), values)

    def test_twelve_bits(self):
        values = self.noise((4, 6), "u2") >> 4
        bits = values.reshape(4, 6, 1) >> np.arange(11, -1, -1) & 1
        tifffile.imwrite("a.tif", np.packbits(bits.reshape(4, -1), -1), metadata=None)
        set_tags("a.tif", ImageWidth=6, BitsPerSample=12)
        self.assert_same(self.read("a.tif --format r16-uint"), values)
        self.assert_same(self.read("a.tif"), np.rint(values / 4095 * 65535).astype("u2"))

    def test_orientations(self):
        values = self.noise((19, 21), "u1")
        for turn in range(1, 9):
            picture = Image.fromarray(values)
            picture.getexif()[274] = turn
            layout = {"tile": (16, 16)} if turn % 2 else {"rowsperstrip": 4}
            tifffile.imwrite("a.tif", values, extratags=[(274, "H", 1, turn)], **layout)
            self.assert_same(self.read("a.tif"), np.asarray(ImageOps.exif_transpose(picture)))
        self.assert_same(self.read("a.tif --keep-orientation"), values)

    def test_channels_and_frames(self):
        values = self.noise((3, 4, 2, 5, 7), "u2")
        wanted = np.moveaxis(values, 2, -1)
        tifffile.imwrite("imagej.tif", values, imagej=True, metadata={"axes": "TZCYX"})
        ome = {"ome": True, "photometric": "minisblack", "metadata": {"axes": "CTZYX"}}
        tifffile.imwrite("ome.tif", np.moveaxis(values, 2, 0), **ome)
        for path in ("imagej.tif", "ome.tif"):
            self.refused(path, "3 volumes", "--layer N")
            self.assert_same(self.read(f"{path} --layer 2"), wanted[2])
            self.assert_same(self.read(f"{path} --layer 1 --slice 3"), wanted[1, 3])
            self.assert_same(self.read(f"{path} --shape 2d-layered"), wanted.reshape(12, 5, 7, 2))
        tifffile.imwrite("shaped.tif", values[:, :, 0], photometric="minisblack")
        self.assert_same(self.read("shaped.tif --layer 1"), values[1, :, 0])

    def test_many_channels_are_layers(self):
        values = self.noise((6, 5, 7), "u2")
        tifffile.imwrite("a.tif", values, imagej=True, metadata={"axes": "CYX"})
        tifffile.imwrite("b.tif", values, photometric="minisblack", planarconfig="separate")
        bands = np.moveaxis(values, 0, -1)
        tifffile.imwrite("c.tif", bands, photometric="minisblack", planarconfig="contig")
        for path in ("a.tif", "b.tif", "c.tif"):
            self.assert_same(self.read(path), values)
            self.assert_same(self.read(f"{path} --layer 4"), values[4])
        stack = self.noise((2, 20, 19, 6), "u2")
        options = {"photometric": "minisblack", "planarconfig": "contig", "tile": (16, 16)}
        tifffile.imwrite("a.tif", stack, **options)
        bands = np.moveaxis(stack, -1, 0)
        self.assert_same(self.read("a.tif --shape 2d-layered"), bands.reshape(12, 20, 19))
        self.assert_same(self.read("a.tif --layer 5"), bands[5])

    def test_a_large_imagej_stack_has_one_directory(self):
        values = self.noise((5, 90, 70), "u2")
        options = {"imagej": True, "truncate": True, "metadata": {"axes": "ZYX"}}
        tifffile.imwrite("a.tif", values, byteorder=">", **options)
        self.assert_same(self.read("a.tif"), values)
        self.assert_same(self.read("a.tif --slice 3"), values[3])
        self.check_ends_and_limit("a.tif")
        with Image.open("a.tif") as stack:
            Image.fromarray(values[0]).save("page.tif", description=stack.tag_v2[270])
        self.assert_same(self.read("page.tif"), values[0])
        self.assert_noted("counts 5 pages")

    def test_the_shape_need_not_be_the_first_key(self):
        values = self.noise((5, 90, 70), "u2")
        tifffile.imwrite("a.tif", values, truncate=True)
        self.assert_same(self.read("a.tif"), values)
        series = self.noise((2, 5, 9, 7), "u2")
        tifffile.imwrite("a.tif", series, metadata={"axes": "TZYX"})
        self.assert_same(self.read("a.tif --layer 1"), series[1])

    def test_thumbnails_are_passed_over_and_halves_are_levels(self):
        values = self.noise((2, 12, 20), "u1")
        with tifffile.TiffWriter("a.tif") as file:
            for page in values:
                file.write(page[:3, :3], subfiletype=1, metadata=None)
                file.write(page, metadata=None)
        self.assert_same(self.read("a.tif"), values)
        self.assert_noted("2 of its pages differ")
        with tifffile.TiffWriter("a.tif") as file:
            for step in (1, 2, 4):
                file.write(values[0, ::step, ::step], metadata=None)
        self.assert_same(self.read("a.tif --level 2"), values[0, ::4, ::4])

    def test_a_slice_is_read_without_the_others(self):
        values = self.noise((5, 40, 50), "u1") & 7
        tifffile.imwrite("a.tif", values, compression="zlib")
        with tifffile.TiffFile("a.tif") as file:
            offset = file.pages[0].dataoffsets[0]
        data = bytearray(Path("a.tif").read_bytes())
        data[offset : offset + 40] = bytes(40)
        Path("a.tif").write_bytes(data)
        self.assert_same(self.read("a.tif --slice 3 --max-bytes 2000"), values[3])
        self.refused("a.tif", "damaged", "[file-data]")

    def test_tifffile_reads_ours(self):
        shapes = itertools.cycle([(5, 7), (3, 5, 7), (5, 7, 2), (3, 5, 7, 4), (300, 301, 4)])
        for dtype, packing in itertools.product(TYPES, ("none", "zlib")):
            values = self.noise(next(shapes), dtype)
            self.write(values, f"-o a.tif --to-compression {packing}")
            self.assert_same(tifffile.imread("a.tif"), values)
        piped = self.write(values, "-o - --to-type tiff")
        self.assert_same(tifffile.imread(io.BytesIO(piped)), values)
        self.write(values, "-o a.tif --to-compression zstd")
        self.assert_same(self.read("a.tif"), values)
        values = self.noise((3, 5, 7, 4), "u2")
        self.write(values, "-o a.tif --to-channels 3")
        self.assert_same(tifffile.imread("a.tif"), values[..., :3])
        self.check_failed_write("a.tif")

    def test_refusals(self):
        for packing in (None, "zlib"):
            tifffile.imwrite("a.tif", self.noise((5, 20, 30), "u2"), compression=packing)
            self.check_ends_and_limit("a.tif")
            tifffile.imwrite("a.tif", np.zeros((2, 2), "u1"), compression=packing)
            set_tags("a.tif", ImageWidth=90000, ImageLength=90000, RowsPerStrip=90000)
            self.refused("a.tif", "[file-truncated]")
        tifffile.imwrite("a.tif", np.zeros((5, 7), "c8"))
        self.refused("a.tif", "complex", "tifffile")


unittest.main()
