/*
 * The rows of the source that a tile of the target reads, and their weights. Each strip of the tile
 * has a list, and a line of that has a cell for each of the strip's rows. For Lanczos, whose
 * windows overlap, the cells of a line weigh the same row of the source.
 */
#ifndef TXS_PTX_BLEND_ROWS_CUH
#define TXS_PTX_BLEND_ROWS_CUH

#include "blend/axis.cuh"

namespace
{

/* Within a rounding, for a normal float. */
__device__ float close_reciprocal(float value)
{
    float guess = reciprocal(value);
    return fmaf(fmaf(-guess, value, 1), guess, guess);
}

/*
 * threadIdx.x, read anew. Otherwise the compiler hoists all that depends on it out of the loops,
 * and runs out of registers.
 */
__device__ unsigned fresh_thread_index()
{
    unsigned index;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
    return index;
}

/* Rows past the target's end are its last again, which spares the branches. */
__device__ int target_row(const txs_blend_job &job, int row)
{
    return min(row, job.map.count[1] - 1);
}

template <unsigned Filter, int Rows> struct row_lists {
    static constexpr int cells = TXS_SCALE_CELLS(Filter);
    static constexpr float fixed_weight = 0x1p32F;

    alignas(16) float weights[cells];
    alignas(16) int places[Filter == TXS_AREA ? cells : cells / Rows];

    /* The rest has an entry for each row of the tile. First, the lines in which it has weight. */
    alignas(16) int2 lines[TXS_SCALE_TILE_ROWS];
    /* Fixed point adds up to the same in any order, so a result does not depend on its tile. */
    totals<long long> so_far[TXS_SCALE_TILE_ROWS];
    /* Its weight over y and z, with the damping; and the tie lift over that. */
    totals<float> whole[TXS_SCALE_TILE_ROWS];
    alignas(16) float inverse[TXS_SCALE_TILE_ROWS];

    /* List the lines from that one on. Neighbouring lanes share a row of the tile. */
    __device__ void make(const txs_blend_job &job, int top, int slice, int first_line, float gain)
    {
        using window = axis_window<Filter, 1>;
        const unsigned thread = fresh_thread_index(), row = thread >> job.row_lanes_log;
        if (__all_sync(~0U, row >= job.tile_height))
            return;
        const int lanes = 1 << job.row_lanes_log, lane = thread & lanes - 1;
        const window down(job.map, target_row(job, top + row));
        const int2 own = down.span();
        const int leader = top + (job.map.matrix[1][1] < 0 ? row | Rows - 1 : row & ~(Rows - 1U));
        const int first =
            first_line +
            (Filter == TXS_AREA ? own : window(job.map, target_row(job, leader)).span()).x;
        const int start = row / Rows * job.list_lines;
        totals<long long> sums = {};
#pragma unroll 1
        for (int line = lane; line < job.list_lines; line += lanes) {
            const int y = first + line, cell = (start + line) * Rows + row % Rows;
            const float weight = y >= own.x && y <= own.y ? down.weight(y) : 0;
            const long long part = weight * fixed_weight;
            sums.all += part;
            /* However little the border weighs, its NaN must show. */
            sums.outside += down.is_border(y) && weight != 0 ? part | 1 : 0;
            weights[cell] = down.is_border(y) ? 0 : weight * job.damping * gain;
            if (Filter == TXS_AREA || row % Rows == 0)
                places[Filter == TXS_AREA ? cell : start + line] =
                    max(down.address(Filter == TXS_AREA ? min(y, own.y) : y), 0);
        }
#pragma unroll 1
        for (int other = 1; other < lanes; other *= 2) {
            sums.all += __shfl_xor_sync(~0U, sums.all, other);
            if (down.mode == TXS_BORDER)
                sums.outside += __shfl_xor_sync(~0U, sums.outside, other);
        }
        if (lane == 0) {
            lines[row] = {own.x - first, min(own.y - first, job.list_lines - 1)};
            if (first_line > 0)
                sums = {sums.all + so_far[row].all, sums.outside + so_far[row].outside};
            add_up(job, row, slice, so_far[row] = sums);
        }
    }

    __device__ void add_up(const txs_blend_job &job, int row, int slice, totals<long long> down)
    {
        const axis_window<Filter, 2> through(job.map, slice);
        totals<float> depth = {};
        through.each_texel([&](int z) { through.add_to(depth, z, through.weight(z)); });
        const float unit = job.damping / fixed_weight;
        whole[row] = totals<float>{float(down.all) * unit, float(down.outside) * unit} * depth;
        inverse[row] = job.tie_lift * close_reciprocal(whole[row].all);
    }
};

} // namespace

#endif
