from collections.abc import Callable, Mapping

def export_tensor(address: int, owner: object, versioned: bool, /) -> object:
    """A capsule of the DLTensor at the address, which keeps its owner alive."""

def find_tensor(capsule: object, /) -> int:
    """The address of a capsule's DLTensor."""

def launch(
    kernel: int,
    arguments: tuple[object, ...],
    converters: Mapping[type, object],
    extent: object,
    grid: object,
    block: object,
    shared_bytes: int,
    flags: int,
    stream: int | Callable[[int], int],
    device: int,
    /,
) -> bytes | None:
    """Returns a failure's texsurf_error. A function for a stream yields to an argument's own."""

def resample(
    context: int,
    stream: int,
    prepared: int,
    resampling: int,
    target: tuple[int, int | None],
    source: tuple[int, int | None],
    coords: tuple[int, int | None] | None,
    /,
) -> bytes | None:
    """texsurf_memory_resample, with structs by their addresses. It returns as `launch` does."""
