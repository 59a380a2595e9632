#!/usr/bin/env python3
"""Times whole calls of the Python package beside its peers', on random data.

python-speed.py launch           a checked launch beside CuPy's, on the host
python-speed.py ndimage [CASE]   beside cupyx.scipy.ndimage; such as 256x256 or 99x99x99,int16,wrap
python-speed.py points [CASE]    the same for map_coordinates, at several kinds of points
python-speed.py dask             beside dask-image, from Zarr to Zarr on two processes
"""

import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module as load
from typing import Any

import numpy as np

texsurf, ours = load("texsurf"), load("texsurf.ndimage")

SIZES = ["256x256", "4096x4096", "256x256x256", "1024x1024x1024"]
POINTS: dict[str, dict[str, float]] = {
    "smooth": {"scale": 0.98},
    "outside": {"scale": 2.5},
    "scattered": {"scale": 0, "scatter": 1},
    "spilling": {"scale": 0, "scatter": 1.2},
}
KERNEL = """
extern "C" __global__ void shade(cudaTextureObject_t in, cudaSurfaceObject_t copy, float *out,
                                 float gain)
{
    float value = gain * tex2D<float>(in, 0, 0);
    surf2Dwrite(value, copy, 0, 0);
    *out = value;
}
"""

Pair = list[Callable[[], Any]]
Calls = dict[str, Pair]


def seconds(work: Callable[[], object], wait: Callable[[], object], repeats: int = 1) -> float:
    wait()
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    if repeats == 1:
        wait()
    return (time.perf_counter() - start) / repeats


def time_launch() -> None:
    """Runs are shorter than the driver's queue, so that only the host's time counts."""
    cupy = load("cupy")
    texture, surface = (
        texsurf.empty((4, 4), "r32f").texture(),
        texsurf.empty((4, 4), "r32f").surface(),
    )
    out, gain, handles = cupy.empty(1, "f4"), np.float32(2), (texture.handle, surface.handle)
    checked, raw = texsurf.compile(KERNEL)["shade"], cupy.RawKernel(KERNEL, "shade")
    launches = {
        "texsurf": lambda: checked(texture, surface, out, gain, grid=(1,), block=(1,)),
        "cupy": lambda: raw((1,), (1,), (handles[0], handles[1], out, gain)),
    }
    wait = cupy.cuda.Device().synchronize
    rounds = [[seconds(work, wait, 200) for work in launches.values()] for _ in range(50)]
    for name, times in zip(launches, zip(*rounds, strict=True), strict=True):
        usual, best = 1e6 * statistics.median(times), 1e6 * min(times)
        print(f"{name:8} {usual:.2f} us a launch, at best {best:.2f}")


def turn_about_centre(shape: tuple[int, ...]) -> tuple[Any, Any]:
    matrix = np.linalg.qr(np.random.default_rng(1).normal(size=(len(shape),) * 2))[0]
    centre = (np.array(shape) - 1) / 2
    return matrix, centre - matrix @ centre


class Case:
    """Both libraries get the very same arguments, and the arrays among them are on the GPU."""

    def __init__(self, words: str) -> None:
        defaults = ["", "float32", "constant"][words.count(",") + 1 :]
        size, dtype, self.mode = [*words.split(","), *defaults]
        self.shape, self.numbers = tuple(map(int, size.split("x"))), np.promote_types(dtype, "f4")
        self.random = load("cupy").random.default_rng(0)
        data = self.random.random(self.shape, dtype="f4")
        data *= 1 if np.dtype(dtype).kind in "fc" else 100
        self.data = data.astype(dtype, copy=False)

    def points(self, scale: float = 1, jitter: float = 0, scatter: float = 0) -> Any:
        """The indices, scaled about the centre, and moved by elements and by shares of an axis."""
        points = load("cupy").indices(self.shape, dtype=np.finfo(self.numbers).dtype)
        for along, size in zip(points, self.shape, strict=True):
            along *= scale
            along += (1 - scale - scatter) * (size - 1) / 2
            along += (jitter + scatter * (size - 1)) * self.random.random(self.shape, dtype="f4")
        return points

    def both(self, name: str, *args: Any, **options: Any) -> Pair:
        functions = getattr(ours, name), getattr(load("cupyx.scipy.ndimage"), name)
        return [partial(call, self.data, *args, mode=self.mode, **options) for call in functions]


def call_each_function(case: Case) -> Iterator[Calls]:
    matrix, offset = turn_about_centre(case.shape)
    arguments: dict[str, list[Any]] = {
        "affine_transform": [load("cupy").asarray(matrix), tuple(offset.tolist())],
        "map_coordinates": [case.points(jitter=4)],
        "rotate": [20],
        "shift": [2.3],
        "zoom": [1.2],
    }
    yield {
        f"{name} {order}": case.both(name, *args, order=order)
        for (name, args), order in itertools.product(arguments.items(), (0, 1, 3))
    } | {"spline_filter": case.both("spline_filter", output=case.numbers)}


def call_at_each_kind_of_points(case: Case) -> Iterator[Calls]:
    """One kind at a time, since the points are larger than the data."""
    for kind, options in POINTS.items():
        call = partial(case.both, "map_coordinates", case.points(**options))
        calls = {f"{kind} {order}": call(order=order) for order in (0, 1, 3)}
        yield calls | {f"{kind} 3, filtered": call(order=3, prefilter=False)}


def compare_calls(pair: Pair) -> tuple[float, float, float]:
    """The median times in turns, each until the GPU is idle, and the share of unequal results."""
    wait = load("cupy").cuda.Device().synchronize
    mine, other = (work().ravel()[::101].get() for work in pair)
    unequal = abs(mine.astype(complex) - other) > (1e-3 if mine.dtype.kind in "fc" else 1)
    rounds: list[list[float]] = []
    while len(rounds) < 101 and (len(rounds) < 3 or np.sum(rounds) < 0.02):
        rounds.append([seconds(work, wait) for work in pair])
    our_time, their_time = np.median(rounds, 0)
    return our_time, their_time, unequal.mean()


def time_beside_cupy(list_calls: Callable[[Case], Iterator[Calls]], *cases: str) -> None:
    cupy = load("cupy")
    ratios: list[float] = []
    print(cupy.cuda.runtime.getDeviceProperties(0)["name"].decode(), "CuPy", cupy.__version__)
    print(f"{'call and order':24}{'texsurf us':>12}{'cupy us':>12}{'ratio':>7}  unequal")
    for case in cases or SIZES:
        print(case)
        first = len(ratios)
        for calls in list_calls(Case(case)):
            # CuPy compiles a kernel for each call and size, which takes far longer than timing it.
            if cupy.get_default_memory_pool().used_bytes() < 1 << 30:
                with ThreadPoolExecutor(16) as pool:
                    list(pool.map(lambda work: work().shape, itertools.chain(*calls.values())))
            for name in list(calls):
                mine, other, unequal = compare_calls(calls.pop(name))
                ratios.append(other / mine)
                times = f"{1e6 * mine:12.1f}{1e6 * other:12.1f}"
                print(f"{name:24}{times}{other / mine:7.3f}  {unequal:.0e}")
        print_summary(ratios[first:])
        cupy.get_default_memory_pool().free_all_blocks()
    print("all")
    print_summary(ratios)


def print_summary(ratios: list[float]) -> None:
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}")


def time_dask(size: str = "256x256x256") -> None:
    arrays, distributed = load("dask.array"), load("distributed")
    shape = tuple(map(int, size.split("x")))
    peers = {"texsurf": ours, "dask-image": load("dask_image.ndinterp")}
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with tempfile.TemporaryDirectory() as folder, distributed.Client(**options):
        arrays.random.default_rng(0).random(shape, "f4", chunks=64).to_zarr(f"{folder}/source")
        source = arrays.from_zarr(f"{folder}/source")

        def work(module: Any, order: int) -> None:
            lazy = module.affine_transform(
                source, *turn_about_centre(shape), order=order, prefilter=True
            )
            lazy.to_zarr(tempfile.mkdtemp(dir=folder) + "/target")

        for order, (name, module) in itertools.product((1, 3), peers.items()):
            least = min(seconds(partial(work, module, order), bool) for _ in range(2))
            print(f"order {order} {name:12}{least:6.1f} s")


if __name__ == "__main__":
    jobs: dict[str, Any] = {
        "launch": time_launch,
        "ndimage": partial(time_beside_cupy, call_each_function),
        "points": partial(time_beside_cupy, call_at_each_kind_of_points),
        "dask": time_dask,
    }
    if len(sys.argv) < 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])
