"""The build backend that pyproject.toml names. It drives Autotools, and packs what they make."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, metadata
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def run(*command: str | Path, cwd: Path = SOURCE) -> None:
    subprocess.run(command, cwd=cwd, check=True)


def describe() -> tuple[str, bytes]:
    """The version, which is the library's, and the package's metadata."""
    toml = import_module("tomllib" if sys.version_info >= (3, 11) else "tomli")
    project = toml.loads((SOURCE / "pyproject.toml").read_text("utf-8"))
    version = re.findall(r"AC_INIT\(.*\[([\d.]+)\]", (SOURCE / "configure.ac").read_text())[0]
    project["project"] |= {"version": version, "dynamic": []}
    standard = import_module("pyproject_metadata").StandardMetadata.from_pyproject(project, SOURCE)
    return version, bytes(standard.as_rfc822())


def lay_out_toolkit(folder: Path) -> None:
    """NVIDIA's packages, whose PTX the oldest drivers load, in the form that configure expects."""
    for package, part in (("runtime", "include"), ("nvrtc", "lib")):
        files = metadata.distribution(f"nvidia-cuda-{package}-cu12")
        shutil.copytree(str(files.locate_file(f"nvidia/cuda_{package}/{part}")), folder / part)


@contextmanager
def configured(*options: str) -> Iterator[Path]:
    if not (SOURCE / "configure").exists():
        run("autoreconf", "--install")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lay_out_toolkit(folder / "toolkit")
        options += (f"--with-cuda={folder / 'toolkit'}", f"ac_cv_path_PYTHON={sys.executable}")
        run(SOURCE / "configure", "--quiet", *options, cwd=folder)
        yield folder


def make(folder: Path, *arguments: str) -> None:
    run("make", "--silent", f"--jobs={len(os.sched_getaffinity(0))}", *arguments, cwd=folder)


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    pins = (SOURCE / "tools/dev/nvidia-packages.txt").read_text()
    return re.findall(r"^(nvidia.*?) *\\$", pins, re.MULTILINE)


get_requires_for_build_sdist = get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    version, description = describe()
    with configured("--disable-command", "--disable-static") as folder:
        make(folder, "python-package")
        information = folder / f"python/texsurf-{version}.dist-info"
        information.mkdir()
        (information / "METADATA").write_bytes(description)
        platform = sysconfig.get_platform().replace("-", "_")
        (information / "WHEEL").write_text(
            "Wheel-Version: 1.0\nGenerator: texsurf\nRoot-Is-Purelib: false\n"
            f"Tag: cp310-abi3-{platform}\n"
        )
        run(sys.executable, "-m", "wheel", "pack", "python", cwd=folder)
        # This brings in the libraries of file types, and finds the oldest system that will do.
        run(
            sys.executable,
            "-m",
            "auditwheel",
            "repair",
            "--strip",
            *folder.glob("*.whl"),
            cwd=folder,
        )
        (wheel,) = folder.glob("wheelhouse/*.whl")
        shutil.copy(wheel, wheel_directory)
        return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    version, description = describe()
    name = f"texsurf-{version}"
    with configured() as folder:
        make(folder, "distdir")
        (folder / name / "PKG-INFO").write_bytes(description)
        return Path(shutil.make_archive(f"{sdist_directory}/{name}", "gztar", folder, name)).name
