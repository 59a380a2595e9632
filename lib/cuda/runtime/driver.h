/* The driver, opened on first use, and its results as our errors. */
#ifndef TXS_CUDA_RUNTIME_DRIVER_H
#define TXS_CUDA_RUNTIME_DRIVER_H

#include "core/base/fail.h"

#include <cuda.h>

typedef struct txs_driver_table {
    uint32_t version;
#define REQUIRED(member, symbol, ...) CUresult (*member)(__VA_ARGS__);
#define OPTIONAL REQUIRED
#include "cuda/runtime/driver.def"
#undef OPTIONAL
#undef REQUIRED
} txs_driver_table;

/* Filled in once txs_driver_open has succeeded, as it has wherever there is a context. */
extern txs_driver_table txs_cu;

/* Open and start the driver. A failure is not remembered: the next call tries again. */
texsurf_status txs_driver_open(texsurf_error *err);

/* The status that a failing result stands for, with a message that starts "cannot <action>". */
texsurf_status txs_record_driver(texsurf_error *err, CUresult result, const char *action);

static inline texsurf_status txs_driver_status(CUresult result, const char *action,
                                               texsurf_error *err)
{
    return result == CUDA_SUCCESS ? TEXSURF_OK : txs_failed(txs_record_driver(err, result, action));
}

/* Whether the result of a wait or a query shows that the work in question will not run any more. */
bool txs_shows_idle(CUresult result);

/* As txs_driver_status, for the calls that start the driver. */
texsurf_status txs_start_status(CUresult result, texsurf_error *err);

/* The same for creating a texture or a surface. */
texsurf_status txs_new_handle_status(CUresult result, const char *action, texsurf_error *err);

/* The same for an allocation, whose size the message gives. */
texsurf_status txs_allocation_status(CUresult result, const char *what, uint64_t bytes,
                                     texsurf_error *err);

#endif
