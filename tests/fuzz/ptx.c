#include "fuzz/ptx.h"

#include "core/binary/cubin.h"
#include "core/binary/fatbin.h"
#include "core/ptx/ptx.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void inspect(const texsurf_ptx *ptx, const texsurf_signature *signature)
{
    /* A launch reads each slot from its argument, unguarded. */
    for (uint32_t i = 0; i < signature->slots.size.count; i++) {
        const txs_slot *slot = &signature->slots.items[i];
        require(slot->param < signature->param_count);
        require(slot->offset + sizeof(uint64_t) <= signature->params[slot->param].size);
        require(slot->first_use + slot->use_count <= signature->uses.size.count);
    }
    for (uint32_t i = 0; i < signature->uses.size.count; i++) {
        const txs_use *use = &signature->uses.items[i];
        require(use->line > 0 && memchr(use->instruction, '\0', sizeof use->instruction));
    }
    if (signature == ptx->signatures) {
        const texsurf_signature *found;
        require(texsurf_ptx_find_signature(ptx, signature->name, &found, NULL) == TEXSURF_OK);
        require(texsurf_ptx_find_signature(ptx, "?", &found, NULL) != TEXSURF_OK);
    }
}

static void inspect_cubin(txs_bytes cubin)
{
    uint32_t block[3];
    texsurf_error err;
    txs_cubin_get_required_block(cubin, "_Z4tileILi6EEvPi", block);
    require(txs_cubin_check_linked(cubin, &err) == TEXSURF_OK ||
            err.rule == TEXSURF_RULE_MODULE_UNLINKED);
}

static void inspect_fatbin(txs_bytes fatbin)
{
    char *cubin;
    size_t size;
    if (txs_fatbin_extract(fatbin, TEXSURF_CODE_CUBIN, 90, &cubin, &size, NULL) == TEXSURF_OK) {
        inspect_cubin((txs_bytes){(uint8_t *)cubin, size});
        free(cubin);
    }
    texsurf_ptx *ptx;
    texsurf_error err;
    if (texsurf_ptx_read_fatbin(fatbin.data, fatbin.size, 90, &ptx, &err) != TEXSURF_OK)
        require(!ptx && (err.rule || err.status == TEXSURF_E_NOMEM));
    texsurf_ptx_release(ptx);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    texsurf_ptx *ptx;
    texsurf_error err;
    if (texsurf_code_get_kind(data, size) == TEXSURF_CODE_FATBIN)
        inspect_fatbin((txs_bytes){data, size});
    if (texsurf_code_get_kind(data, size) == TEXSURF_CODE_CUBIN)
        inspect_cubin((txs_bytes){data, size});
    bool is_code = texsurf_check_code(data, size, NULL) == TEXSURF_OK;
    if (texsurf_ptx_read(data, size, &ptx, &err) != TEXSURF_OK) {
        require(!ptx &&
                (err.rule == TEXSURF_RULE_PTX_SIZE || err.rule == TEXSURF_RULE_TEXT_ENCODING ||
                 strstr(err.message, "PTX line ")));
        return 0;
    }
    require(is_code);
    for (uint32_t i = 0; i < ptx->count; i++)
        inspect(ptx, &ptx->signatures[i]);
    texsurf_ptx_release(ptx);
    return 0;
}
