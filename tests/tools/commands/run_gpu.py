"""texsurf run on a GPU, from source and from what nvcc makes of it."""

import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import files
from harness import CommandTest, main_on_gpu

ROOT = Path(__file__).resolve().parents[3]
BLUR = ROOT / "docs/examples/blur.cu"

SOURCE = b"""
#include <texsurf/device.cuh>
#include "scale.h"
using namespace texsurf;

template <class T> __global__ void axpy(T *y, const T *x, T a)
{
    y[thread_position().x] += SCALE * a * x[thread_position().x];
}
template __global__ void axpy<double>(double *, const double *, double);

extern "C" __global__ void mix(texture_2d<float> a, texture_2d<float> b, texture_linear<float> c,
                               surface_3d<r32f> out, float2 at)
{
    int3 p = thread_position();
    out.store(p.x, p.y, p.z, out.load(p.x, p.y, p.z) + a.sample(at.x, at.y) +
                                 b.texel(p.x, p.y) + c.texel(p.z));
}

extern "C" __global__ void crash(int *out)
{
    out[1LL << 40] = 1;
}
"""


def blur(values, width, height, sigma):
    """One channel, by two passes in double."""
    radius = math.ceil(3 * sigma)
    weights = {d: math.exp(-d * d / (2 * sigma * sigma)) for d in range(-radius, radius + 1)}
    total = sum(weights.values())
    for size, lines in ((width, height), (height, width)):
        values = [
            sum(w * values[line * size + min(max(i + d, 0), size - 1)] for d, w in weights.items())
            / total
            for i in range(size)
            for line in range(lines)
        ]
    return values


class OnGpu(CommandTest):
    environment = os.environ

    def setUp(self):
        super().setUp()
        (self.folder / "include").mkdir()
        self.write("include/scale.h", b"#define SCALE (A * B)\n")
        self.write("k.cu", SOURCE)

    def assert_blurred(self, source, result):
        width, height, channels, _ = source
        for channel in range(channels):
            expected = blur(source.values[channel::channels], width, height, 1.5)
            pairs = zip(result.values[channel::channels], expected, strict=True)
            self.assertLess(max(abs(got - wanted) for got, wanted in pairs), 0.501)

    def test_the_blur_of_a_grey_photograph(self):
        camera = Path(os.environ.get("TEXSURF_TEST_FILES", ""), "png/skimage-camera.png")
        stand_in = files.png(67, 45, 1, self.random_bytes(67 * 45))
        self.write("in.png", camera.read_bytes() if camera.exists() else stand_in)
        self.texsurf(f"run {BLUR} blur tex:in.png surf:out=out.png f32:1.5")
        source, result = (files.read_png(self.read(name)) for name in ("in.png", "out.png"))
        print(f"blurred {source.width}x{source.height}", file=sys.stderr)
        self.assert_blurred(source, result)

    def test_the_blur_in_colour_under_the_debugger(self):
        source = files.Picture(13, 6, 4, self.write_photo())
        self.texsurf(f"run {BLUR} blur tex:photo.png surf:out=out.png f32:1.5 -DFORMAT=rgba8 -G")
        self.assert_blurred(source, files.read_png(self.read("out.png")))

    def check_axpy(self, kernels):
        x, y = ([self.random.randrange(10**12) for _ in range(64)] for _ in "xy")
        self.write("x.npy", files.npy("f8", (64,), x))
        self.write("y.npy", files.npy("f8", (64,), y))
        self.texsurf(f"run {kernels} buf:y.npy,out=y.npy buf:x.npy f64:0.5")
        self.assertEqual(list(self.read_npy("y.npy").values), [b + 3 * a for a, b in zip(x, y)])

    def test_an_instance_of_a_template_and_its_ptx(self):
        self.check_axpy("k.cu 'axpy<double>' -I include -DA=2 -D B=3 --save-ptx k.ptx")
        self.check_axpy("k.ptx axpy")

    def test_what_nvcc_makes(self):
        if not shutil.which("nvcc"):
            self.skipTest("nvcc is not installed")
        # A fatbin for the native architecture would hold no PTX to check launches by.
        for kind, arch in (("cubin", "native"), ("fatbin", "sm_75")):
            line = f"nvcc --{kind} -arch={arch} -I include -I {ROOT}/lib/include -DA=2 -DB=3 k.cu"
            subprocess.run(line.split(), cwd=self.folder, check=True)
            self.check_axpy(f"k.{kind} axpy")
            self.refused(f"run k.{kind} axpy null null f32:1", "[arg-size]")
            kernels = self.objects(f"dump k.{kind} --device 0")[0]["kernels"]
            self.assertEqual(sorted(k["plain_name"] for k in kernels), ["axpy", "crash", "mix"])
        self.refused("dump k.cubin", "--device")
        self.refused("run k.fatbin crash tex:size=1,format=r8", "[arg-kind]")

    def test_textures_on_every_kind_of_memory(self):
        b, c, out = (self.random_bytes(count) for count in (35, 6, 210))
        self.write("a.npy", files.npy("f4", (1, 2), [0, 4]))
        self.write("b.npy", files.npy("f4", (5, 7), b))
        self.write("c.npy", files.npy("f4", (6,), c))
        self.write("out.npy", files.npy("f4", (6, 5, 7), out))
        self.texsurf(
            "run k.cu mix tex:a.npy,filter=linear tex:b.npy,memory=pitched tex:c.npy,memory=linear "
            "surf:out.npy,out=out.npy f32:0.75,0.5 -Iinclude -DA=1 -DB=1"
        )
        expected = [value + 1 + b[i % 35] + c[i // 35] for i, value in enumerate(out)]
        self.assertEqual(list(self.read_npy("out.npy").values), expected)

    def test_a_kernel_that_faults_writes_nothing(self):
        line = "run k.cu crash buf:size=4,element=i32,out=out.npy -Iinclude -DA=1 -DB=1"
        self.refused(line, "ILLEGAL_ADDRESS")


main_on_gpu()
