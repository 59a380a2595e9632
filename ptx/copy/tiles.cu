/* Whole tiles, from a stack of them in memory to their places in a sparse array. */
#include "copy/operand.cuh"

extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS) copy_tiles(const txs_tiles_job job)
{
    const txs_tile_place tile = job.tiles[blockIdx.y];
    auto place_of = [&](unsigned row) {
        unsigned run = (blockIdx.x * TXS_COPY_WIDE_ROWS + row) * TXS_COPY_THREADS + threadIdx.x;
        unsigned byte = run * TXS_COPY_WIDE_BYTES;
        unsigned line = byte >> job.row_shift;
        unsigned z = line >> job.slice_shift;
        return place{byte - (line << job.row_shift), line - (z << job.slice_shift), z};
    };

    uint4 bits[TXS_COPY_WIDE_ROWS];
    for_rows([&](unsigned row) {
        place at = place_of(row);
        at.z += tile.source_z;
        bits[row] = __ldg(reinterpret_cast<const uint4 *>(address_of(job.from, at)));
    });
    for_rows([&](unsigned row) {
        place at = place_of(row);
        store<choice(TXS_COPY_TO_ACCESS), TXS_COPY_WIDE_BYTES>(
            job.surface, tile.x_bytes + at.x_bytes, tile.y + at.y, tile.z + at.z, bits[row]);
    });
}
