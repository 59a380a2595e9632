#include "cuda/runtime/lanes.h"

#include "core/base/arithmetic.h"

static bool complete(txs_lane *lane)
{
    for (size_t i = 0; i < TXS_LANE_SLOTS; i++) {
        CUstream stream;
        if (lane->streams[i])
            continue;
        if (txs_cu.stream_create(&stream, CU_STREAM_NON_BLOCKING, 0) != CUDA_SUCCESS)
            return false;
        lane->streams[i] = stream;
    }
    void *memory;
    if (txs_cu.mem_host_alloc(&memory, (size_t)TXS_LANE_SLOTS * TXS_SLOT_BYTES,
                              CU_MEMHOSTALLOC_DEVICEMAP) != CUDA_SUCCESS)
        return false;
    lane->memory = memory;
    return true;
}

txs_lane *txs_lane_take(txs_lanes *lanes, uint32_t threads)
{
    for (uint32_t i = 0; i < TXS_MAX(threads, 1) * TXS_LANES_A_THREAD; i++) {
        txs_lane *lane = &lanes->lanes[i];
        if (atomic_exchange(&lane->busy, true))
            continue;
        if (lane->memory || complete(lane))
            return lane;
        txs_lane_give_back(lane);
        break;
    }
    return NULL;
}

void txs_lane_give_back(txs_lane *lane)
{
    atomic_store(&lane->busy, false);
}

void txs_lanes_destroy(txs_lanes *lanes)
{
    for (txs_lane *lane = lanes->lanes; lane < lanes->lanes + TXS_COUNT(lanes->lanes); lane++) {
        if (lane->memory)
            txs_cu.mem_free_host(lane->memory);
        for (size_t i = 0; i < TXS_LANE_SLOTS && lane->streams[i]; i++)
            txs_cu.stream_destroy(lane->streams[i]);
    }
}
