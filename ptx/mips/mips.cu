/*
 * The skeleton of the mip kernels: a block takes the job's steps in turn, each on its own tile.
 *
 * Small levels wait on the latency of every branch, so all threads of a warp do the same. Those
 * without an item repeat another's, and beyond a level's edge the hardware loads 0 and drops
 * stores.
 */
#include "mips/relay.cuh"

namespace mips
{

constexpr unsigned arithmetic = choice(TXS_MIPS_ARITHMETIC);
constexpr unsigned coding = choice(TXS_MIPS_CODING);
constexpr unsigned access = choice(TXS_MIPS_ACCESS);

/* The block's part of a level. */
template <unsigned Axes> struct tile {
    const txs_mips_step &step;
    u64 surface;
    uint3 origin;

    __device__ tile(const txs_mips_job &job, unsigned index)
        : step(job.steps[index]), surface(job.surfaces[index])
    {
        origin = {blockIdx.x * step.share[0], Axes > 1 ? blockIdx.y * step.share[1] : 0,
                  Axes > 2 ? blockIdx.z * step.share[2] : job.first_slice + blockIdx.z};
    }

    __device__ unsigned row_bytes() const
    {
        return step.size[0] << texel_shift();
    }

    /* Where an item starts, if each covers that much. */
    __device__ uint3 item(unsigned index, uint3 covers) const
    {
        unsigned row = Axes > 1 ? __umulhi(index + 1, step.inverse[0]) : 0;
        unsigned z = Axes > 2 ? __umulhi(row + 1, step.inverse[1]) : 0;
        return {(index - row * step.across[0]) * covers.x, (row - z * step.across[1]) * covers.y,
                z * covers.z};
    }

    /* The first of the thread's words. */
    __device__ uint3 column_start() const
    {
        if (Axes == 1)
            return {4 * min(threadIdx.x, step.items - 1), 0, 0};
        uint3 at = item(threadIdx.x, {4, Axes == 2 ? step.walk : 1, step.walk});
        unsigned &last = Axes == 2 ? at.y : at.z;
        last = min(last, step.extent[Axes - 1] - step.walk);
        return at;
    }

    __device__ unsigned offset(uint3 at) const
    {
        return at.x + at.y * step.row_pitch + at.z * step.slice_pitch;
    }

    __device__ unsigned address(uint3 at) const
    {
        return address_of(step) + offset(at);
    }

    /* The rim is stored too, with the same bits as its owner's, unless it fills only part of a
     * word. */
    __device__ place place_of(uint3 at) const
    {
        unsigned end = origin.x + step.extent[0];
        end = end < row_bytes() ? end & ~3U : row_bytes();
        unsigned x = origin.x + at.x;
        return {surface, x, origin.y + at.y, origin.z + at.z, int(end - x)};
    }
};

/* What a thread loads at once: one chunk of a line, of four rows, or of two rows of two slices. */
template <unsigned Axes> struct chunks {
    static constexpr unsigned count = Axes == 1 ? 1 : 4;

    uint3 at[count];
    uint4 bits[count];

    template <class Load> __device__ void fill(const tile<Axes> &from, Load load)
    {
#pragma unroll
        for (unsigned i = 0; i < count; i++)
            bits[i] = load(from.place_of(at[i]));
    }

    __device__ chunks(const tile<Axes> &from, unsigned item, unsigned halvings)
    {
        uint3 first = from.item(Axes == 1 ? min(item, from.step.items - 1) : item,
                                {TXS_MIPS_CHUNK, Axes == 2 ? 4 : 2, 2});
        /* Those beyond the tile repeat its last, in the groups that are halved together. */
        auto within = [&](unsigned axis, unsigned start, unsigned i) {
            unsigned group = 1 << halvings;
            return min(start + i, from.step.extent[axis] - group + (i & (group - 1)));
        };
#pragma unroll
        for (unsigned i = 0; i < count; i++)
            at[i] = {first.x, Axes > 1 ? within(1, first.y, Axes == 2 ? i : i % 2) : 0,
                     Axes > 2 ? within(2, first.z, i / 2) : 0};

        unsigned row_bytes = from.row_bytes();
        bool ragged = row_bytes - 1 - (from.origin.x + first.x) < TXS_MIPS_CHUNK - 1;
        if (!chosen<TXS_MIPS_RAGGED>() || !ragged)
            fill(from, [](place in) {
                return load<access, TXS_MIPS_CHUNK>(in.surface, in.x, in.y, in.z);
            });
        else
            fill(from, [&](place in) {
                return load_ragged<choice(TXS_MIPS_PART_BYTES)>(in.surface, in.x, in.y, in.z,
                                                                row_bytes);
            });
    }

    __device__ void encode_all()
    {
#pragma unroll
        for (uint4 &chunk : bits)
            chunk = encode<coding>(chunk);
    }

    __device__ void keep_in(const tile<Axes> &in) const
    {
#pragma unroll
        for (unsigned i = 0; i < count; i++)
            keep(in.address(at[i]), bits[i]);
    }

    /* The first and the second taps of a word, from the two words above it. */
    static __device__ uint2 taps_of(unsigned left, unsigned right)
    {
        if (texel_shift() > 1)
            return {left, right};
        return {__byte_perm(left, right, texel_shift() == 0 ? 0x6420 : 0x5410),
                __byte_perm(left, right, texel_shift() == 0 ? 0x7531 : 0x7632)};
    }

    static __device__ unsigned box_of(uint2 a, uint2 b, uint2 c, uint2 d)
    {
        return box<arithmetic, Axes>({a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y});
    }

    /* The two words below the chunks from `first` on. */
    __device__ uint2 halve(unsigned first) const
    {
        bool wide = texel_shift() > 2;
        auto left = [&](unsigned i) {
            uint4 chunk = bits[(first + i) % count];
            return taps_of(chunk.x, wide ? chunk.z : chunk.y);
        };
        auto right = [&](unsigned i) {
            uint4 chunk = bits[(first + i) % count];
            return taps_of(wide ? chunk.y : chunk.z, chunk.w);
        };
        return {box_of(left(0), left(1), left(2), left(3)),
                box_of(right(0), right(1), right(2), right(3))};
    }

    /* Make the next level or two in registers, and keep only the last. */
    __device__ void halve_into(const tile<Axes> &half, const tile<Axes> &quarter) const
    {
        bool twice = Axes < 3 && chosen<TXS_MIPS_HALVINGS>() == 2;
        uint2 words[2] = {};
#pragma unroll
        for (unsigned i = 0; i < (Axes == 2 ? 2 : 1); i++) {
            uint3 below = {at[2 * i].x / 2, at[2 * i].y / 2, at[2 * i].z / 2};
            words[i] = halve(2 * i);
            write<coding, 8>(half.place_of(below), words[i]);
            if (!twice)
                keep(half.address(below), words[i]);
        }
        if (twice) {
            uint2 upper = taps_of(words[0].x, words[0].y), lower = taps_of(words[1].x, words[1].y);
            uint3 below = {at[0].x / 4, at[0].y / 4, 0};
            unsigned word = box_of(upper, lower, upper, lower);
            keep(quarter.address(below), word);
            write<coding, 4>(quarter.place_of(below), {word, 0});
        }
    }
};

/*
 * A surface's descriptor and a step's numbers are slow to come at their first use. A store that
 * misses the surface fetches both while the block waits for its texels anyway.
 */
__device__ __forceinline__ void touch_steps(const txs_mips_job &job)
{
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    if (block >= job.first_wave || threadIdx.x % 32 != 0)
        return;
#pragma unroll 1
    for (unsigned i = threadIdx.x / 32 + 1; i < job.step_count; i += blockDim.x / 32) {
        /* Reading a step's first and last field fetches all of it. */
        unsigned ends = job.steps[i].way + job.steps[i].threads;
        if (chosen<TXS_MIPS_WEIGHS>())
            ends += job.divisors[i].whole.shift;
        store<access, 4>(job.surfaces[i], TXS_MIPS_MAX_SIDE * TXS_MIPS_CHUNK, 0, 0, {ends});
    }
}

__device__ __forceinline__ unsigned halvings_of(const txs_mips_job &job)
{
    return chosen<TXS_MIPS_HALVINGS>() ? job.halvings : 0;
}

template <unsigned Axes> __device__ __forceinline__ void load_tile(const txs_mips_job &job)
{
    const tile<Axes> from(job, 0);
    unsigned done = 0;
#pragma unroll 1
    do {
        chunks<Axes> group(from, done + interleaved(threadIdx.x), halvings_of(job));
        if (done == 0) {
            touch_steps(job);
            prepare<arithmetic>();
        }
        group.encode_all();
        if (halvings_of(job))
            group.halve_into({job, 1}, {job, 2});
        else
            group.keep_in(from);
        done += blockDim.x;
    } while (warp_starts_below(from.step.items, done));
}

template <unsigned Axes> __device__ __forceinline__ void box_column(column words)
{
    unsigned down = words.size_above[1] > 1 ? words.row_pitch : 0;
    unsigned behind = words.size_above[2] > 1 ? words.slice_pitch : 0;
#pragma unroll 1
    do {
        auto row = [&](unsigned offset) {
            return taps_at<choice(TXS_MIPS_TEXEL_SHIFT)>(words.from + offset, words.size_above[0]);
        };
        uint3 a = row(0), b = Axes > 1 ? row(down) : a;
        uint3 c = Axes > 2 ? row(behind) : a, d = Axes > 2 ? row(behind + down) : a;
        put<Axes>(words, box<arithmetic, Axes>({a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}));
    } while (Axes > 1 && words.count > 0);
}

template <unsigned Axes>
__device__ __forceinline__ column column_of(const txs_mips_job &job, unsigned index)
{
    const tile<Axes> to(job, index);
    const txs_mips_step &step = to.step, &above = (&step)[-1];
    uint3 at = to.column_start();
    unsigned within_texel = at.x & ((1U << texel_shift()) - 1);
    return {
        to.place_of(at),
        step.walk,
        to.address(at),
        Axes == 3 ? step.slice_pitch : step.row_pitch,
        address_of(above) + 2 * (at.x + at.y * above.row_pitch + at.z * above.slice_pitch) -
            within_texel,
        above.row_pitch,
        above.slice_pitch,
        {above.size[0], above.size[1], above.size[2]},
    };
}

template <unsigned Axes>
__device__ __forceinline__ void reduce_tile(const txs_mips_job &job, unsigned index, column words)
{
    if (chosen<TXS_MIPS_WEIGHS>() && job.steps[index].way == TXS_MIPS_WEIGH)
        weigh<arithmetic, Axes, choice(TXS_MIPS_NARROW_AXES)>(words, job.divisors[index]);
    else
        box_column<Axes>(words);
}

/* Otherwise the compiler reads the step's numbers after the barrier, and waits for each in turn. */
__device__ __forceinline__ void work_out_now(column &words)
{
    asm volatile(""
                 : "+r"(words.from), "+r"(words.to), "+r"(words.target.x), "+r"(words.target.y),
                   "+r"(words.count), "+r"(words.row_pitch), "+r"(words.size_above[0]),
                   "+r"(words.size_above[1]));
}

/* Send a column's words to their places in the whole level. */
template <unsigned Axes>
__device__ __forceinline__ void hand_over(const relay<Axes> &relay, const tile<Axes> &whole,
                                          column words)
{
    const unsigned *extent = whole.step.extent;
    uint3 to = {words.target.x, words.target.y, Axes == 3 ? words.target.z : 0};
#pragma unroll 1
    do {
        const unsigned word = kept_word(words.to), offset = whole.offset(to);
        if ((to.x < extent[0]) & (to.y < extent[1]) & (to.z < extent[2]))
            relay.send(offset, word);
        words.to += words.to_pitch;
        (Axes == 3 ? to.z : to.y)++;
    } while (--words.count > 0);
}

template <unsigned Axes> __device__ __forceinline__ void take_steps(const txs_mips_job &job)
{
    const unsigned count = relay<Axes>(job).check_in();
    load_tile<Axes>(job);
    relay<Axes>(job).keep_ticket(count);
#pragma unroll 1
    for (unsigned index = 1 + halvings_of(job); index < job.step_count; index++) {
        const txs_mips_step &step = job.steps[index];
        bool stays = warp_starts_below(step.threads), works = warp_starts_below(step.items);
        /* A relay hands over what the step before it made. */
        column words = column_of<Axes>(job, index - (index == job.relay_step));
        work_out_now(words);
        __syncthreads();
        if (works) {
            reduce_tile<Axes>(job, index, words);
        } else if (!stays) {
            return;
        } else if (index == job.relay_step) {
            hand_over<Axes>(job, {job, index}, words);
            if (!relay<Axes>::is_taken_over_here())
                return;
            __syncthreads();
            relay<Axes>(job).receive(step);
        }
    }
}

} // namespace mips

#define MIPS_KERNEL extern "C" __global__ void TXS_CHOSEN_REGISTERS(TXS_MIPS_REGISTERS)

MIPS_KERNEL mips_1d(const txs_mips_job job)
{
    mips::take_steps<1>(job);
}

MIPS_KERNEL mips_2d(const txs_mips_job job)
{
    mips::take_steps<2>(job);
}

MIPS_KERNEL mips_3d(const txs_mips_job job)
{
    mips::take_steps<3>(job);
}
