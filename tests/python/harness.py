"""Tests the package in $builddir, or without that variable the one that is installed."""

import importlib
import os
import sys
import unittest
import zlib
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
sys.path.append(str(SOURCE / "tests" / "support"))

from skip import skip  # noqa: E402


def need(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as missing:
        if missing.name != name.partition(".")[0]:
            raise
        skip(missing)


if "builddir" in os.environ:
    folder = os.environ["PYTHONPATH"] = str(Path(os.environ["builddir"], "python"))
    if not Path(folder, "texsurf").exists():
        skip("this build cannot make the Python package")
    sys.path.insert(0, folder)
np = need("numpy")
texsurf = importlib.import_module("texsurf")


def need_gpu():
    if texsurf.device_count() == 0:
        if os.environ.get("REQUIRE_GPU", "0") not in ("", "0"):
            sys.exit("REQUIRE_GPU is set, and there is no GPU")
        skip("there is no GPU")


class Test(unittest.TestCase):
    """A subclass for another framework replaces these three."""

    device = "cpu"

    def give(self, array):
        return array

    def take(self, tensor):
        return np.asarray(tensor)

    def setUp(self):
        self.random = np.random.default_rng(zlib.crc32(self._testMethodName.encode()))

    def draw(self, shape, dtype=np.float32):
        dtype = np.dtype(dtype)
        if dtype.kind in "iu":
            limits = np.iinfo(dtype)
            return self.random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        values = self.random.random(shape)
        if dtype.kind == "c":
            values = values + 1j * self.random.random(shape)
        return (values > 0.5 if dtype.kind == "b" else values).astype(dtype)

    def same(self, tensor, expected):
        got = np.asarray(tensor) if isinstance(tensor, texsurf.Tensor) else self.take(tensor)
        self.assertEqual((got.shape, got.dtype), (expected.shape, expected.dtype))
        np.testing.assert_array_equal(got, expected)

    def refused(self, rule, function, *args, **options):
        with self.assertRaises(texsurf.Error) as caught:
            function(*args, **options)
        self.assertEqual(caught.exception.rule, rule, caught.exception)
        return caught.exception


def main():
    result = unittest.main(exit=False).result
    if not result.wasSuccessful() or not result.testsRun:
        sys.exit(1)
    if result.skipped:
        reasons = "; ".join(sorted({reason for _, reason in result.skipped}))
        skip(f"{len(result.skipped)} of the tests, and the others passed: {reasons}")
