"""Times the peers on the rows that its arguments name, and prints a JSON line for each.

It loads its libraries at once, but leaves the GPU alone until its standard input ends.
"""

import contextlib
import functools
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from . import npp
from .device import cold_us, generator, load, scenery
from .rows import JOBS
from .tasks import Task, tasks_of

MODULES = ["cupyx.scipy.ndimage", "scipy.ndimage", "torch.nn.functional"]
BYTES_PER_THREAD = 5 << 30  # The device memory that the largest task needs.


@functools.cache
def note(text: str) -> None:
    """Each text is said once."""
    print(text, file=sys.stderr)


def compile_cupy(task: Task) -> None:
    # Whatever fails here fails again when it is timed, and is reported then.
    with contextlib.suppress(Exception):
        job = JOBS[task.family](task)
        if peer := job.peers()["cupy"]():
            job.error_of(peer)


def compile_ahead(tasks: list[Task]) -> None:
    """CuPy compiles a kernel for each task, which takes far longer than timing it."""
    cupy = load("cupy")
    generator()
    scenery()
    threads = min(len(os.sched_getaffinity(0)), cupy.cuda.Device().mem_info[0] // BYTES_PER_THREAD)
    with ThreadPoolExecutor(max(threads, 1)) as pool:
        pool.map(compile_cupy, [task for task in tasks if task.family != "mips"])
    cupy.get_default_memory_pool().free_all_blocks()


@functools.cache
def time_task(task: Task) -> dict[str, dict[str, Any]]:
    """Each peer's time and any failure. To leave out a wrong result's time would flatter us."""
    job = JOBS[task.family](task)
    results: dict[str, dict[str, Any]] = {}
    for library, prepare in job.peers().items():
        try:
            if not (peer := prepare()):
                continue
            error = job.error_of(peer)
            results[library] = {"us": cold_us(peer.work), "spares_prefilter": peer.spares_prefilter}
            if not error <= peer.tolerance:
                results[library]["failure"] = f"its result is off by {error:.3g}; its time counts"
        except (ImportError, NotImplementedError) as missing:
            note(f"left out: {missing}")
        except Exception as failure:
            # After a fault of the GPU this raises too, and a new process takes the other rows.
            load("cupy").cuda.Device().synchronize()
            results[library] = {"failure": repr(failure)}
    return results


def time_row(name: str) -> dict[str, dict[str, Any]]:
    """A peer's time is the sum over the row's tasks."""
    timed = [time_task(task) for task in tasks_of(name)]
    peers = {}
    for library in timed[0]:
        if all(library in results for results in timed):
            parts = [results[library] for results in timed]
            failed = [part for part in parts if "failure" in part]
            peers[library] = failed[0] if failed else parts[0] | {"us": sum(p["us"] for p in parts)}
    return peers


def main(names: list[str]) -> None:
    for module in MODULES:
        with contextlib.suppress(ImportError):
            load(module)
    with contextlib.suppress(ImportError):
        npp.library()
    sys.stdin.read()

    compile_ahead(list(dict.fromkeys(task for name in names for task in tasks_of(name))))
    runtime = load("cupy").cuda.runtime
    device = runtime.getDeviceProperties(runtime.getDevice())["name"].decode()
    for name in names:
        print(json.dumps({"name": name, "device": device, "peers": time_row(name)}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
