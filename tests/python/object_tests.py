"""Arrays and textures, which behave alike on the CPU and on a GPU."""

import contextlib
import copy
import io
import re
import tempfile
from pathlib import Path

from harness import SOURCE, np, texsurf

SHAPES = {
    "x": (37,),
    "yx": (9, 14),
    "zyx": (5, 6, 7),
    "lx": (3, 11),
    "lyxc": (3, 5, 6, 2),
    "fyxc": (6, 4, 4, 4),
    "lfyx": (2, 6, 3, 3),
}


class Foreign:
    """A tensor of a library that texsurf does not know."""

    def __init__(self, tensor):
        self.__dlpack__, self.__dlpack_device__ = tensor.__dlpack__, tensor.__dlpack_device__


class ObjectTests:
    def array(self, data, *args, **options):
        return texsurf.array(self.give(data), *args, device=self.device, **options)

    def test_texels_come_back_as_they_went_in(self):
        types = [np.uint8, np.int16, np.float16, np.float32, np.int32, np.int8, np.uint8]
        for (axes, shape), dtype in zip(SHAPES.items(), types, strict=True):
            with self.subTest(axes):
                data = self.draw(shape, dtype)
                array = self.array(data, axes)
                self.assertEqual((array.axes, array.shape, array.dtype), (axes, shape, dtype))
                self.assertEqual(array.device, self.device)
                self.same(array.read(), data)
                self.same(array.read(axes=axes[::-1]), data.T)
                np.testing.assert_array_equal(array, data)

    def test_planar_rgb_gains_an_opaque_alpha(self):
        data = self.draw((3, 5, 8), np.uint8)
        array = self.array(data, "cyx", format="rgba8-srgb")
        self.assertIn("2d 8x5 rgba8-srgb", repr(array))
        self.same(array.read(), np.dstack([*data, np.full((5, 8), 255, np.uint8)]))

    def test_host_arrays_of_any_layout(self):
        data = self.draw((6, 10))
        records = np.zeros((6, 10), "u1,f4")
        records["f1"] = data
        odd = [data.T, data[::-1, ::2], np.broadcast_to(data[0], (6, 10)), data.astype(">f4")]
        for given in (*odd, records["f1"]):
            self.same(texsurf.array(given, device=self.device).read(), given.astype(np.float32))

    def test_any_dlpack_tensor(self):
        data = self.draw((4, 9), np.int16)
        self.same(texsurf.array(Foreign(self.give(data)), device=self.device).read(), data)

    def test_indices_are_numpys(self):
        data = self.draw((7, 6, 9))
        array = self.array(data)
        for key in np.s_[
            2:5, 3, -1, ..., (1, 2), (..., 4), (slice(-3, 99), 0, slice(1, 3)), (1, 2, 3)
        ]:
            with self.subTest(key):
                self.same(array[key], np.asarray(data[key]))
                data[key] = fresh = self.draw(data[key].shape)
                array[key] = self.give(fresh)
                self.same(array.read(), data)
        array[1:3] = data[1:3] = 0.25
        array[4] = data[4] = 0
        self.same(array.read(), data)

    def test_bad_indices_are_named(self):
        array = texsurf.empty((4, 5), "rg8", device=self.device)
        for key in np.s_[4, -5, ::2, (0, 0, 0)]:
            self.assertRaises(IndexError, array.__getitem__, key)
        self.assertRaises(TypeError, array.__getitem__, 1.0)
        self.refused("size-zero", array.__getitem__, np.s_[2:2])
        self.refused("level-range", array.level, 1)
        self.assertRaises(ValueError, array.level, 2**32)

    def test_mistakes_name_their_rules(self):
        array = self.array(self.draw((4, 6)))
        self.refused("tensor-shape", array.write, self.give(self.draw((6, 4))))
        self.refused("tensor-type", array.write, self.give(self.draw((4, 6), np.int32)))
        self.refused("tensor-type", texsurf.array, np.zeros((4, 6)), device=self.device)
        self.refused("tensor-type", texsurf.array, ["text"], device=self.device)
        self.refused("tensor-axes", self.array, self.draw((4, 6)), "xx")
        self.refused("tensor-axes", texsurf.empty, (2, 3, 4, 5), "r8")
        self.refused("channel-count", texsurf.empty, (2, 3), "rgb8")
        self.refused("unknown-value", array.generate_mips, "median")
        self.refused("address-normalized", array.texture, address="wrap")
        self.refused("level-range", array.surface, level=1)
        self.assertRaises(TypeError, array.texture, lod_bais=1)
        self.assertRaises(ValueError, array.read, np.broadcast_to(np.float32(0), (4, 6)))
        self.assertRaises(ValueError, array.to, "tpu")
        self.assertRaises(TypeError, copy.copy, array)

    def test_mips_are_means_or_bounds(self):
        data = self.draw((8, 16))
        array = self.array(data, levels="all")
        self.assertEqual((array.levels, array.level(4).shape), (5, (1, 1)))
        quads = data.reshape(4, 2, 8, 2)
        array.generate_mips()
        np.testing.assert_allclose(array.level(1), quads.mean((1, 3)), 1e-6)
        array.generate_mips("maximum")
        self.same(array.level(1).read(), quads.max((1, 3)))

    def test_clear_texels_lend_no_colour_to_weighted_mips(self):
        data = self.draw((8, 16, 4))
        array = self.array(data, "yxc", levels=2)
        array.generate_mips(alpha="weighted")
        quads = data.reshape(4, 2, 8, 2, 4)
        colours = (quads * quads[..., 3:]).sum((1, 3)) / quads[..., 3:].sum((1, 3))
        np.testing.assert_allclose(np.asarray(array.level(1))[..., :3], colours[..., :3], 1e-5)

    def test_samples(self):
        data = self.draw((5, 8, 2))
        array = self.array(data)
        y, x = self.random.integers(-9, 20, (2, 3, 7))
        coords = np.stack([(x + 0.5) / 8, (y + 0.5) / 5], -1).astype(np.float32)
        texture = array.texture(address=("clamp", "wrap"), normalized=True)
        self.same(texture.sample(self.give(coords)), data[y.clip(0, 4), x % 8])
        between = array.texture(filter="linear", address="border", border=(1, 2))
        expected = [data[2, 2:4].mean(0), [1, 2]]
        np.testing.assert_allclose(between.sample([[3, 2.5], [-9, 0]]), expected, 1e-6)
        self.assertEqual(between.sample(np.zeros((0, 2))).shape, (0, 2))
        self.refused("tensor-shape", texture.sample, [1, 2, 3])

    def test_files_and_sheets(self):
        array = self.array(self.draw((6, 8, 8, 4), np.uint8), "fyxc", levels="all")
        array.generate_mips()
        with tempfile.TemporaryDirectory() as folder:
            array.save(Path(folder, "sky.ktx2"), compression="zstd")
            loaded = texsurf.load(f"{folder}/sky.ktx2", device=self.device)
            Path(folder, "sheet.png").write_bytes(array._repr_png_())
            self.assertEqual(texsurf.load(f"{folder}/sheet.png", device="cpu").axes, "yxc")
            self.assertEqual(self.refused(None, texsurf.load, f"{folder}/none").status, "io")
        self.assertEqual(repr(loaded), repr(array))
        self.same(loaded.to("cpu").level(2).read(), np.asarray(array.level(2)))

    def test_blocks_are_bytes(self):
        blocks = self.draw((3, 2, 8), np.uint8)
        array = self.array(blocks, "yxc", format="bc1")
        self.assertIn("8x12 bc1", repr(array))
        self.same(array[4:], blocks[1:])

    def test_the_readmes_example(self):
        (example,) = re.findall("```python\n(.*?)```", (SOURCE / "README.md").read_text(), re.S)
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec(example, names)
        self.assertEqual(names["array"].device, self.device)
        means = names["volume"].reshape((32, 2) * 3).mean((1, 3, 5))
        np.testing.assert_allclose(names["half"], means, 1e-5)
