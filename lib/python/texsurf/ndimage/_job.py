"""From any framework's arrays to the library's calls, and back.

Deciding how takes longer than a small resampling does. So a job is prepared once for the layouts of
its arrays, and then run with any arrays that have them.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from .. import _frameworks as frameworks
from .._device import choose, context, release_dropped
from .._frameworks import NUMPY, Layout, NumPy
from .._library import Error, c
from ._arguments import Shape, check_output, check_type, host_array, warn_of_promotion
from ._calls import Memory, Place
from ._numbers import DType, store

Step = Callable[[Any], Any]

# With fewer taps than this, the CPU is done before a NumPy array could reach a GPU.
GPU_TAPS = 2**22


def move_axes(framework: NumPy, axes: Shape, back: bool, tensor: Any) -> Any:
    """Put those axes last, or from there back in their places."""
    last = tuple(range(tensor.ndim - len(axes), tensor.ndim))
    return framework.module.moveaxis(tensor, *((last, axes) if back else (axes, last)))


class Job:
    """A subclass says what the library reads and writes, and makes the calls."""

    taps: int

    def __init__(self, input: Layout, output: Any, shape: Shape) -> None:
        """`output` is as take_output gives it."""
        self.callers, self.device, _, self.given_type, self.is_packed = input
        # Whatever is on the host is worked on as a NumPy array.
        self.framework = NUMPY if self.device is None else self.callers
        self.source = check_type("input", self.given_type)
        self.dtype, self.is_promoted = check_output(output, shape, self.source, self.callers)
        self.output = output if isinstance(output, tuple) else None
        # What becomes of the input before the library's work, and of the result after it.
        self.before: list[Step] = [] if self.framework is self.callers else [host_array]
        self.after: list[Step] = []

    def read_as(self, dtype: DType, moved: Shape | None) -> None:
        """The library reads that type, with the `moved` axes last."""
        if moved:
            self.before.append(partial(move_axes, self.framework, moved, False))
        if self.before or not self.is_packed or self.given_type != dtype:
            self.before.append(partial(self.framework.convert, dtype=dtype))

    def write_as(self, shape: Shape, dtype: DType, moved: Shape | None) -> None:
        self.shape, self.written = shape, dtype
        if dtype != self.dtype:
            self.after.append(partial(store, self.framework, dtype=self.dtype))
        if moved:
            self.after.append(partial(move_axes, self.framework, moved, True))
            self.after.append(partial(self.framework.convert, dtype=self.dtype))
        self.fills = not moved and self.output == (self.framework, self.device, shape, dtype, True)

    def work(self, place: Place, target: Memory, source: Memory, where: Any, like: Any) -> None:
        """`like` is the array at `source`. This ends with finish(), while its own arrays live."""
        raise NotImplementedError

    def finish(self, place: Place) -> None:
        """The library would not wait for pinned memory, and JAX reuses what is freed at once."""
        if not self.framework.has_streams and place[0] is not None:
            c.stream_synchronize(context(place[0]), place[1])

    def stream(self, device: int, target: Memory, source: Memory, where: Any) -> None:
        raise NotImplementedError

    def overlaps(self, output: Any, tensor: Any) -> bool:
        to, from_ = self.framework.address(output), self.framework.address(tensor)
        return bool(to < from_ + tensor.nbytes and from_ < to + output.nbytes)

    def run(self, input: Any, output: Any, where: Any = None, points: Any = None) -> Any:
        framework, device, source = self.framework, self.device, input
        for step in self.before:
            source = step(source)
        if self.fills and not (
            self.overlaps(output, source) or (points is not None and self.overlaps(output, points))
        ):
            result = output
        else:
            result = framework.empty(self.shape, self.written, source)

        if self.taps:
            to, from_ = (framework.address(result), device), (framework.address(source), device)
            if device is None:
                self.work_from_host(to, from_, where, source)
            else:
                self.work((device, framework.stream(device)), to, from_, where, source)

        for step in self.after:
            result = step(result)
        return self.deliver(result, input, output)

    def deliver(self, result: Any, input: Any, output: Any) -> Any:
        framework = self.framework
        if self.is_promoted:
            warn_of_promotion()
        if self.output is None:
            return result if framework is self.callers else self.callers.upload(result, input)
        if result is not output:
            owner = self.output[0]
            output[...] = result if owner is framework else owner.upload(host_array(result), output)
        return output

    def choose_gpu(self) -> int | None:
        """The GPU for arrays that are on the host, or None if the CPU does the work."""
        return choose() if self.taps >= GPU_TAPS else None

    def work_from_host(self, target: Memory, source: Memory, where: Any, like: Any) -> None:
        if (gpu := self.choose_gpu()) is not None:
            # In one piece if that fits, and else in bricks if those do.
            whole = partial(self.work, (gpu, frameworks.current_stream(gpu)), like=like)
            for attempt in (whole, partial(self.stream, gpu)):
                try:
                    return attempt(target, source, where)
                except Error as error:
                    if error.status != "out-of-device-memory":
                        raise
                finally:
                    release_dropped()
        return self.work((None, 0), target, source, where, like)
