"""The package on a GPU, with PyTorch."""

import gc
import re

from harness import SOURCE, Test, main, need, need_gpu, np, texsurf
from kernel_tests import KernelTests
from ndimage_tests import NdimageTests, OutputTests, ndimage
from object_tests import ObjectTests

need_gpu()
torch = need("torch")


class WithTorch(Test):
    device = "cuda:0"

    def give(self, array):
        return torch.tensor(np.array(array, order="C"), device=self.device)

    def take(self, tensor):
        return torch.as_tensor(tensor).cpu().numpy()


class Objects(ObjectTests, KernelTests, WithTorch):
    def test_the_manuals_kernel(self):
        text = (SOURCE / "docs/python.md").read_text()
        names = {}
        exec(re.search("## Kernels.*?```python\n(.*?)```", text, re.S)[1], names)
        self.same(names["out"], 2 * self.take(names["picture"]))

    def test_tensors_are_shared_in_stream_order(self):
        with torch.cuda.stream(torch.cuda.Stream()):
            data = torch.ones(4096, 4096, device="cuda")
            for _ in range(200):
                data += 1
            array = texsurf.array(data, levels=2)
            array.generate_mips()
            tensor = array.level(1).read()
        self.assertEqual(torch.from_dlpack(tensor).min().item(), 201)

    def test_a_capture_survives_garbage_collection(self):
        data, large = torch.zeros(64, 64, device="cuda"), texsurf.empty((16384, 8192), "r32f")
        ndimage.zoom(data, 2, mode="mirror")
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            del large
            gc.collect()
            out = ndimage.zoom(data, 2, mode="mirror")
        data += 3
        graph.replay()
        np.testing.assert_allclose(self.take(out), 3, 1e-5)


class Ndimage(NdimageTests, OutputTests, WithTorch):
    types = ("u1", "i2", "i4", "i8", "f8", "c8")
    modes = ("constant", "grid-constant")

    def test_gradients_are_not_dropped_quietly(self):
        data = torch.ones(4, 4, device=self.device, requires_grad=True)
        self.assertRaises(NotImplementedError, ndimage.zoom, data, 2)


class NdimageOnHost(Ndimage):
    device = "cpu"


main()
