"""The GPU through CuPy: random data and clocks."""

import functools
import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

# The arrays of several libraries, none of which need be installed.
Array = Any
Work = Callable[[], Array]

ROUNDS = 5
FEWEST_ROUNDS = 3
BUDGET_US = 10_000  # Slow work stops at the fewest rounds.
EVICTOR_BYTES = 256 << 20
PAUSE_CYCLES = 1_000_000
PAUSE = """
extern "C" __global__ void spin(long long cycles)
{
    long long end = clock64() + cycles;
    while (clock64() < end) {}
}
"""


class WrongResult(Exception):
    pass


def load(name: str) -> Any:
    return importlib.import_module(name)


@functools.cache
def generator() -> Any:
    return load("cupy").random.default_rng(0)


def noise(shape: tuple[int, ...], dtype: str) -> Array:
    """Floats lie between 0 and 1, and integers anywhere."""
    values = generator().random(shape, dtype="float32")
    values *= value_of_one(dtype)
    return values.astype(dtype, copy=False)


def value_of_one(dtype: str) -> int:
    return {"uint8": 255, "uint16": 65535}.get(dtype, 1)


def host_clock_ms(work: Work) -> float:
    """From an idle device to an idle device, after a round to warm up."""
    times = []
    for _ in range(1 + ROUNDS):
        load("cupy").cuda.Device().synchronize()
        start = time.perf_counter()
        work()
        load("cupy").cuda.Device().synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[1:])


@functools.cache
def scenery() -> tuple[Array, Any]:
    return noise((EVICTOR_BYTES // 4,), "float32"), load("cupy").RawKernel(PAUSE, "spin")


def cold_us(work: Work) -> float:
    """By events from an empty cache, as the benchmark does. A pause hides Python's share."""
    cupy = load("cupy")
    evictor, pause = scenery()
    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    times: list[float] = []
    while len(times) < (ROUNDS if sum(times) < BUDGET_US else FEWEST_ROUNDS):
        evictor.max()
        pause((1,), (1,), (cupy.int64(PAUSE_CYCLES),))
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(1e3 * float(cupy.cuda.get_elapsed_time(start, end)))
    return statistics.median(times)
