"""Choosing the benchmark's rows, which needs no GPU."""

from harness import CommandTest


class Choosing(CommandTest):
    def rows(self, line):
        return [row.split()[:2] for row in self.text(f"bench --list {line}").splitlines()]

    def names(self, line):
        return [name for name, _ in self.rows(line)]

    def test_the_headlines_keep_their_order(self):
        self.assertEqual(len(self.names("")), 16)
        self.assertEqual(self.names("launch mips-3d launch"), ["mips-3d", "launch"])

    def test_the_streamed_rows_run_only_when_named(self):
        self.assertEqual(self.names("resample-streamed"), ["resample-streamed"])
        others = self.names("") + self.names("--all") + self.names("resample")
        self.assertFalse([name for name in others if "streamed" in name])

    def test_each_family_chooses_its_own_rows(self):
        every = self.rows("--all")
        self.assertGreater(len(every), 500)
        for family in {family for _, family in every}:
            self.assertEqual(self.rows(family), [row for row in every if row[1] == family])

    def test_the_first_parts_of_a_name_choose_rows(self):
        every = self.names("--all")
        for start in ("copy", "mips/rgba8", "mips/rgba8/", "resample/r8/2d:3840x2160"):
            expected = [name for name in every if name.startswith(start.rstrip("/") + "/")]
            self.assertTrue(expected)
            self.assertEqual(self.names(start), expected)

    def test_any_row_can_be_defined(self):
        rows = [
            ["mips/rg16-sint/cube-layered:30x30x2/mean", "mips:layers"],
            ["resample/r8/3d:9x8x7/wrap,zoom2,exact,oblique", "resample:3d-exact"],
            ["transfer/rgba16/2d:5x5/read,planar,pageable,threads", "transfer:rgb-planar"],
        ]
        self.assertEqual(self.rows(" ".join(name for name, _ in rows)), rows)

    def test_a_wrong_row_is_explained(self):
        for name, words in {
            "mip": "no row is named",
            "mips/r9": "is not like",
            "blur/r8/2d:8x8/mean": "no family",
            "mips/r9/2d:8x8/mean": "r9",
            "mips/r8/2d:8x0/mean": "the size",
            "mips/r8/2d:8x8x1x1/mean": "the size",
            "mips/r8/2d:4294967297x8/mean": "the size",
            "mips/r8/1d:8x8/mean": "height",
            "mips/r8/2d:8x8/": "mean|min|max",
            "mips/r8/2d:8x8/min,max": "mean|min|max",
            "mips/r8/2d:8x8/mean,cubic": "mean|min|max",
            "transfer/r8/2d:8x8/write": "pinned|pageable",
            "copy/r8/2d:8x8/write,rgb": "four equal channels",
            "resample/nv12/2d:8x8/linear": "direct",
            "mips/r8/2d:8x8/" + "mean," * 40: "is not like",
        }.items():
            self.misused(f"bench {name}", words)
        self.misused("bench --sweep --all", "--all")
