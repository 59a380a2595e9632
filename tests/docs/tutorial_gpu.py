"""Follows the tutorial on a GPU, and holds each language's picture to the CPU twin's samples."""

import subprocess
import sys

from tutorial import build, main, skip

try:
    import numpy as np
    from PIL import Image
except ImportError as missing:
    skip(missing)


def check_result():
    faded = np.asarray(Image.open("faded.png"))[..., :3]
    height, width = faded.shape[:2]
    v, u = np.meshgrid(*((np.arange(n) + 0.5) / n for n in (height, width)), indexing="ij")
    np.save("at.npy", np.stack([u, v, 5 * u], axis=-1))
    for line in (
        "mips picture.png --format rgba8-srgb -o m.ktx2",
        "sample m.ktx2 --coords at.npy --filter linear --mip-filter linear --normalized -o s.npy",
    ):
        subprocess.run(["texsurf", *line.split(), "--cpu", "--quiet"], check=True)
    light = np.load("s.npy")[..., :3]
    codes = 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    # The kernel works out its coordinates in floats, which can move a weight by one step.
    error = np.abs(faded - codes)
    assert error.mean() < 0.3 and np.mean(error > 1) < 1e-3, (error.mean(), error.max())


status = subprocess.run([build / "tests/support/need-gpu"], check=False).returncode
if status != 0:
    sys.exit(status)
main(on_gpu=True, check_result=check_result)
