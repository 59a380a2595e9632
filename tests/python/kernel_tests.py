"""Kernels on a GPU, with a framework's tensors."""

from harness import np, texsurf

SOURCE = """
#include <texsurf/device.cuh>

extern "C" __global__ void shade(cudaTextureObject_t in, cudaSurfaceObject_t copy, float *out,
                                 float gain, int width, int height)
{
    int3 at = texsurf::thread_position();
    if (at.x >= width || at.y >= height)
        return;
    float value = tex2D<float>(in, at.x + 0.5f, at.y + 0.5f);
    surf2Dwrite(value + OFFSET, copy, 4 * at.x, at.y);
    out[at.y * width + at.x] = gain * value;
}

template <int N> __global__ void sum(double *out, char a, short b, long long c, double d, int2 e)
{
    *out = N + a + b + c + d + e.x * e.y;
}
"""


class KernelTests:
    @classmethod
    def setUpClass(cls):
        cls.module = texsurf.compile(SOURCE, defines={"OFFSET": 1}, instances=["sum<7>"])

    def test_a_launch_reads_textures_and_writes_surfaces(self):
        data = self.draw((37, 70))
        source, copy = texsurf.array(self.give(data)), texsurf.empty(data.shape, "r32f")
        for gain in (np.float32(2), 0.5, 4):
            out = self.give(np.zeros_like(data))
            self.module["shade"](
                source.texture(), copy.surface(), out, gain, 70, 37, extent=out.shape
            )
            self.same(out, data * np.float32(gain))
        self.same(copy.read(), data + 1)

    def test_numbers_and_structs_into_our_own_tensor(self):
        out = texsurf.empty((1, 2), "r32f").read()
        pair = np.array((3, 5), "i4,i4")[()]
        self.module["sum<7>"](out, 1, np.int16(-20), -(2**40), 0.25, pair, grid=1, block=1)
        self.assertEqual(np.asarray(out).view(np.float64), 7 + 1 - 20 - 2**40 + 0.25 + 15)

    def test_a_wrong_launch_is_refused(self):
        plane, volume = texsurf.empty((4, 4), "r32f"), texsurf.empty((4, 4, 4), "r32f")
        shade, rest = self.module["shade"], (self.give(self.draw((4, 4))), 1.0, 4, 4)
        self.refused("arg-shape", shade, volume.texture(), plane.surface(), *rest, extent=(4, 4))
        self.refused("arg-alias", shade, plane.texture(), plane.surface(), *rest, extent=(4, 4))

    def test_a_compilers_log_is_in_the_error(self):
        error = self.refused(None, texsurf.compile, "int a = first;\nint b = second;")
        self.assertEqual(error.status, "compile")
        self.assertIn("second", str(error))
