"""The command's tests that need no GPU. Arguments name the ones to run, as for unittest."""

import sys

from harness import main

TOPICS = "bench usage dump check mips sample coords resample convert picture run verify trace"
MODULES = [f"{topic}_tests" for topic in (*TOPICS.split(), "meaning", "large")]

main(module=None, argv=[sys.argv[0], *(sys.argv[1:] or MODULES)])
