"""The twin gives the same bits however it was compiled. See TWIN_FLAGS in the makefile."""

import os
import subprocess

from harness import CommandTest, main
from verify_tests import RECORDINGS

BUILDS = [
    os.path.abspath(f"{os.environ.get('builddir', '.')}/tests/host/sampler/texsurf-{name}")
    for name in ("slow", "fast")
]


class Flags(CommandTest):
    def run_build(self, build, *words):
        run = subprocess.run([build, *words], cwd=self.folder, capture_output=True)
        self.assertEqual(run.returncode, 0, f"{build} {words}\n{run.stderr.decode()}")
        return run.stdout

    def test_samples(self):
        for build in BUILDS:
            for recording in RECORDINGS:
                self.run_build(build, "verify", "--replay", recording)

    def test_mips_of_random_bits(self):
        for format, size in (("rg32f", 8), ("rgba16f", 8), ("rgba8-srgb", 4), ("r8-snorm", 1)):
            self.write("in.raw", self.random.randbytes(23 * 18 * 11 * size))
            line = f"mips in.raw --shape 3d --size 23x18x11 --format {format} --cpu -o"
            self.texsurf(f"{line} usual.ktx2")
            for build in BUILDS:
                self.run_build(build, *line.split(), "other.ktx2")
                self.assertTrue(self.read("other.ktx2") == self.read("usual.ktx2"), (build, format))


main()
