#include "cuda/runtime/ledger.h"

#include "cuda/runtime/driver.h"

#include <stdatomic.h>

/* A member of the driver's table, what its success adds, its parameters, and their names. */
#define ENTRIES(X)                                                                                 \
    X(stream_create, 1, (CUstream * a, unsigned b, int c), (a, b, c))                              \
    X(stream_destroy, -1, (CUstream a), (a))                                                       \
    X(event_create, 1, (CUevent * a, unsigned b), (a, b))                                          \
    X(event_destroy, -1, (CUevent a), (a))                                                         \
    X(mem_alloc, 1, (CUdeviceptr * a, size_t b), (a, b))                                           \
    X(mem_alloc_pitch, 1, (CUdeviceptr * a, size_t * b, size_t c, size_t d, unsigned e),           \
      (a, b, c, d, e))                                                                             \
    X(mem_free, -1, (CUdeviceptr a), (a))                                                          \
    X(pool_allocate, 1, (CUdeviceptr * a, size_t b, CUmemoryPool c, CUstream d), (a, b, c, d))     \
    X(pool_create, 1, (CUmemoryPool * a, const CUmemPoolProps *b), (a, b))                         \
    X(pool_destroy, -1, (CUmemoryPool a), (a))                                                     \
    X(mem_free_async, -1, (CUdeviceptr a, CUstream b), (a, b))                                     \
    X(mem_host_alloc, 1, (void **a, size_t b, unsigned c), (a, b, c))                              \
    X(mem_free_host, -1, (void *a), (a))                                                           \
    X(array_create, 1, (CUarray * a, const CUDA_ARRAY3D_DESCRIPTOR *b), (a, b))                    \
    X(array_destroy, -1, (CUarray a), (a))                                                         \
    X(mipmapped_create, 1, (CUmipmappedArray * a, const CUDA_ARRAY3D_DESCRIPTOR *b, unsigned c),   \
      (a, b, c))                                                                                   \
    X(mipmapped_destroy, -1, (CUmipmappedArray a), (a))                                            \
    X(tex_create, 1,                                                                               \
      (CUtexObject * a, const CUDA_RESOURCE_DESC *b, const CUDA_TEXTURE_DESC *c,                   \
       const CUDA_RESOURCE_VIEW_DESC *d),                                                          \
      (a, b, c, d))                                                                                \
    X(tex_destroy, -1, (CUtexObject a), (a))                                                       \
    X(surf_create, 1, (CUsurfObject * a, const CUDA_RESOURCE_DESC *b), (a, b))                     \
    X(surf_destroy, -1, (CUsurfObject a), (a))                                                     \
    X(module_load, 1, (CUmodule * a, const void *b, unsigned c, CUjit_option *d, void **e),        \
      (a, b, c, d, e))                                                                             \
    X(module_unload, -1, (CUmodule a), (a))

static txs_driver_table real;
static atomic_long balance;

#define DEFINE(member, change, parameters, arguments)                                              \
    static CUresult counted_##member parameters                                                    \
    {                                                                                              \
        CUresult result = real.member arguments;                                                   \
        balance += result == CUDA_SUCCESS ? (change) : 0;                                          \
        return result;                                                                             \
    }
ENTRIES(DEFINE)

void ledger_open(void)
{
    if (real.init)
        return;
    real = txs_cu;
#define REPLACE(member, ...) txs_cu.member = counted_##member;
    ENTRIES(REPLACE)
}

long ledger_balance(void)
{
    return balance;
}
