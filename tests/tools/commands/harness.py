"""Runs the built command as a user would, in a folder of its own."""

import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import files

TEXSURF = os.path.abspath(os.environ.get("TEXSURF", "texsurf"))


class CommandTest(unittest.TestCase):
    # With every GPU hidden, the results are the same on any machine.
    environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.random = random.Random(self.id())

    def start(self, line, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        words = [TEXSURF, *shlex.split(line)]
        return subprocess.Popen(words, cwd=self.folder, env=self.environment, **options)

    def texsurf(self, line, status=0, stdin=b"", **options):
        """Runs a command line that must end with `status`, and returns its two outputs."""
        with self.start(line, stdin=subprocess.PIPE, **options) as process:
            out, notes = process.communicate(stdin, timeout=120)
        self.assertEqual(process.returncode, status, f"texsurf {line}\n{notes}")
        return out, notes.decode()

    def text(self, line, **options):
        return self.texsurf(line, **options)[0].decode()

    def notes(self, line, **options):
        return self.texsurf(line, **options)[1]

    def objects(self, line, **options):
        return [json.loads(row) for row in self.text(line + " --json", **options).splitlines()]

    def refused(self, line, *words, status=1, **options):
        """The line must fail, say each of `words`, and leave no output of any kind."""
        before = self.listing()
        out, notes = self.texsurf(line, status=status, **options)
        for word in words:
            self.assertIn(word, notes, line)
        self.assertFalse(out, line)
        self.assertEqual(self.listing(), before, line)

    def misused(self, line, *words):
        self.refused(line, *words, status=2)

    def listing(self):
        return {path.name: path.is_file() and path.read_bytes() for path in self.folder.iterdir()}

    def write(self, name, data):
        (self.folder / name).write_bytes(data)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def read_npy(self, name):
        return files.read_npy(self.read(name))

    def random_bytes(self, count):
        return list(self.random.randbytes(count))

    def write_photo(self, name="photo.png", width=13, height=6):
        """Writes a random RGB picture, and returns its values with an opaque alpha."""
        values = self.random_bytes(width * height * 3)
        self.write(name, files.png(width, height, 3, values))
        return [value for at in range(0, len(values), 3) for value in (*values[at : at + 3], 255)]


def main(**options):
    """Runs the tests of the calling script, which passes only if none of them was skipped."""
    result = unittest.main(exit=False, **options).result
    if not result.wasSuccessful() or not (result.testsRun or result.skipped):
        sys.exit(1)
    if result.skipped:
        reasons = "; ".join(sorted({reason for _, reason in result.skipped}))
        print(f"skipped: {len(result.skipped)} of the tests, and the others passed: {reasons}")
        sys.exit(77)


def main_on_gpu():
    """The same, for tests that need a GPU."""
    probe = subprocess.run([TEXSURF, "devices"], stdout=subprocess.DEVNULL)
    if probe.returncode != 0:
        need_gpu = Path(os.environ.get("builddir", "."), "tests/support/need-gpu")
        sys.exit(subprocess.call([need_gpu]) or 1)
    main()
