"""Lazy resampling against the result in one piece."""

import itertools
import os
import warnings

from harness import Test, main, need, np

dask = need("dask")
arrays = need("dask.array")
ndimage = need("texsurf.ndimage")

MODES = "constant grid-constant nearest reflect mirror grid-wrap wrap".split()


class Lazy(Test):
    def compare(self, name, data, chunks, *args, **options):
        with self.subTest(name, shape=data.shape, args=args, **options):
            function = getattr(ndimage, name)
            expected = function(data, *args, **options)
            lazy = function(arrays.from_array(data, chunks), *args, **options)
            self.assertEqual((lazy.shape, lazy.dtype), (expected.shape, expected.dtype))
            np.testing.assert_allclose(
                lazy.compute(), expected, 0, 1e-5 if lazy.dtype == "f4" else 1
            )

    def each_sampling(self):
        for order, mode in itertools.product((0, 1, 3), MODES):
            yield {"order": order, "mode": mode, "cval": 0.5}

    def test_lines_through_several_periods(self):
        data = self.draw((150,))
        for sampling in self.each_sampling():
            self.compare("affine_transform", data, 23, [1.5], -447, (620,), **sampling)

    def test_planes(self):
        data = self.draw((85, 120))
        for sampling in self.each_sampling():
            self.compare("rotate", data, (50, 45), 33, **sampling)
            self.compare("zoom", data, (50, 45), (78 / 85, 1.3), **sampling)

    def test_other_shapes_and_options(self):
        volume = self.draw((40, 30, 50), np.int16)
        warnings.simplefilter("error")
        self.compare("shift", volume, 20, (3.5, -7, 0.2))
        self.compare("zoom", volume, 20, 0.4, output="f4", order=0, mode="nearest", grid_mode=True)
        self.compare("rotate", volume, 20, 50, (0, 2), order=1)
        self.compare("rotate", volume, 20, 50, mode="nearest", prefilter=False)
        self.compare("affine_transform", volume, 20, [[1, 0], [0.3, 0.4], [0, 1]], 0.5, (45, 55))
        self.compare("zoom", volume, 20, 0.001)

    def test_a_chunk_reads_only_what_it_needs(self):
        read = []

        def make(block_id=None):
            read.append(block_id)
            return np.ones((100, 100), "f4")

        source = arrays.map_blocks(make, chunks=((100,) * 9,) * 2, meta=np.empty((0, 0), "f4"))
        for mode, shift, rows in (
            ("constant", 50, [0]),
            ("constant", 250, []),
            ("nearest", 250, [0]),
            ("mirror", 450, [3, 4]),
            ("grid-wrap", 50, [0, 8]),
            ("wrap", 50, [0, 8]),
            ("wrap", 450, [4, 5]),
        ):
            with self.subTest(mode, shift=shift):
                lazy = ndimage.shift(source, (shift, 50), mode=mode)
                self.assertEqual(read, [])
                lazy.blocks[0, 5].compute()
                self.assertEqual(sorted(read), list(itertools.product(rows, [4, 5])))
                read.clear()

    def test_refusals_come_before_any_computing(self):
        source = arrays.ones((4, 4), dtype=bool)
        self.assertRaises(NotImplementedError, ndimage.zoom, source, 2)
        self.assertRaises(NotImplementedError, ndimage.shift, source, 2, np.empty((4, 4)))


os.environ["CUDA_VISIBLE_DEVICES"] = ""
dask.config.set(scheduler="synchronous")
main()
