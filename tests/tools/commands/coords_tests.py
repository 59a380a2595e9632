"""Coordinates as people save or type them, and samples as CSV."""

import files
from harness import CommandTest

# Each holds the points (1.5, 2.25) and (12, 0.5).
SPELLINGS = (
    "1.5,2.25\n12,0.5\n",
    "1.5, 2.25\r\n12, .5",
    "1.5,2.25\r12,0.5\r",
    "\N{BYTE ORDER MARK}x;y\r\n1,5;2,25\r\n12;0,5\r\n;\r\n",
    "1,5\t2,25\n12\t0,5\n",
    "  1.5   2.25 # The first.\n\n 1.2e+01\t5e-1\n",
    "# y x\n2.25 1.5\n0.5 12\n",
    '"X (px)","Y (px)"\n"1.5","2.25"\n"12","0.5"\n',
    "Sites of 2024\n\nx,y\nmm,mm\n1.5,2.25\n12,0.5\n",
    "x,y\n1.5,2.25\nx,y\n12,0.5\n",
    ",0,1\n0,1.5,2.25\n1,12,0.5\n",
    ",,\n,1.5,2.25\n,12,0.5\n",
    'name,y,x\n"Lake, A;\nnorth",2.25,1.5\n12" well #2,0.5,12\n',
    "name\ty\tx\nLake A\t2.25\t1.5\nB\t0.5\t12\n",
    "name,y,x\nA &amp; B,2.25,1.5\nC,0.5,12\n",
    "name,x,y\nTotal station,1.5,2.25\nB,12,0.5\nTotal,13.5,2.75\n",
    "x;y;name\n1,5;2,25;A\n12;0,5;B\n\n13,5;;TOTAL:\n6,75;1,375;Average\n",
    ",x,y\n0,1.5,2.25\n1,12,0.5\nsum,13.5,2.75\n",
    "x,y\n1.5,2.25\n12,0.5\nTotal,2.75\n",
    "kind,x,y\nmean,1.5,2.25\nmean,12,0.5\n",
    "```\n1.5 2.25\n12 0.5\n```\n",
    "[[1.5, 2.25], [12, 0.5]]",
    "(1.5, 2.25)\n(12, 0.5)\n",
)

FAULTS = (
    ("1,2\n3\n", "line 2", "1 field"),
    ("1,2\n3,n/a\n", "line 2", '"n/a"'),
    ("1,2O\n3,4\n", "line 1", '"2O"'),
    ("x,y\n#DIV/0!,2\n3,4\n", "line 2", "#DIV/0!"),
    ("1,2\n#N/A,#N/A\n", "line 2", "#N/A"),
    ("1,2\n,4\n", "line 2", "field 1"),
    ("1,234\t2\n", "1,234", "decimals or thousands"),
    ("1.5;2,5\n", "2,5", "have a point"),
    ("x,y,X\n1,2,3\n", "two columns are named x"),
    ("name,x,y\nA,1,2\nSubtotal,1,2\nB,3,4\n", "line 3", '"Subtotal"'),
    ("[[1, 2], [3]]", "row 2"),
    ("[[1, 2], ..., [3, 4]]", '"..."'),
    ("[[1, 2], [3, 4]", "still open"),
    ("1,2\n3,\x1b[2J\n", r"\x1b[2J"),
    ("x,y\n", "no row of numbers"),
    ("1,2\0", "neither NPY nor text"),
)


class Coords(CommandTest):
    line = "sample ramps.npy --coords points --filter exact"

    def setUp(self):
        """A sample of these ramps gives its own position."""
        super().setUp()
        ramps = [value + 0.5 for y in range(8) for x in range(16) for value in (x, y)]
        self.write("ramps.npy", files.npy("f4", (8, 16, 2), ramps))

    def test_every_spelling_gives_the_same_points(self):
        for data in (*map(str.encode, SPELLINGS), SPELLINGS[0].encode("utf-16")):
            self.write("points", data)
            got = self.text(f"{self.line} -o - --to-type csv")
            self.assertEqual(got, "1.5,2.25\n12,0.5\n", data)

    def test_a_row_of_totals_is_left_out_with_a_note(self):
        self.write("points", b"name,x,y\nA,1,2\nB,3,4\nTotal,4,6\n")
        samples, notes = self.texsurf(f"{self.line} -o - --to-type csv")
        self.assertEqual(samples, b"1,2\n3,4\n")
        self.assertIn('line 4 is labelled "Total"', notes)

    def test_a_fault_is_named(self):
        for text, *words in FAULTS:
            self.write("points", text.encode())
            self.refused(f"{self.line} -o out.csv", *words)

    def test_csv_holds_the_bits_that_npy_does(self):
        points = [f"{self.random.uniform(0, 16)} {self.random.uniform(0, 8)}" for _ in range(5000)]
        for name in ("out.csv", "out.npy"):
            line = f"{self.line} -o {name}".replace("points", "-")
            self.texsurf(line, stdin="\n".join(points).encode())
        rows = self.read("out.csv").decode().splitlines()
        values = [float(field) for row in rows for field in row.split(",")]
        self.assertEqual(len(rows), len(points))
        self.assertEqual(
            files.pack("f4", values), files.pack("f4", self.read_npy("out.npy").values)
        )

    def test_integers_stay_whole_in_csv(self):
        self.write("in", files.npy("i4", (2,), [-(2**31), 2**31 - 1]))
        got = self.text("sample in --coords - -o - --to-type csv", stdin=b"0\n1\n")
        self.assertEqual(got, "-2147483648\n2147483647\n")

    def test_named_columns_keep_their_meaning_under_scipys_convention(self):
        for text in (b"x,y\n3,1\n", b"1,3\n"):
            self.write("points", text)
            got = self.text(f"{self.line} --convention scipy -o - --to-type csv")
            self.assertEqual(got, "3.5,1.5\n")

    def test_text_past_the_limit_is_refused(self):
        self.write("points", b"1,2\n" * 1000)
        self.refused(f"{self.line} -o out.csv --max-bytes 2000", "points", "2000")
