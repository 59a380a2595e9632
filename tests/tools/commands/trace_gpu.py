"""trace on real programs, through the driver's injection and CUPTI."""

import importlib.util
import json
import os
import shlex
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

from harness import TEXSURF, CommandTest, main_on_gpu
from trace_tests import rules

PROGRAMS = Path(__file__).resolve().parent.parent / "trace"
TOOLKIT = os.environ.get("CUDA_ROOT", "/usr/local/cuda")
STATIC_RUNTIME = "-lcudart_static -ldl -lpthread -lrt -lstdc++"


class Trace(CommandTest):
    environment = os.environ

    def build(self, name, flags):
        compiler = f"{os.environ.get('CC', 'cc')} {os.environ.get('CUDA_CPPFLAGS', '')}"
        source = shlex.quote(str(PROGRAMS / f"{name}-program.c"))
        line = f"{compiler} {source} -L{TOOLKIT}/lib64 -L{TOOLKIT}/lib64/stubs {flags} -o program"
        subprocess.run(shlex.split(line), cwd=self.folder, check=True)

    def trace(self, program, status=0):
        """Gives the calls, the summaries and the program's output."""
        out = self.text(f"trace --json -o log -- {program}", status=status)
        lines = [json.loads(row) for row in self.read("log").splitlines()]
        calls = [line for line in lines if line["event"] != "summary"]
        return calls, [line for line in lines if line["event"] == "summary"], out

    def test_a_program_that_maps_tiles(self):
        calls, _, _ = self.trace(f"{TEXSURF} bench tiles/r8/2d:8192x1024/rows")
        self.assertLessEqual({"pool", "tiles", "copy"}, {line["event"] for line in calls})
        self.assertEqual([line for line in calls if line["broken"] or not line["ok"]], [])

    def test_mistakes_of_a_static_runtime_program(self):
        self.build("runtime", STATIC_RUNTIME)
        calls, (summary,), out = self.trace("./program mistakes", status=3)
        self.assertEqual(out, "the program's own output\n")
        self.assertEqual(
            [(line["event"], line["ok"], *rules(line)) for line in calls],
            [
                ("array", True),
                ("array", False, "channel-count"),
                ("array", False, "format"),
                ("array", False, "cube-square"),
                ("array", False, "size-limit"),
                ("copy", True),
                ("copy", False, "copy-stride"),
                ("copy", False, "region-bounds"),
                ("copy", True, "copy-empty"),
                ("copy", False, "region-bounds"),
                ("texture", True),
                ("texture", True, "address-normalized"),
                ("texture", False, "normalized-32"),
                ("texture", False, "pitch-alignment"),
                ("texture", True, "memory-bounds"),
                *[(event, True) for event in "array level surface destroy destroy".split()],
                ("array", True),
                ("destroy", True),
            ],
        )
        self.assertEqual(calls[0]["summary"], "2d 64x32 r32f")
        self.assertEqual(calls[17]["on"], "array 2 level 1")
        self.assertEqual(summary["peak_bytes"], 64 * 32 * 4 + 341 * 4)
        leaks = [leak["object"] for leak in summary["leaks"]]
        self.assertEqual(leaks, ["array 1", "texture 1", "texture 2", "texture 3"])

    def test_faults_of_the_driver_and_a_refusal_of_the_runtime(self):
        self.build("runtime", STATIC_RUNTIME)
        calls, _, _ = self.trace("./program faults")
        self.assertEqual(
            [(line["ok"], *rules(line)) for line in calls if line["event"] != "array"],
            [(True, "copy-layers"), (True, "copy-wide-rows"), (True,), (False, "filter-integer")],
        )

    def test_threads_a_child_and_a_crash(self):
        self.build("runtime", STATIC_RUNTIME)
        calls, summaries, _ = self.trace("./program crowd", status=-signal.SIGSEGV)
        threads = Counter((line["pid"], line["thread"]) for line in calls)
        self.assertEqual(list(threads.values()), [100] * 16)
        totals = [(line["arrays"], line["warned"], line["leaks"]) for line in summaries]
        self.assertEqual(totals, [(400, 0, [])] * 2)

    def test_every_copy_of_the_driver(self):
        for flags in ("", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"):
            self.build("driver", f"{flags} -lcuda")
            calls, (summary,), _ = self.trace("./program")
            copies = [line for line in calls if line["event"] == "copy"]
            self.assertEqual(len({line["call"] for line in copies}), len(copies))
            self.assertIn(len(copies), (15, 16))
            for line in copies:
                copy = line["copy"]
                self.assertEqual(copy["WidthInBytes"], 12, line)
                self.assertIn(4, (copy["srcXInBytes"], copy["dstXInBytes"]), line)
                self.assertIn("array 1", (line["from"], line["to"]), line)
                self.assertEqual(rules(line), [], line)
            self.assertEqual((summary["peak_bytes"], summary["leaks"]), (128, []))

    def test_cupy(self):
        if not importlib.util.find_spec("cupy"):
            self.skipTest("Python has no CuPy")
        calls, (summary,), out = self.trace(f"{sys.executable} {PROGRAMS}/cupy-program.py")
        self.assertEqual(out, "(24, 32)\n")
        events = [line["event"] for line in calls]
        self.assertEqual(events, ["array", "texture", "copy", "destroy", "destroy"])
        self.assertEqual((calls[0]["summary"], calls[1]["on"]), ("2d 64x48 r32f", "array 1"))
        self.assertEqual((summary["peak_bytes"], summary["failed"]), (48 * 64 * 4, 0))

    def test_texsurf_itself_breaks_no_rule(self):
        self.write_photo()
        self.texsurf("mips photo.png -o photo.ktx2 --cpu")
        for line in (
            "mips photo.png -o out.ktx2",
            "sample photo.ktx2 --at 0.5,0.5,1 --normalized --mip-filter linear",
        ):
            _, (summary,), _ = self.trace(f"{TEXSURF} {line} --device 0")
            self.assertGreater(summary["copies"], 0)
            self.assertEqual((summary["failed"], summary["warned"], summary["leaks"]), (0, 0, []))

    def test_the_aliases_of_a_large_block_array_break_no_rule(self):
        array = "--shape 2d-layered --format bc7 --size 4096x4096 --layers 2 --levels 3"
        calls, _, _ = self.trace(f"{TEXSURF} dump {array} --device 0")
        self.assertEqual([rules(line) for line in calls if line["event"] == "import"], [[], []])

    def test_a_frame_and_its_planes(self):
        calls, (summary,), _ = self.trace(f"{TEXSURF} dump --format nv12 --size 64x48 --device 0")
        self.assertEqual((calls[0]["summary"], calls[0]["bytes"]), ("2d 64x48 nv12", 64 * 72))
        self.assertEqual((calls[2]["width"], calls[2]["height"]), (32, 24))
        self.assertEqual((summary["failed"], summary["warned"], summary["leaks"]), (0, 0, []))

    def test_the_vulkan_example(self):
        example = Path(TEXSURF).parent / "docs/examples/vulkan"
        if not example.exists() or subprocess.call([example]) == 77:
            self.skipTest("there is no Vulkan")
        calls, (summary,), _ = self.trace(example)
        events = Counter(line["event"] for line in calls)
        self.assertEqual([events[e] for e in ("memory", "import", "signal")], [2, 2, 2])
        self.assertEqual((summary["failed"], summary["warned"], summary["leaks"]), (0, 0, []))

    def test_a_missing_cupti_is_named(self):
        self.environment = {**os.environ, "TEXSURF_CUPTI": str(self.folder / "absent.so")}
        self.assertIn("absent.so", self.notes(f"trace -- {TEXSURF} devices", status=1))


if not (Path(TEXSURF).parent / "tools/trace/trace-agent.so").exists():
    print("skipped: configure found no CUPTI")
    sys.exit(77)
main_on_gpu()
