/* The names of file types and of kinds of compression. */
#include "file/io/job.h"

#include <string.h>
#include <strings.h>

static const char *const type_names[] = {
    [TEXSURF_FILE_PNG] = "png", [TEXSURF_FILE_NPY] = "npy", [TEXSURF_FILE_KTX2] = "ktx2",
    [TEXSURF_FILE_DDS] = "dds", [TEXSURF_FILE_RAW] = "raw",
};

static const char *const compression_names[] = {
    [TEXSURF_COMPRESSION_NONE] = "none",
    [TEXSURF_COMPRESSION_ZSTD] = "zstd",
    [TEXSURF_COMPRESSION_ZLIB] = "zlib",
};

static bool find_name(const char *const *names, size_t count, const char *name, uint32_t *index)
{
    for (uint32_t i = 0; i < count; i++) {
        if (names[i] && strcasecmp(names[i], name) == 0) {
            *index = i;
            return true;
        }
    }
    return false;
}

const char *texsurf_file_type_get_name(texsurf_file_type type)
{
    return type < TXS_COUNT(type_names) ? type_names[type] : NULL;
}

texsurf_status texsurf_file_type_from_name(const char *name, texsurf_file_type *out,
                                           texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_FILE_NONE;
    TXS_REQUIRE(name, err);
    if (find_name(type_names, TXS_COUNT(type_names), name, out))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                         "type is \"%s\", which is unknown: use png, npy, ktx2, dds or raw",
                         txs_quote_text(name).text);
}

texsurf_status texsurf_file_type_from_path(const char *path, texsurf_file_type *out,
                                           texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_FILE_NONE;
    TXS_REQUIRE(path, err);
    const char *dot = strrchr(path, '.');
    const char *extension = !dot ? "" : strcasecmp(dot, ".bin") == 0 ? "raw" : dot + 1;
    if (find_name(type_names, TXS_COUNT(type_names), extension, out))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_EXTENSION,
                         "%s: the extension names no type that can be written: use .png, .npy, "
                         ".ktx2, .dds or .raw, or name the type",
                         txs_quote_text(path).text);
}

const char *texsurf_compression_get_name(texsurf_compression compression)
{
    return compression < TXS_COUNT(compression_names) ? compression_names[compression] : NULL;
}

texsurf_status texsurf_compression_from_name(const char *name, texsurf_compression *out,
                                             texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_COMPRESSION_NONE;
    TXS_REQUIRE(name, err);
    if (find_name(compression_names, TXS_COUNT(compression_names), name, out))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                         "compression is \"%s\", which is unknown: use none, zstd or zlib",
                         txs_quote_text(name).text);
}
