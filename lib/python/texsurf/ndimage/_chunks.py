"""Dask arrays: a task for each chunk of the output, which reads only the input that it needs."""

import bisect
import itertools
import math
import operator
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from .._frameworks import NUMPY
from ._arguments import Map, Sampling, Shape, check_type, take_output
from ._numbers import choose_formats, stored_number
from ._plan import check_axes
from ._resample import resample

# How far a coefficient feels its neighbours: to 1e-7 of their size.
SPLINE_REACH = 12


class Part(NamedTuple):
    """Runs of one axis of the input that, joined and in the same mode, stand in for all of it."""

    runs: list[range]
    origin: int  # Is taken off positions.


def clip(low: int, high: int, length: int, margin: int) -> range:
    """What lies beyond an edge still depends on a margin inside it."""
    return range(max(min(low, length - 1 - margin), 0), min(max(high, margin), length - 1) + 1)


def find_mirrored(low: int, high: int, length: int, doubles_edges: bool) -> Part | None:
    half = length - (not doubles_edges)
    periods = (low + half) // (2 * half) * 2 * half
    low, high = low - periods, high - periods
    first, last = -doubles_edges, 2 * half - doubles_edges  # An index and its image sum to these.
    if high < 0:
        return Part([range(first - high, first - low + 1)], periods - (first - high))
    if low < 0:
        return Part([range(max(high, first - low) + 1)], periods) if high < length else None
    start = min(low, last - high)
    # Ties at the far edge fall otherwise for negative positions, so those stay negative.
    back = 2 * (half - start) if periods < 0 and high >= length else 0
    run = range(start, min(high + 1, length))
    return Part([run], periods + start + back) if start >= 0 else None


def find_wrapped(low: int, high: int, length: int, margin: int) -> Part | None:
    """For SciPy's `wrap`. Where positions cross a jump, the middle of the axis is left out."""
    period = length - 1
    jump = -(-low // period) * period
    if jump > high:
        return Part([range(low - jump + period, high - jump + length)], low)
    head, tail = max(high - jump, margin) + 1, max(jump - low, margin) + 1
    if head + tail >= length:
        return None
    takes_last = jump == period or jump < 0
    return Part([range(head), range(length - tail, length)], jump - takes_last * (head + tail - 1))


def find_part(least: float, most: float, length: int, sampling: Sampling) -> Part | None:
    """For positions between those two. It is None if they are all plain border."""
    margin = 2 + (SPLINE_REACH + 1 if sampling.order == 3 else 0)
    low, high = math.floor(least) - margin, math.ceil(most) + margin
    if sampling.mode.endswith("constant") and (high < 0 or low >= length):
        return None
    found = None
    if (low >= 0 and high < length) or sampling.mode in ("constant", "grid-constant", "nearest"):
        run = clip(low, high, length, margin)
        found = Part([run], run.start)
    elif high - low >= 2 * length or length == 1 or max(-low, high) >= 2**30:
        pass
    elif sampling.mode == "wrap":
        found = find_wrapped(low, high, length, margin)
    elif sampling.mode != "grid-wrap":
        found = find_mirrored(low, high, length, sampling.mode != "mirror")
    elif high - low < length:
        start, stop = low % length, low % length + high - low + 1
        found = Part([range(start, min(stop, length)), range(max(stop - length, 0))], low)
    return found or Part([range(length)], 0)


def cut(runs: list[range], starts: list[int]) -> list[tuple[int, slice]]:
    """The chunks along an axis that hold those runs, and the part of each."""
    return [
        (index, slice(max(run.start - starts[index], 0), run.stop - starts[index]))
        for run in runs
        if run
        for index in range(
            bisect.bisect(starts, run.start) - 1, bisect.bisect_left(starts, run.stop)
        )
    ]


def join(pieces: list[Any], counts: Shape, axis: int = 0) -> Any:
    if axis == len(counts):
        return pieces[0]
    step = len(pieces) // counts[axis]
    rows = [join(pieces[at : at + step], counts, axis + 1) for at in range(0, len(pieces), step)]
    return rows[0] if len(rows) == 1 else np.concatenate(rows, axis)


def make_chunk(
    map: Map, sampling: Sampling, dtype: Any, counts: Shape, cuts: list[Any], *chunks: Any
) -> Any:
    pieces = list(itertools.starmap(operator.getitem, zip(chunks, cuts, strict=True)))
    return resample(join(pieces, counts), map, sampling, dtype)


def plan_chunk(
    input: Any, starts: list[list[int]], map: Map, sampling: Sampling, dtype: Any, box: list[range]
) -> tuple[Any, ...]:
    """The task for a box of the output."""
    shape = tuple(len(run) for run in box)
    moving = box if map.axes is None else [box[axis] for axis in map.axes]
    half = map.from_edges / 2
    parts = {}
    for axis, (*steps, offset) in zip(map.axes or range(input.ndim), map.rows, strict=True):
        ends = [
            sorted((step * (run[0] + half), step * (run[-1] + half)))
            for step, run in zip(steps, moving, strict=True)
        ]
        least, most = (offset - half + sum(side) for side in zip(*ends, strict=True))
        part = find_part(least, most, input.shape[axis], sampling)
        if part is None:
            number = stored_number(sampling.cval, dtype)[0]
            return (partial(np.full_like, input._meta, number, dtype, shape=shape),)
        parts[axis] = part

    along = [
        cut(parts[at].runs if at in parts else [box[at]], starts[at]) for at in range(input.ndim)
    ]
    pieces = [tuple(zip(*piece, strict=True)) for piece in itertools.product(*along)]
    own = map._replace(
        shape=shape,
        output_origin=tuple(run.start for run in moving),
        input_origin=tuple(part.origin for part in parts.values()),
    )
    counts, cuts = tuple(len(each) for each in along), [slices for _, slices in pieces]
    keys = [(input.name, *index) for index, _ in pieces]
    return (partial(make_chunk, own, sampling, dtype, counts, cuts), *keys)


def choose_chunks(input: Any, map: Map) -> Shape:
    """The input's, but smaller where the map shrinks, so that a task reads a few chunks at most."""
    sizes = list(input.chunksize) if len(map.shape) == input.ndim else list(map.shape)
    for column, axis in enumerate(map.axes or range(len(map.shape))):
        for source, row in zip(map.axes or range(input.ndim), map.rows, strict=True):
            if row[column]:
                most = 2 * input.chunksize[source] / abs(row[column])
                sizes[axis] = math.ceil(min(sizes[axis], most))
    return tuple(max(size, 1) for size in sizes)


def resample_lazily(input: Any, map: Map, sampling: Sampling, output: Any) -> Any:
    arrays, graphs = import_module("dask.array"), import_module("dask.highlevelgraph")
    if any(math.isnan(length) for length in input.shape):
        raise ValueError("the input's shape is unknown: call its compute_chunk_sizes()")
    source = check_type("input", input.dtype)
    given, dtype = take_output(output, map.shape, source, NUMPY)
    if given is not None:
        raise NotImplementedError(
            "a lazy result fills no array: give a dtype, and store the result"
        )
    # What a chunk would refuse is refused now.
    if map.axes is None:
        check_axes(input.shape, map.shape, True)
    choose_formats(source, dtype, sampling)
    chunks = arrays.core.normalize_chunks(choose_chunks(input, map), map.shape)
    if 0 in map.shape:
        return arrays.empty(map.shape, dtype=dtype, chunks=chunks)

    name = "resample-" + import_module("dask.base").tokenize(input, *map, *sampling, dtype)
    starts = [[0, *itertools.accumulate(sizes)] for sizes in input.chunks]
    edges = [itertools.pairwise([0, *itertools.accumulate(sizes)]) for sizes in chunks]
    runs = [enumerate(itertools.starmap(range, pairs)) for pairs in edges]
    tasks = {}
    for place in itertools.product(*runs):
        index, box = zip(*place, strict=True)
        tasks[(name, *index)] = plan_chunk(input, starts, map, sampling, dtype, list(box))
    graph = graphs.HighLevelGraph.from_collections(name, tasks, dependencies=[input])
    meta = np.empty_like(input._meta, dtype, shape=(0,) * len(map.shape))
    return arrays.Array(graph, name, chunks, meta=meta)
