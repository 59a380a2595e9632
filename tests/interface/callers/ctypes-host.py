"""Host images from Python, through ctypes alone."""

import random
import unittest
from ctypes import c_float

import binding as ts

WIDTH, HEIGHT = 26, 14


def create_image(shape, **more):
    desc = ts.ArrayDesc(shape=shape, format=ts.FORMAT_R32F, width=WIDTH, height=HEIGHT, **more)
    return ts.owned("image", "image_create", desc)


class HostImages(unittest.TestCase):
    def setUp(self):
        generator = random.Random(1)
        self.rows = [generator.sample(range(4096), WIDTH) for _ in range(HEIGHT)]
        self.texels = (c_float * WIDTH * HEIGHT)(*map(tuple, self.rows))

    def test_mips_are_means(self):
        half = (c_float * (WIDTH // 2) * (HEIGHT // 2))()
        with create_image(ts.SHAPE_2D, levels=2) as image:
            ts.call("image_write", image, None, ts.in_host(self.texels))
            ts.call("image_generate_mips", image, None)
            ts.call("image_read", image, ts.Region(level=1), ts.in_host(half))
        means = [
            [sum(top[x : x + 2] + bottom[x : x + 2]) / 4 for x in range(0, WIDTH, 2)]
            for top, bottom in zip(self.rows[::2], self.rows[1::2])
        ]
        self.assertEqual([list(row) for row in half], means)

    def test_a_negative_stride_flips(self):
        flipped = (c_float * WIDTH * HEIGHT)()
        target = ts.in_host(flipped, offset=4 * WIDTH * (HEIGHT - 1), stride_y=-4 * WIDTH)
        with create_image(ts.SHAPE_2D) as image:
            ts.call("image_write", image, None, ts.in_host(self.texels))
            ts.call("image_read", image, None, target)
        self.assertEqual([list(row) for row in flipped], self.rows[::-1])

    def test_a_refusal_names_its_rule(self):
        refused = self.assertRaisesRegex(ts.Error, r"\[cube-square\]")
        with refused, create_image(ts.SHAPE_CUBE):
            pass
        self.assertEqual(refused.exception.status, ts.E_INVALID)


if __name__ == "__main__":
    unittest.main()
