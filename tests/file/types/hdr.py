"""We read Radiance's pictures as OpenImageIO does."""

import unittest
from pathlib import Path

from optional import TypeTest, need_type, np, peer, with_alpha

need_type(b"#?RADIANCE", "libstb-dev")
oiio = peer("OpenImageIO")


class Hdr(TypeTest):
    def save(self, width):
        light = np.abs(self.noise((23, width, 3), "f4")) ** 3
        light[5:9] = light[5, 0]
        self.assertTrue(oiio.ImageBuf(light).write("a.hdr"))
        return oiio.ImageInput.open("a.hdr").read_image()

    def test_rows_with_and_without_runs(self):
        for width in (5, 8, 300):
            wanted = self.save(width)
            self.assert_same(self.read("a.hdr"), with_alpha(wanted, 1))

    def test_orientations(self):
        stored = with_alpha(self.save(9), 1)
        data = Path("a.hdr").read_bytes()
        for sizes, wanted in (
            (b"+Y 23 +X 9", stored[::-1]),
            (b"-Y 23 -X 9", stored[:, ::-1]),
            (b"+X 23 +Y 9", np.rot90(stored)),
        ):
            self.assert_same(self.read("-", input=data.replace(b"-Y 23 +X 9", sizes)), wanted)

    def test_refusals(self):
        self.save(40)
        self.check_ends_and_limit("a.hdr")
        data = Path("a.hdr").read_bytes()
        Path("a.hdr").write_bytes(data.replace(b"-Y 23 +X 40", b"-Y 30000 +X 30000"))
        self.refused("a.hdr", "[file-truncated]")
        Path("a.hdr").write_bytes(data.replace(b"-Y 23", b"\x1b[2J"))
        self.refused("a.hdr", "gives no size", r"\x1")


unittest.main()
