import json
import shlex
from pathlib import Path

from harness import CommandTest

CORPUS = Path(__file__).absolute().parents[2] / "host" / "sampler" / "h100.json"
# The first is release 0.1's, which must keep replaying. The others have the classes added since.
RECORDINGS = [CORPUS, *sorted(CORPUS.parent.glob("h?00-*.json"))]


class Verify(CommandTest):
    def write_recording(self, cases, **fields):
        """Writes the corpus, with only the class 2d-half, as `cases` makes it from its own."""
        recording = json.loads(CORPUS.read_text())
        recording["classes"] = {"2d-half": cases(recording["classes"]["2d-half"])}
        self.write("gpu.json", json.dumps(recording | fields).encode())

    def test_the_twin_gives_every_recorded_answer_of_every_class(self):
        lines = (f"verify --replay {shlex.quote(str(path))}" for path in RECORDINGS)
        rows = [row for line in lines for row in self.objects(line)]
        names = self.notes("verify nonsense", status=2).strip().split(": use ")[1]
        self.assertCountEqual(
            {row["class"] for row in rows}, names.split(" or huge")[0].split(", ")
        )
        for row in rows:
            self.assertGreater(row["values"], 0, row)
            unrecorded = 1 if (row["class"], row["seed"]) == ("anisotropy-any", 1) else 0
            self.assertEqual((row["equal"], row["refused"]), (row["values"], unrecorded), row)

    def test_the_table(self):
        self.write_recording(lambda cases: [cases[0], None, cases[2]])
        text = self.text("verify --replay gpu.json")
        self.assertRegex(text, r"^NVIDIA H100 .* as recorded, seed \d+\n")
        self.assertRegex(text, r"\n2d-half +2 +1 +\d+ +0 +100\.0000%\n$")

    def test_a_damaged_case_fails_but_is_no_difference(self):
        for entry in ("0" * 16, 5, [], {}, ["0" * 16, -1, 0], ["0" * 16, 10**9, 0]):
            self.write_recording(lambda cases, entry=entry: [cases[0], entry])
            out, notes = self.texsurf("verify --replay gpu.json --json", status=1)
            self.assertIn("2d-half, case 1", notes)
            self.assertIn("gpu.json: 1 of 2 cases are damaged", notes)
            self.assertNotIn("differ", notes)
            row = json.loads(out)
            self.assertTrue(0 < row["equal"] < row["values"], row)
            self.assertEqual(row["equal"] + row["unknown"], row["values"])

    def test_a_difference_is_counted_and_explained(self):
        other_gpu = shlex.quote(str(CORPUS.with_name("one-bit-off.json")))
        out, notes = self.texsurf(f"verify --replay {other_gpu} --explain", status=1)
        self.assertRegex(out.decode(), r"In 2d-float, case 0, 1 of \d+ values differ")
        self.assertRegex(out.decode(), r"\n2d-float +1 +0 +\d+ +1 +99\.9\d+%\n$")
        self.assertIn(b"taken as", out)
        self.assertIn("1 of 1 cases", notes)

    def test_anisotropy_on_floats_may_be_off_by_little_but_not_by_much(self):
        # One value is changed in each case: by its last bit in the first, by 1% in the second.
        recording = json.loads(CORPUS.with_name("anisotropy-off.json").read_text())
        little, much = recording["classes"]["anisotropy-2d"]
        for cases, status, words in (([little], 0, "not exact"), ([None, much], 1, "differ in 1")):
            recording["classes"]["anisotropy-2d"] = cases
            self.write("gpu.json", json.dumps(recording).encode())
            out, notes = self.texsurf("verify --replay gpu.json --json", status=status)
            row = json.loads(out)
            self.assertEqual(row["equal"], row["values"] - 1)
            self.assertIn(words, notes)

    def test_anisotropy_on_srgb_may_be_off_in_the_last_bit(self):
        cases = [None] * 278 + [["5d1eb77ea060b37d", 2590, 1065172992]]  # An H200's answers.
        recording = {"version": 1, "device": "", "seed": 77003, "classes": {"anisotropy-2d": cases}}
        self.write("gpu.json", json.dumps(recording).encode())
        self.assertIn("case 278: not exact", self.notes("verify --replay gpu.json"))

    def test_nothing_to_compare_is_no_success(self):
        self.write_recording(lambda cases: [None])
        for line in ("verify --replay gpu.json", "verify cube --replay gpu.json"):
            self.assertIn("no case", self.notes(line, status=1))

    def test_files_that_are_no_recordings(self):
        self.refused("verify --replay gpu.json", "gpu.json")
        for content in (b"", b"[]", b'{"version": 1}', CORPUS.read_bytes()[:999]):
            self.write("gpu.json", content)
            self.refused("verify --replay gpu.json", "gpu.json", "--record")
        for cases, fields in ((len, {}), (list, {"seed": -1})):
            self.write_recording(cases, **fields)
            self.refused("verify --replay gpu.json", "gpu.json", "damaged")
        self.write_recording(list, version=99)
        self.refused("verify --replay gpu.json", "version 99")

    def test_without_a_gpu_nothing_is_recorded(self):
        self.refused("verify --record gpu.json", "--replay")

    def test_wrong_command_lines(self):
        self.misused("verify cubes", '"cubes"', "cube-seamless")
        self.misused("verify --cases 0", "--cases")
        self.misused("verify --replay gpu.json --seed 1", "--seed", "--replay")
        self.misused("verify --json --explain", "--explain")
