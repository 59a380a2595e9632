"""We read JPEG photos as Pillow does."""

import itertools
import struct
import unittest
from pathlib import Path

from optional import TypeTest, need_type, np, peer

need_type(b"\xff\xd8\xff", "libjpeg-dev")
Image, ImageOps = peer("PIL.Image"), peer("PIL.ImageOps")


def shown(path):
    with Image.open(path) as photo:
        upright = ImageOps.exif_transpose(photo)
        return np.asarray(upright if photo.mode == "L" else upright.convert("RGBA"))


class Jpeg(TypeTest):
    def save(self, mode="RGB", size=(37, 29), **options):
        channels = self.noise((*size, len(mode)), "u1")
        Image.frombytes(mode, size[::-1], channels.tobytes()).save("a.jpg", **options)

    def test_a_photo_is_halved_in_one_command(self):
        self.save(size=(36, 28))
        self.texsurf("mips a.jpg --level 1 -o half.npy")
        means = shown("a.jpg").reshape(18, 2, 14, 2, 4).mean((1, 3))
        self.assert_same(np.load("half.npy"), np.rint(means).astype("u1"))

    def test_grey_colour_and_progressive(self):
        for form in itertools.product(("L", "RGB"), (False, True), (0, 1, 2)):
            self.save(form[0], progressive=form[1], subsampling=form[2])
            with self.subTest(form):
                self.assert_same(self.read("a.jpg"), shown("a.jpg"))

    def test_inks(self):
        self.save("CMYK")
        with Image.open("a.jpg") as photo:
            light = 1 - np.asarray(photo) / 255
        wanted = np.rint(255 * light[..., :3] * light[..., 3:]).astype("u1")
        self.assert_same(self.read("a.jpg")[..., :3], wanted)
        self.assert_noted("inks")

    def test_orientations(self):
        for turn in range(1, 9):
            exif = Image.Exif()
            exif[274], exif.endian = turn, "<>"[turn % 2]
            self.save(exif=exif)
            self.assert_same(self.read("a.jpg"), shown("a.jpg"))
        self.assert_noted("turned")
        with Image.open("a.jpg") as photo:
            self.assert_same(self.read("a.jpg --keep-orientation")[..., :3], np.asarray(photo))

    def test_flaws_outside_the_pixels(self):
        self.save()
        data, wanted = Path("a.jpg").read_bytes(), shown("a.jpg")
        for flawed in (data[:-2], data + b"a phone's video", data[:-2] + bytes(9) + data[-2:]):
            self.assert_same(self.read("-", input=flawed), wanted)

    def test_refusals(self):
        for progressive in (True, False):
            self.save(size=(90, 70), progressive=progressive)
            self.check_ends_and_limit("a.jpg")
        data = bytearray(Path("a.jpg").read_bytes())
        struct.pack_into(">2H", data, data.index(b"\xff\xc0") + 5, 60000, 60000)
        Path("a.jpg").write_bytes(data)
        self.refused("a.jpg", "[file-truncated]")
        Path("a.jpg").write_bytes(data.replace(b"\xff\xc0", b"\xff\xf7", 1))  # JPEG-LS
        self.refused("a.jpg", "ffmpeg -i in.jpg out.png", "[file-format]")


unittest.main()
