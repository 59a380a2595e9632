import os
import pty
import re
import resource
import signal
import subprocess
import time

import files
from harness import CommandTest


def as_in_a_terminal():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


class Convert(CommandTest):
    def to_npy(self, options, **run):
        self.texsurf(f"convert {options} -o out.npy", **run)
        return self.read_npy("out.npy")

    def test_rgb_gains_an_alpha_and_survives_every_type(self):
        values = self.write_photo()
        source = "photo.png"
        for target in ("a.ktx2 --to-compression zstd --to-effort 3", "b.DDS", "c.npy", "d.png"):
            self.texsurf(f"convert {source} -o {target}")
            source = target.split()[0]
        self.assertEqual(self.read_npy("c.npy"), ("u1", (6, 13, 4), values))
        self.assertEqual(files.read_png(self.read("d.png")), (13, 6, 4, values))
        self.assertEqual(self.objects("dump a.ktx2")[0]["compression"], "zstd")

    def test_what_is_narrowed_is_noted(self):
        self.write("wide.npy", files.npy("f8", (2,), [0.5, -3]))
        self.assertIn("float64", self.notes("convert wide.npy -o out.npy"))
        self.assertEqual(self.read_npy("out.npy"), ("f4", (2,), [0.5, -3]))

    def test_several_files_in_natural_order(self):
        names = [f"s{number}.png" for number in (10, 9, 1, 100, 2, 11)]
        for name in names:
            self.write(name, files.png(1, 1, 1, [int(name[1:-4])]))
        for option, shape in (("", "2d-layered"), ("--shape 3d", "3d"), ("--shape cube", "cube")):
            self.texsurf(f"convert {' '.join(names)} {option} -o stack.ktx2")
            self.assertEqual(self.objects("dump stack.ktx2")[0]["shape"], shape)
            self.assertEqual(self.to_npy("stack.ktx2"), ("u1", (6, 1, 1), [1, 2, 9, 10, 11, 100]))
        self.write_photo()
        self.refused("convert s1.png photo.png -o mixed.ktx2", "photo.png", "s1.png")
        self.misused("convert s1.png - -o mixed.ktx2", "several files")

    def test_one_level_of_one_layer(self):
        self.write("in.raw", bytes(range(3 * 8 + 3 * 2)))
        source = "in.raw --shape 2d-layered --size 4x2 --layers 3 --levels 2 --format r8"
        self.assertEqual(self.to_npy(f"{source} --layer 1"), ("u1", (2, 4), [*range(8, 16)]))
        self.assertEqual(self.to_npy(f"{source} --level 1"), ("u1", (3, 1, 2), [*range(24, 30)]))
        self.assertEqual(self.to_npy(f"{source} --level 1 --layer 2"), ("u1", (1, 2), [28, 29]))
        self.refused(f"convert {source} --layer 3 -o none.npy", "[layer-range]")
        self.refused(f"convert {source} --level 2 -o none.npy", "[level-range]")

    def test_one_face_of_a_cube(self):
        self.write("in.raw", bytes(range(12 * 4 + 12)))
        source = "in.raw --shape cube-layered --size 2 --layers 2 --levels 2 --format r8"
        self.texsurf(f"convert {source} --layer 1 --face -y -o face.raw")
        self.assertEqual(list(self.read("face.raw")), [36, 37, 38, 39, 48 + 9])
        self.refused(f"convert {source} --face +x -o none.npy", "--layer")
        self.refused(f"convert {source} --slice 0 -o none.npy", "volume", "--layer")
        self.misused(f"convert {source} --face top -o none.npy", "+x, -x")

    def test_one_slice_of_a_volume(self):
        self.write("in.raw", bytes(range(32 + 4)))
        source = "in.raw --shape 3d --size 4x2x4 --levels 2 --format r8"
        self.assertEqual(self.to_npy(f"{source} --slice 3"), ("u1", (2, 4), [*range(24, 32)]))
        self.assertEqual(self.to_npy(f"{source} --level 1 --slice 1"), ("u1", (1, 2), [34, 35]))
        self.refused(f"convert {source} --level 1 --slice 2 -o none.npy", "slices 0 to 1")
        self.refused(f"convert {source} --layer 2 -o none.npy", "--slice")
        self.refused(f"convert {source} --face +x -o none.npy", "cube")

    def test_hints_only_where_they_fit(self):
        self.write_photo()
        self.refused("convert photo.png --size 4x4 -o none.npy", "--to-size")
        line = "convert photo.png --size 4x4 --format rgba8 -o none.npy"
        self.assertNotIn("--to-format", self.notes(line, status=1))

    def test_metadata_is_kept(self):
        self.write("in.ktx2", files.ktx2_r8(2, 2, range(4), {b"KTXorientation": b"ru\0"}))
        self.texsurf("convert in.ktx2 --layer 0 --to-format r16f -o out.ktx2")
        self.assertEqual(self.objects("dump out.ktx2")[0]["metadata"]["KTXorientation"], "ru")

    def test_to_format_converts_and_format_does_not(self):
        self.write("in.npy", files.npy("u1", (3,), [0, 51, 255]))
        self.assertEqual(self.to_npy("in.npy --to-format r16").values, [0, 13107, 65535])
        self.assertEqual(
            self.to_npy("in.npy --format r8-uint --to-format r32f").values, [0, 51, 255]
        )
        self.refused("convert in.npy --format r32f -o none.npy", "--to-format")
        self.refused("convert in.npy --to-format bc4 -o none.dds", "bc4")

    def test_blocks_are_decoded_for_npy(self):
        self.write("green.raw", b"\xe0\x07\xe0\x07\0\0\0\0")
        got = self.to_npy("green.raw --shape 2d --size 3x2 --format bc1")
        self.assertEqual(got, ("f4", (2, 3, 4), [0, 1, 0, 1] * 6))

    def test_raw_data_with_an_offset_and_a_byte_order(self):
        values = [self.random.randrange(65536) for _ in range(24)]
        self.write("scan", b"\x89PNG!" + files.pack("u2", values, ">"))
        source = "scan --shape 3d --size 4x3x2 --format r16 --offset 5 --byte-order big"
        self.assertEqual(self.to_npy(source), ("u2", (2, 3, 4), values))
        self.texsurf(f"convert {source} -o out.raw")
        self.assertEqual(self.read("out.raw"), files.pack("u2", values))
        self.texsurf(f"convert {source} -o out.raw --to-byte-order big")
        self.assertEqual(self.read("out.raw"), files.pack("u2", values, ">"))
        self.misused("convert scan --offset 5 -o none.npy", "--shape")
        self.refused("convert scan --shape 1d --size 99 --format r8 --type raw -o none.npy", "99")

    def test_standard_streams(self):
        values = self.write_photo()
        out, _ = self.texsurf("convert - -o - --to-type npy", stdin=self.read("photo.png"))
        self.assertEqual(files.read_npy(out).values, values)
        self.refused("convert - -o none.npy", "standard input", stdin=self.read("photo.png")[:99])

    def test_a_picture_of_floats(self):
        self.write("in.npy", files.npy("f4", (1, 5), [-10, 0, 20, 100, 245]))
        for option, grey in (
            ("", [0, 10, 30, 110, 255]),
            ("--to-range 0,100", [0, 0, 51, 255, 255]),
        ):
            self.texsurf(f"convert in.npy -o out.png {option}")
            picture = files.read_png(self.read("out.png"))
            self.assertEqual(picture.values[:: picture.channels], grey)

    def test_the_size_limit(self):
        self.write("in.npy", files.npy("u1", (1025,), bytes(1025)))
        self.refused("convert in.npy --max-bytes 1KiB -o none.npy", "1025", "1024", "--max-bytes")
        self.texsurf("convert in.npy --max-bytes 1025 -o out.npy")
        self.write("liar.npy", files.npy("f4", (60000, 60000, 60000), [1]))
        self.refused("convert liar.npy -o none.npy", "liar.npy")

    def test_options_that_do_not_apply(self):
        self.write_photo()
        for options in (
            "-o out.npy --to-range 0,1",
            "-o out.png --to-range 1,1",
            "-o out.dds --to-compression zstd",
            "-o out.ktx2 --to-effort 5",
            "-o out.npy --to-byte-order big",
            "-o out.png --to-type dds",
            "-o out.npy --decoding hardware",
            "-o out.npy --type png --offset 8",
            "-o out.npy --max-bytes 0",
        ):
            self.misused(f"convert photo.png {options}", options.split()[-2])
        self.misused("convert photo.png -o out.gif", "out.gif")
        self.misused("convert photo.png -o -", "--to-type")
        self.misused("convert photo.png out.npy", "-o OUT")


class Outputs(CommandTest):
    def write_noise(self, name):
        """Enough to keep zlib busy for many seconds. Returns how to read it."""
        self.write(name, self.random.randbytes(1 << 20).translate(bytes(range(4)) * 64) * 64)
        return f"{name} --shape 2d --size 8192x8192 --format r8"

    def test_the_output_may_be_the_input(self):
        values = self.write_photo()
        self.texsurf("convert photo.png -o photo.png")
        self.assertEqual(files.read_png(self.read("photo.png")).values, values)

    def test_a_type_that_is_only_read_is_a_misuse_in_every_build(self):
        for name in ("out.jpg", "out.JPEG", "out.hdr"):
            self.misused(f"convert absent.png -o {name}", "only read", "write .png")
        for name in ("jpeg", "hdr"):
            self.misused(f"convert absent.png -o - --to-type {name}", "only read", "write png")

    def test_to_type_overrules_the_extension_of_an_optional_type(self):
        values = self.write_photo()
        for name in ("out.tif", "out.nii.gz", "out.hdr"):
            self.texsurf(f"convert photo.png -o {name} --to-type raw")
            self.assertEqual(list(self.read(name)), values)

    def test_a_bad_destination_is_found_before_the_input_is_read(self):
        self.refused("convert absent.png -o nowhere/out.npy", "folder nowhere")
        (self.folder / "folder.npy").mkdir()
        self.refused("convert absent.png -o folder.npy", "is a folder")

    def test_a_failed_write_keeps_the_old_file(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.write_photo(width=64, height=64)
        self.refused("convert photo.png -o photo.png", "photo.png", preexec_fn=limit_files)

    def test_progress_on_a_terminal_and_an_interrupted_write(self):
        line = f"convert {self.write_noise('noise')} -o old.png --to-effort 3"
        self.write("old.png", b"precious")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with self.start(line, stderr=terminal) as process:
            os.close(terminal)
            shown = b""
            while b"writing: " not in shown:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGTERM)
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual(self.read("old.png"), b"precious")
        self.assertEqual(sorted(os.listdir(self.folder)), ["noise", "old.png"])

    def test_long_work_shows_a_percentage_and_stops_on_ctrl_c(self):
        self.write_photo()
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        line = "resample photo.png --to-size 12000x12000 --filter cubic -o out.png"
        with self.start(line, stderr=terminal, preexec_fn=as_in_a_terminal) as process:
            os.close(terminal)
            shown = b""
            while not re.search(rb"resampling: +\d+%", shown):
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(os.listdir(self.folder), ["photo.png"])

    def test_ctrl_c_ends_the_drawing_of_a_sheet_for_a_link(self):
        self.write("noise", self.random.randbytes(1 << 20) * 128)
        (self.folder / "link.png").symlink_to("out.png")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        line = "convert noise --shape 3d --size 512x512x256 --format r16f -o link.png"

        def prepare():
            """Stands in for a file system on which the output needs a name from the start."""
            as_in_a_terminal()
            os.set_inheritable(os.open(f".texsurf-{os.getpid()}-9.tmp", os.O_CREAT), True)

        with self.start(line, stderr=terminal, preexec_fn=prepare, close_fds=False) as process:
            os.close(terminal)
            shown = b""
            while b"preparing the file" not in shown:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(sorted(os.listdir(self.folder)), ["link.png", "noise"])

    def test_no_progress_in_a_log(self):
        line = f"convert {self.write_noise('noise')} -o out.png --to-effort 3"
        with self.start(line, stdout=subprocess.DEVNULL) as process:
            time.sleep(0.6)
            process.terminate()
            self.assertNotIn(b"\r", process.stderr.read())
