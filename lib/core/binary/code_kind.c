#include "core/base/arithmetic.h"
#include "core/binary/cubin.h"
#include "core/binary/fatbin.h"
#include "core/ptx/code.h"
#include "core/ptx/ptx.h"
#include "core/ptx/text.h"

#include <elf.h>

enum {
    ELF_MACHINE_CUDA = 190
};

texsurf_code_kind texsurf_code_get_kind(const void *data, size_t size)
{
    uint32_t magic = 0;
    uint32_t version[2];
    if (!data || size < sizeof magic)
        return TEXSURF_CODE_NONE;
    memcpy(&magic, data, sizeof magic);
    if (magic == TXS_FATBIN_MAGIC)
        return TEXSURF_CODE_FATBIN;
    if (memcmp(data, ELFMAG, SELFMAG) == 0)
        return TEXSURF_CODE_CUBIN;
    size_t head = TXS_MIN(size, TEXSURF_PTX_MAX_SIZE);
    return txs_code_peek_version(data, head, version) ? TEXSURF_CODE_PTX : TEXSURF_CODE_NONE;
}

/* Whether `count` items of `bytes` each, from `offset` on, lie within the size. */
static bool lies_within(size_t size, uint64_t offset, uint64_t count, uint64_t bytes)
{
    return offset <= size && count * bytes <= size - offset;
}

static texsurf_status fail_cut_short(const char *what, size_t size, texsurf_error *err)
{
    return txs_fail_rule(err, TEXSURF_RULE_MODULE_CONTENT,
                         "the %s has %zu bytes, and its header speaks of more: load all of it",
                         what, size);
}

/* Its two tables stand at a cubin's end. */
static texsurf_status check_cubin(const void *data, size_t size, texsurf_error *err)
{
    Elf64_Ehdr header;
    if (size < sizeof header)
        return fail_cut_short("cubin", size, err);
    memcpy(&header, data, sizeof header);
    if (header.e_machine != ELF_MACHINE_CUDA || header.e_ident[EI_CLASS] != ELFCLASS64)
        return txs_fail_rule(
            err, TEXSURF_RULE_MODULE_CONTENT,
            "the code is an ELF file, but not for a GPU: compile with nvcc -cubin, "
            "-fatbin or -ptx");
    if (!lies_within(size, header.e_shoff, header.e_shnum, header.e_shentsize) ||
        !lies_within(size, header.e_phoff, header.e_phnum, header.e_phentsize))
        return fail_cut_short("cubin", size, err);
    return txs_cubin_check_linked((txs_bytes){data, size}, err);
}

static texsurf_status check_fatbin(const void *data, size_t size, texsurf_error *err)
{
    txs_bytes content;
    if (!txs_fatbin_get_content((txs_bytes){data, size}, &content))
        return fail_cut_short("fatbin", size, err);
    return TEXSURF_OK;
}

texsurf_status texsurf_check_code(const void *data, size_t size, texsurf_error *err)
{
    TXS_REQUIRE(data, err);
    switch (texsurf_code_get_kind(data, size)) {
    case TEXSURF_CODE_PTX:
        return txs_check_ptx_size(size, err);
    case TEXSURF_CODE_CUBIN:
        return check_cubin(data, size, err);
    case TEXSURF_CODE_FATBIN:
        return check_fatbin(data, size, err);
    default:
        TXS_TRY(txs_check_encoding(data, size, "the code", err));
        return txs_fail_rule(err, TEXSURF_RULE_MODULE_CONTENT,
                             "the code's %zu bytes are no cubin, fatbin or PTX, which starts with "
                             ".version: if they are CUDA source, compile it",
                             size);
    }
}
