"""The package on a GPU, with CuPy."""

import gc
from unittest import mock

from harness import Test, main, need, need_gpu, np, texsurf
from kernel_tests import KernelTests
from ndimage_tests import NdimageTests, OutputTests, ndimage, scipy
from object_tests import ObjectTests

need_gpu()
cupy = need("cupy")


class WithCuPy(Test):
    device = "cuda:0"

    def give(self, array):
        return cupy.asarray(array)

    def take(self, tensor):
        return cupy.asnumpy(tensor)


class Objects(ObjectTests, KernelTests, WithCuPy):
    def test_a_raw_kernel_takes_our_handles(self):
        source = """extern "C" __global__ void get(cudaTextureObject_t in, float *out)
                    { out[threadIdx.x] = tex1D<float>(in, threadIdx.x + 0.5f); }"""
        data, out = self.draw((32,)), cupy.empty(32, "f4")
        texture = texsurf.array(data).texture()
        cupy.RawKernel(source, "get")((1,), (32,), (texture.handle, out))
        self.same(out, data)

    def test_tensors_are_shared_in_stream_order(self):
        with cupy.cuda.Stream(non_blocking=True):
            data = cupy.ones((4096, 4096), "f4")
            for _ in range(200):
                data += 1
            tensor = texsurf.array(data).read()
        with cupy.cuda.Stream(non_blocking=True):
            self.assertEqual(cupy.from_dlpack(tensor).min().item(), 201)
        self.assertEqual(cupy.asarray(tensor).data.ptr, cupy.from_dlpack(tensor).data.ptr)

    def test_a_capture_survives_garbage_collection(self):
        data, out = cupy.zeros((64, 64), "f4"), cupy.empty((32, 32), "f4")
        array, large = texsurf.array(data, levels=2), texsurf.empty((16384, 8192), "r32f")
        array.generate_mips()
        array.level(1).read(out)
        cupy.cuda.Device().synchronize()
        with cupy.cuda.Stream(non_blocking=True) as stream:
            stream.begin_capture()
            array.write(data)
            del large
            gc.collect()
            array.generate_mips()
            array.level(1).read(out)
            graph = stream.end_capture()
            data += 3
            graph.launch(stream)
            self.same(out, np.full((32, 32), 3, "f4"))


class Ndimage(NdimageTests, OutputTests, WithCuPy):
    def test_large_numpy_arrays(self):
        data = self.draw((600, 700), np.uint8)
        got, expected = (module.rotate(data, 10).astype(int) for module in (ndimage, scipy))
        self.assertLessEqual(np.abs(got - expected).max(), 1)
        points = self.random.uniform(-9, 720, (2, 70000, 4))
        got, expected = (module.map_coordinates(data, points, "f4") for module in (ndimage, scipy))
        np.testing.assert_allclose(got, expected, 0, 1e-2)

    def test_fields_that_are_mostly_outside(self):
        """Whole warps of points then lie in the border."""
        data = self.draw((40, 50, 60))
        points = (np.indices((70, 90, 131), "f4") - 25) * 1.7
        for mode in ("constant", "grid-constant"):
            for order in (0, 1, 3):
                options = {"order": order, "mode": mode, "cval": 0.25}
                got = ndimage.map_coordinates(self.give(data), self.give(points), **options)
                expected = scipy.map_coordinates(data, points, **options)
                np.testing.assert_allclose(self.take(got), expected, 0, 1e-4 * np.ptp(data))

    def test_a_large_field_of_scattered_points(self):
        shape, random = (203, 601, 900), cupy.random.default_rng(1)
        data = random.random(shape, dtype="f4")
        indices = [random.integers(0, size, shape, dtype="i4") for size in shape]
        points, expected = cupy.stack(indices).astype("f4"), data[tuple(indices)]
        out = cupy.full(shape, -1, "f4")
        ndimage.map_coordinates(data, points, out, order=1)
        self.assertTrue(cupy.array_equal(out, expected))

    def test_numpy_arrays_that_do_not_fit_are_streamed(self):
        def refuse(job, place, *memory, like):
            self.assertIsNotNone(place[0], "the work was left to the CPU")
            raise texsurf.Error("", "out-of-device-memory")

        self.addCleanup(mock.patch.stopall)
        mock.patch("texsurf.ndimage._job.GPU_TAPS", 0).start()
        for job in ("Resampling", "Filtering"):
            mock.patch(f"texsurf.ndimage._resample.{job}.work", refuse).start()
        data = self.draw((40, 300, 310), np.int16)
        points = self.random.uniform(-9, 320, (3, 5000))
        for name, args, options in (
            ("rotate", [10, (1, 2)], {}),
            ("rotate", [10], {}),
            ("spline_filter1d", [3, 1], {"output": "f4"}),
            ("zoom", [(1, 1.1, 0.9)], {"mode": "nearest", "prefilter": False}),
            ("map_coordinates", [points], {"order": 1, "mode": "wrap"}),
            ("map_coordinates", [points.astype("f4")], {"order": 0}),
            ("spline_filter", [], {"output": "f4"}),
        ):
            with self.subTest(name):
                got = getattr(ndimage, name)(data, *args, **options).astype(float)
                expected = getattr(scipy, name)(data, *args, **options)
                np.testing.assert_allclose(got, expected, 0, 1)

    def test_origins_make_parts_of_a_whole(self):
        data, rows = self.give(self.draw((90, 90))), ((0.1, 0.0, 0.0), (0.0, 0.7, 0.0))
        part = ndimage.Map((70, 60), rows, output_origin=(830, 70), input_origin=(60, 30))
        for order in (0, 1):
            whole = ndimage.affine_transform(data, np.diag([0.1, 0.7]), 0, (900, 130), order=order)
            got = ndimage.resample(
                data[60:, 30:], part, ndimage.Sampling(order, "constant", 0, 1), None
            )
            np.testing.assert_allclose(got.get(), whole[830:, 70:].get(), 0, 1e-5)


main()
