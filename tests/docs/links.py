"""Every link of the manual leads somewhere, the index has every page, and every call exists."""

import os
import re
import sys
from pathlib import Path

root = Path(os.environ["srcdir"])
docs = root / "docs"
pages = [root / "README.md", root / "CONTRIBUTING.md", *docs.rglob("*.md")]
headers = [path for path in (root / "lib/include").rglob("*") if path.is_file()]
declared = set(re.findall(r"\btexsurf_\w+", " ".join(path.read_text() for path in headers)))


def prose(page):
    return re.sub("```.*?```", "", page.read_text(), flags=re.S)


def anchors(page):
    titles = re.findall("^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


faults = []
for page in pages:
    for link in re.findall(r"\]\((?!https:)(.*?)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            faults.append(f"{page.name}: {link} leads nowhere")
    for name in re.findall(r"`(texsurf_\w*[a-z0-9])\b", prose(page)):
        if name not in declared:
            faults.append(f"{page.name}: no header has {name}")

index = docs / "README.md"
for page in docs.glob("*.md"):
    if page != index and f"({page.name})" not in index.read_text():
        faults.append(f"the index lacks {page.name}")
sys.exit("\n".join(faults) or None)
