"""Images larger than the GPU or than memory. The double runs no kernel, so gpu.py checks values."""

import itertools
import math
import os
import pty
import re
import resource
import signal
import struct
from pathlib import Path

import files
from convert_tests import as_in_a_terminal
from harness import CommandTest

SANITIZED = "-fsanitize" in os.environ.get("CFLAGS", "")  # Its shadow memory passes any limit.


def limit_data():
    """Counts all memory that can be written, except for shared mappings of files."""
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (160 << 20, 160 << 20))


def write_sparse_npy(path, descr, shape, numbers, fortran_order=False):
    """An array of zeros, but for the bytes that `numbers` has by index."""
    header = repr({"descr": descr, "fortran_order": fortran_order, "shape": shape}).encode()
    size, step = int(descr[2:]), -1 if fortran_order else 1
    with open(path, "wb") as file:
        file.write(b"\x93NUMPY\1\0\x76\0" + header.ljust(117) + b"\n")
        file.truncate(128 + size * math.prod(shape))
        for index, number in numbers.items():
            position = 0
            for length, at in zip(shape[::step], index[::step]):
                position = position * length + at
            file.seek(128 + size * position)
            file.write(number)


class InFiles(CommandTest):
    """With no GPU, --gpu-memory still has the result made in its file."""

    def test_a_result_made_in_its_file_is_the_same(self):
        self.write("in.npy", files.npy("u1", (9, 30, 40), self.random_bytes(9 * 30 * 40)))
        for output in (
            "out.npy",
            "out.raw --to-format r16f",
            "out.raw --to-format r16 --to-byte-order big",
            "out.npy --to-format r8-uint",
            "out.npy --to-channels 2",
            "out.ktx2",
            "out.png",
        ):
            line = f"resample in.npy --scale 1.5 -o {output}"
            notes, expected = self.notes(line), self.read(output.split()[0])
            self.assertEqual(
                self.notes(f"{line} --gpu-memory 1MiB").count("out."), notes.count("out.")
            )
            self.assertTrue(self.read(output.split()[0]) == expected, output)

    def test_the_input_may_be_the_output_and_a_failure_keeps_it(self):
        self.write("in.npy", files.npy("u1", (1, 3), [1, 2, 3]))
        line = "resample in.npy -o in.npy --gpu-memory 1MiB --to-size 6x1"
        self.refused(f"{line} --filter area --address wrap-centres", "wrap-centres")
        self.texsurf(line)
        self.assertEqual(self.read_npy("in.npy").values, [1, 1, 2, 2, 3, 3])

    def test_an_input_need_not_fit_in_memory(self):
        with open(self.folder / "vast.raw", "wb") as vast:
            vast.seek((40 << 30) - 1)
            vast.write(b"\7")
        line = "resample vast.raw --shape 3d --size 4096x4096x2560 --format r8 -o out.npy"
        self.texsurf(f"{line} --to-size 5x1x1 --matrix 1,0,0,4091,0,1,0,4095,0,0,1,2559")
        self.assertEqual(self.read_npy("out.npy").values, [0, 0, 0, 0, 7])
        line = "sample vast.raw --shape 3d --size 4096x4096x2560 --format r8-uint --cpu"
        self.assertRegex(self.text(f"{line} --at 4095.5,4095.5,2559.5"), r"\b7\b")

    def test_a_limit_on_file_size_is_a_plain_failure(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.write_photo()
        line = "resample photo.png --scale 9 --gpu-memory 1MiB -o out.npy"
        self.refused(line, "out.npy", preexec_fn=limit_files)

    def test_a_budget_is_a_size_for_a_gpu(self):
        self.write_photo()
        for budget in ("0", "much", "1MiB --cpu", "16384", "1.5", "1.GB", "0x1.8G", "99999999.5TB"):
            self.misused(
                f"resample photo.png --scale 2 -o o.png --gpu-memory {budget}", "--gpu-memory"
            )


class Converted(CommandTest):
    """Each input has just over 256 MiB of texels, of which the last row is resampled."""

    shape = (257, 512, 512)
    line = "resample in.npy --cpu --to-size 512x1x1 --matrix 1,0,0,0,0,1,0,511,0,0,1,256"

    def check_last_row(self, descr, code, fortran_order=False, channels=()):
        row = list(self.random_bytes(512 * math.prod(channels)))
        places = itertools.product([256], [511], range(512), *map(range, channels))
        numbers = {at: struct.pack(descr[0] + code, value) for at, value in zip(places, row)}
        shape = self.shape + channels
        write_sparse_npy(self.folder / "in.npy", descr, shape, numbers, fortran_order)
        notes = self.notes(f"{self.line} -o out.npy", preexec_fn=limit_data)
        values = self.read_npy("out.npy").values
        if channels:
            self.assertEqual(set(values[3::4]), {255})
            del values[3::4]
        self.assertEqual(values, row)
        self.assertEqual(sorted(os.listdir(self.folder)), ["in.npy", "out.npy"])
        return notes

    def test_float64_gives_what_it_does_in_memory(self):
        notes = self.check_last_row("<f8", "d")
        line = f"{self.line} -o - --to-type npy"
        self.assertEqual(self.texsurf(line), (self.read("out.npy"), notes))
        if not SANITIZED:
            self.assertIn("memory", self.notes(line, status=1, preexec_fn=limit_data))

    def test_big_endian_in_fortran_order(self):
        self.check_last_row(">f4", "f", fortran_order=True)

    def test_rgb(self):
        self.check_last_row("<u1", "B", channels=(3,))

    def test_a_failure_leaves_nothing(self):
        numbers = {(9, 0, 0): struct.pack("<q", 1 << 40)}
        write_sparse_npy(self.folder / "in.npy", "<i8", self.shape, numbers)
        notes = self.notes(f"{self.line} -o out.npy", status=1, preexec_fn=limit_data)
        self.assertIn("does not fit int32", notes)
        self.assertEqual(os.listdir(self.folder), ["in.npy"])


class OnDouble(CommandTest):
    double = Path(os.environ.get("builddir", "."), "tests/double").resolve()
    environment = {**os.environ, "LD_LIBRARY_PATH": f"{double}:{os.getenv('LD_LIBRARY_PATH', '')}"}

    def setUp(self):
        if not (self.double / "libcuda.so.1").exists():
            self.skipTest("the driver double is in a build folder")
        super().setUp()
        self.write("in.npy", files.npy("u1", (60, 60, 60), bytes(60**3)))

    def test_what_does_not_fit_goes_brick_by_brick(self):
        line = "resample in.npy --rotate 10,20,30 -o out.npy --device 0"
        self.assertNotIn("brick", self.notes(f"{line} --gpu-memory 500KiB"))
        self.assertIn("brick", self.notes(f"{line} --gpu-memory 400KiB"))
        self.assertIn("brick", self.notes(f"{line} --gpu-memory 1MiB --filter cubic"))
        self.refused(f"{line} --gpu-memory 1KiB", "[resample-budget]", "--gpu-memory")

    def test_a_budget_may_have_a_fraction_and_a_decimal_unit(self):
        line = "resample in.npy --rotate 10,20,30 -o out.npy --device 0 --gpu-memory"
        self.assertNotIn("brick", self.notes(f"{line} 0.42MiB"))
        self.assertIn("brick", self.notes(f"{line} 0.42MB"))
        self.assertNotIn("brick", self.notes(f"{line} 1.5GB"))

    def test_bricks_keep_the_note_on_nan(self):
        self.write("nan.npy", files.npy("f4", (300, 300), [float("nan")] + [0.0] * (300**2 - 1)))
        notes = self.notes("resample nan.npy --scale 2 --filter cubic -o o.npy --gpu-memory 1MiB")
        self.assertIn("brick", notes)
        self.assertIn("NaN or infinite: 1;", notes)

    def test_so_does_what_no_array_holds(self):
        self.write("long.npy", files.npy("u1", (300000,), bytes(300000)))
        self.assertIn("brick", self.notes("resample long.npy --scale 2 -o out.npy --device 0"))
        self.assertIn("brick", self.notes("sample long.npy --at 5 --filter cubic"))

    def test_what_needs_converting_goes_from_the_disk(self):
        write_sparse_npy(self.folder / "wide.npy", "<i8", Converted.shape, {})
        line = "resample wide.npy --scale 0.1 -o out.npy --device 0 --gpu-memory 8MiB"
        self.assertIn("brick", self.notes(line, preexec_fn=limit_data))

    def test_a_cube_goes_in_one_piece(self):
        self.write("cube.npy", files.npy("u1", (6, 60, 60), bytes(6 * 60 * 60)))
        self.refused("resample cube.npy --shape cube --scale 2 -o o.npy --gpu-memory 9KiB", "--cpu")

    def test_bricks_show_a_percentage_and_stop_on_ctrl_c(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        line = "resample in.npy --scale 15 --gpu-memory 12KiB -o out.npy"
        with self.start(line, stderr=terminal, preexec_fn=as_in_a_terminal) as process:
            os.close(terminal)
            shown = b""
            while not re.search(rb"resampling: +[1-9]\d*%", shown):
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(os.listdir(self.folder), ["in.npy"])
