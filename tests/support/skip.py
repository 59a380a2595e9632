"""How a test script says that it did not run."""

import sys


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(77)
