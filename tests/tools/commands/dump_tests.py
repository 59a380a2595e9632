import files
from harness import CommandTest

SIZES = ("width", "height", "depth", "layers", "levels")


class Dump(CommandTest):
    def test_a_frame_shows_its_planes(self):
        (frame,) = self.objects("dump --format p010 --size 1920x1080")
        self.assertEqual((frame["format"], frame["bytes"]), ("p010", 1920 * 1080 * 3))
        planes = [(plane["width"], plane["height"], plane["format"]) for plane in frame["planes"]]
        self.assertEqual(planes, [(1920, 1080, "r16"), (960, 540, "rg16")])
        driver = [frame["driver"][key] for key in ("format_name", "NumChannels", "Flags")]
        self.assertEqual(driver, ["CU_AD_FORMAT_P010", 3, 0x102])
        text = self.text("dump --format nv16 --shape 2d-layered --layers 2 --size 8x4")
        self.assertRegex(text, r"(?s)^2d-layered 8x4 nv16, 2 layers\n.*plane 1 +4x4 rg8 +64 bytes")
        self.refused("dump --format nv12 --size 7x4", "[video-format]")
        self.refused("dump --format ayuv --size 8x4", "[video-packed]")

    def test_vulkans_terms(self):
        line = "dump --shape cube-layered --size 64 --layers 2 --format rgba16f --levels 7 --vulkan"
        image = self.objects(line)[0]["vulkan"]
        wanted = {"flags": 0x10, "imageType": 1, "format": 97, "extent": [64, 64, 1]}
        self.assertEqual({key: image[key] for key in wanted}, wanted)
        self.assertIn("mipLevels 7, arrayLayers 12", self.text(line))

    def test_every_shape_in_our_terms_and_the_drivers(self):
        layered, surface, cubemap = 1, 2, 4  # From cuda.h.
        for shape, options, ours, theirs, flags in (
            ("1d", "--size 9", (9, 1, 1, 1, 1), (9, 0, 0), 0),
            ("2d", "--size 9x5 --levels all", (9, 5, 1, 1, 4), (9, 5, 0), 0),
            ("3d", "--size 9x5x1", (9, 5, 1, 1, 1), (9, 5, 1), 0),
            ("1d-layered", "--size 9 --layers 3", (9, 1, 1, 3, 1), (9, 0, 3), layered),
            ("2d-layered", "--size 9x5 --levels 2", (9, 5, 1, 1, 2), (9, 5, 1), layered),
            ("cube", "--size 9", (9, 9, 1, 1, 1), (9, 9, 6), cubemap),
            (
                "cube-layered",
                "--size 9x9 --layers 2",
                (9, 9, 1, 2, 1),
                (9, 9, 12),
                layered | cubemap,
            ),
        ):
            (array,) = self.objects(f"dump --shape {shape} {options} --format rg16f")
            driver = array["driver"]
            self.assertEqual((array["shape"], array["format"]), (shape, "rg16f"))
            self.assertEqual(tuple(array[key] for key in SIZES), ours)
            self.assertEqual((driver["Width"], driver["Height"], driver["Depth"]), theirs)
            self.assertEqual((driver["Format"], driver["NumChannels"]), (0x10, 2))
            self.assertEqual(driver["Flags"], flags | surface)

    def test_the_tiles_of_sparse_and_deferred_arrays(self):
        line = "dump --shape 2d-layered --size 300x256 --layers 3 --format rgba8 --levels all"
        (sparse,) = self.objects(f"{line} --sparse")
        expected = {"tiles": 27, "tile": [128, 128, 1], "tail_level": 2, "tail_tiles": 1}
        self.assertEqual(sparse["tiling"], {"backing": "sparse", "tails": 3, **expected})
        self.assertEqual((sparse["driver"]["Flags"], sparse["flags"][0]), (0x41, "mipmapped"))
        self.assertIn("1 tile for each layer, from level 2 on", self.text(f"{line} --sparse"))
        (deferred,) = self.objects(f"{line} --deferred")
        self.assertEqual((deferred["driver"]["Flags"], deferred["tiling"]["tails"]), (0x83, 1))
        self.assertNotIn("tiling", self.objects(line)[0])
        self.misused(f"{line} --sparse --deferred", "--deferred")
        self.misused(f"{line} --deferred --vulkan", "--vulkan")

    def test_levels_of_a_block_format(self):
        (array,) = self.objects("dump --shape 2d --size 10x6 --format bc1 --levels all")
        levels = [(row["width"], row["height"], row["bytes"]) for row in array["level_sizes"]]
        self.assertEqual(levels, [(10, 6, 48), (5, 3, 16), (2, 1, 8), (1, 1, 8)])
        self.assertEqual((array["bytes"], array["driver"]["Flags"]), (80, 0))

    def test_bytes_beyond_32_bits(self):
        line = "dump --shape 2d --size 16384x16384 --format rgba32f --levels all"
        self.assertEqual(self.objects(line)[0]["bytes"], 5726623056)
        for words in ("5726623056", "cuMipmappedArrayCreate", "CU_AD_FORMAT_FLOAT", "level 14"):
            self.assertIn(words, self.text(line))

    def test_refused_descriptors(self):
        self.refused("dump --shape 2d --size 0x4 --format r8", "[size-zero]")
        self.refused("dump --shape 2d --size 4x4 --format rgb8", "rgba8", "[channel-count]")
        self.refused("dump --shape 3d --size 1x16385x1 --format r32f", "16385", "16384")
        self.misused("dump --size 4x4 --format r8", "--shape")
        self.misused("dump --shape 1d --size 4 --format r8 --offset 4", "--offset")
        self.misused("dump", "FILE")

    def test_a_bad_file_does_not_hide_the_others(self):
        self.write_photo()
        self.write("junk.png", b"not a picture at all, whatever its name")
        self.write("volume", files.npy("i2", (5, 6, 7), range(210)))
        photo, volume = self.objects("dump photo.png junk.png absent volume", status=1)
        self.assertEqual((photo["type"], photo["format"], photo["width"]), ("png", "rgba8", 13))
        self.assertEqual([volume[key] for key in SIZES], [7, 6, 5, 1, 1])

    def test_a_descriptor_says_how_to_read_a_file(self):
        self.write("volume.npy", files.npy("i2", (5, 6, 7), range(210)))
        (array,) = self.objects("dump volume.npy --shape 2d-layered --format r16-sint")
        self.assertEqual((array["format"], array["depth"], array["layers"]), ("r16-sint", 1, 5))
        self.refused("dump volume.npy --size 7x6x4", "volume.npy")
        self.misused("dump volume.npy --size 7x0x5", "7x0x5")

    def test_a_file_that_no_array_holds_is_still_described(self):
        self.write("long.npy", files.npy("u1", (140000,), bytes(140000)))
        (array,) = self.objects("dump long.npy")
        self.assertEqual(array["width"], 140000)
        self.assertIn("131072", array["driver"]["refusal"])

    def test_only_headers_are_read(self):
        with open(self.folder / "huge.npy", "wb") as huge:
            huge.write(files.npy("f4", (4096, 4096, 4096), []))
            huge.truncate(huge.tell() + 4 * 4096**3)
        self.assertEqual(self.objects("dump huge.npy")[0]["bytes"], 4 * 4096**3)

    def test_standard_input(self):
        self.write_photo()
        self.assertEqual(self.objects("dump -", stdin=self.read("photo.png"))[0]["height"], 6)
        self.refused("dump -", "standard input")

    def test_metadata_is_shown_and_escaped(self):
        metadata = {b"KTXorientation": b"ru\0", b"title": '\x1b[31m"é"\n\0'.encode()}
        self.write("a.ktx2", files.ktx2_r8(2, 2, range(4), {**metadata, b"z": b"\xff" * 999}))
        shown = self.objects("dump a.ktx2")[0]["metadata"]
        self.assertEqual(
            shown, {"KTXorientation": "ru", "title": '\x1b[31m"é"\n', "z": r"\xff" * 999}
        )

        text = self.text("dump a.ktx2")
        for words in ("KTXorientation = ru\n", r'title = \x1b[31m"é"\x0a', "... (999 bytes)"):
            self.assertIn(words, text)
