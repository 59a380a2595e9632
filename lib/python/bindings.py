"""Prints the public headers as a Python module: constants, structs and prototypes for ctypes.

usage: bindings.py INCLUDE_FOLDER COMPILER...
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from pycparser import CParser, c_ast, c_generator  # type: ignore[import-not-found,unused-ignore]

NUMBERS = {name: f"c_{name}" for name in ("char", "int", "float", "double", "size_t")}
NUMBERS |= {
    f"{sign}int{bits}_t": f"c_{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}

PREAMBLE = '''"""Generated from the C headers by lib/python/bindings.py."""

from ctypes import *


class Sized(Structure):
    def __init__(self, **fields):
        Structure.__init__(self, sizeof(self), **fields)


PROTOTYPES = {}
'''


def preprocess(folder: Path, compiler: list[str]) -> str:
    """Our own lines alone, with their macros' definitions."""
    text = subprocess.run(
        [*compiler, "-E", "-dD", "-D__attribute__(x)=", f"-I{folder}", "-"],
        input="#include <texsurf/texsurf.h>\n#include <texsurf/file.h>\n",
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    pieces = re.split(r'^# \d+ "(.*)".*\n', text, flags=re.MULTILINE)
    files = zip(pieces[1::2], pieces[2::2], strict=True)
    return "".join(lines for path, lines in files if Path(path).parent.name == "texsurf")


def short(name: str) -> str:
    return re.sub("^texsurf_", "", name, flags=re.IGNORECASE)


class Writer:
    def __init__(self) -> None:
        self.numbers = dict(NUMBERS)
        self.structs: dict[str, str] = {}

    def spell(self, node: Any, *, is_field: bool = False) -> str:
        """The ctypes type. Callbacks, and pointers to all but text and our structs, are void."""
        if isinstance(node, c_ast.ArrayDecl):
            if not is_field:
                return "c_void_p"
            return f"{self.spell(node.type, is_field=True)} * {self.evaluate(node.dim)}"
        if isinstance(node, c_ast.PtrDecl):
            target = node.type
            names = getattr(target.type, "names", [""])
            if not isinstance(target, c_ast.TypeDecl):
                return "c_void_p"
            if names == ["char"]:
                return "c_char_p"
            return f"POINTER({self.structs[names[0]]})" if names[0] in self.structs else "c_void_p"
        name = " ".join(node.type.names)
        return "None" if name == "void" else self.structs.get(name) or self.numbers[name]

    @staticmethod
    def evaluate(expression: Any) -> str:
        return re.sub(r"\bTEXSURF_", "", c_generator.CGenerator().visit(expression))

    def write_struct(self, name: str, members: list[Any]) -> None:
        self.structs[name] = short(name).title().replace("_", "")
        base = "Sized" if members[0].name == "struct_size" else "Structure"
        print(f"class {self.structs[name]}({base}):\n    _fields_ = [")
        for member in members:
            print(f"        ({member.name!r}, {self.spell(member.type, is_field=True)}),")
        print("    ]")

    def write_typedef(self, name: str, node: Any) -> None:
        if isinstance(node, c_ast.PtrDecl):
            self.numbers[name] = "c_void_p"
        elif isinstance(node.type, c_ast.IdentifierType):
            self.numbers[name] = self.spell(node)
        elif isinstance(node.type, c_ast.Struct) and node.type.decls:
            self.write_struct(name, node.type.decls)

    def write_function(self, name: str, node: Any) -> None:
        params = [self.spell(param.type) for param in node.args.params]
        listed = ", ".join(param for param in params if param != "None")
        print(f"PROTOTYPES[{short(name)!r}] = ({self.spell(node.type)}, [{listed}])")

    def write(self, node: Any) -> None:
        if isinstance(node, c_ast.Typedef):
            if node.name not in NUMBERS:
                self.write_typedef(node.name, node.type)
        elif isinstance(node.type, c_ast.FuncDecl):
            self.write_function(node.name, node.type)
        elif isinstance(node.type, c_ast.Enum):
            for constant in node.type.values.enumerators:
                print(f"{short(constant.name)} = {self.evaluate(constant.value)}")


def main(folder: str, *compiler: str) -> None:
    text = preprocess(Path(folder), list(compiler))
    print(PREAMBLE)
    for name, value in re.findall(r"^#define TEXSURF_(\w+) (0x[0-9A-F]+|\d+)U?L*$", text, re.M):
        print(f"{name} = {value}")
    standard = "".join(f"typedef int {name};" for name in NUMBERS if name.endswith("_t"))
    writer = Writer()
    for node in CParser().parse(standard + re.sub("^#.*", "", text, flags=re.MULTILINE)).ext:
        writer.write(node)


if __name__ == "__main__":
    main(*sys.argv[1:])
