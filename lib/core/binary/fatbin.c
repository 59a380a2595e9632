/* NVIDIA does not document the format. This is what fatbinary of CUDA 12.0 to 13.5 writes. */
#include "core/binary/fatbin.h"

#include "core/binary/unpack.h"

#include <stdlib.h>

typedef struct file_header {
    uint32_t magic;
    uint16_t version;
    uint16_t header_bytes;
    uint64_t content_bytes;
} file_header;

enum {
    ENTRY_PTX = 1,
    ENTRY_CUBIN = 2,
    ENTRY_GROUP = 0x100, /* Several in one, from --concat. */
};

enum {
    PACKED_BY_LZ4 = 0x2000,
    PACKED_BY_ZSTD = 0x8000
};

typedef struct entry_header {
    uint16_t kind;
    uint16_t version;
    uint32_t header_bytes;
    uint64_t payload_bytes;
    uint32_t unread_before_architecture[3];
    uint32_t architecture;
    uint64_t unread_before_flags;
    uint64_t flags;
    uint64_t unread_before_size;
    uint64_t unpacked_bytes; /* 0 if it is not packed. */
} entry_header;

typedef struct entry {
    entry_header header;
    txs_bytes payload;
} entry;

bool txs_fatbin_get_content(txs_bytes fatbin, txs_bytes *content)
{
    file_header header;
    txs_bytes start = fatbin;
    return txs_bytes_read(&start, &header, sizeof header) &&
           txs_bytes_take(&fatbin, header.header_bytes, &start) &&
           txs_bytes_take(&fatbin, header.content_bytes, content);
}

static bool take_entry(txs_bytes *content, entry *out)
{
    txs_bytes start = *content;
    return txs_bytes_read(&start, &out->header, sizeof out->header) &&
           out->header.header_bytes >= sizeof out->header &&
           txs_bytes_take(content, out->header.header_bytes, &start) &&
           txs_bytes_take(content, out->header.payload_bytes, &out->payload);
}

/*
 * The newest that the GPU can run is best, and 0 is no use. Failing that, PTX for a later GPU still
 * tells what the kernels do, since the same source made the cubins.
 */
static uint64_t rank(const entry_header *header, uint32_t architecture)
{
    if (header->kind == ENTRY_CUBIN && header->architecture / 10 != architecture / 10)
        return 0;
    if (header->architecture <= architecture)
        return (UINT64_C(2) << 32) + header->architecture;
    return header->kind == ENTRY_PTX ? (UINT64_C(1) << 32) - header->architecture : 0;
}

static texsurf_status choose(txs_bytes fatbin, uint16_t kind, uint32_t architecture, entry *chosen,
                             texsurf_error *err)
{
    txs_bytes content = {0};
    uint64_t best = 0;
    bool has_group = false;
    bool is_sound = txs_fatbin_get_content(fatbin, &content);
    for (entry next; is_sound && content.size > 0 && (is_sound = take_entry(&content, &next));) {
        has_group |= next.header.kind == ENTRY_GROUP;
        if (next.header.kind == kind && rank(&next.header, architecture) > best) {
            best = rank(&next.header, architecture);
            *chosen = next;
        }
    }
    if (best > 0)
        return TEXSURF_OK;
    return txs_fail_rule(
        err, TEXSURF_RULE_FATBIN_PTX, "%s",
        !is_sound ? "the fatbin's entries are damaged, or in a form that texsurf cannot read: "
                    "compile it again, or give its PTX"
        : has_group
            ? "the fatbin's entries are concatenated, and texsurf cannot read those: compile it "
              "without --concat, or give its PTX"
            : "the fatbin holds no PTX: compile it with -arch=sm_90 or the like, which adds that, "
              "as -arch=native does not");
}

static texsurf_status unpack(const entry *packed, txs_unpacked *out)
{
    txs_bytes payload = packed->payload;
    if (packed->header.flags & PACKED_BY_ZSTD)
        return txs_unpack_zstd(payload, out);
    if (packed->header.flags & PACKED_BY_LZ4)
        return txs_unpack_lz4(payload, out);
    bool is_plain = packed->header.unpacked_bytes == 0;
    return is_plain && txs_unpacked_copy(out, &payload, payload.size) ? TEXSURF_OK
                                                                      : TEXSURF_E_BAD_FILE;
}

texsurf_status txs_fatbin_extract(txs_bytes fatbin, texsurf_code_kind kind, uint32_t architecture,
                                  char **data, size_t *size, texsurf_error *err)
{
    entry chosen = {0};
    TXS_TRY(choose(fatbin, kind == TEXSURF_CODE_PTX ? ENTRY_PTX : ENTRY_CUBIN, architecture,
                   &chosen, err));
    txs_unpacked out = {.size = chosen.header.unpacked_bytes ? chosen.header.unpacked_bytes
                                                             : chosen.payload.size};
    if (out.size > TEXSURF_PTX_MAX_SIZE)
        return txs_fail_rule(
            err, TEXSURF_RULE_FATBIN_PTX,
            "the fatbin's code for sm_%u has %zu bytes; the limit is %u: split the module",
            chosen.header.architecture, out.size, TEXSURF_PTX_MAX_SIZE);

    out.data = malloc(out.size + 1);
    texsurf_status status = out.data ? unpack(&chosen, &out) : TEXSURF_E_NOMEM;
    if (status == TEXSURF_OK) {
        out.data[out.size] = '\0';
        *data = (char *)out.data;
        *size = out.size;
        return TEXSURF_OK;
    }
    free(out.data);
    if (status == TEXSURF_E_NOMEM)
        return txs_fail_nomem(err, out.size);
    return txs_fail_rule(err, TEXSURF_RULE_FATBIN_PTX,
                         "the fatbin's code for sm_%u is damaged, or packed by neither LZ4 nor "
                         "Zstandard: compile it with --no-compress, or give its PTX",
                         chosen.header.architecture);
}

texsurf_status texsurf_ptx_read_fatbin(const void *data, size_t size, uint32_t architecture,
                                       texsurf_ptx **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(data, err);
    if (texsurf_code_get_kind(data, size) != TEXSURF_CODE_FATBIN)
        return txs_fail_rule(err, TEXSURF_RULE_MODULE_CONTENT,
                             "the code's %zu bytes are no fatbin: compile with nvcc -fatbin", size);
    TXS_TRY(texsurf_check_code(data, size, err));

    char *text;
    size_t length;
    TXS_TRY(txs_fatbin_extract((txs_bytes){data, size}, TEXSURF_CODE_PTX,
                               architecture ? architecture : UINT32_MAX, &text, &length, err));
    texsurf_status status = texsurf_ptx_read(text, length, out, err);
    free(text);
    return status;
}
