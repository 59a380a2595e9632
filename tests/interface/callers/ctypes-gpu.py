"""A texture and a launch from Python, through ctypes alone, with the kernel of an example."""

import os
import random
import subprocess
import sys
import unittest
from contextlib import ExitStack
from ctypes import c_float, c_size_t, c_uint64, sizeof

import binding as ts

WIDTH = 1000
PTX = os.path.join(os.environ.get("srcdir", "."), "docs", "examples", "texture-arguments.ptx")


class Launches(unittest.TestCase):
    def own(self, *args):
        return self.objects.enter_context(ts.owned(*args))

    def setUp(self):
        self.objects = ExitStack()
        self.addCleanup(self.objects.close)
        context = self.own("context", "context_create", None)
        module = self.own("module", "module_load_file", context, os.fsencode(PTX))
        self.kernel = self.own("kernel", "module_get_kernel", module, b"sum")
        self.out = self.own("buffer", "buffer_create", context, ts.BufferDesc(size=4 * WIDTH))

        self.texels = (c_float * WIDTH)(*random.Random(1).sample(range(4096), WIDTH))
        desc = ts.ArrayDesc(shape=ts.SHAPE_1D, format=ts.FORMAT_R32F, width=WIDTH)
        array = self.own("array", "array_create", context, desc)
        ts.call("array_write", array, None, ts.in_host(self.texels), None)
        self.texture = self.own("texture", "texture_create", array, None, None)

    def launch(self, count):
        args = (ts.Arg * 5)(
            ts.kernel_arg("texture", self.texture),
            ts.kernel_arg("u64", c_uint64(0)),
            ts.kernel_arg("i32", 0),
            ts.kernel_arg("u32", WIDTH),
            ts.kernel_arg("buffer", self.out),
        )
        launch = ts.Launch(extent=(WIDTH,))
        ts.call("kernel_launch", self.kernel, launch, args, c_size_t(count), None)

    def test_a_kernel_fetches_the_texels(self):
        self.launch(5)
        fetched = (c_float * WIDTH)()
        ts.call("buffer_read", self.out, c_uint64(0), fetched, c_uint64(sizeof(fetched)), None)
        self.assertEqual(list(fetched), list(self.texels))

    def test_a_missing_argument_is_refused(self):
        with self.assertRaises(ts.Error) as refused:
            self.launch(4)
        self.assertEqual(refused.exception.status, ts.E_INVALID)


if __name__ == "__main__":
    need_gpu = os.path.join(os.environ.get("builddir", "."), "tests", "support", "need-gpu")
    sys.exit(subprocess.call([need_gpu]) or unittest.main())
