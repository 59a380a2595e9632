"""What the benchmark's rows ask of the peers."""

from dataclasses import dataclass

FAMILIES = ("mips", "prefilter", "resample")
FORMATS = {
    "r8": (1, "uint8"),
    "rgba8": (4, "uint8"),
    "r16": (1, "uint16"),
    "r16f": (1, "float16"),
    "rgba16f": (4, "float16"),
    "r32f": (1, "float32"),
    "rgba32f": (4, "float32"),
}


@dataclass(frozen=True)
class Task:
    """What a row asks of a peer. Rows that differ only in our own terms have the same."""

    family: str
    format: str
    size: tuple[int, ...]
    layers: int
    words: frozenset[str]


def tasks_of(definition: str) -> list[Task]:
    """Empty if no peer does such work. NV12 is three planes to them, which they need not split."""
    family, name, shape_and_size, how = definition.split("/")
    shape, size_text = shape_and_size.split(":")
    width, height, third = [*map(int, size_text.split("x")), 1, 1][:3]
    words = set(how.replace("exact", "linear").split(",")) - {"memory"}
    if words & {"whole", "direct", "prefilter"}:
        words -= {"whole", "direct", "prefilter"}
        words |= {"prefilter"} if "cubic" in words else set()

    if name == "nv12":
        sizes = [(height, width)] + 2 * [(height // 2, width // 2)]
        return [Task(family, "r8", size, 1, frozenset(words)) for size in sizes]
    if family not in FAMILIES or name not in FORMATS or shape not in ("2d", "2d-layered", "3d"):
        return []
    if shape == "3d":
        return [Task(family, name, (third, height, width), 1, frozenset(words))]
    return [Task(family, name, (height, width), third, frozenset(words))]
