import files
from harness import CommandTest


class Resample(CommandTest):
    def resampled(self, options):
        self.texsurf(f"resample in -o out.npy {options}")
        return self.read_npy("out.npy")

    def test_a_quarter_turn_moves_whole_texels(self):
        values = self.random_bytes(5 * 7)
        self.write("in", files.npy("u1", (5, 7), values))
        turned = [values[(4 - x) * 7 + y] for y in range(7) for x in range(5)]
        for name in ("nearest", "linear", "exact", "cubic"):
            got = self.resampled(f"--to-size 5x7 --matrix 0,1,0,-1,0,5 --filter {name}")
            self.assertEqual(got, ("u1", (7, 5), turned), name)

    def test_a_matrix_as_people_write_it(self):
        values = self.random_bytes(5 * 7)
        self.write("in", files.npy("u1", (5, 7), values))
        turned = [values[(4 - x) * 7 + y] for y in range(7) for x in range(5)]
        self.write("m.npy", files.npy("i8", (2, 3), [0, 1, 0, -1, 0, 5]))
        self.write("m.txt", b"# From savetxt\r\n0.0e+00 1.0e+00 0\r\n-1 0 5\r\n0 0 1\r\n")
        for matrix in (
            "0,1,0,-1,0,5,0,0,1",
            "0 1 0 -1 0 5",
            "[0 1 0; -1 0 5]",
            "[[ 0.  1.  0.]\n [-1.  0.  5.]]",
            "array([[0., 1., 0.],\n [-1., 0., 5.]], dtype=float32)",
            "[[np.float64(0.0), 1, 0], [\N{MINUS SIGN}1, 0, 5]]",
            "m.npy",
            "m.txt",
        ):
            self.assertEqual(
                self.resampled(f"--to-size 5x7 --matrix '{matrix}'")[2], turned, matrix
            )
        self.assertEqual(self.resampled("--rotate -90 --fit"), ("u1", (7, 5), turned))

    def test_a_matrix_without_a_convention_names_scipy(self):
        self.write_photo()
        line = "resample photo.png -o out.png --matrix 1,0,0,0,1,0"
        self.assertIn("--convention scipy", self.notes(line))
        self.assertNotIn("scipy", self.notes(f"{line} --convention texture"))

    def test_a_displacement_says_where_to_look(self):
        self.write("in", files.npy("f4", (2, 3), [1, 2, 3, 4, 5, 6]))
        self.write("field.csv", b"y,x\n0,1\n1,0\n0,-2\n0,0\n-1,1\n0,0\n")
        self.assertEqual(self.resampled("--displacement field.csv")[2], [2, 5, 1, 4, 3, 6])
        self.write("field.npy", files.npy("f4", (3, 1), [1, -1, 0]))
        got = self.resampled("--shape 1d-layered --displacement field.npy")
        self.assertEqual(got[2], [2, 1, 3, 5, 4, 6])

    def test_thin_lines_survive_a_shrink_or_get_a_note(self):
        self.write("in", files.npy("u1", (8, 32), [255, 0, 0, 0] * 64))
        for name in ("area", "lanczos"):
            options = f"--scale 0.25 --address wrap --filter {name}"
            self.assertEqual(self.resampled(options), ("u1", (2, 8), [64] * 16))
            self.assertNotIn("aliases", self.notes(f"resample in -o out.npy {options}"))
        line = "resample in -o out.npy --filter linear"
        self.assertIn("--filter area", self.notes(f"{line} --to-size 32x3"))
        self.assertIn("--filter area", self.notes(f"{line} --scale 0.25 --rotate 30"))
        self.assertNotIn("aliases", self.notes(f"{line} --scale 0.5 --rotate 30"))

    def test_a_nan_before_a_spline_gets_a_note(self):
        for kind in ("f2", "f4"):
            self.write("in", files.npy(kind, (4,), [1, float("nan"), float("-inf"), 60000]))
            line = "resample in -o out.npy --scale 2 --filter"
            self.assertIn("NaN or infinite: 2;", self.notes(f"{line} cubic"))
            self.assertNotIn("NaN", self.notes(f"{line} exact"))

    def test_scaling_aligns_the_edges(self):
        self.write("in", files.npy("f4", (2,), [0, 8]))
        self.assertEqual(self.resampled("--to-size 4"), ("f4", (4,), [0, 0, 8, 8]))
        self.assertEqual(self.resampled("--to-size 4 --filter exact")[2], [0, 2, 6, 8])
        for options in ("exact", "linear", "linear --normalized"):
            got = self.resampled(f"--to-size 4 --address wrap --filter {options}")
            self.assertEqual(got[2], [2, 2, 6, 6])

    def test_layers_stay_apart(self):
        self.write("in", files.npy("f4", (2, 2), [0, 8, 100, 100]))
        got = self.resampled("--shape 1d-layered --to-size 1 --filter exact")
        self.assertEqual(got, ("f4", (2, 1), [4, 100]))

    def test_another_format_is_rounded_once(self):
        self.write("in", files.npy("u1", (2,), [0, 1]))
        self.assertEqual(self.resampled("--to-size 4 --filter exact")[2], [0, 0, 1, 1])
        got = self.resampled("--to-size 4 --filter exact --to-format r16")
        self.assertEqual(got, ("u2", (4,), [0, 64, 193, 257]))

    def test_srgb_is_blended_as_light(self):
        self.write("in", files.png(2, 1, 3, [0, 0, 0, 255, 255, 255]))
        self.texsurf("resample in -o out.npy --format rgba8-srgb --to-size 1x1 --filter exact")
        self.assertEqual(self.read_npy("out.npy")[2], [188, 188, 188, 255])

    def test_blocks_are_decoded(self):
        self.write("in", bytes([0, 0xF8, 0, 0xF8, 0, 0, 0, 0]))
        options = "--shape 2d --size 4x4 --format bc1 --to-size 1x1 --filter exact"
        self.assertEqual(self.resampled(options), ("f4", (1, 1, 4), [1, 0, 0, 1]))

    def test_integers_keep_their_bits(self):
        self.write("in", files.npy("i4", (2,), [-(2**31), 2**31 - 1]))
        got = self.resampled("--to-size 3 --matrix 1,0 --address border --border -7")
        self.assertEqual(got, ("i4", (3,), [-(2**31), 2**31 - 1, -7]))

    def test_a_wrong_geometry(self):
        self.write_photo()
        line = "resample photo.png -o out.png"
        self.misused(f"{line} --matrix 1,0,x", '"x" is not a number')
        self.misused(f"{line} --matrix '1 O 0 1'", '"O" is not a number')
        self.refused(f"{line} --matrix 1,0,0,0,1,0,5,5,1", "last row", "transpose")
        self.refused(f"{line} --matrix '1 0; 0 1; 5 5'", "3x2", "transpose")
        self.refused(f"{line} --matrix 1,1,0,1,1,0 --fit", "no inverse")
        self.misused(f"{line} --matrix 1,0,0,1 --rotate 5", "--rotate", "--matrix")
        self.misused(f"{line} --matrix 1,0,0,1 --offset 1,2", "--matrix-offset")
        self.misused(f"{line} --fit", "--rotate")
        self.misused(f"{line} --scale 0", "above 0")
        self.misused(f"{line} --rotate 3,5", "one angle, or three")
        self.refused(f"{line} --rotate 1,2,3", "needs a volume")
        self.assertIn("grid_mode=True", self.notes(f"{line} --scale 2 --convention scipy"))
        self.refused(f"{line} --scale 1e9", "[transform]")
        self.write("field.npy", files.npy("f4", (13, 6, 2), [0] * 156))
        self.refused(f"{line} --displacement field.npy", "(13, 6, 2)", "(6, 13, 2)")
        self.misused(f"{line} --to-size 0x4", "at least one")
        self.misused(f"{line} --to-size 4x0", "at least one")
        self.refused(f"{line} --to-size 4x4x4", "3 axes", "2d")
        self.refused(f"{line} --matrix 1,0", "2x3")
        self.refused(f"{line} --matrix 1,0,0,0,1,1e300", "[resample-matrix]")

    def test_options_for_mips_and_cubes_are_not_offered(self):
        self.write_photo()
        offered = self.text("resample --help")
        self.assertIn("--border", offered)
        for option in ("--mip-filter", "--lod-bias", "--seamless"):
            self.assertNotIn(option, offered)
        self.misused("resample photo.png -o out.png --mip-filter linear", "--mip-filter")

    def test_a_matrix_is_never_normalized(self):
        self.write("in", files.npy("f4", (2,), [0, 8]))
        notes = self.notes("resample in -o out.npy --matrix 1,1 --address wrap --normalized")
        self.assertIn("--matrix counts texels", notes)
        self.assertEqual(self.read_npy("out.npy")[2], [8, 0])

    def test_exact_and_cubic_belong_to_no_texture(self):
        self.write_photo()
        self.assertIn("[filter-texture]", self.text("check photo.png --filter cubic", status=1))
        self.misused("sample photo.png --at 1,1 --filter exact --explain", "--explain")
