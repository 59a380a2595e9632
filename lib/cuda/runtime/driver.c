#include "cuda/runtime/driver.h"

#include "core/base/symbol.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    OLDEST_VERSION = 12000
};

txs_driver_table txs_cu;

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool started;

static const struct symbol {
    const char *name;
    size_t offset;
    bool required;
} symbols[] = {
#define REQUIRED(member, symbol, ...) {#symbol, offsetof(txs_driver_table, member), true},
#define OPTIONAL(member, symbol, ...) {#symbol, offsetof(txs_driver_table, member), false},
#include "cuda/runtime/driver.def"
#undef OPTIONAL
#undef REQUIRED
};

static texsurf_status read_version(void *library, uint32_t *out, texsurf_error *err)
{
    CUresult (*get_version)(int *);
    if (!txs_find_function(library, "cuDriverGetVersion", &get_version))
        return txs_fail(err, TEXSURF_E_NO_DRIVER,
                        "libcuda.so.1 lacks cuDriverGetVersion, so it is no CUDA driver: check "
                        "LD_LIBRARY_PATH");
    int version = 0;
    TXS_TRY(txs_start_status(get_version(&version), err));
    if (version < OLDEST_VERSION)
        return txs_fail(err, TEXSURF_E_OLD_DRIVER,
                        "the driver serves CUDA %d.%d; texsurf needs 12.0: upgrade the NVIDIA "
                        "driver to 525 or later",
                        version / 1000, version % 1000 / 10);
    *out = (uint32_t)version;
    return TEXSURF_OK;
}

static texsurf_status fill_table(void *library, txs_driver_table *table, texsurf_error *err)
{
    TXS_TRY(read_version(library, &table->version, err));
    for (const struct symbol *symbol = symbols; symbol < symbols + TXS_COUNT(symbols); symbol++) {
        if (!txs_find_function(library, symbol->name, (char *)table + symbol->offset) &&
            symbol->required)
            return txs_fail(err, TEXSURF_E_OLD_DRIVER,
                            "libcuda.so.1 lacks %s, which CUDA 12.0 has: reinstall or upgrade the "
                            "NVIDIA driver",
                            symbol->name);
    }
    return TEXSURF_OK;
}

/* Once cuInit has been called the library stays loaded: the driver does not survive a dlclose. */
static texsurf_status load(texsurf_error *err)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return txs_fail(err, TEXSURF_E_NO_DRIVER,
                        "no CUDA driver (%s): install NVIDIA's driver, or give the container "
                        "access to a GPU",
                        dlerror());

    txs_driver_table table = {0};
    texsurf_status status = fill_table(library, &table, err);
    if (status == TEXSURF_OK)
        txs_cu = table;
    else
        dlclose(library);
    return status;
}

texsurf_status txs_driver_open(texsurf_error *err)
{
    if (atomic_load(&started))
        return TEXSURF_OK;

    pthread_mutex_lock(&opening);
    texsurf_status status = txs_cu.init ? TEXSURF_OK : load(err);
    pthread_mutex_unlock(&opening);
    TXS_TRY(status);

    /* Not under the mutex: it takes long, and a child forked meanwhile would find that held. */
    TXS_TRY(txs_start_status(txs_cu.init(0), err));
    atomic_store(&started, true);
    return TEXSURF_OK;
}
