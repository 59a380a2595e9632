#include "fuzz/ptx.h"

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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    texsurf_ptx *ptx;
    texsurf_error err;
    bool is_code = texsurf_check_code(data, size, NULL) == TEXSURF_OK;
    if (texsurf_ptx_read(data, size, &ptx, &err) != TEXSURF_OK) {
        require(!ptx && (err.rule == TEXSURF_RULE_PTX_SIZE || strstr(err.message, "PTX line ")));
        return 0;
    }
    require(is_code);
    for (uint32_t i = 0; i < ptx->count; i++)
        inspect(ptx, &ptx->signatures[i]);
    texsurf_ptx_release(ptx);
    return 0;
}
