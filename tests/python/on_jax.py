"""The package on a GPU, with JAX."""

import os

from harness import Test, main, need, need_gpu, np, texsurf
from ndimage_tests import NdimageTests, ndimage
from object_tests import ObjectTests

need_gpu()
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
jax = need("jax")


class WithJax(Test):
    device, platform = "cuda:0", "gpu"

    def give(self, array):
        return jax.device_put(array, jax.devices(self.platform)[0])


class Objects(ObjectTests, WithJax):
    def test_jax_takes_our_tensors_and_is_never_written(self):
        data = self.draw((5, 6))
        array = texsurf.array(self.give(data))
        self.same(jax.dlpack.from_dlpack(array.read()), data)
        self.assertRaises(TypeError, array.read, self.give(data))

    def test_a_kernel_reads_a_jax_array(self):
        source = 'extern "C" __global__ void twice(float *in, float *out) { *out = 2 * *in; }'
        out = texsurf.empty((1,), "r32f").read()
        texsurf.compile(source)["twice"](self.give(np.float32([4])), out, grid=1, block=1)
        self.same(out, np.float32([8]))


class Ndimage(NdimageTests, WithJax):
    # JAX compiles for every new shape, and has no 64-bit types by default.
    types = ("u1", "i2", "i4", "c8")
    modes = ("constant",)

    def test_an_output_of_64_bits_is_narrowed_as_jax_does_it(self):
        data = self.draw((9, 8))
        self.same(ndimage.shift(self.give(data), 0, np.float64, 0), data)
        self.addCleanup(jax.config.update, "jax_enable_x64", False)
        jax.config.update("jax_enable_x64", True)
        for order in (0, 1):
            self.same(ndimage.shift(self.give(data), 0, np.float64, order), data.astype("f8"))


class NdimageOnHost(Ndimage):
    platform = "cpu"


main()
