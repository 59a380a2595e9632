import files
from harness import CommandTest


class Sample(CommandTest):
    def at(self, row, options=""):
        return [float(word) for word in self.text(f"sample in --cpu --at {row} {options}").split()]

    def batch(self, dtype, shape, coords, options=""):
        self.write("coords.npy", files.npy(dtype, shape, coords))
        self.texsurf(f"sample in --cpu --coords coords.npy -o out.npy {options}")
        return self.read_npy("out.npy")

    def test_voxels_at_their_centres(self):
        voxels = [self.random.randint(-32768, 32767) for _ in range(3 * 4 * 5)]
        self.write("in", files.npy("i2", (3, 4, 5), voxels))
        points = [(x, y, z) for z in range(3) for y in range(4) for x in range(5)]
        coords = [index + 0.5 for point in points for index in point]
        for dtype in ("f4", "f8"):
            got = self.batch(dtype, (60, 3), coords, "--format r16-sint")
            self.assertEqual(got, ("i4", (60, 1), voxels))

    def test_the_format_decides_what_a_sample_is(self):
        self.write("in", files.npy("u1", (8, 4, 2), [20] * 64))
        self.assertEqual(self.at("1,1,1", "--shape 3d --format r8-uint"), [20])
        self.assertAlmostEqual(self.at("1,1,1", "--shape 3d")[0], 20 / 255)

    def test_integers_keep_all_32_bits(self):
        self.write("in", files.npy("u4", (2,), [1, 4294967295]))
        self.assertEqual(self.text("sample in --cpu --at 1.5"), "4294967295\n")
        self.assertEqual(self.batch("f4", (1,), [1.5]), ("u4", (1, 1), [4294967295]))
        self.refused("sample in --cpu --at 1.5 --format r32", "[normalized-32]")

    def test_weights_have_8_fraction_bits(self):
        self.write("in", files.npy("f4", (2,), [1, 2]))
        got = self.batch("f8", (4,), [0.30, 0.35, 0.40, 0.45], "--filter linear --normalized")
        self.assertEqual(got, ("f4", (4, 1), [1.1015625, 1.19921875, 1.30078125, 1.3984375]))
        self.assertEqual(self.at(0.35, "--filter linear --normalized"), [1.19921875])

    def test_address_modes(self):
        self.write("in", files.npy("f4", (4,), [10, 20, 30, 40]))
        self.refused("sample in --cpu --at 4.5 --address wrap", "[address-normalized]")
        self.assertEqual(self.at(-0.4, "--normalized"), [10])
        self.assertEqual(self.at(-0.4, "--normalized --address wrap"), [30])
        self.assertEqual(self.at(-0.4, "--normalized --address mirror"), [20])
        self.assertEqual(self.at(-1, "--address border --border -7"), [-7])

    def test_an_address_mode_for_each_axis(self):
        self.write("in", files.npy("f4", (2, 2), [1, 2, 3, 4]))
        self.assertEqual(self.at("1.25,1.25", "--normalized --address wrap,clamp"), [3])
        self.assertEqual(self.at("1.25,1.25", "--normalized --address clamp,wrap"), [2])

    def test_rows_end_with_the_layer_and_the_level_of_detail(self):
        self.write("stack.npy", files.npy("f4", (2, 2), [0, 8, 100, 108]))
        self.texsurf("mips stack.npy --cpu --shape 1d-layered -o in --to-type ktx2")
        self.assertEqual(self.at("0.25,1,0.5", "--normalized --mip-filter linear"), [102])
        self.assertEqual(self.at("0.5,1", "--level 1"), [104])

    def test_bias_and_clamps_of_the_level_of_detail(self):
        self.write("in", files.pack("f4", [0] * 4 + [16] * 2 + [32]))
        chain = "--shape 1d --size 4 --levels 3 --format r32f --normalized --mip-filter linear"
        self.assertEqual(self.at("0.5,1", f"{chain} --lod-bias -0.25"), [12])
        self.assertEqual(self.at("0.5,1", f"{chain} --min-lod 1.5"), [24])
        self.assertEqual(self.at("0.5,1", f"{chain} --max-lod 0.5"), [8])
        self.assertEqual(self.at("0.5,1", f"{chain} --max-lod 0"), [0])
        self.misused("sample in --at 0.5 --lod-bias 1", "mip filter")

    def test_gather_goes_round_from_the_lower_left(self):
        self.write("in", files.npy("f4", (2, 2, 2), [1, -1, 2, -2, 3, -3, 4, -4]))
        self.assertEqual(self.at("1,1", "--gather"), [3, 4, 2, 1])
        got = self.batch("f4", (1, 2), [1, 1], "--gather --gather-channel g")
        self.assertEqual(got, ("f4", (1, 4), [-3, -4, -2, -1]))
        self.misused("sample in --at 1,1 --gather-channel g", "without --gather")

    def test_a_cube_takes_a_direction(self):
        self.write("in", files.npy("f4", (6, 1, 1), range(6)))
        directions = [1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1]
        self.assertEqual(self.batch("i8", (6, 3), directions, "--shape cube").values, [*range(6)])

    def test_the_leading_axes_of_the_coordinates_are_kept(self):
        self.write_photo("in")
        self.assertEqual(self.batch("f4", (3, 5, 2), [0] * 30).shape, (3, 5, 4))
        self.assertEqual(self.batch("f4", (2,), [0, 0]).shape, (1, 4))
        self.assertEqual(self.batch("f4", (0, 2), []).shape, (0, 4))

    def test_many_rows_keep_their_order(self):
        self.write("in", files.npy("i4", (1000,), range(1000)))
        indices = self.random.choices(range(1000), k=70001)
        self.assertEqual(self.batch("i2", (70001,), indices).values, indices)

    def test_wrong_column_counts(self):
        self.write_photo("in")
        line = "sample in --cpu --coords - -o out.npy"
        three, transposed = files.npy("f4", (5, 3), [0] * 15), files.npy("f4", (2, 9), [0] * 18)
        self.refused(line, "3 columns", "takes 2: x, y", "--mip-filter", stdin=three)
        self.refused(line, "9 columns", "first axis", stdin=transposed)
        self.refused(line, "standard input", stdin=b"1,2\n3\n")
        self.refused("sample in --cpu --at 1", "1 number", "takes 2")
        self.refused("sample in --cpu --at 1,1 --normalized --mip-filter linear", "level of detail")

    def test_standard_streams(self):
        self.write("in", files.npy("f4", (2,), [1, 2]))
        coords = files.npy("f4", (1,), [1.5])
        out, _ = self.texsurf("sample in --cpu --coords - -o -", stdin=coords)
        self.assertEqual(files.read_npy(out).values, [2])
        self.assertEqual(self.text("sample - --cpu --at 0.5", stdin=self.read("in")), "1\n")

    def test_explain_shows_the_exact_value_and_ends_with_the_sample(self):
        self.write("in", files.npy("f4", (2,), [1, 2]))
        text = self.text("sample in --cpu --at 0.6 --filter linear --explain")
        self.assertRegex(text, r"(?s)\b230\b.*\b26\b")
        self.assertRegex(text, r"(?i)exact.*1\.10000")
        self.assertEqual(text.splitlines()[-1], "1.1015625")

    def test_explain_shows_a_coordinate_as_given_and_as_taken(self):
        self.write("in", files.npy("f4", (2,), [1, float("inf")]))
        line = "sample in --cpu --filter linear --explain "
        for options, words in [
            ("--at 1e20", "x is 1.00000002e+20 texels from the edge (clamp): texel 1"),
            ("--at nan", "x is nan texels from the edge, which counts as 0 (clamp): texel 0"),
            ("--at -0.25 --normalized --address mirror", "counts as 3.5 (mirror): texel 3"),
            ("--at 0.25 --normalized --address wrap", "0.5 texels from the edge (wrap): texel 0"),
            ("--at 1", "exact   inf\n"),
        ]:
            self.assertIn(words, self.text(line + options))

    def test_gradients_choose_the_level_and_anisotropy_keeps_the_stripes(self):
        self.write("in", files.npy("f4", (16, 16), [0, 1] * 128))
        self.texsurf("mips in --cpu -o in.ktx2")
        line = "sample in.ktx2 --cpu --normalized --filter linear --mip-filter linear --gradient "
        line += "--at 0.46875,0.5,0.0625,0,0,"
        self.assertEqual(self.text(line + "0.0625"), "1\n")
        self.assertEqual(self.text(line + "0.25"), "0.5\n")
        self.assertEqual(self.text(line + "0.25 --anisotropy 4"), "1\n")
        text = self.text(line + "0.25 --anisotropy 4 --explain")
        self.assertEqual(text.count("weighs 256/1024, in a tap"), 4)
        self.assertEqual(text.splitlines()[-1], "1")

    def test_normalized_coordinates_beyond_any_texture_are_refused(self):
        line = "sample in --cpu --at 0.5 --format r8-uint"
        self.write("in", files.npy("u1", (1 << 17,), [7] * (1 << 17)))
        self.assertEqual(self.text(line + " --normalized"), "7\n")
        self.write("in", files.npy("u1", (131073,), [7] * 131073))
        self.assertEqual(self.text(line), "7\n")
        self.refused(line + " --normalized", "131073", "131072", "[not-modelled]")
        line = "resample in --cpu --to-size 8 --address wrap -o out.npy --filter "
        self.refused(line + "linear", "[not-modelled]")
        self.texsurf(line + "exact")

    def test_wrong_command_lines(self):
        self.misused("sample in", "--coords", "--at")
        self.misused("sample in --coords c.npy", "-o OUT")
        self.misused("sample in --coords c.npy -o out.png", ".npy")
        self.misused("sample in --coords c.npy -o out.npy --explain", "--at")
        self.misused("sample in --coords c.npy --at 1,1", "--coords")
        self.misused("sample - --coords - -o out.npy", "both")
        self.misused("sample in --at 1,one", "1,one")
        self.misused("sample in --at 1,1 --filter sinc", "exact, cubic, area or lanczos")
