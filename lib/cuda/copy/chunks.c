#include "cuda/copy/chunks.h"

txs_chunks txs_chunks_cut(const txs_texels *texels, uint64_t bytes)
{
    txs_chunks chunks = {.largest = *texels, .count = 1};
    uint64_t room = bytes / txs_texel_bytes(texels);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t *length = &chunks.largest.count[axis];
        *length = TXS_MIN(*length, room);
        room /= *length;
        chunks.count *= txs_divide_up(texels->count[axis], *length);
    }
    return chunks;
}

txs_transfer txs_chunks_get(const txs_chunks *chunks, const txs_transfer *whole, uint64_t index)
{
    txs_transfer chunk = *whole;
    uint64_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        uint64_t step = chunks->largest.count[axis];
        uint64_t steps = txs_divide_up(whole->texels.count[axis], step);
        at[axis] = index % steps * step;
        index /= steps;
        chunk.texels.count[axis] = TXS_MIN(whole->texels.count[axis] - at[axis], step);
    }
    chunk.to = txs_operand_advance(&whole->to, at[0], at[1], at[2]);
    chunk.from = txs_operand_advance(&whole->from, at[0], at[1], at[2]);
    return chunk;
}
