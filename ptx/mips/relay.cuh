/*
 * How the blocks of a launch pass a small level to one of them, which goes on alone.
 *
 * That one is the last to start, so it waits only for blocks that are running already. Each word
 * travels with a mark, the number of its launch. So the word itself says that it has come, and
 * nobody waits for a fence or for a count at the end.
 */
#ifndef TXS_PTX_MIPS_RELAY_CUH
#define TXS_PTX_MIPS_RELAY_CUH

#include "mips/tile.cuh"

namespace mips
{

__shared__ struct {
    unsigned mark;
    unsigned is_last;
} ticket;

template <unsigned Axes> struct relay {
    static constexpr unsigned mark_shift = 16;

    const txs_mips_job &job;
    const u64 base = job.relay + (Axes == 3 ? 0 : blockIdx.z * job.relay_stride);

    __device__ relay(const txs_mips_job &job) : job(job)
    {
    }

    /* A launch adds 2^16 in all, so the high half counts launches. The last block carries. */
    static __device__ unsigned increment()
    {
        const unsigned others = gridDim.x * gridDim.y * (Axes == 3 ? gridDim.z : 1) - 1;
        const bool is_first = !(blockIdx.x | blockIdx.y | (Axes == 3 ? blockIdx.z : 0));
        return is_first ? (1U << mark_shift) - others : 1;
    }

    /*
     * Only thread 0 adds and gets a count, which comes while the block loads its tile. The other
     * threads' addresses differ only so that the compiler does not make the warp share it and wait.
     */
    __device__ unsigned check_in() const
    {
        unsigned count;
        asm volatile("{.reg .pred p; setp.eq.u32 p, %3, 0; @p atom.global.add.u32 %0, [%1], %2;}"
                     : "=r"(count)
                     : "l"(base + 4 * threadIdx.x), "r"(increment()),
                       "r"(threadIdx.x | !job.relay_step));
        return count;
    }

    /* No mark is 0, as new memory is. */
    static __device__ void keep_ticket(unsigned count)
    {
        if (threadIdx.x == 0)
            ticket = {(count >> mark_shift) + 1, (count ^ (count + increment())) >> mark_shift};
    }

    static __device__ bool is_taken_over_here()
    {
        return __any_sync(~0U, ticket.is_last);
    }

    /* The words lie in the order of the whole level's tile in shared memory. */
    __device__ u64 address(unsigned offset) const
    {
        return base + TXS_MIPS_RELAY_HEAD + offset * TXS_MIPS_RELAY_GROWTH;
    }

    __device__ void send(unsigned offset, unsigned word) const
    {
        asm volatile("st.volatile.global.u64 [%0], %1;"
                     :
                     : "l"(address(offset)), "l"(u64(ticket.mark) << 32 | word));
    }

    /* False if any of the chunk's words has yet to come. Those past a row's end never do. */
    __device__ bool try_to_receive(const txs_mips_step &step, unsigned chunk, uint4 &words) const
    {
        u64 sent[4];
#pragma unroll
        for (unsigned i = 0; i < 4; i += 2)
            asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                         : "=l"(sent[i]), "=l"(sent[i + 1])
                         : "l"(address(chunk * TXS_MIPS_CHUNK) + i * sizeof(u64)));
        words = {unsigned(sent[0]), unsigned(sent[1]), unsigned(sent[2]), unsigned(sent[3])};

        unsigned row = __umulhi(chunk + 1, step.inverse[0]);
        unsigned room = step.extent[0] - (chunk - row * step.across[0]) * TXS_MIPS_CHUNK;
        bool complete = true;
#pragma unroll
        for (unsigned i = 0; i < 4; i++)
            complete &= (unsigned(sent[i] >> 32) == ticket.mark) | (4 * i >= room);
        return complete;
    }

    /*
     * Wait for the whole level, and keep it as that step's tile. Words come within a few tries,
     * unless the caller lets two launches race. So after about a second, it takes what is there.
     */
    __device__ void receive(const txs_mips_step &step) const
    {
        constexpr unsigned batch = 2, most_tries = 1 << 20;
        const unsigned last = step.slice_pitch * step.extent[2] / TXS_MIPS_CHUNK - 1;
        unsigned done = 0, tries = 0;
#pragma unroll 1
        do {
            auto chunk = [&](unsigned i) {
                return min(done + threadIdx.x + i * step.threads, last);
            };
            uint4 words[batch];
            bool complete = true;
#pragma unroll
            for (unsigned i = 0; i < batch; i++)
                complete &= try_to_receive(step, chunk(i), words[i]);
            if (!__all_sync(~0U, complete) && ++tries < most_tries)
                continue; /* With the same chunks. */
#pragma unroll
            for (unsigned i = 0; i < batch; i++)
                keep(address_of(step) + chunk(i) * TXS_MIPS_CHUNK, words[i]);
            done += batch * step.threads;
        } while (warp_starts_below(last + 1, done));
    }
};

} // namespace mips

#endif
