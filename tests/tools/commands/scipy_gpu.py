"""The GPU's filters against SciPy's."""

import os

from harness import CommandTest, main_on_gpu
from scipy_cases import Cases


class OnGpu(Cases, CommandTest):
    environment = os.environ
    device = "--device 0"
    sampled_shapes = [(3, 2, 1), (23, 5000)]
    resampled_shapes = [(21, 30, 26)]
    convention_shapes = [(12, 17, 14)]


main_on_gpu()
