"""The twin against samples that another program recorded on a GPU, in $TEXSURF_RECORDED."""

import csv
import os
import shlex
import sys
from collections import Counter
from pathlib import Path

from harness import CommandTest, main

FOLDER = Path(os.environ.get("TEXSURF_RECORDED", "")).absolute()


def words_of(npy):
    """The 32-bit values of an NPY file as integers, so that NaN equals itself."""
    return memoryview(npy[10 + int.from_bytes(npy[8:10], "little") :]).cast("I")


class Recorded(CommandTest):
    def sample(self, case):
        stem = shlex.quote(str(FOLDER / case["name"]))
        line = f"sample {stem}.dds --coords {stem}.coords.npy --cpu -o -"
        line += f" --filter {case['filter']} --address {case['address']}"
        line += "".join(f" --{flag}" for flag in ("normalized", "seamless") if case[flag] == "1")
        if case["mip_filter"] != "-":
            line += f" --mip-filter {case['mip_filter']}"
        return words_of(self.texsurf(line)[0])

    def test_every_value_has_the_recorded_bits(self):
        values, equal = Counter(), Counter()
        with open(FOLDER / "cases.tsv") as table:
            for case in csv.DictReader(table, delimiter="\t"):
                got = self.sample(case)
                wanted = words_of((FOLDER / f"{case['name']}.expected.npy").read_bytes())
                self.assertEqual(len(got), len(wanted), case["name"])
                values[case["group"]] += len(wanted)
                equal[case["group"]] += sum(a == b for a, b in zip(got, wanted))
        for group in values:
            print(f"{group}: {equal[group]} of {values[group]} values are equal")
        self.assertTrue(values)
        self.assertEqual(equal, values)


if not os.environ.get("TEXSURF_RECORDED"):
    print("skipped: TEXSURF_RECORDED names no folder of recorded samples")
    sys.exit(77)
main()
