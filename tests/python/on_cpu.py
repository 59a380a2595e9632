"""The package with every GPU hidden, which gives the same results on any machine."""

import os

from binding_tests import BindingTests
from harness import Test, main, np, texsurf
from ndimage_tests import ArgumentTests, NdimageTests, OutputTests
from object_tests import ObjectTests


class Objects(BindingTests, ObjectTests, Test):
    def test_without_a_gpu_the_twin_is_the_default(self):
        array = texsurf.array(np.zeros(4, np.uint8))
        self.assertEqual((texsurf.device_count(), array.device), (0, "cpu"))
        self.assertIn(self.refused(None, array.to, "cuda").status, ("no-driver", "no-device"))
        self.refused(None, texsurf.compile, "")
        self.refused(None, lambda: array.texture().handle)


class Ndimage(NdimageTests, OutputTests, ArgumentTests, Test):
    pass


os.environ["CUDA_VISIBLE_DEVICES"] = ""
main()
