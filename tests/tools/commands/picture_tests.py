"""Pictures keep their look, and flaws outside their pixels do not stop them."""

import struct
import zlib

import files
from harness import CommandTest


class Pictures(CommandTest):
    def converted(self, file, options="", note=""):
        self.write("in", file)
        self.assertIn(note, self.notes(f"convert in {options} -o out.npy"))
        return self.read_npy("out.npy").values

    def test_grey_stays_grey_and_bare_data_is_red(self):
        wide = "--to-format rgba8"
        self.assertEqual(self.converted(files.png(1, 1, 1, [200]), wide), [200, 200, 200, 255])
        self.assertEqual(self.converted(files.png(1, 1, 2, [200, 9]), wide), [200, 200, 200, 9])
        self.assertEqual(self.converted(files.npy("u1", (1, 1), [200]), wide), [200, 0, 0, 255])

    def test_grey_is_remembered_by_ktx2_and_dds_and_through_a_resample(self):
        self.write("grey.png", files.png(1, 1, 2, [200, 9]))
        for name in ("grey.ktx2", "grey.dds"):
            self.texsurf(f"convert grey.png -o {name}")
            self.texsurf(f"resample {name} --filter exact --to-format rgba8 -o out.npy")
            self.assertEqual(self.read_npy("out.npy").values, [200, 200, 200, 9], name)

    def test_a_png_marked_srgb_is_not_encoded_again(self):
        srgb = "--to-format rgba8-srgb"
        marked = files.png(1, 1, 3, [55] * 3, files.chunk(b"sRGB\0"))
        self.assertEqual(self.converted(marked, srgb), [55, 55, 55, 255])
        self.assertEqual(self.converted(files.png(1, 1, 3, [55] * 3), srgb), [128, 128, 128, 255])
        for picture, is_noted in ((marked, False), (files.png(1, 1, 3, [55] * 3), True)):
            notes = self.notes(f"convert - {srgb} -o out.ktx2", stdin=picture)
            self.assertEqual("--format rgba8-srgb" in notes, is_noted)

    def test_a_dropped_profile_or_gamma_is_noted(self):
        for body, note in (
            (b"gAMA" + struct.pack(">I", 35000), "gamma of 0.35000 is dropped"),
            (b"iCCPname\0\0" + zlib.compress(bytes(200)), "ICC profile is dropped"),
        ):
            self.assertEqual(
                self.converted(files.png(1, 1, 1, [7], files.chunk(body)), "", note), [7]
            )

    def test_a_boolean_mask_is_white_where_true(self):
        mask = files.npy("u1", (1, 2), [0, 1]).replace(b"<u1", b"|b1")
        self.assertEqual(self.converted(mask, "--format r8-uint"), [0, 1])
        self.texsurf("convert in -o out.png")
        self.assertEqual(files.read_png(self.read("out.png")).values, [0, 255])

    def test_flaws_outside_the_pixels(self):
        values = self.random_bytes(600) * 3
        sound = files.png(600, 3, 1, values)
        text = files.chunk(b"tEXtTitle\0tile").replace(b"tile", b"tale")
        narrow = files.chunk(b"IDAT\x08\x1d" + sound[43:-16])
        for file, note in (
            (files.png(600, 3, 1, values, text), "wrong checksum"),
            (sound[:-12], "IEND"),
            (sound[:-1] + b"\0", "wrong checksum"),
            (sound[:33] + narrow + sound[-12:], "window of 256 bytes"),
        ):
            self.assertEqual(self.converted(file, "", note), values)
        self.write("in", sound[:-13] + bytes([sound[-13] ^ 1]) + sound[-12:])
        self.refused("convert in -o other.npy", "IDAT", "wrong checksum")

    def test_a_palette_gives_its_indices_on_request(self):
        file = files.png(2, 1, 1, [1, 0], files.chunk(b"PLTE\1\2\3\4\5\6"), colour_type=3)
        self.assertEqual(self.converted(file), [4, 5, 6, 255, 1, 2, 3, 255])
        self.assertEqual(self.converted(file, "--format r8-uint"), [1, 0])

    def test_rgb_in_gives_rgb_out(self):
        rgb = self.write_photo(width=101, height=170)
        del rgb[3::4]
        for command in ("convert", "resample", "mips --level 0"):
            line = f"{command} photo.png --to-channels 3 -o out"
            for extension in ("png", "npy", "raw"):
                self.texsurf(f"{line}.{extension}")
            self.assertEqual(files.read_png(self.read("out.png")), (101, 170, 3, rgb))
            self.assertEqual(self.read_npy("out.npy"), ("u1", (170, 101, 3), rgb))
            self.assertEqual(self.read("out.raw"), bytes(rgb))
        self.misused("convert photo.png --to-channels 3 -o out.ktx2", "PNG")
        self.refused("convert photo.png --to-format rgb8 -o out.png", "--to-channels 3")

    def test_other_counts_of_channels(self):
        two = files.png(2, 1, 4, [1, 2, 3, 4, 5, 6, 7, 8])
        self.assertEqual(self.converted(two, "--to-channels 3", "alpha varies"), [1, 2, 3, 5, 6, 7])
        self.assertEqual(self.converted(two, "--to-channels 1"), [1, 5])
        self.assertEqual(self.converted(files.png(1, 1, 1, [9]), "--to-channels 3"), [9, 9, 9])

    def test_a_type_of_numpy_keeps_the_channels(self):
        file = files.png(1, 1, 4, [0, 255, 0, 255])
        self.assertEqual(self.converted(file, "--to-format float32"), [0, 1, 0, 1])
        got = self.converted(file, "--to-format UInt16", "rgba16-uint keeps whole numbers")
        self.assertEqual(got, [0, 65535, 0, 65535])

    def test_a_sun_does_not_turn_the_rest_of_a_sheet_black(self):
        self.write("sky.npy", files.npy("f4", (1, 40, 3), [0.18] * 117 + [5000.5] * 3))
        self.assertIn("display curve", self.notes("convert sky.npy -o out.png --to-channels 3"))
        # Reinhard's curve takes 0.18 to 0.1525, which sRGB encodes as 109.
        self.assertEqual(files.read_png(self.read("out.png")).values, [109] * 117 + [255] * 3)
        self.texsurf("convert sky.npy -o out.png --to-channels 3 --to-range 0,1")
        self.assertEqual(files.read_png(self.read("out.png")).values, [46] * 117 + [255] * 3)

    def test_vectors_and_codes_in_floats_get_no_curve(self):
        for values in ([-3.5, 0, 3.5], [0, 100, 255], [0, 0.25, 1]):
            self.write("data.npy", files.npy("f4", (1, 1, 3), values))
            self.assertNotIn("curve", self.notes("convert data.npy -o out.png"))
