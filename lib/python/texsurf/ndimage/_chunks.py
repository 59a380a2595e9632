"""Dask arrays: a task for each chunk of the output, which reads only the input that it needs."""

import bisect
import itertools
import math
import operator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from .. import _frameworks as frameworks
from .._frameworks import NUMPY
from ._arguments import (
    Map,
    Sampling,
    Shape,
    check_output,
    check_type,
    take_output,
    warn_of_promotion,
)
from ._numbers import choose_formats, stored_number
from ._plan import check_axes, find_part
from ._resample import resample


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
    axes = map.axes or range(input.ndim)
    own = map._replace(shape=shape, output_origin=tuple(run.start for run in moving))
    part = find_part(
        tuple(input.shape[axis] for axis in axes), tuple(len(run) for run in moving), own, sampling
    )
    if part is None:
        number = stored_number(sampling.cval, dtype)[0]
        return (partial(np.full_like, input._meta, number, dtype, shape=shape),)

    runs = dict(zip(axes, part.runs, strict=True))
    along = [cut(runs[at] if at in runs else [box[at]], starts[at]) for at in range(input.ndim)]
    pieces = [tuple(zip(*piece, strict=True)) for piece in itertools.product(*along)]
    own = own._replace(input_origin=part.origin)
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
    dtype, is_promoted = check_output(take_output(output), map.shape, source, NUMPY)
    if is_promoted:
        warn_of_promotion()
    if frameworks.of(output):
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
