#include "cuda/copy/pieces.h"

txs_pieces txs_pieces_cut(const txs_texels *texels, uint64_t bytes)
{
    txs_pieces pieces = {.largest = *texels, .count = 1};
    uint64_t room = bytes / txs_texel_bytes(texels);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t *length = &pieces.largest.count[axis];
        *length = TXS_MIN(*length, room);
        room /= *length;
        pieces.count *= txs_divide_up(texels->count[axis], *length);
    }
    return pieces;
}

txs_transfer txs_pieces_get(const txs_pieces *pieces, const txs_transfer *whole, uint64_t index)
{
    txs_transfer piece = *whole;
    uint64_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        uint64_t step = pieces->largest.count[axis];
        uint64_t steps = txs_divide_up(whole->texels.count[axis], step);
        at[axis] = index % steps * step;
        index /= steps;
        piece.texels.count[axis] = TXS_MIN(whole->texels.count[axis] - at[axis], step);
    }
    piece.to = txs_operand_advance(&whole->to, at[0], at[1], at[2]);
    piece.from = txs_operand_advance(&whole->from, at[0], at[1], at[2]);
    return piece;
}
