"""The CPU's filters against SciPy's."""

from harness import CommandTest, main
from scipy_cases import Cases


class OnCpu(Cases, CommandTest):
    device = "--cpu"
    sampled_shapes = [(1,), (2,), (3,), (4,), (5,), (50,), (1, 1), (2, 31), (3, 2, 1), (9, 14, 11)]
    resampled_shapes = [(20000,), (45, 61), (2, 3), (21, 30, 26)]
    convention_shapes = [(23, 31), (12, 17, 14)]


main()
