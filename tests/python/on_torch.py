"""The package on a GPU, with PyTorch."""

import re

from harness import SOURCE, Test, main, need, need_gpu, np, texsurf
from kernel_tests import KernelTests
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


main()
