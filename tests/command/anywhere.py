"""The command's tests that need no GPU. Arguments name the ones to run, as for unittest."""

import sys
import unittest

MODULES = [
    f"{topic}_tests" for topic in "usage dump check mips sample resample convert run".split()
]

unittest.main(module=None, argv=[sys.argv[0], *(sys.argv[1:] or MODULES)])
