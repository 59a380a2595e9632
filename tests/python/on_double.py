"""What the package asks of the driver double, which runs no kernel and so says nothing of a GPU."""

import ctypes
import gc
import os
import struct
import sys
import types
from unittest import mock

from harness import Test, main, need, np, skip, texsurf

if "builddir" not in os.environ:
    skip("the driver double is in a build folder")
double = ctypes.CDLL(f"{os.environ['builddir']}/tests/double/libcuda.so.1")
double.double_mistake.restype = ctypes.c_char_p
double.double_start_log.restype = ctypes.c_void_p

PTX = b"""
.version 8.0
.target sm_50
.address_size 64
.entry narrow(.param .u16 a) { ret; }
.entry whole(.param .u32 a) { ret; }
.entry wide(.param .u64 a) { ret; }
.entry single(.param .f32 a) { ret; }
.entry double(.param .f64 a) { ret; }
.entry pair(.param .align 4 .b8 a[8]) { ret; }
.entry fetch(.param .u64 a)
{
    .reg .b64 %t;
    .reg .f32 %v;
    ld.param.u64 %t, [a];
    tex.2d.v4.f32.f32 {%v, %v, %v, %v}, [%t, {%v, %v}];
    ret;
}
"""


def calls(name=None):
    return double.double_calls(name and name.encode())


class Launch(ctypes.Structure):
    """A double_launch."""

    _fields_ = [
        *((name, ctypes.c_uint64) for name in ("kernel", "ptx", "stream")),
        *((name, ctypes.c_uint * 3) for name in ("grid", "block")),
        ("shared_bytes", ctypes.c_uint),
        ("cluster", ctypes.c_uint * 3),
        ("cooperative", ctypes.c_bool),
        ("job_bytes", ctypes.c_size_t),
        ("job", ctypes.c_ubyte * 4096),
    ]


double.double_first_launch.restype = ctypes.POINTER(Launch)


class OnDouble(Test):
    def setUp(self):
        super().setUp()
        self.module = texsurf.load_module(PTX)

    def tearDown(self):
        self.assertIsNone(double.double_mistake())

    def launched(self, function, *args, **options):
        double.double_start_log()
        function(*args, **options)
        return double.double_first_launch().contents

    def pose_as_cupy(self, capturing=False):
        """The least of CuPy that has a current stream."""
        c = texsurf._library.c
        stream = texsurf._library.create(c.stream_create, texsurf._device.context(0), None)
        current = types.SimpleNamespace(
            ptr=c.stream_get_handle(stream), is_capturing=lambda: capturing
        )
        cuda = mock.Mock(get_current_stream=lambda device=0: current)
        cuda.Device().id = 0
        self.addCleanup(c.stream_release, stream)
        return current, mock.patch.dict(sys.modules, cupy=types.SimpleNamespace(cuda=cuda))

    def test_arguments_arrive_as_their_parameters_bits(self):
        texture = texsurf.empty((4, 4), "r32f").texture()
        tensor = texsurf.empty((4,), "r32f").read()
        for name, given, layout, *numbers in (
            ("narrow", -2, "h", -2),
            ("narrow", np.float16(1.5), "e", 1.5),
            ("whole", 2**32 - 1, "I", 2**32 - 1),
            ("whole", np.int32(-7), "i", -7),
            ("whole", True, "i", 1),
            ("wide", 2**64 - 1, "q", -1),
            ("wide", np.int64(-3), "q", -3),
            ("wide", None, "q", 0),
            ("wide", tensor, "Q", tensor.__cuda_array_interface__["data"][0]),
            ("single", 3, "f", 3),
            ("single", np.float32(0.1), "f", 0.1),
            ("double", 0.1, "d", 0.1),
            ("pair", np.array((1, 2.5), "i4,f4")[()], "if", 1, 2.5),
            ("pair", (ctypes.c_int * 2)(3, 4), "ii", 3, 4),
            ("fetch", texture, "Q", int(texture.handle)),
            ("fetch", texture.handle, "Q", int(texture.handle)),
        ):
            with self.subTest(name, given=given):
                launch = self.launched(self.module[name], given, extent=1)
                self.assertEqual(
                    bytes(launch.job[: launch.job_bytes]), struct.pack(layout, *numbers)
                )

    def test_sizes_have_x_last(self):
        whole = self.module["whole"]
        launch = self.launched(whole, 0, extent=(3, 20, 70), block=[4, 32], shared_bytes=8)
        self.assertEqual([*launch.grid, *launch.block, launch.shared_bytes], [3, 5, 3, 32, 4, 1, 8])
        launch = self.launched(whole, 0, grid=np.int64(5), block=np.array([2, 3]))
        self.assertEqual([*launch.grid, *launch.block], [5, 1, 1, 3, 2, 1])

    def test_wrong_launches_reach_no_driver(self):
        before, kernels = calls("cuLaunchKernel"), self.module
        volume = texsurf.empty((4, 4, 4), "r32f")
        self.refused("arg-shape", kernels["fetch"], volume.texture(), extent=1)
        self.refused("arg-kind", kernels["fetch"], volume.surface(), extent=1)
        self.refused("arg-size", kernels["single"], np.float64(1), extent=1)
        self.refused("arg-count", kernels["single"], 1, 2, extent=1)
        self.refused("arg-number-type", kernels["single"], np.int32(1), extent=1, strict=True)
        self.refused("tensor-device", kernels["wide"], np.zeros(4), extent=1)
        self.refused(None, kernels["fetch"], volume.to("cpu").texture(), extent=1)
        for error, given, extent in (
            (OverflowError, 2**32, 1),
            (OverflowError, -(2**70), 1),
            (TypeError, 1.5, 1),
            (TypeError, "text", 1),
            (TypeError, 0, (1.5,)),
            (ValueError, 0, (1, 0)),
            (ValueError, 0, (1, 1, 1, 1)),
        ):
            self.assertRaises(error, kernels["whole"], given, extent=extent)
        self.assertEqual(calls("cuLaunchKernel"), before)

    def test_a_module_is_a_mapping(self):
        self.assertEqual((len(self.module), next(iter(self.module))), (7, "narrow"))
        self.assertEqual(("pair" in self.module, "other" in self.module), (True, False))
        self.refused("kernel-name", self.module.__getitem__, "other")

    def test_work_follows_the_current_stream(self):
        array = texsurf.empty((64, 64), "r32f", levels=2)
        stream, pose = self.pose_as_cupy()
        with pose:
            self.assertEqual(self.launched(array.generate_mips).stream, stream.ptr)
            self.assertEqual(self.launched(self.module["whole"], 0, extent=1).stream, stream.ptr)
            self.assertEqual(self.launched(array.generate_mips, stream=0).stream, 0)
            tensor = array.read()
        self.assertEqual(
            self.launched(self.module["whole"], 0, extent=1, stream=stream).stream, stream.ptr
        )
        waits = calls("cuStreamWaitEvent")
        tensor.__dlpack__(stream=stream.ptr)
        self.assertEqual(calls("cuStreamWaitEvent"), waits)
        tensor.__dlpack__(stream=1)
        self.assertEqual(calls("cuStreamWaitEvent"), waits + 1)

    def test_garbage_collection_calls_no_driver(self):
        texsurf.collect()
        handles = double.double_handles()
        array = texsurf.empty((8192, 10000), "r32f")
        made = [array.texture(), array.surface(), array[:2], texsurf.load_module(PTX)["pair"]]
        before = calls()
        del array, made
        gc.collect()
        self.assertEqual(calls(), before)
        waits = calls("cuCtxSynchronize")
        with self.pose_as_cupy(capturing=True)[1]:
            texsurf.empty((4,), "r8")
        self.assertEqual(calls("cuCtxSynchronize"), waits)
        self.doCleanups()
        texsurf.collect()
        self.assertLessEqual(double.double_handles(), handles)

    def test_an_export_keeps_its_tensor_and_no_longer(self):
        tensor = texsurf.empty((3, 5), "rg16").read()
        for version in (None, (1, 0)):
            count = sys.getrefcount(tensor)
            capsule = tensor.__dlpack__(max_version=version)
            self.assertEqual(sys.getrefcount(tensor), count + 1)
            del capsule
            self.assertEqual(sys.getrefcount(tensor), count)
        self.assertEqual(texsurf._tensor.view_dlpack(tensor)[:5], tensor._view()[:5])
        self.assertRaises(BufferError, tensor.__dlpack__, dl_device=(2, 1))

    def test_the_second_gpu(self):
        array = texsurf.array(self.draw((4, 4)), device="cuda:1")
        self.assertEqual(texsurf.array(array.read()).device, "cuda:1")
        self.refused("object-context", self.module["fetch"], array.texture(), extent=1)


class DeviceArray:
    """The least of CuPy's. It has no way to be converted."""

    _c_contiguous = True

    def __init__(self, shape, dtype):
        self.shape, self.dtype, self.ndim = shape, np.dtype(dtype), len(shape)
        self.nbytes = np.empty(shape, dtype).nbytes
        self.memory = texsurf.Tensor(shape, self.dtype, 0)
        self.data = types.SimpleNamespace(ptr=self.memory._address, device_id=0)


class NdimageOnDouble(Test):
    def test_device_arrays_of_any_type_take_one_launch_where_they_lie(self):
        ndimage, cuda = need("texsurf.ndimage"), mock.Mock()
        cuda.runtime.getDevice.return_value = cuda.get_current_stream().ptr = 0
        cupy = types.SimpleNamespace(cuda=cuda, ndarray=DeviceArray)
        for source, floats, output in (
            *[("f4", "f4", None)] * 2,
            *((name, "f8", None) for name in ("i1", "u2", "i4", "i8", "f2", "f8", "c16")),
            ("f8", "f4", "u1"),
            ("u1", "f4", DeviceArray((5, 6), "f8")),
        ):
            data, points = DeviceArray((17, 9), source), DeviceArray((2, 5, 6), floats)
            before = calls("cuLaunchKernel")
            double.double_start_log()
            with mock.patch.dict(sys.modules, cupy=cupy):
                result = ndimage.map_coordinates(data, points, output, 1)
            self.assertEqual(calls("cuLaunchKernel"), before + 1)
            # A job starts with its three operands. The kernel takes the points' last plane first.
            self.assertEqual(
                struct.unpack_from("Q56xQ56xQ", double.double_first_launch().contents.job),
                (data.data.ptr, points.data.ptr + points.nbytes // 2, result.data.ptr),
            )

        points.data.ptr = 8
        with mock.patch.dict(sys.modules, cupy=cupy):
            self.assertRaises(texsurf.Error, ndimage.map_coordinates, data, points, output, 1)

    def test_numpy_arrays_go_to_a_gpu_if_they_are_large(self):
        ndimage, data = need("texsurf.ndimage"), self.draw((512, 512))
        before = calls("cuLaunchKernel")
        ndimage.shift(data[:99], 1)
        self.assertEqual(calls("cuLaunchKernel"), before)
        ndimage.shift(data, 1)
        self.assertEqual(calls("cuLaunchKernel"), before + 3)
        texsurf.collect()

    def test_an_output_in_pinned_memory_is_waited_for(self):
        ndimage, shape = need("texsurf.ndimage"), (2, 1500, 1500)
        c, api = texsurf._library.c, texsurf._api
        desc = api.BufferDesc(kind=api.BUFFER_PINNED, size=4 * int(np.prod(shape)))
        buffer = texsurf._library.create(c.buffer_create, texsurf._device.context(0), desc)
        self.addCleanup(c.buffer_release, buffer)
        floats = ctypes.cast(c.buffer_get_host(buffer), ctypes.POINTER(ctypes.c_float))
        data, out = np.ctypeslib.as_array(floats, shape)
        for work in (
            lambda: ndimage.shift(data, 1.5, out, 1),
            lambda: ndimage.spline_filter(data, output=out),
        ):
            before = calls("cuStreamSynchronize")
            work()
            self.assertGreater(calls("cuStreamSynchronize"), before)

    def test_what_does_not_fit_is_streamed_or_else_left_to_the_cpu(self):
        ndimage, data = need("texsurf.ndimage"), self.draw((1500, 1500))
        texsurf.collect()
        double.double_set_capacity(ctypes.c_uint64(1 << 22))
        self.addCleanup(double.double_set_capacity, ctypes.c_uint64(1 << 30))
        points = np.indices((600, 600), "f4")
        for work in (
            lambda: ndimage.shift(data, 1),
            lambda: ndimage.map_coordinates(data, points),
            lambda: ndimage.spline_filter(data, output="f4"),
        ):
            before = calls("cuEventSynchronize")
            work()
            self.assertGreater(calls("cuEventSynchronize"), before + 3)

        texsurf.collect()
        double.double_set_capacity(ctypes.c_uint64(1 << 10))
        data = data[:512, :512]
        np.testing.assert_allclose(ndimage.shift(data, 1)[1:, 1:], data[:-1, :-1], 0, 1e-5)


main()
