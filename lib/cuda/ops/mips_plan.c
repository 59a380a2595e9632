#include "cuda/ops/mips_plan.h"

#include "core/model/format.h"
#include "core/model/shape.h"
#include "cuda/resource/resources.h"

#include <texsurf/texel.h>

enum {
    SHARED_BYTES = 44 << 10, /* sRGB's tables take the rest. */
    MOST_RELAY_SLICES = 32,
};

/* Found by trial on an H100 and an H200. Other values change the speed alone. */
enum {
    FIRST_WAVE = 132,
    FEW_BLOCKS = 256, /* Tiles shrink to make this many. */
    FEW_BLOCKS_THREADS = 384,
    WAVE_BYTES = 64 << 20,
    STREAMING_BYTES = 24 << 20,
    LEAST_THREADS = 32,
    LEAST_TILE_BYTES = 8192,
    SINGLE_TILE_BYTES = 16384, /* A level of up to this many is not cut. */
    MOST_RELAY_BYTES = 16384,
    RELAY_THREADS = 128,
    BOX_REGISTERS = 40,
    PLANE_REGISTERS = 56, /* These two are for kernels that weigh. */
    VOLUME_REGISTERS = 64,
    LAUNCH_NS = 4500,
    RELAY_NS = 1500,
    BLOCK_BYTES_PER_NS = 16, /* What one block gets through alone. */
    LATER_BYTES_PER_NS = 1000,
};

/* What suits each way to reduce a level. */
typedef struct workload {
    unsigned tile_bytes;
    unsigned aspect; /* A tile's bytes along x, for each of its rows. */
    unsigned threads;
    unsigned bytes_per_ns;
    /* Of one block among many, which keeps its place on a multiprocessor meanwhile. */
    unsigned step_ps;
    unsigned relay_ps;
} workload;

static const workload boxes = {
    .tile_bytes = 32768, .aspect = 4, .threads = 256, .bytes_per_ns = 2500, .step_ps = 100};
/* Memory is fastest where each thread loads only once. */
static const workload plane_boxes = {
    .tile_bytes = 16384, .aspect = 2, .threads = 256, .bytes_per_ns = 2500, .relay_ps = 1500};
/* Tiles that are halved twice on the way in take so little room that all may run at once. */
static const workload boxes_in_one_wave = {
    .tile_bytes = 131072, .aspect = 2, .threads = 192, .bytes_per_ns = 2500, .step_ps = 100};
/* A kernel that weighs has more registers, so only small blocks keep enough loads under way. */
static const workload boxes_before_weighing = {
    .tile_bytes = 8192, .aspect = 2, .threads = 256, .bytes_per_ns = 2500, .relay_ps = 1500};
static const workload weighed_planes = {
    .tile_bytes = 32768, .aspect = 4, .threads = 288, .bytes_per_ns = 1500, .step_ps = 700};
static const workload weighed_volumes = {
    .tile_bytes = 24576, .aspect = 4, .threads = 192, .bytes_per_ns = 1000, .step_ps = 100};

/* What stays the same for all launches of a call. They share a kernel, which is slow to compile. */
typedef struct chain {
    const texsurf_array_desc *desc;
    unsigned axes;
    unsigned texel_bytes;
    unsigned slices; /* The array's layers and faces. */
    unsigned halvings;
    bool weighs;
} chain;

/* Some levels, and how they are cut into tiles. */
typedef struct tiling {
    unsigned top;
    unsigned bottom;
    unsigned share[3]; /* Texels of the bottom level. */
    unsigned halvings;
} tiling;

static chain chain_of(const texsurf_array_desc *desc)
{
    const txs_shape *shape = txs_shape_of(desc->shape);
    return (chain){desc, shape->axes, txs_format_of(desc->format)->block_bytes,
                   .slices = desc->layers * shape->faces};
}

static unsigned size_at(const chain *chain, unsigned level, unsigned axis)
{
    const texsurf_array_desc *desc = chain->desc;
    uint32_t size = axis == 0 ? desc->width : axis == 1 ? desc->height : desc->depth;
    return TXS_MAX(size >> level, 1);
}

static unsigned pitch_of(const chain *chain, unsigned texels)
{
    return (unsigned)txs_divide_up(texels * chain->texel_bytes, TXS_MIPS_CHUNK) * TXS_MIPS_CHUNK;
}

static tiling one_tile(const chain *chain, unsigned top, unsigned bottom)
{
    tiling whole = {.top = top, .bottom = bottom};
    for (unsigned axis = 0; axis < 3; axis++)
        whole.share[axis] = size_at(chain, bottom, axis);
    return whole;
}

static bool is_cut(const chain *chain, const tiling *tiles, unsigned axis)
{
    return tiles->share[axis] < size_at(chain, tiles->bottom, axis);
}

/* Each odd level on the way down adds a texel, which makes the rim the size's low bits. */
static unsigned extent_at(const chain *chain, const tiling *tiles, unsigned level, unsigned axis)
{
    unsigned size = size_at(chain, level, axis);
    unsigned shift = tiles->bottom - level;
    return is_cut(chain, tiles, axis) ? (tiles->share[axis] << shift) + (size & ((1U << shift) - 1))
                                      : size;
}

static uint64_t tile_bytes(const chain *chain, const tiling *tiles, unsigned level)
{
    return (uint64_t)pitch_of(chain, extent_at(chain, tiles, level, 0)) *
           extent_at(chain, tiles, level, 1) * extent_at(chain, tiles, level, 2);
}

static uint64_t level_bytes(const chain *chain, unsigned level)
{
    tiling whole = one_tile(chain, level, level);
    return tile_bytes(chain, &whole, level);
}

/* A thread needs a whole footprint in its chunks, and a volume's have two rows and two slices. */
static unsigned most_halvings(const chain *chain, unsigned top, unsigned bottom)
{
    unsigned most = chain->texel_bytes > 8 ? 0 : chain->texel_bytes > 4 || chain->axes == 3 ? 1 : 2;
    for (unsigned axis = 0; axis < chain->axes; axis++)
        most = TXS_MIN(most, (unsigned)__builtin_ctz(size_at(chain, top, axis)));
    return TXS_MIN(most, bottom - top);
}

static unsigned halvings_of(const chain *chain, unsigned top, unsigned bottom)
{
    return most_halvings(chain, top, bottom) >= chain->halvings ? chain->halvings : 0;
}

/* The words of a tile that lie across its last axis. Each needs a thread. */
static unsigned columns_at(const chain *chain, const tiling *tiles, unsigned level)
{
    return (unsigned)txs_divide_up(extent_at(chain, tiles, level, 0) * chain->texel_bytes, 4) *
           (chain->axes == 3 ? extent_at(chain, tiles, level, 1) : 1);
}

/* Levels take turns in two parts of shared memory. */
static bool fits(const chain *chain, const tiling *tiles)
{
    unsigned first = tiles->top + tiles->halvings;
    unsigned second = TXS_MIN(first + 1, tiles->bottom);
    uint64_t bytes = tile_bytes(chain, tiles, first);
    return bytes + (second > first ? tile_bytes(chain, tiles, second) : 0) <= SHARED_BYTES &&
           columns_at(chain, tiles, second) <= TXS_MIPS_MAX_THREADS / 2;
}

static bool is_odd(const chain *chain, unsigned level)
{
    bool odd = false;
    for (unsigned axis = 0; axis < chain->axes; axis++)
        odd |= texsurf_mip_footprint(size_at(chain, level, axis), 0).count == 3;
    return odd;
}

static const workload *workload_of(const chain *chain, unsigned level)
{
    uint64_t bytes = chain->slices * level_bytes(chain, level);
    if (is_odd(chain, level))
        return chain->axes == 3 ? &weighed_volumes : &weighed_planes;
    if (chain->axes != 2)
        return &boxes;
    if (chain->weighs && chain->slices == 1 && chain->texel_bytes >= 4 && bytes >= STREAMING_BYTES)
        return &boxes_before_weighing;
    return chain->halvings == 2 && bytes <= WAVE_BYTES ? &boxes_in_one_wave : &plane_boxes;
}

static unsigned tile_count(const chain *chain, const tiling *tiles, unsigned axis)
{
    return (unsigned)txs_divide_up(size_at(chain, tiles->bottom, axis), tiles->share[axis]);
}

static bool may_relay(const chain *chain, unsigned level)
{
    return chain->slices <= MOST_RELAY_SLICES && level_bytes(chain, level) <= MOST_RELAY_BYTES;
}

static unsigned relay_stride(const chain *chain, unsigned level)
{
    return TXS_MIPS_RELAY_HEAD + TXS_MIPS_RELAY_GROWTH * (unsigned)level_bytes(chain, level);
}

/* Of the relays of the levels before this one. */
static uint64_t relay_bytes_before(const chain *chain, unsigned level)
{
    uint64_t bytes = 0;
    while (--level > 0 && may_relay(chain, level))
        bytes += (uint64_t)chain->slices * relay_stride(chain, level);
    return bytes;
}

uint64_t txs_mips_relay_bytes(const texsurf_array_desc *desc)
{
    chain chain = chain_of(desc);
    return relay_bytes_before(&chain, desc->levels);
}

/* Tiles that start at a whole chunk on top and at a whole word below, and own about that much. */
static tiling cut(const chain *chain, unsigned top, unsigned bottom, unsigned bytes)
{
    unsigned shift = bottom - top;
    unsigned aspect = workload_of(chain, top)->aspect;
    unsigned least_share = (unsigned)txs_divide_up(shift > 1 ? 4 : 8, chain->texel_bytes);
    tiling tiles = {top, bottom, {least_share, 1, 1}, halvings_of(chain, top, bottom)};
    for (;;) {
        uint64_t owned = 1;
        unsigned shortest = 3;
        unsigned least = UINT32_MAX;
        for (unsigned axis = 0; axis < chain->axes; axis++) {
            unsigned length = TXS_MIN(tiles.share[axis] << shift, size_at(chain, top, axis));
            length = axis == 0 ? pitch_of(chain, length) : length;
            owned *= length;
            length *= axis == 0 ? 1 : aspect;
            if (is_cut(chain, &tiles, axis) && length < least) {
                least = length;
                shortest = axis;
            }
        }
        if (shortest == 3 || 3 * owned > 2 * (uint64_t)bytes)
            break;
        tiling larger = tiles;
        larger.share[shortest] *= 2;
        if (!fits(chain, &larger))
            break;
        tiles = larger;
    }

    /* As many tiles, but of about equal size. */
    for (unsigned axis = 0; axis < chain->axes; axis++) {
        unsigned step = axis == 0 ? least_share : 1;
        unsigned count = tile_count(chain, &tiles, axis);
        tiles.share[axis] =
            (unsigned)txs_divide_up(size_at(chain, bottom, axis), count * step) * step;
    }
    return tiles;
}

static bool relays_at(const chain *chain, unsigned level, unsigned last)
{
    tiling rest = one_tile(chain, level, last);
    return level < last && may_relay(chain, level) && fits(chain, &rest);
}

/* In nanoseconds on a large GPU: more levels add to the rims, and fewer leave more to do. */
static uint64_t cost_of(const chain *chain, const tiling *tiles, unsigned last, unsigned slices)
{
    uint64_t tile = tile_bytes(chain, tiles, tiles->top);
    uint64_t blocks = slices;
    for (unsigned axis = 0; axis < chain->axes; axis++)
        blocks *= tile_count(chain, tiles, axis);
    const workload *work = workload_of(chain, tiles->top);
    uint64_t cost = blocks * tile / work->bytes_per_ns + tile / BLOCK_BYTES_PER_NS +
                    blocks * (tiles->bottom - tiles->top) * work->step_ps / 1000;
    if (tiles->bottom == last)
        return cost;
    uint64_t left = level_bytes(chain, tiles->bottom);
    return cost + (relays_at(chain, tiles->bottom, last)
                       ? RELAY_NS + blocks * work->relay_ps / 1000 + left / BLOCK_BYTES_PER_NS
                       : LAUNCH_NS + slices * left / LATER_BYTES_PER_NS);
}

static tiling choose_tiling(const chain *chain, unsigned top, unsigned last, unsigned slices)
{
    tiling best = one_tile(chain, top, last);
    best.halvings = halvings_of(chain, top, last);
    if (level_bytes(chain, top) <= SINGLE_TILE_BYTES && fits(chain, &best))
        return best;

    uint64_t bytes = TXS_MAX(slices * level_bytes(chain, top) / FEW_BLOCKS, LEAST_TILE_BYTES);
    bytes = TXS_MIN(bytes, workload_of(chain, top)->tile_bytes);
    uint64_t least = UINT64_MAX;
    for (unsigned bottom = top + 1; bottom <= last; bottom++) {
        tiling tiles = cut(chain, top, bottom, (unsigned)bytes);
        if (!fits(chain, &tiles))
            continue;
        uint64_t cost = cost_of(chain, &tiles, last, slices);
        if (cost < least) {
            least = cost;
            best = tiles;
        }
    }
    return best;
}

static uint64_t total_at(const chain *chain, unsigned level, unsigned axes)
{
    uint64_t total = 1;
    for (unsigned axis = 0; axis < axes; axis++)
        total *= texsurf_mip_footprint(size_at(chain, level, axis), 0).total;
    return total;
}

/* In integers, since the caller's rounding mode is unknown. */
static txs_mips_divisor divisor_of(uint64_t total, bool real)
{
    txs_mips_divisor divisor = {.total = total};
    unsigned bits = 64 - (unsigned)__builtin_clzll(total - 1);
    /* 2^(23 + bits) / total, in two steps that each fit 64 bits. */
    uint64_t scaled = 1ULL << (11 + bits);
    uint64_t fraction = (scaled / total << 12) + (scaled % total << 12) / total;
    divisor.reciprocal = texsurf_bits_to_float(((126 - bits) << 23) + (unsigned)fraction);
    if (real) {
        uint64_t low = bits > 24 ? total & ((1ULL << (bits - 24)) - 1) : 0;
        divisor.real.high = (float)(total - low);
        divisor.real.low = (float)low;
    } else {
        /* So much that a dividend fits 30 bits. */
        divisor.whole.shift = TXS_MIN(bits < 6 ? 0 : bits - 6, 32);
        divisor.whole.reciprocal = (unsigned)(UINT64_MAX / total >> (32 - divisor.whole.shift));
        divisor.whole.narrow_reciprocal = (unsigned)(((1ULL << 32) + total / 2) / total);
    }
    return divisor;
}

/* Cover the tile with items of that many bytes, rows and slices. */
static void set_items(txs_mips_step *step, const unsigned covers[3])
{
    unsigned items = (unsigned)txs_divide_up(step->extent[2], covers[2]);
    for (unsigned axis = 0; axis < 2; axis++) {
        step->across[axis] = (unsigned)txs_divide_up(step->extent[axis], covers[axis]);
        step->inverse[axis] = UINT32_MAX / step->across[axis];
        items *= step->across[axis];
    }
    step->items = items;
}

/* The shortest walk that gives no thread a second item, if there is one. */
static void set_walk(txs_mips_step *step, unsigned axes, unsigned threads)
{
    unsigned covers[] = {4, 1, 1};
    if (axes > 1) {
        unsigned columns =
            (unsigned)txs_divide_up(step->extent[0], 4) * (axes == 3 ? step->extent[1] : 1);
        covers[axes - 1] =
            (unsigned)txs_divide_up(step->extent[axes - 1], TXS_MAX(threads / columns, 1));
    }
    step->walk = axes > 1 ? covers[axes - 1] : 1;
    set_items(step, covers);
}

static void add_steps(const chain *chain, const tiling *tiles, txs_mips_plan *plan)
{
    /* A thread loads four rows at once, which in a volume lie in two slices. */
    const unsigned slices = chain->axes == 3 ? 2 : 1;
    const unsigned load[] = {TXS_MIPS_CHUNK, chain->axes == 1 ? 1 : 4 / slices, slices};
    bool real = txs_format_of(chain->desc->format)->number == TEXSURF_NUMBER_FLOAT;
    unsigned first_kept = tiles->top + tiles->halvings;
    unsigned second_part = (unsigned)tile_bytes(chain, tiles, first_kept);

    for (unsigned level = tiles->top; level <= tiles->bottom; level++) {
        unsigned index = plan->job.step_count++;
        txs_mips_step *step = &plan->job.steps[index];
        plan->levels[index] = level;
        for (unsigned axis = 0; axis < 3; axis++) {
            unsigned scale = axis == 0 ? chain->texel_bytes : 1;
            unsigned share = is_cut(chain, tiles, axis) ? tiles->share[axis] : 0;
            step->size[axis] = size_at(chain, level, axis);
            step->share[axis] = scale * share << (tiles->bottom - level);
            step->extent[axis] = scale * extent_at(chain, tiles, level, axis);
        }
        step->row_pitch = pitch_of(chain, extent_at(chain, tiles, level, 0));
        step->slice_pitch = step->row_pitch * step->extent[1];
        if (level >= first_kept) {
            step->offset = (level - first_kept) % 2 * second_part;
            /* Taps without weight reach past the last row. */
            unsigned end =
                step->offset + (unsigned)tile_bytes(chain, tiles, level) + 2 * TXS_MIPS_CHUNK;
            plan->launch.shared_bytes = TXS_MAX(plan->launch.shared_bytes, end);
        }
        if (level == tiles->top) {
            step->way = TXS_MIPS_LOAD;
            set_items(step, load);
        } else {
            step->way = is_odd(chain, level - 1) ? TXS_MIPS_WEIGH : TXS_MIPS_BOX;
            if (step->way == TXS_MIPS_WEIGH)
                plan->job.divisors[index] = divisor_of(total_at(chain, level - 1, 3), real);
        }
    }
}

/* Along how many axes the weighted sums of such codes stay within 32 bits, on every level. */
static unsigned narrow_axes(const chain *chain, const texsurf_mips *range, unsigned bits)
{
    unsigned axes = chain->axes;
    for (unsigned i = 0; i < range->levels; i++) {
        while (total_at(chain, range->from_level + i, axes) * ((1U << bits) - 1) > UINT32_MAX)
            axes--;
    }
    return axes;
}

static void choose_pieces(const chain *chain, const texsurf_mips *range, unsigned *choices)
{
    const txs_format *format = txs_format_of(chain->desc->format);
    unsigned bits = format->channel_bits;
    unsigned by_size = format->encoding == TXS_ENCODING_RGB10A2 ? TXS_MIPS_MEAN_PACKED : bits / 16;
    bool real = format->number == TEXSURF_NUMBER_FLOAT;
    bool snorm = format->number == TEXSURF_NUMBER_SNORM;
    bool mean = range->reduction == TEXSURF_REDUCTION_MEAN;

    unsigned arithmetic = !mean          ? TXS_MIPS_MAX_8 + by_size
                          : real         ? TXS_MIPS_MEAN_HALF + bits / 32
                          : format->srgb ? TXS_MIPS_MEAN_SRGB
                                         : by_size;
    unsigned narrow =
        arithmetic <= TXS_MIPS_MEAN_16 && chain->weighs ? narrow_axes(chain, range, bits) : 1;
    choices[TXS_MIPS_ARITHMETIC] = arithmetic;
    /* Bytes are summed along the last axis in floats. */
    choices[TXS_MIPS_NARROW_AXES] =
        bits == 8 && narrow > 1 ? TXS_MIN(narrow, chain->axes - 1) : narrow;
    choices[TXS_MIPS_CODING] = mean && snorm   ? TXS_MIPS_SNORM_8 + bits / 16
                               : !mean && real ? TXS_MIPS_ORDERED_16 + bits / 32
                                               : TXS_MIPS_FLIPPED;
    if (snorm || format->number == TEXSURF_NUMBER_SINT || (real && !mean))
        choices[TXS_MIPS_FLIP] = bits == 8 ? 0x80808080 : bits == 16 ? 0x80008000 : 0x80000000;
    if (range->reduction == TEXSURF_REDUCTION_MINIMUM)
        choices[TXS_MIPS_FLIP] ^= UINT32_MAX;
    choices[TXS_MIPS_ACCESS] = txs_surface_access(chain->desc->shape);
    choices[TXS_MIPS_TEXEL_SHIFT] = (unsigned)__builtin_ctz(chain->texel_bytes);
    choices[TXS_MIPS_PART_BYTES] = TXS_MIN(chain->texel_bytes, 4);
    choices[TXS_MIPS_HALVINGS] = chain->halvings;
    choices[TXS_MIPS_WEIGHS] = chain->weighs;
    choices[TXS_MIPS_REGISTERS] = !chain->weighs     ? BOX_REGISTERS
                                  : chain->axes == 3 ? VOLUME_REGISTERS
                                                     : PLANE_REGISTERS;
}

/* From the last step back, so that each knows how many threads must stay. */
static void share_among_threads(const chain *chain, txs_mips_plan *plan)
{
    txs_mips_job *job = &plan->job;
    const unsigned *grid = plan->launch.grid;
    bool few = (uint64_t)grid[0] * grid[1] * grid[2] <= FEW_BLOCKS;
    unsigned most = few ? FEW_BLOCKS_THREADS : workload_of(chain, plan->levels[0])->threads;
    unsigned loads = job->steps[0].items;
    unsigned threads =
        TXS_MAX((unsigned)txs_divide_up(loads, txs_divide_up(loads, most)), LEAST_THREADS);
    threads = (unsigned)txs_divide_up(threads, TXS_WARP) * TXS_WARP;

    /* The threads that a relay needs wait in every block. */
    unsigned allowed = !plan->relay_level ? threads
                       : few              ? TXS_MAX(threads, RELAY_THREADS)
                                          : RELAY_THREADS;
    unsigned staying = TXS_WARP;
    for (unsigned i = job->step_count; --i > 0;) {
        txs_mips_step *step = &job->steps[i];
        if (step->way == TXS_MIPS_LOAD) {
            allowed = threads;
            set_walk(step - 1, chain->axes, allowed);
            staying = TXS_MAX(staying, step[-1].items);
            step->items = 0;
        } else if (i > job->halvings) {
            set_walk(step, chain->axes, allowed);
            staying = TXS_MAX(staying, step->items);
        }
        step->threads = (unsigned)txs_divide_up(staying, TXS_WARP) * TXS_WARP;
    }
    plan->launch.block[0] = job->steps[0].threads = TXS_MAX(threads, job->steps[1].threads);
    plan->launch.block[1] = plan->launch.block[2] = 1;
}

void txs_mips_plan_launch(const texsurf_array_desc *desc, const texsurf_mips *range, uint32_t level,
                          txs_mips_plan *plan)
{
    static const char *const kernels[] = {"mips_1d", "mips_2d", "mips_3d"};
    chain chain = chain_of(desc);
    unsigned faces = txs_shape_of(desc->shape)->faces;
    unsigned last = range->from_level + range->levels;
    chain.halvings = most_halvings(&chain, range->from_level, last);
    for (unsigned above = range->from_level; above < last; above++)
        chain.weighs |= is_odd(&chain, above);
    tiling tiles = choose_tiling(&chain, level, last, range->layers * faces);

    txs_mips_job *job = &plan->job;
    txs_builtin_launch *launch = &plan->launch;
    *plan = (txs_mips_plan){
        .range = *range,
        .launch = {.kernel = kernels[chain.axes - 1], .grid = {1, 1, range->layers * faces}},
        .job = {.first_slice = range->layer * faces,
                .halvings = tiles.halvings,
                .first_wave = FIRST_WAVE},
        .relay_level = relays_at(&chain, tiles.bottom, last) ? tiles.bottom : 0,
    };
    for (unsigned axis = 0; axis < chain.axes; axis++)
        launch->grid[axis] = tile_count(&chain, &tiles, axis);
    add_steps(&chain, &tiles, plan);
    if (plan->relay_level) {
        tiling rest = one_tile(&chain, tiles.bottom, last);
        job->relay_step = job->step_count;
        add_steps(&chain, &rest, plan);
        job->relay_stride = relay_stride(&chain, rest.top);
        job->relay =
            relay_bytes_before(&chain, rest.top) + (uint64_t)job->first_slice * job->relay_stride;
    }

    share_among_threads(&chain, plan);

    /* Chains that weigh tend to have a ragged level, so they all take the same kernel. */
    unsigned row_bytes = job->steps[0].size[0] * chain.texel_bytes;
    launch->choices[TXS_MIPS_RAGGED] =
        chain.texel_bytes < TXS_MIPS_CHUNK && (chain.weighs || row_bytes % TXS_MIPS_CHUNK != 0);
    choose_pieces(&chain, range, launch->choices);
}
