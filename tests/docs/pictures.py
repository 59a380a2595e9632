"""The manual shows the pictures that the build makes. `make update-pictures` renews its copies."""

import os
import re
import sys
from pathlib import Path

try:
    from PIL import Image
except ImportError as missing:
    print(f"skipped: {missing}")
    sys.exit(77)

docs = Path(os.environ["srcdir"], "docs")
made = sorted(Path(os.environ["builddir"], "pictures").glob("*.png"))
pages = "".join(page.read_text() for page in docs.glob("*.md"))
assert made and {path.name for path in made} == set(re.findall(r"\(pictures/(.*?)\)", pages))

for path in made:
    ours, theirs = (Image.open(name).tobytes() for name in (path, docs / "pictures" / path.name))
    # Another C library's sine may move an edge of a scene by a texel.
    differing = sum(abs(a - b) > 1 for a, b in zip(ours, theirs, strict=True))
    assert differing < len(ours) / 1000, f"{path.name} is out of date"
