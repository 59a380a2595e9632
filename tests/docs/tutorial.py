"""Follows docs/tutorial.md as a reader would: saves its code, and types its commands.

This runs on the driver double, which runs no kernels. So the output of a block that is marked
"console gpu" is compared only by tutorial_gpu.py.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from skip import skip  # noqa: E402

source, build = Path(os.environ["srcdir"]), Path(os.environ["builddir"])
NEXT_STEP = "/* The next step goes here. */"
FILES = {"c": "tutorial.c", "cuda": "fade.cu", "cpp": "tutorial.cpp", "python": "tutorial.py"}


def blocks(page):
    return re.findall(r"^```([^\n]+)\n(.*?)^```", (source / page).read_text(), re.S | re.M)


def type_in(console, *, compare):
    """Runs the command on a block's first line. It must print the other lines, and nothing else."""
    line, *expected = console.removeprefix("$ ").splitlines()
    programs = {
        "cc": "$CC $CFLAGS $LDFLAGS -Wall -Wextra -Werror",
        "c++": "$CXX $CFLAGS $LDFLAGS -Wall -Wextra -Werror",
        "python3": shlex.quote(sys.executable),
    }
    program, rest = line.split(" ", 1)
    line = f"exec 2>&1; {programs.get(program, program)} {rest}"
    # Without a buffer, the lines of both outputs come in order, as on a terminal.
    line = line.replace("&& ./", "&& stdbuf -oL ./")
    result = subprocess.run(line, shell=True, stdout=subprocess.PIPE, text=True, check=False)
    print(f"$ {line}\n{result.stdout}", flush=True)
    is_mistake = bool(expected) and bool(re.search(r"\[[a-z-]+\]$", expected[-1]))
    assert result.returncode == is_mistake, f"the exit code is {result.returncode}"
    assert not compare or result.stdout.splitlines() == expected, f"the page has {expected}"


def prepare_python(on_gpu):
    if not (build / "python/texsurf/_api.py").exists() or not find_spec("numpy"):
        skip("C and C++ pass, but Python lacks the package or NumPy")
    os.environ["PYTHONPATH"] = str(build / "python")
    if not on_gpu:  # The CPU twin gives real samples, which the double does not.
        del os.environ["LD_LIBRARY_PATH"]
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


def follow(on_gpu):
    """Yields the language of each program that has just run its kernel."""
    program, language = Path(FILES["c"]), None
    for kind, text in blocks("docs/tutorial.md"):
        if kind in FILES:
            Path(FILES[kind]).write_text(text)
            language = language if kind == "cuda" else kind
        elif kind == "c step":
            program.write_text(program.read_text().replace(NEXT_STEP, text + NEXT_STEP))
        elif kind == "c remedy":
            start = re.escape(text.partition("=")[0])
            program.write_text(re.sub(f"{start}[^;]*;", text, program.read_text()))
        elif kind.startswith("console"):
            if language == "python":
                prepare_python(on_gpu)
            type_in(text, compare=on_gpu or kind == "console")
            if Path("faded.png").exists():
                yield language
                Path("faded.png").unlink()


def run_readme(on_gpu):
    (example,) = (text for kind, text in blocks("README.md") if kind == "c")
    Path("readme.c").write_text(example)
    console = "$ cc readme.c $(pkg-config --cflags --libs texsurf) -o readme && ./readme\n3.75"
    type_in(console, compare=on_gpu)


def main(*, on_gpu, check_result=None):
    if not (build / "texsurf-uninstalled.pc").exists():
        skip("the build has no shared libraries")
    if not os.environ.get("NVRTC"):
        skip("the build has no NVRTC")
    os.environ["PATH"] = f"{build}:{os.environ['PATH']}"
    os.environ["PKG_CONFIG_PATH"] = str(build)
    if not on_gpu:
        os.environ["LD_LIBRARY_PATH"] = str(build / "tests/double")

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copy(build / "picture.png", folder)
        run_readme(on_gpu)
        finished = []
        for language in follow(on_gpu):
            finished.append(language)
            if check_result:
                check_result()
        assert finished == (["c", "cpp", "python"] if on_gpu else ["c", "cpp"]), finished


if __name__ == "__main__":
    main(on_gpu=False)
