#!/usr/bin/env python3
"""Times whole calls of the Python package beside its peers', on random data.

python-speed.py launch           a checked launch beside CuPy's, on the host
python-speed.py ndimage [SIZE]   beside cupyx.scipy.ndimage; sizes such as 256x256
python-speed.py dask             beside dask-image, from Zarr to Zarr on two processes
"""

import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module as load
from typing import Any

import numpy as np

texsurf, ours = load("texsurf"), load("texsurf.ndimage")

SIZES = ["256x256", "4096x4096", "256x256x256", "1024x1024x1024"]
KERNEL = """
extern "C" __global__ void shade(cudaTextureObject_t in, cudaSurfaceObject_t copy, float *out,
                                 float gain)
{
    float value = gain * tex2D<float>(in, 0, 0);
    surf2Dwrite(value, copy, 0, 0);
    *out = value;
}
"""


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


def list_calls(shape: tuple[int, ...]) -> dict[str, tuple[Callable[[], Any], Callable[[], Any]]]:
    """Each library gets the matrix where it wants it, and both compute in float32."""
    cupy, theirs = load("cupy"), load("cupyx.scipy.ndimage")
    data = cupy.random.default_rng(0).random(shape, dtype="f4")
    points = cupy.indices(shape, dtype="f4")
    points += 4 * data
    matrix, offset = turn_about_centre(shape)
    calls: dict[str, tuple[Callable[[], Any], Callable[[], Any]]] = {}
    for name, order in itertools.product(
        ("affine_transform", "map_coordinates", "rotate", "shift", "zoom"), (0, 1, 3)
    ):
        args: Any = {"map_coordinates": [points], "rotate": [20], "shift": [2.3], "zoom": [1.2]}
        mine = args.get(name, [matrix, offset])
        other = args.get(name, [cupy.asarray(matrix), tuple(offset)])
        calls[f"{name} {order}"] = (
            partial(getattr(ours, name), data, *mine, order=order),
            partial(getattr(theirs, name), data, *other, order=order),
        )
    calls["spline_filter"] = (
        partial(ours.spline_filter, data, output=np.float32),
        partial(theirs.spline_filter, data, output=np.float32),
    )
    return calls


def time_ndimage(*sizes: str) -> None:
    """The median of up to 25 calls, each from the call until the GPU is idle."""
    cupy, ratios = load("cupy"), []
    wait = cupy.cuda.Device().synchronize
    print(
        f"{'size':16}{'call and order':20}{'texsurf us':>12}{'cupy us':>12}{'ratio':>7}  over 1e-3"
    )
    for size in sizes or SIZES:
        calls = list_calls(tuple(map(int, size.split("x"))))
        # CuPy compiles a kernel for each call and size, which takes far longer than timing it.
        with ThreadPoolExecutor(1 if len(size) > 11 else 16) as pool:
            list(pool.map(lambda work: work().shape, itertools.chain(*calls.values())))
        for name, pair in calls.items():
            differing = float((abs(pair[0]() - pair[1]()) > 1e-3).mean())
            repeats = int(np.clip(0.05 / seconds(pair[1], wait), 1, 25))
            rounds = [[seconds(work, wait) for work in pair] for _ in range(repeats)]
            mine, other = (1e6 * statistics.median(times) for times in zip(*rounds, strict=True))
            ratios.append(other / mine)
            print(
                f"{size:16}{name:20}{mine:12.0f}{other:12.0f}{other / mine:7.1f}  {differing:.1e}"
            )
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f}, least {min(ratios):.2f}")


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
    jobs: dict[str, Any] = {"launch": time_launch, "ndimage": time_ndimage, "dask": time_dask}
    if len(sys.argv) < 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])
