"""The tomography examples beside ASTRA."""

import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from .device import WrongResult, host_clock_ms, load


def example_ms(build: Path, name: str) -> float:
    """The filter and the backprojection of an example, which checks its own result."""
    source = Path(__file__).resolve().parents[3]
    with tempfile.TemporaryDirectory() as folder:
        text = subprocess.check_output(
            [build / "docs/examples" / name, "--full"],
            cwd=folder,
            env={**os.environ, "builddir": str(build), "srcdir": str(source)},
            text=True,
        )
    print(f"{name}: {'; '.join(text.splitlines()[:3])}", file=sys.stderr)
    return sum(float(ms) for ms in re.findall(r"([0-9.]+) ms", text))


def astra_ms(geometry: dict[str, Any], size: tuple[int, int, int]) -> float:
    """ASTRA's backprojection alone, with no filter."""
    astra, cupy = load("astra"), load("cupy")
    projector = astra.create_projector("cuda3d", geometry, astra.create_vol_geom(*size))
    rays = cupy.random.default_rng(0).random(astra.geom_size(geometry), dtype=cupy.float32)
    volume = cupy.zeros(size[::-1], cupy.float32)
    ms = host_clock_ms(lambda: astra.projector3d.direct_BP(projector, rays, out=volume))

    # Near the centre every view meets the detector, so the sums follow the rays' mean.
    centre = tuple(slice(length // 2 - 16, length // 2 + 16) for length in volume.shape)
    sums = volume[centre].copy()
    astra.projector3d.direct_BP(projector, cupy.ones_like(rays), out=volume)
    error = float(abs(sums / volume[centre] - 0.5).max())
    if not error <= 0.08:
        raise WrongResult(f"ASTRA's result is wrong by {error:g}")
    return ms


def compare(build: Path) -> None:
    astra = load("astra")
    half_turn = load("numpy").linspace(0, math.pi, 1024, endpoint=False)
    parallel = astra.create_proj_geom("parallel3d", 1, 1, 64, 1024, half_turn)
    cone = astra.create_proj_geom("cone", 1.5, 1.5, 768, 768, 2 * half_turn[::2], 1024, 512)
    for name, geometry, size, aim in (
        ("parallel-beam", parallel, (1024, 1024, 64), 1.9),
        ("cone-beam", cone, (512, 512, 512), 1.1),
    ):
        ours, theirs = example_ms(build, name), astra_ms(geometry, size)
        print(
            f"{name}: {ours:.3f} ms, {theirs / ours:.2f}x as fast as ASTRA's {theirs:.3f} ms; "
            f"the aim is {aim}x: {'met' if theirs / ours >= aim else 'MISSED'}"
        )
