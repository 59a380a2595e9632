"""What the tests of the types that a build may lack have in common."""

import importlib
import os
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TEXSURF = os.path.abspath(os.environ.get("TEXSURF", "texsurf"))
SOURCE = Path(__file__).resolve().parents[3]
# tools/setup puts OpenImageIO here, since Debian's package brings over a hundred others.
sys.path.append(str(SOURCE / ".deps-python"))
sys.path.append(str(SOURCE / "tests" / "support"))

from skip import skip  # noqa: E402


def peer(name):
    try:
        return importlib.import_module(name)
    except ImportError as missing:
        return skip(missing)


np = peer("numpy")


def need_type(signature, package):
    """Skips if the build lacks the type, once it has seen that the command names the package."""
    done = subprocess.run([TEXSURF, "dump", "-"], input=signature, capture_output=True, check=False)
    if b"[file-package]" in done.stderr:
        assert done.returncode == 1 and package.encode() in done.stderr, done.stderr
        skip(f"this build is without {package}")


def with_alpha(values, opaque):
    return np.concatenate([values, np.full_like(values[..., :1], opaque)], -1)


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class TypeTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.random = np.random.default_rng(1)

    def texsurf(self, line, status=0, **options):
        """Runs the command on the CPU, and keeps what it says in `notes`."""
        environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        words = [TEXSURF, *line.split()]
        done = subprocess.run(words, capture_output=True, env=environment, check=False, **options)
        self.notes = done.stderr.decode()
        self.assertEqual(done.returncode, status, f"{line}\n{self.notes}")
        return done.stdout

    def read(self, line, **options):
        self.texsurf(f"convert {line} -o out.npy", **options)
        return np.load("out.npy")

    def write(self, values, line):
        np.save("in.npy", values)
        return self.texsurf(f"convert in.npy {line}")

    def refused(self, line, *words):
        """The line must fail with those words within 1 GiB, and leave no file."""
        before = set(os.listdir())
        sanitized = "-fsanitize" in os.environ.get("CFLAGS", "")
        self.texsurf(f"convert {line} -o no.npy", 1, preexec_fn=None if sanitized else cap_memory)
        self.assert_noted(*words)
        self.assertEqual(set(os.listdir()), before)

    def assert_noted(self, *words):
        for word in words:
            self.assertIn(word, self.notes)

    def noise(self, shape, dtype):
        if np.dtype(dtype).kind == "f":
            return (self.random.standard_normal(shape) * 100).astype(dtype)
        limits = np.iinfo(dtype)
        return self.random.integers(limits.min, limits.max, shape, dtype, endpoint=True)

    def assert_same(self, got, wanted):
        self.assertEqual((got.shape, got.dtype), (wanted.shape, wanted.dtype))
        np.testing.assert_array_equal(got, wanted)

    def check_ends_and_limit(self, path):
        """A file is the same from a pipe, refused if it is cut short, and held to the limit."""
        data = Path(path).read_bytes()
        whole = self.read(path)
        self.assert_same(self.read("-", input=data), whole)
        self.refused(f"{path} --max-bytes {whole.nbytes - 1}", "[file-limit]")
        for size in (len(data) // 3, len(data) * 2 // 3):
            Path("cut").write_bytes(data[:size])
            self.refused("cut", "cut: ", "byte")

    def check_failed_write(self, path):
        """A write that fails halfway leaves the old file, and nothing else."""
        np.save("in.npy", self.noise((64, 64, 4), "f4"))
        Path(path).write_bytes(b"old")
        before = set(os.listdir())

        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        self.texsurf(f"convert in.npy -o {path}", 1, preexec_fn=limit_files)
        self.assert_noted("File too large")
        self.assertEqual((Path(path).read_bytes(), set(os.listdir())), (b"old", before))
