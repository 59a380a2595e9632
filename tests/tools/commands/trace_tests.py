"""trace with no GPU: a rehearsal sends what an agent would."""

import json
import os
import shlex
import signal
import subprocess
from collections import Counter
from pathlib import Path

from harness import TEXSURF, CommandTest

REHEARSAL = Path(TEXSURF).parent / "tests/tools/trace/rehearsal"


def rules(line):
    return sorted({entry["rule"] for entry in line["broken"]})


class Trace(CommandTest):
    environment = {**CommandTest.environment, "TEXSURF_TRACE_AGENT": os.devnull}

    def lines(self, scene, options="", **expected):
        text = self.text(f"trace --json {options} -- {REHEARSAL} {scene}", **expected)
        return [json.loads(row) for row in text.splitlines()]

    def test_input_output_and_status_pass_through(self):
        script = """sh -c 'cat; echo "$1" >&2; exit 2' sh --json"""
        out, notes = self.texsurf(f"trace -- {script}", status=2, stdin=b"\x00\xff")
        self.assertEqual(out, b"\x00\xff")
        self.assertRegex(notes, r"^--json\ntexsurf: nothing to show[^\n]*\n$")

    def test_the_program_inherits_no_file_or_signal_of_ours(self):
        script = "sh -c 'ls /proc/$$/fd; grep ^Sig[BI] /proc/self/status'"
        plain = subprocess.check_output(shlex.split(script), text=True).split()
        traced = self.text(f"trace -o log -- {script}").split()
        self.assertEqual(traced[:-1], plain[:-1])
        self.assertFalse(int(traced[-1], 16) >> (signal.SIGXFSZ - 1) & 1)

    def test_a_signal_reaches_the_program_and_the_summary_survives(self):
        script = f"sh -c '{REHEARSAL}; echo up; exec sleep 60'"
        with self.start(f"trace -- {script}") as process:
            self.assertEqual(process.stdout.readline(), b"up\n")
            process.terminate()
            self.assertIn(b"peak array memory", process.communicate(timeout=30)[0])
        self.assertEqual(process.returncode, -signal.SIGTERM)

    def test_causes_that_no_descriptor_shows(self):
        _, *calls, _ = self.lines("hidden")
        self.assertEqual(list(map(rules, calls)), [[], ["copy-wide-rows"], [], ["filter-integer"]])

    def test_video_and_imports(self):
        *calls, summary = self.lines("sharing")
        self.assertEqual(
            [(line["event"], line.get("object"), line["summary"], *rules(line)) for line in calls],
            [
                ("array", "array 1", "2d 64x48 nv12"),
                ("array", "array 2", "2d 64x48 yuy2"),
                ("surface", "surface 1", "on array 2", "video-packed"),
                ("memory", "memory 1", "65536 bytes"),
                ("import", "array 3", "2d 64x64 r32f, 7 levels"),
                ("import", "array 4", "2d 64x64 r32f", "shared-layout"),
                ("import", "array 5", "3d 64x64x1 r32f", "shared-layout"),
                ("import", None, "2d 64x64 r32f", "memory-bounds"),
                ("semaphore", "semaphore 1", "timeline"),
                ("semaphore", "semaphore 2", "binary"),
                ("signal", "semaphore 1", "value 220"),
                ("signal", "semaphore 1", "value 5", "semaphore-value"),
                ("signal", "semaphore 2", "value 0"),
                ("signal", "semaphore 2", "value 6", "semaphore-value"),
                ("import", None, "2d 64x64 r32f", "level-count"),
            ],
        )
        self.assertEqual((calls[0]["format"], calls[0]["bytes"]), ("nv12", 64 * 48 * 3 // 2))
        self.assertEqual((summary["arrays"], len(summary["leaks"])), (5, 3))

    def test_tiles_are_followed(self):
        pool, *calls, _ = self.lines("tiles")
        self.assertEqual((pool["object"], pool["summary"]), ("pool 1", "32 tiles"))
        self.assertEqual((calls[0]["backing"], calls[7]["backing"]), ("sparse", "deferred"))
        each = [[], ["tile-range"], ["tile-hole"], [], [], [], ["tile-hole"]]
        self.assertEqual(list(map(rules, calls)), [*each, *each, ["tile-region"], ["handle-kind"]])
        self.assertIn("map pool 1 into array 1", self.text(f"trace -- {REHEARSAL} tiles"))

    def test_memory_that_the_program_exported_has_no_layout_of_vulkan(self):
        *calls, _ = self.lines("aliases")
        shared, bounds = ["shared-layout"], ["memory-bounds"]
        self.assertEqual(list(map(rules, calls[:5])), [[], shared, shared, shared, bounds])
        self.assertEqual(list(map(rules, calls[5:])), [[], [], [], shared, bounds])

    def test_a_deferred_array_keeps_its_memory_while_kernels_can_reach_it(self):
        *calls, _ = self.lines("unmapping")
        found = [line["broken"] for line in calls if line["event"] == "tiles"]
        self.assertEqual([i for i, broken in enumerate(found) if broken], [9, 13])
        self.assertRegex(found[9][0]["message"], r"array 3 .* texture 3 .*\[tile-hole]")
        self.assertRegex(found[13][0]["message"], r"array 3 .* surface 2 .*\[tile-hole]")

    def test_repeats_are_counted_and_a_new_problem_is_still_shown(self):
        rounds = len(self.lines("loop")) - 2
        folded = self.text(f"trace --problems -- {REHEARSAL} loop")
        self.assertEqual(folded.count("[channel-count]"), 3)
        self.assertEqual(folded.count("[foreign-handle]"), 1)
        self.assertRegex(folded, rf"\n +{rounds - 3} more times, .*channel-count\n$")
        self.assertEqual(self.text(f"trace -- {REHEARSAL} loop").count("as before"), rounds - 3)
        whole = self.text(f"trace --problems --repeats -- {REHEARSAL} loop")
        self.assertEqual(whole.count("[channel-count]"), rounds)

    def test_each_mistake_gets_its_rule(self):
        *calls, summary = self.lines("mistakes")
        self.assertEqual(
            [(line["event"], line.get("object"), line["ok"], *rules(line)) for line in calls],
            [
                ("array", None, False, "channel-count"),
                ("array", "array 1", True),
                ("texture", "texture 1", True, "address-normalized"),
                ("array", "array 2", True),
                ("level", "array 2 level 2", True),
                ("copy", None, True),
                ("copy", None, False, "region-bounds"),
                ("destroy", "array 2", True),
                ("copy", None, False, "foreign-handle"),
                ("destroy", "array 2", False, "foreign-handle"),
                ("destroy", None, False, "object-context"),
                ("array", "array 3", True),
                ("destroy", "array 3", False),
            ],
        )
        self.assertEqual([calls[i]["broken"][0]["can_fail"] for i in (0, 2)], [True, False])
        chain = {"shape": "2d", "width": 16, "levels": 5, "format": "rgba32f", "bytes": 341 * 16}
        self.assertLessEqual(chain.items(), calls[3].items())
        self.assertEqual((calls[4]["width"], calls[5]["copy"]["WidthInBytes"]), (4, 64))
        leaks = [leak["object"] for leak in summary["leaks"]]
        self.assertEqual(leaks, ["array 1", "texture 1", "array 3"])
        counts = {"peak_bytes": 8192 + 341 * 16, "leaked_bytes": 8224, "failed": 6, "warned": 1}
        self.assertLessEqual(counts.items(), summary.items())
        self.assertEqual(len(self.lines("mistakes", "--problems")), 8)

    def test_text_goes_to_a_file(self):
        self.assertEqual(
            self.text(f"trace -o log -- sh -c 'echo own; {REHEARSAL} mistakes'"), "own\n"
        )
        for words in (
            "create: array 1, 2d 64x32 r32f, 8192 bytes",
            "Width 64, Height 32, Depth 0, Format CU_AD_FORMAT_FLOAT",
            "failed     CUDA_ERROR_INVALID_VALUE",
            "[channel-count]",
            "peak array memory 13648 bytes",
            "never destroyed: 3",
        ):
            self.assertIn(words, self.read("log").decode())

    def test_a_profile_sets_the_limits(self):
        (profile,) = self.objects("devices --builtin")
        profile["limits"]["texture_1d_width"] = 199
        self.write("small.json", json.dumps(profile).encode())
        line, _ = self.lines("reuse", "--problems --profile small.json")
        self.assertEqual((line["width"], rules(line)), (200, ["size-limit"]))

    def test_reused_handles_and_ended_contexts(self):
        summary = self.lines("reuse")[-1]
        self.assertEqual((summary["peak_bytes"], summary["warned"]), (800, 0))
        self.assertEqual([leak["object"] for leak in summary["leaks"]], ["array 2"])

    def test_threads_an_orphan_and_a_crash_lose_nothing(self):
        lines = self.lines("crowd", status=-signal.SIGKILL)
        done = Counter((line["pid"], line["thread"]) for line in lines if line.get("ok"))
        self.assertEqual(list(done.values()), [400] * 16)
        (last,) = [line for line in lines if line.get("broken")]
        self.assertEqual((last["result"], rules(last)), (None, ["channel-count"]))
        summaries = [line for line in lines if line["event"] == "summary"]
        self.assertEqual([(line["arrays"], line["leaks"]) for line in summaries], [(1600, [])] * 2)

    def test_a_trace_that_is_not_whole_fails(self):
        self.refused(f"trace -- {REHEARSAL} untraceable", "is not traced: CUPTI is taken")
        self.refused(f"trace -o /dev/full -- {REHEARSAL}", "could not all be written")
        self.refused("trace -o no/such -- touch ran", "no/such")
        self.refused("trace -- ./absent", "cannot run ./absent")
        self.misused("trace", "missing")

    def test_nothing_is_left_in_the_temporary_folder(self):
        for name in ("short", "long" * 30):
            (self.folder / name).mkdir()
            self.environment = {**Trace.environment, "TMPDIR": str(self.folder / name)}
            self.assertEqual(len(self.lines("")), 1)
            self.assertEqual(os.listdir(self.folder / name), [])
