#!/usr/bin/env python3
"""Times the benchmark's rows beside NPP, CuPy and PyTorch, and tomography beside ASTRA.

All data is random and on the device, and every result is verified. The peers need CuPy and SciPy;
any other that is not installed is left out with a note. The exit status is 1 if anything failed,
and 0 whatever the ratios are.
"""

import argparse
import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TextIO

from peers import tomography
from peers.device import WrongResult
from peers.report import Record, print_report
from peers.tasks import tasks_of

PARTS = {"mips": ["mips"], "resampling": ["resample", "prefilter"], "tomography": []}
LOG_NAME = "compare-peers.jsonl"
PATIENCE_S = 60  # A process that is silent for so long is ended.
MOST_BARREN_STARTS = 3


class Worker:
    """A process that takes names as its arguments, and prints a JSON line for each in turn."""

    def __init__(self, part: str, command: list[str], names: list[str]) -> None:
        self.part, self.command, self.waiting = part, command, list(names)
        self.process = self.start() if names else None

    def start(self) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [*self.command, *self.waiting],
            cwd=Path(__file__).resolve().parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def records(self) -> Iterator[Record]:
        """If the process ends early, its next name has failed, and a new one takes the others."""
        barren_starts = 0
        while self.waiting and barren_starts < MOST_BARREN_STARTS:
            barren_starts += 1
            for line in lines_of(self.process or self.start()):
                barren_starts = 0
                record = json.loads(line)
                self.waiting.remove(record["name"])
                yield {"part": self.part, **record}
            self.process = None
            if self.waiting:
                yield {"part": self.part, "name": self.waiting.pop(0)}
        yield from ({"part": self.part, "name": name} for name in self.waiting)


def lines_of(process: subprocess.Popen[str]) -> Iterator[str]:
    assert process.stdin and process.stdout
    with process:
        process.stdin.close()
        while True:
            watchdog = threading.Timer(PATIENCE_S, process.kill)
            watchdog.daemon = True
            watchdog.start()
            line = process.stdout.readline()
            watchdog.cancel()
            if not line.endswith("\n"):
                return
            yield line


def read_log(path: Path) -> list[Record]:
    """A last line that was cut short is left out."""
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]]


def measure(bench: list[str], names: list[str], saved: list[Record], file: TextIO) -> list[Record]:
    """Without names, it takes every row and the first calls."""
    log: list[Record] = []

    def listed(*words: str) -> list[str]:
        text = subprocess.check_output([*bench, "--list", *words], text=True)
        return [line.split()[0] for line in text.splitlines()]

    def keep(record: Record) -> None:
        log.append(record)
        print(json.dumps(record), file=file, flush=True)

    def run(worker: Worker) -> None:
        start, count = time.monotonic(), len(worker.waiting)
        for record in worker.records():
            keep(record)
        print(f"{worker.part}: {count} in {time.monotonic() - start:.1f} s", file=sys.stderr)

    rows = listed(*names) if names else listed() + listed("--all")
    known = {r["name"]: r for r in saved if r["part"] == "peers" and r.get("peers")}
    known = {name: known[name] for name in rows if name in known}
    unknown = [name for name in rows if "/" in name and name not in known and tasks_of(name)]
    if unknown and not (find_spec("cupy") and find_spec("scipy")):
        sys.exit("the peers need CuPy and SciPy; `texsurf bench` times the rows without them")

    # The peers load their libraries while our rows run.
    peers = Worker("peers", [sys.executable, "-m", "peers.measure"], unknown)
    run(Worker("row", [*bench, "--json-lines"], rows))
    device = next((record["device"] for record in log if "device" in record), None)
    for name, record in known.items():
        if record["device"] == device:
            keep(record)
        else:
            print(f"{name}: the saved times are of {record['device']}", file=sys.stderr)
            keep({"part": "peers", "name": name})
    run(peers)
    if not names:
        first_calls = listed("--first-calls")
        run(Worker("first-call", [*bench, "--json-lines", "--first-calls"], first_calls))
    return log


def compare(args: argparse.Namespace) -> bool:
    if args.report:
        return print_report(read_log(args.report))

    build, passed = args.build.resolve(), True
    if args.only != "tomography":
        saved = read_log(args.reuse) if args.reuse else []
        names = args.rows or PARTS.get(args.only, [])
        with (args.log or build / LOG_NAME).open("a") as file:
            passed = print_report(measure([str(build / "texsurf"), "bench"], names, saved, file))
    if args.only == "tomography" or (not args.only and not args.rows and find_spec("astra")):
        tomography.compare(build)
    elif not args.only and not args.rows:
        print("left out: tomography, since ASTRA is not installed", file=sys.stderr)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, nargs="?", default=Path("build"), help="the build folder")
    add("--log", type=Path, help=f"append each result to this file, not to {LOG_NAME} in the build")
    add("--reuse", type=Path, metavar="LOG", help="take the peers' times from this GPU's log")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--only", choices=PARTS, help="time one part")
    add("--rows", nargs="+", metavar="NAME", help="time these rows, as `texsurf bench` names them")
    add("--report", type=Path, metavar="LOG", help="time nothing, and print the tables of a log")
    try:
        sys.exit(0 if compare(parser.parse_args()) else 1)
    except json.JSONDecodeError as failure:
        sys.exit(f"this line is no JSON: {failure.doc!r}")
    except (ImportError, OSError, subprocess.CalledProcessError, WrongResult) as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
