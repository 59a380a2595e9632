#!/usr/bin/env python3
"""Runs the installed SciPy's own tests of interpolation against texsurf.ndimage, and counts.

It needs pytest and hypothesis. Each test that does not pass is listed under its reason.
"""

import re
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from typing import Any

ours, theirs = import_module("texsurf.ndimage"), import_module("scipy.ndimage")


class Tally:
    def __init__(self) -> None:
        self.outcomes: dict[str, list[str]] = defaultdict(list)
        self.calls = 0
        for name in ours.__all__:
            setattr(theirs, name, self.counted(getattr(ours, name)))

    def counted(self, function: Any) -> Any:
        def call(*args: Any, **options: Any) -> Any:
            self.calls += 1
            return function(*args, **options)

        # SciPy's marks look a function up by itself.
        table = import_module("scipy._lib._array_api").xp_capabilities_table
        table[call] = table[getattr(theirs, function.__name__)]
        call.__name__ = function.__name__
        return call

    def pytest_runtest_makereport(self, item: Any, call: Any) -> None:
        if call.when == "setup":
            self.calls = 0
        if call.excinfo:
            reason = call.excinfo.typename
            if reason == "NotImplementedError":
                reason += f": {call.excinfo.value}"
            gap = re.search(r"Max absolute difference.*: (.*)", str(call.excinfo.value))
            self.outcomes[reason].append(item.name + (f", off by {gap[1]}" if gap else ""))
        elif call.when == "call":
            self.outcomes["passed" if self.calls else "never calls texsurf"].append(item.name)


def main() -> None:
    tally = Tally()
    path = Path(str(theirs.__file__)).with_name("tests") / "test_interpolation.py"
    options = ["-q", "--tb=no", "--no-summary", "-p", "no:cacheprovider", *sys.argv[1:]]
    import_module("pytest").main([str(path), *options], plugins=[tally])
    print(f"\nSciPy {import_module('scipy').__version__}")
    for reason, names in sorted(tally.outcomes.items()):
        print(f"{len(names):5} {reason}")
        if not reason.startswith(("passed", "never", "NotImplementedError")):
            print("".join(f"        {name}\n" for name in names), end="")


if __name__ == "__main__":
    main()
