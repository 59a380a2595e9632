"""The command on a GPU, whose every output must equal the CPU's to the bit."""

import json
import math
import os
from concurrent.futures import ThreadPoolExecutor

import files
from harness import CommandTest, main_on_gpu

# The options, the texels of level 0, and the coordinates and layers in a row.
SHAPES = {
    "1d": ("--size 37", 37, 1, 0),
    "2d": ("--size 71x45", 71 * 45, 2, 0),
    "3d": ("--size 13x10x7", 13 * 10 * 7, 3, 0),
    "1d-layered": ("--size 37 --layers 3", 37 * 3, 1, 3),
    "2d-layered": ("--size 21x10 --layers 3", 21 * 10 * 3, 2, 3),
    "cube": ("--size 11", 11 * 11 * 6, 3, 0),
    "cube-layered": ("--size 11 --layers 2", 11 * 11 * 12, 3, 2),
}


class OnGpu(CommandTest):
    environment = os.environ

    def for_each_shape(self, check):
        """Side by side, since most of a run is spent in starting the driver."""
        with ThreadPoolExecutor(len(SHAPES)) as pool:
            runs = {shape: pool.submit(check, shape) for shape in SHAPES}
        for shape, run in runs.items():
            with self.subTest(shape):
                run.result()

    def write_texels(self, texel_bytes):
        """Writes random raw data for every shape, under the shape's name."""
        for shape, (_, texels, _, _) in SHAPES.items():
            self.write(shape, self.random.randbytes(texels * texel_bytes))

    def assert_same_on_both(self, line, output):
        self.assertIn("using GPU 0, ", self.notes(f"{line} -o gpu-{output} --device 0"))
        self.assertIn("using the CPU", self.notes(f"{line} -o cpu-{output} --cpu"))
        self.assertTrue(self.read(f"gpu-{output}") == self.read(f"cpu-{output}"), line)

    def test_a_device_is_a_profile(self):
        device = self.objects("devices")[0]
        self.assertIn(f"device 0: {device['name']}", self.text("devices"))
        self.write("gpu.json", self.texsurf("devices --json --device 0")[0])

        width = device["limits"]["texture_1d_width"]
        for source in ("", "--profile gpu.json"):
            line = f"check --shape 1d --format r8 {source} --size"
            self.assertEqual(self.objects(f"{line} {width}")[0]["profile"], device["name"])
            self.assertIn(str(width), self.text(f"{line} {width + 1}", status=1))

    def test_a_job_goes_to_the_gpu_unless_the_cpu_is_quicker_and_gives_its_bits(self):
        self.write_photo()
        line = "resample photo.png -o out.png --scale 2 --filter"
        self.assertIn("using the CPU: it ends", self.notes(f"{line} linear"))
        self.assertIn("using GPU 0, ", self.notes(f"{line} cubic"))

    def test_a_device_that_is_not_there(self):
        self.write_photo()
        self.refused("mips photo.png -o out.png --device 99", "99", "[device-index]")

    def test_the_driver_reads_back_what_dump_predicts(self):
        def check(shape):
            for options in ("--format rg16-sint", "--format rgba8-srgb --levels all"):
                line = f"dump --shape {shape} {SHAPES[shape][0]} {options}"
                (predicted,), (real,) = self.objects(line), self.objects(f"{line} --device 0")
                predicted["driver"].update(read_back=True, profile=real["driver"]["profile"])
                self.assertEqual(real, predicted)

        self.for_each_shape(check)

    def test_the_driver_reads_back_a_frame(self):
        line = "dump --format p010 --shape 2d-layered --layers 2 --size 64x48"
        (predicted,), (real,) = self.objects(line), self.objects(f"{line} --device 0")
        predicted["driver"].update(read_back=True, profile=real["driver"]["profile"])
        self.assertEqual(real, predicted)

    def test_the_sheet_of_a_photo(self):
        self.write_photo(width=451, height=300)
        self.assert_same_on_both("mips photo.png --format rgba8-srgb", "sheet.png")

    def test_mips_of_every_shape(self):
        def check(shape):
            line = f"mips {shape} --shape {shape} {SHAPES[shape][0]} --format rg16-snorm"
            self.assert_same_on_both(line, f"{shape}.ktx2")

        self.write_texels(4)
        self.for_each_shape(check)

    def test_mips_of_one_texel(self):
        self.write_photo(width=1, height=1)
        self.assert_same_on_both("mips photo.png", "out.ktx2")

    def test_samples_of_every_shape(self):
        def check(shape):
            source = f"{shape} --shape {shape} {SHAPES[shape][0]} --format rgba8"
            self.texsurf(f"mips {source} --cpu -o {shape}.ktx2")
            line = f"sample {shape}.ktx2 --coords {shape}.npy --normalized --mip-filter nearest"
            line += "" if "cube" in shape else " --filter linear --address mirror"
            self.assert_same_on_both(line, f"{shape}.npy")

        self.write_texels(4)
        for shape, (_, _, axes, layers) in SHAPES.items():
            rows = []
            for _ in range(500):
                rows += [self.random.uniform(-1.5, 1.5) for _ in range(axes)]
                rows += [self.random.randrange(layers)] if layers else []
                rows += [self.random.uniform(0, 3)]
            self.write(f"{shape}.npy", files.npy("f8", (500, len(rows) // 500), rows))
        self.for_each_shape(check)

    def test_gather_bias_and_clamps(self):
        self.write_photo(width=64, height=32)
        self.texsurf("mips photo.png --cpu -o chain.ktx2")
        for columns, source in (
            (2, "photo.png --gather --gather-channel b"),
            (3, "chain.ktx2 --mip-filter linear --lod-bias 1.25 --min-lod 1.5 --max-lod 2"),
            (3, "chain.ktx2 --mip-filter linear --max-lod 0"),
        ):
            rows = [self.random.random() for _ in range(500 * columns)]
            self.write("coords.npy", files.npy("f4", (500, columns), rows))
            self.assert_same_on_both(f"sample {source} --normalized --coords coords.npy", "out.npy")

    def test_voxels_at_their_centres_over_several_batches(self):
        shape = (65, 255, 256)
        self.write(
            "volume.npy", files.npy("i2", shape, []) + self.random.randbytes(2 * math.prod(shape))
        )
        row = [coordinate for x in range(256) for coordinate in (x, 0, 0)]
        coords = bytearray(files.pack("u1", row) * (65 * 255))
        coords[1::3] = b"".join(bytes([y]) * 256 for y in range(255)) * 65
        coords[2::3] = b"".join(bytes([z]) * (255 * 256) for z in range(65))
        self.write("coords.npy", files.npy("u1", (math.prod(shape), 3), []) + coords)

        self.texsurf(
            "sample volume.npy --format r16-sint --coords coords.npy -o out.npy --device 0"
        )
        self.assertTrue(self.read_npy("out.npy").values == self.read_npy("volume.npy").values)

    def test_explained_as_the_gpu_samples(self):
        self.write("in.npy", files.npy("f4", (2,), [1, 2]))
        out, notes = self.texsurf("sample in.npy --at 0.3 --normalized --filter linear --explain")
        self.assertEqual(out.splitlines()[-1], b"1.1015625")
        self.assertNotIn("differs", notes)

    def test_the_twin_agrees_in_every_class_and_the_recording_replays(self):
        out, notes = self.texsurf("verify --cases 12 --seed 3194300919 --json --record gpu.json")
        self.assertIn("using GPU 0, ", notes)
        self.assertEqual(self.texsurf("verify --json --replay gpu.json")[0], out)
        for row in map(json.loads, out.splitlines()):
            self.assertEqual((row["cases"], row["equal"]), (12, row["values"]), row)

    def test_texels_survive_an_array(self):
        def check(shape):
            source = f"{shape} --shape {shape} {SHAPES[shape][0]} --format rg32f"
            self.assertIn("using GPU", self.notes(f"convert {source} --device 0 -o {shape}.raw"))
            self.assertTrue(self.read(f"{shape}.raw") == self.read(shape))

        self.write_texels(8)
        self.for_each_shape(check)

    def test_bricks_give_the_result_of_one_piece(self):
        def run(name):
            line = f"resample in.npy {lines[name]} --filter {name} --to-format r32f -o"
            self.assertIn("brick", self.notes(f"{line} {name}.npy --gpu-memory 2MiB"))
            self.assertNotIn("brick", self.notes(f"{line} whole-{name}.npy --device 0"))
            return (self.read_npy(f"{start}{name}.npy").values for start in ("", "whole-"))

        shape = (60, 90, 100)
        self.write("in.npy", files.npy("u1", shape, []) + self.random.randbytes(math.prod(shape)))
        field = [self.random.uniform(-3, 3) for _ in range(3000)] * (math.prod(shape) // 1000)
        self.write("field.npy", files.npy("f4", (*shape, 3), field))
        lines = {
            "nearest": "--rotate 20,30,40 --address wrap",
            "linear": "--rotate 20,30,40 --address mirror",
            "exact": "--displacement field.npy",
            "cubic": "--rotate 20,30,40 --address mirror",
            "lanczos": "--scale 1.1",
        }
        with ThreadPoolExecutor(len(lines)) as pool:
            for name, (got, whole) in zip(lines, pool.map(run, lines), strict=True):
                worst = max(abs(a - b) for a, b in zip(got, whole, strict=True))
                self.assertLessEqual(worst, 0 if name in ("nearest", "linear") else 1e-5, name)

    def test_an_image_too_large_for_the_gpu(self):
        width = self.objects("devices")[0]["limits"]["texture_1d_width"] + 1
        self.write("long.npy", files.npy("u1", (width,), bytes(width)))
        for line in ("mips long.npy -o out.ktx2", "sample long.npy --at 0.5"):
            self.refused(f"{line} --device 0", str(width), "--cpu")
            self.texsurf(f"{line} --cpu")


main_on_gpu()
