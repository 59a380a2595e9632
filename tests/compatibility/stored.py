"""Files, profiles and recordings from release 0.1.0 still open, and its command lines still work.

0.1/answers.jsonl holds what that release's command gave for each line below. With TEXSURF naming
that command, `stored.py --record` writes it again.
"""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).absolute().parent
sys.path.insert(0, str(HERE.parent / "tools" / "commands"))

from harness import TEXSURF, CommandTest, main  # noqa: E402

FILES = HERE / "0.1" / "files"
ANSWERS = HERE / "0.1" / "answers.jsonl"
RECORDING = HERE.parent / "host" / "sampler" / "h100.json"

IMAGES = [
    *sorted(path.name for path in FILES.iterdir() if path.suffix in (".png", ".ktx2", ".dds")),
    "volume.npy",
    "layers.npy --shape 2d-layered",
    "samples.npy",
    "texels.raw --shape 2d --size 12x10 --format rgba8",
    "big-endian.raw --shape 3d --size 8x6x5 --format r16-sint --byte-order big",
]
RAW = "-o - --to-type raw"
LINES = [
    *(f"dump {image} --cpu --json" for image in IMAGES),
    *(f"convert {image} {RAW}" for image in IMAGES),
    f"convert cube.dds --face -y --level 1 --to-format rgba8-srgb {RAW}",
    f"convert cubes.ktx2 --layer 1 --to-format rgba8 --decoding hardware {RAW}",
    f"mips volume.npy --cpu --reduce max --to-levels 3 {RAW}",
    f"resample picture.png --cpu --to-size 7x15 --filter linear --address border {RAW}",
    "sample picture.png --cpu --coords coords.npy --filter linear -o -",
    "sample chain.ktx2 --cpu --at 0.3,1.4,1.5 --normalized --mip-filter linear --address wrap",
    "run fetch.ptx fetch tex:picture.png buf:size=1,format=r32f f32:1 --extent 1 --dry-run",
    "dump fetch.ptx --json",
    "dump --shape cube --size 8 --format bc7 --levels all --cpu --json",
    "dump chain.ktx2 --device 0 --json",
    "devices --builtin --json",
    "devices --json",
    "check chain.ktx2 --profile profile.json --json",
    "check --shape 3d --size 99999x2x2 --format r8 --address wrap --profile profile.json --json",
    "check --shape 2d --size 9x9 --format rgb10a2 --profile two-devices.json --device 1 --json",
    "check --memory pitched --size 30x4 --format r32f --pitch 120 --profile profile.json --json",
    "verify 2d-half cube-seamless --replay h100.json --json",
]
# These are for people, so their wording may change.
PROSE = {"message", "reason", "remedy"}


def answer(line):
    """The exit status of a line, with the objects that it prints or a hash of other output."""
    double = Path(os.environ["builddir"], "tests", "double").absolute()
    folders = filter(None, (str(double), os.environ.get("LD_LIBRARY_PATH")))
    with tempfile.TemporaryDirectory() as folder:
        for path in (*FILES.iterdir(), RECORDING):
            shutil.copy(path, folder)
        done = subprocess.run(
            [TEXSURF, *shlex.split(line)],
            cwd=folder,
            env=os.environ | {"LD_LIBRARY_PATH": ":".join(folders)},
            stdout=subprocess.PIPE,
        )
    if line.endswith("--json"):
        output = [json.loads(row) for row in done.stdout.splitlines()]
    else:
        output = hashlib.sha256(done.stdout).hexdigest()
    return {"line": line, "status": done.returncode, "output": output}


class Stored(CommandTest):
    def assert_holds(self, new, old, place):
        """Objects may have gained keys. Nothing else may have changed, types included."""
        self.assertIs(type(new), type(old), place)
        if isinstance(old, dict):
            for key in old:
                self.assertIn(key, new, place)
                if key not in PROSE:
                    self.assert_holds(new[key], old[key], f"{place}.{key}")
        elif isinstance(old, list):
            self.assertEqual(len(new), len(old), place)
            for index, pair in enumerate(zip(new, old, strict=True)):
                self.assert_holds(*pair, f"{place}[{index}]")
        else:
            self.assertEqual(new, old, place)

    def test_each_line_gives_what_it_gave(self):
        answers = [json.loads(row) for row in ANSWERS.read_text().splitlines()]
        self.assertEqual([old["line"] for old in answers], LINES)
        for old in answers:
            with self.subTest(old["line"]):
                self.assert_holds(answer(old["line"]), old, "answer")


if sys.argv[1:] == ["--record"]:
    ANSWERS.write_text("".join(json.dumps(answer(line)) + "\n" for line in LINES))
else:
    main()
