"""The generated bindings against what the C compiler and the linker know."""

import ctypes
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from harness import SOURCE, texsurf

api, c = texsurf._api, texsurf._library.c


class BindingTests:
    def test_every_exported_function_is_bound(self):
        scripts = "".join(path.read_text() for path in SOURCE.glob("lib/*.sym"))
        self.assertEqual(set(api.PROTOTYPES), set(re.findall(r"texsurf_(\w+);", scripts)))
        for name in api.PROTOTYPES:
            self.assertTrue(callable(getattr(c, name)))

    def test_structs_and_constants_are_the_compilers(self):
        claims = []
        for name, value in vars(api).items():
            if getattr(value, "__module__", "") == api.__name__ and hasattr(value, "_fields_"):
                struct = "texsurf" + re.sub("([A-Z])", r"_\1", name).lower()
                claims.append(f"sizeof({struct}) == {ctypes.sizeof(value)}")
                for field, _ in value._fields_:
                    claims.append(f"offsetof({struct}, {field}) == {getattr(value, field).offset}")
            elif isinstance(value, int) and name.isupper() and not hasattr(ctypes, name):
                claims.append(f"TEXSURF_{name} == {value}ULL")
        self.assertGreater(len(claims), 500)
        text = "#include <texsurf/texsurf.h>\n#include <texsurf/file.h>\n"
        text += "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "claims.c").write_text(text)
            compiler = shlex.split(os.environ.get("CC", "cc"))
            arguments = ["-fsyntax-only", f"-I{SOURCE}/lib/include", f"{folder}/claims.c"]
            subprocess.run([*compiler, *arguments], check=True)

    def test_the_device_header_is_there(self):
        self.assertTrue(Path(texsurf.get_include(), "texsurf/device/texture.cuh").exists())
