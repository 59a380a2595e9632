/*
 * Kernels from pieces. A skeleton is an extern "C" kernel that leaves some choices open. The host
 * makes them at first use, as small numbers, and pastes into the skeleton the pieces that it then
 * calls, since the driver's compiler would not inline them. The host also drops the branches that
 * the choices rule out.
 *
 *     template <unsigned Bytes> __device__ uint4 get(...);   a piece, only declared here
 *     get<choice(TXS_COPY_BYTES)>(...)                       calls the one that is chosen
 *     chosen<TXS_COPY_BYTES>()                               the same number, as a constant
 *
 * A piece is defined in another file than any code that calls it by a choice. Its arguments go by
 * value and should be few, since each call spells them out in the PTX.
 */
#ifndef TXS_PTX_PIECES_CUH
#define TXS_PTX_PIECES_CUH

#include "jobs.h"

#include <texsurf/device.cuh>

using u64 = unsigned long long;

/* tools/dev/pieces.awk finds these numbers in mangled names. */
__device__ constexpr unsigned choice(unsigned index)
{
    return 777000 + index;
}

template <unsigned Index> __device__ __forceinline__ unsigned chosen()
{
    static_assert(Index < TXS_MAX_CHOICES);
    unsigned value;
    asm("mov.u32 %0, ?%1;" : "=r"(value) : "n"(Index));
    return value;
}

/* pieces.awk turns these bounds into a limit on each thread's registers: that choice, unless 0. */
#define TXS_CHOSEN_REGISTERS(index) __launch_bounds__(1, choice(index))

/*
 * The order 0, 2, 1, 3 for the threads along a row. Where neighbouring lanes load neighbouring 16
 * bytes of a surface, an H100 delivers only half as many in a cycle.
 */
__device__ __forceinline__ unsigned interleaved(unsigned index)
{
    return index ^ ((index ^ index >> 1) & 1) * 3;
}

/*
 * A file says which pieces it has in a function that nothing calls:
 *
 *     TXS_PIECES { for_each<1, 2, 4>([](auto bytes) { offer(get<TXS_VALUE(bytes)>); }); }
 */
#define TXS_PIECES extern "C" __device__ void offers()
#define TXS_VALUE(constant) decltype(constant)::value

template <unsigned Value> struct constant {
    static constexpr unsigned value = Value;
};

template <unsigned... Values, class Use> __device__ __forceinline__ void for_each(Use use)
{
    (use(constant<Values>()), ...);
}

template <class Piece> __device__ __forceinline__ void offer(Piece *piece)
{
    asm volatile("" : : "l"(piece));
}

/*
 * 1, 2, 4, 8 or 16 aligned bytes, by a TXS_ACCESS_ constant. A surface takes x in bytes; in memory,
 * base is the whole address.
 */
template <unsigned Access, unsigned Bytes> __device__ uint4 load(u64 base, int x, int y, int z);
template <unsigned Access, unsigned Bytes>
__device__ void store(u64 base, int x, int y, int z, uint4 bits);

#endif
