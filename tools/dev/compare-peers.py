#!/usr/bin/env python3
"""Times texsurf's resampling and tomography beside CuPy, PyTorch and ASTRA, on one GPU.

All data is random and on the device, and every result is verified. A peer that is not installed is
left out with a note. The exit status is 1 if a result is wrong, and 0 whatever the ratios are.
"""

import argparse
import importlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The arrays of three libraries, none of which need be installed.
Array = Any

SIDE = 512
ROUNDS = 5


@dataclass
class Row:
    name: str
    ms: float
    peer: str
    peer_ms: float
    goal: float  # The least speed-up that is aimed at.


def load(name: str) -> Any:
    return importlib.import_module(name)


def median_ms(work: Callable[[], object]) -> float:
    """By the host's clock, from an idle device to an idle device, after a round to warm up."""
    times = []
    for _ in range(1 + ROUNDS):
        load("cupy").cuda.Device().synchronize()
        start = time.perf_counter()
        work()
        load("cupy").cuda.Device().synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def verify(what: str, got: Array, expected: Array, tolerance: float) -> None:
    error = float(abs(got - expected).max())
    if not error <= tolerance:
        sys.exit(f"{what} is wrong by {error:g}")


def bench_rows(build: Path) -> dict[str, Any]:
    command = [str(build / "texsurf"), "bench", "--json", "resample-linear", "resample-cubic"]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {row["name"]: row for row in result["rows"]}


def example_ms(build: Path, name: str) -> float:
    """The filter and the backprojection of an example, which checks its own result."""
    source = Path(__file__).resolve().parents[2]
    with tempfile.TemporaryDirectory() as folder:
        text = subprocess.check_output(
            [build / "docs/examples" / name, "--full"],
            cwd=folder,
            env={**os.environ, "builddir": str(build), "srcdir": str(source)},
            text=True,
        )
    print(f"{name}: {'; '.join(text.splitlines()[:3])}", file=sys.stderr)
    return sum(float(ms) for ms in re.findall(r"([0-9.]+) ms", text))


class Rotation:
    """The work of the resampling rows, in SciPy's terms: z, y, x, and centres at whole numbers."""

    def __init__(self) -> None:
        numpy, cupy = load("numpy"), load("cupy")
        turn = load("scipy.spatial.transform").Rotation.from_euler("xyz", [20, 30, 40], True)
        self.matrix = turn.as_matrix()[::-1, ::-1].copy()
        self.offset = (SIDE - 1) / 2 * (1 - self.matrix.sum(axis=1))
        self.volume = cupy.random.default_rng(0).random((SIDE,) * 3, dtype=numpy.float32)

    def check(self, what: str, result: Array, order: int) -> None:
        """Against SciPy on the CPU, in a box at the centre, which the rotation keeps there."""
        outer, inner = slice(SIDE // 2 - 40, SIDE // 2 + 40), slice(SIDE // 2 - 8, SIDE // 2 + 8)
        offset = self.offset + self.matrix.sum(axis=1) * inner.start - outer.start
        expected = load("scipy.ndimage").affine_transform(
            self.volume[outer, outer, outer].get(), self.matrix, offset, (16,) * 3, order=order
        )
        verify(what, result[inner, inner, inner].get(), expected, 1e-3)

    def cupy_ms(self, order: int, modes: list[str]) -> float:
        """In the fastest of the modes."""
        cupy, ndimage = load("cupy"), load("cupyx.scipy.ndimage")
        matrix = cupy.asarray(load("numpy").column_stack([self.matrix, self.offset]))
        result = cupy.empty_like(self.volume)

        def in_mode(mode: str) -> float:
            ms = median_ms(
                lambda: ndimage.affine_transform(
                    self.volume, matrix, output=result, order=order, mode=mode
                )
            )
            self.check(f"CuPy's order {order}", result, order)
            print(f"CuPy, order {order}, {mode}: {ms:.3f} ms", file=sys.stderr)
            return ms

        return min(map(in_mode, modes))

    def torch_ms(self) -> float:
        """Without the making of the grid."""
        torch = load("torch")
        volume = torch.from_dlpack(self.volume)[None, None]
        theta = torch.zeros(1, 3, 4, device=volume.device)
        theta[0, :, :3] = torch.from_numpy(self.matrix[::-1, ::-1].copy())
        grid = torch.nn.functional.affine_grid(theta, volume.shape, align_corners=False)

        def sample() -> Array:
            return torch.nn.functional.grid_sample(volume, grid, align_corners=False)

        self.check("PyTorch's result", load("cupy").from_dlpack(sample()[0, 0]), 1)
        return median_ms(sample)


def resampling(build: Path) -> list[Row]:
    ours = bench_rows(build)
    linear, cubic = (ours[f"resample-{name}"]["us"] / 1e3 for name in ("linear", "cubic"))
    rotation = Rotation()
    rows = [
        Row("resample-linear", linear, "copy", ours["resample-linear"]["limit_us"] / 1e3, 1 / 1.5),
        Row(
            "resample-linear", linear, "CuPy", rotation.cupy_ms(1, ["constant", "grid-constant"]), 3
        ),
        Row("resample-cubic", cubic, "CuPy", rotation.cupy_ms(3, ["constant", "reflect"]), 4),
    ]
    try:
        rows.insert(2, Row("resample-linear", linear, "PyTorch", rotation.torch_ms(), 3))
    except ImportError as missing:
        print(f"left out: {missing}", file=sys.stderr)
    return rows


def astra_ms(geometry: dict[str, Any], size: tuple[int, int, int]) -> float:
    """ASTRA's backprojection alone, with no filter."""
    astra, cupy = load("astra"), load("cupy")
    projector = astra.create_projector("cuda3d", geometry, astra.create_vol_geom(*size))
    rays = cupy.random.default_rng(0).random(astra.geom_size(geometry), dtype=cupy.float32)
    volume = cupy.zeros(size[::-1], cupy.float32)
    ms = median_ms(lambda: astra.projector3d.direct_BP(projector, rays, out=volume))

    # Near the centre every view meets the detector, so the sums follow the rays' mean.
    centre = tuple(slice(length // 2 - 16, length // 2 + 16) for length in volume.shape)
    sums = volume[centre].copy()
    astra.projector3d.direct_BP(projector, cupy.ones_like(rays), out=volume)
    verify("ASTRA's result", sums / volume[centre], 0.5, 0.08)
    return ms


def tomography(build: Path) -> list[Row]:
    astra, numpy = load("astra"), load("numpy")
    half_turn = numpy.linspace(0, numpy.pi, 1024, endpoint=False)
    parallel = astra.create_proj_geom("parallel3d", 1, 1, 64, 1024, half_turn)
    cone = astra.create_proj_geom("cone", 1.5, 1.5, 768, 768, 2 * half_turn[::2], 1024, 512)
    return [
        Row(name, example_ms(build, name), "ASTRA", astra_ms(geometry, size), goal)
        for name, geometry, size, goal in (
            ("parallel-beam", parallel, (1024, 1024, 64), 1.9),
            ("cone-beam", cone, (SIDE, SIDE, SIDE), 1.1),
        )
    ]


def print_table(rows: list[Row]) -> None:
    print(f"{'row':16}{'ms':>9}  {'beside':8}{'ms':>9}{'speed-up':>10}{'goal':>8}")
    for row in rows:
        ratio = row.peer_ms / row.ms
        print(
            f"{row.name:16}{row.ms:9.3f}  {row.peer:8}{row.peer_ms:9.3f}{ratio:9.2f}x"
            f"{row.goal:7.2f}x  {'met' if ratio >= row.goal else 'MISSED'}"
        )


def main() -> None:
    parts = {"resampling": resampling, "tomography": tomography}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, after `make check`")
    parser.add_argument("--only", choices=parts, help="time one half")
    args = parser.parse_args()

    rows: list[Row] = []
    for name in [args.only] if args.only else parts:
        try:
            rows += parts[name](args.build.resolve())
        except ImportError as missing:
            print(f"{name} is left out: {missing}", file=sys.stderr)
        except (OSError, subprocess.CalledProcessError) as failure:
            sys.exit(f"{name}: {failure}")
    if not rows:
        sys.exit("nothing could be compared")
    print_table(rows)


if __name__ == "__main__":
    main()
