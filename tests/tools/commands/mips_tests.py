import math
from fractions import Fraction

import files
from harness import CommandTest


def footprint(size, i):
    """The texels that texel i of the next level covers, and the share of each, by geometry."""
    span = Fraction(size, max(1, size // 2))
    start, end = i * span, (i + 1) * span
    texels = range(math.floor(start), math.ceil(end))
    return [(j, (min(end, j + 1) - max(start, j)) / span) for j in texels]


def exact_means(width, height, values):
    return [
        sum(
            across * down * values[(j * width + i) * 4 + channel]
            for j, down in footprint(height, y)
            for i, across in footprint(width, x)
        )
        for y in range(max(1, height // 2))
        for x in range(max(1, width // 2))
        for channel in range(4)
    ]


class Mips(CommandTest):
    def level(self, level, options=""):
        self.texsurf(f"mips photo.png --cpu --level {level} -o level.npy {options}")
        return self.read_npy("level.npy")

    def test_each_level_is_the_rounded_mean_of_the_one_above(self):
        above = self.write_photo(width=13, height=6)
        self.assertEqual(self.level(0).values, above)
        for level, (width, height) in enumerate([(13, 6), (6, 3), (3, 1)], start=1):
            below = self.level(level)
            self.assertEqual(below.shape, (max(1, height // 2), width // 2, 4))
            for got, exact in zip(below.values, exact_means(width, height, above)):
                self.assertLessEqual(abs(got - exact), 0.5001)
            above = below.values

    def test_srgb_is_averaged_in_linear_light(self):
        self.write("photo.png", files.png(2, 1, 4, [0, 0, 0, 0, 255, 255, 255, 255]))
        self.assertEqual(self.level(1).values, [128, 128, 128, 128])
        self.assertEqual(self.level(1, "--format rgba8-srgb").values, [188, 188, 188, 128])

    def test_the_sheet_shows_every_level(self):
        self.write_photo(width=16, height=8)
        self.texsurf("mips photo.png --cpu --format rgba8-srgb -o sheet.png")
        sheet = files.read_png(self.read("sheet.png"))
        pixels, stride = bytes(sheet.values), sheet.width * 4
        for level in range(5):
            (height, width, _), values = self.level(level, "--format rgba8-srgb")[1:]
            start = pixels.index(bytes(values[: width * 4]))
            shown = b"".join(pixels[start + y * stride :][: width * 4] for y in range(height))
            self.assertEqual(shown, bytes(values), f"level {level}")

    def test_to_levels(self):
        self.write_photo()
        for option, levels in (("", 4), ("--to-levels 2", 2), ("--to-levels 1", 1)):
            self.texsurf(f"mips photo.png --cpu -o out.dds {option}")
            self.assertEqual(self.objects("dump out.dds")[0]["levels"], levels)
        self.refused("mips photo.png --cpu -o more.dds --to-levels 5", "5", "4", "[level-count]")
        self.refused("mips photo.png --cpu -o more.npy --level 4", "[level-range]")
        self.refused("mips photo.png --cpu -o more.dds --levels 3", "--to-levels")

    def test_layers_stay_apart_and_slices_do_not(self):
        self.write("stack.npy", files.npy("f4", (2, 1, 6), [0, 2, 4, 6, 8, 10] + [100] * 6))
        self.texsurf("mips stack.npy --cpu --level 1 -o out.npy")
        self.assertEqual(self.read_npy("out.npy"), ("f4", (1, 1, 3), [50.5, 52.5, 54.5]))
        self.texsurf("mips stack.npy --cpu --shape 2d-layered --level 1 -o out.npy")
        self.assertEqual(self.read_npy("out.npy"), ("f4", (2, 1, 3), [1, 5, 9, 100, 100, 100]))

    def test_block_formats_need_a_plain_format(self):
        self.write("red.raw", b"\0\xf8\0\xf8\0\0\0\0")
        line = "mips red.raw --cpu --shape 2d --size 4x4 --format bc1 --level 2 -o out.npy"
        self.refused(line, "--to-format", "[mips-format]")
        self.texsurf(f"{line} --to-format rgba8")
        self.assertEqual(self.read_npy("out.npy").values, [255, 0, 0, 255])
