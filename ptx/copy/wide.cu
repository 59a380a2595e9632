/*
 * Copies and clears of packed rows, 16 bytes at a time. A thread has several rows, with all loads
 * in flight before the first store. The grid covers the whole box.
 */
#include "copy/operand.cuh"

namespace
{

constexpr unsigned wide = TXS_COPY_WIDE_BYTES;
using rows = uint4[TXS_COPY_WIDE_ROWS];

/* Calls use(row, place) for each of the thread's rows that lies within the box. */
template <class Use> __device__ __forceinline__ void for_places(const txs_copy_job &job, Use use)
{
    u64 x_bytes = (u64(blockIdx.x) * blockDim.x + threadIdx.x) * wide;
    unsigned height = x_bytes < job.count[0] ? job.count[1] : 0;
    for_rows([&](unsigned row) {
        unsigned y = (blockIdx.y * TXS_COPY_WIDE_ROWS + row) * blockDim.y + threadIdx.y;
        if (y < height)
            use(row, place{x_bytes, y, blockIdx.z});
    });
}

__device__ __forceinline__ void store_rows(const txs_copy_job &job, const rows &bits)
{
    for_places(job, [&](unsigned row, place at) { store_packed<wide>(job.to, at, bits[row]); });
}

/* Memory at any alignment: two neighbouring loads hold the bytes of one aligned store. */

/* The 16 bytes from `offset` on, of the 32 given. */
__device__ __forceinline__ uint4 window(uint4 first, uint4 second, unsigned offset)
{
    unsigned word[] = {first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w};
#pragma unroll
    for (unsigned i = 0; i < 6; i++)
        word[i] = offset & 8 ? word[i + 2] : word[i];
#pragma unroll
    for (unsigned i = 0; i < 5; i++)
        word[i] = offset & 4 ? word[i + 1] : word[i];
    auto shifted = [&](unsigned i) { return __funnelshift_r(word[i], word[i + 1], 8 * offset); };
    return {shifted(0), shifted(1), shifted(2), shifted(3)};
}

__device__ __forceinline__ uint4 load_bytewise(u64 address)
{
    uint4 bits = {};
#pragma unroll 1
    for (unsigned i = 0; i < wide; i++)
        bits = window(bits, {reinterpret_cast<const unsigned char *>(address)[i]}, 1);
    return bits;
}

} // namespace

/* Rows that start and end at multiples of 16 bytes. */
extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS) copy_wide(const txs_copy_job job)
{
    rows bits;
    for_places(job, [&](unsigned row, place at) {
        bits[row] = chosen<TXS_COPY_FILLS>() ? fill_of(job) : load_packed<wide>(job.from, at);
    });
    store_rows(job, bits);
}

/* The same into a surface, from rows of memory that start anywhere. */
extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS)
    copy_from_unaligned(const txs_copy_job job)
{
    const txs_copy_operand &from = job.from;
    bool inside = true;
    for_places(job, [&](unsigned, place at) {
        inside &= address_of(from, at) >= from.low + 16 && address_of(from, at) + 32 <= from.high;
    });

    rows bits;
    if (inside) {
        rows next;
        for_places(job, [&](unsigned row, place at) {
            const uint4 *pair = reinterpret_cast<uint4 *>(address_of(from, at) & ~15ULL);
            bits[row] = __ldg(pair);
            next[row] = __ldg(pair + 1);
        });
        for_places(job, [&](unsigned row, place at) {
            bits[row] = window(bits[row], next[row], address_of(from, at) % 16);
        });
    } else {
        for_places(
            job, [&](unsigned row, place at) { bits[row] = load_bytewise(address_of(from, at)); });
    }
    store_rows(job, bits);
}

/* A thread stores the aligned bytes that end among its own, and at a row's ends what is left. */
extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS)
    copy_to_unaligned(const txs_copy_job job)
{
    rows before;
    rows bits;
    for_places(job, [&](unsigned row, place at) {
        before[row] = load_packed<wide>(job.from, {at.x_bytes ? at.x_bytes - 16 : 0, at.y, at.z});
        bits[row] = load_packed<wide>(job.from, at);
    });
    for_places(job, [&](unsigned row, place at) {
        bool first = at.x_bytes == 0;
        bool last = at.x_bytes + 16 == job.count[0];
        char *address = reinterpret_cast<char *>(address_of(job.to, at));
        unsigned shift = u64(address) % 16;
        if (shift == 0 || !first)
            *reinterpret_cast<uint4 *>(address - shift) =
                shift ? window(before[row], bits[row], 16 - shift) : bits[row];
        if (shift == 0 || !(first || last))
            return;
        const unsigned words[] = {bits[row].x, bits[row].y, bits[row].z, bits[row].w};
#pragma unroll
        for (unsigned i = 0; i < 16; i++) {
            if (i + shift < 16 ? first : last)
                address[i] = char(words[i / 4] >> i % 4 * 8);
        }
    });
}
