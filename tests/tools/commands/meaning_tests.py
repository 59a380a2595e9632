import files
from harness import CommandTest


class Meanings(CommandTest):
    def made(self, line):
        self.texsurf(f"{line} -o out.npy")
        return self.read_npy("out.npy")

    def test_clear_texels_lend_no_colour(self):
        self.write("in.png", files.png(2, 2, 4, [0, 200, 0, 255] + [90, 0, 0, 0] * 3))
        for options in ("", "--transfer srgb", "--format rgba8-srgb"):
            options += " --alpha weighted"
            self.assertEqual(self.made(f"mips in.png --level 1 {options}")[2], [0, 200, 0, 64])
            for name in ("linear", "exact", "cubic", "area", "lanczos"):
                got = self.made(f"resample in.png --scale 0.5 --filter {name} {options}")
                self.assertEqual(got[2], [0, 200, 0, 64], name)

    def test_grey_is_averaged_as_light(self):
        self.write("in.png", files.png(2, 2, 1, [0, 255, 255, 0]))
        self.write("in.npy", files.npy("u2", (2, 2), [0, 65535, 65535, 0]))
        for line in ("mips {} --level 1", "resample {} --scale 0.5 --filter area"):
            picture, deep = line.format("in.png"), line.format("in.npy")
            self.assertEqual(self.made(f"{picture} --transfer srgb")[2], [188])
            self.assertEqual(self.made(f"{picture} --format rgba8-srgb")[2], [188, 188, 188, 255])
            self.assertEqual(self.made(f"{deep} --transfer srgb")[2], [48192])

    def test_foliage_keeps_its_coverage(self):
        alphas = [255 * (self.random.random() < 0.3) for _ in range(64 * 64)]
        self.write("in.png", files.png(64, 64, 2, [v for alpha in alphas for v in (99, alpha)]))
        for level in (1, 3):
            got = self.made(f"mips in.png --alpha-coverage 0.5 --level {level}")[2]
            passing = sum(alpha > 127 for alpha in got[1::2])
            self.assertAlmostEqual(passing, alphas.count(255) / 4**level, delta=1)
        self.misused("mips in.png --alpha-coverage 128 -o out.npy", "between 0 and 1")

    def test_normal_maps(self):
        self.write("in.png", files.png(2, 1, 3, [230, 128, 204, 25, 127, 204]))
        self.assertEqual(self.made("mips in.png --reduce normal --level 1")[2][2:], [255, 255])
        signed = "in.png --to-format rgba8-snorm --remap-signed"
        for command in ("convert", "resample --filter exact", "mips --level 0"):
            got = self.made(f"{command} {signed}")[2]
            self.assertEqual(got, [102, 0, 76, 127, -102, 0, 76, 127])
        self.write("signed.npy", files.npy("i1", (1, 1, 4), [-127, 0, 127, 127]))
        got = self.made("convert signed.npy --to-format rgba8 --remap-signed")
        self.assertEqual(got[2], [0, 128, 255, 255])
        self.misused("convert in.png --remap-signed -o out.png", "--to-format")
        self.refused("convert in.png --to-format rgba8 --remap-signed -o out.png", "rgba8-snorm")

    def test_a_scan_keeps_its_units(self):
        self.write("ct.npy", files.npy("i2", (2,), [904, 1905]))
        edge = "--address border --border -1000"
        line = f"resample ct.npy --format r16-sint --to-size 4 --filter exact {edge}"
        self.assertEqual(self.made(line), ("i2", (4,), [428, 1154, 1655, 1179]))
        self.assertEqual(self.made(f"{line} --to-format r32f")[2], [428, 1154.25, 1654.75, 1178.75])
        line = f"sample ct.npy --at 1 --filter exact {edge}"
        self.assertEqual(self.text(f"{line} --format r16-sint"), "1404.5\n")
        self.refused(line, "--format r16-sint")

    def test_a_cube_becomes_a_panorama_and_a_cube_again(self):
        faces = [10 * face for face in range(6) for _ in range(16)]
        self.write("cube.npy", files.npy("u1", (6, 4, 4), faces))
        kind, shape, values = self.made("resample cube.npy --shape cube --to-shape panorama")
        self.assertEqual((kind, shape), ("u1", (8, 16)))
        self.assertEqual(values[:16] + values[-16:], [20] * 16 + [30] * 16)
        self.assertEqual(values[64:80:4], [50, 10, 40, 0])
        self.write("panorama.npy", self.read("out.npy"))
        _, shape, values = self.made("resample panorama.npy --to-shape cube --to-size 1")
        self.assertEqual((shape, values), ((6, 1, 1), faces[::16]))

        line = "resample cube.npy --shape cube"
        self.assertEqual(self.made(f"{line} --scale 0.5 --filter area")[2], faces[::4])
        turned = self.made(f"{line} --rotate 0,180,0")[2]
        self.assertEqual(turned[::16], [10, 0, 20, 30, 50, 40])
        self.refused(f"{line} --to-size 4x2 -o no.npy", "square")
        self.refused("resample cube.npy --to-shape panorama -o no.npy", "--shape cube")
