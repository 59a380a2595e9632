/* The types of file and the kinds of compression: their names, and how content shows its type. */
#include "file/types.h"

#include "file/dds/dds.h"
#include "file/ktx2/ktx2.h"
#include "file/npy/npy.h"

#include <stdio.h>
#include <strings.h>

#define SIGNATURE(text)                                                                            \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }
#define ANY_OF(...)                                                                                \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

/*
 * These functions are NULL where their objects are not linked. A static link takes them only when
 * told to, which texsurf-file.pc does for each type whose library has an archive.
 */
#define WEAK(function) __attribute__((weak, visibility("hidden"))) __typeof__(function)(function);
#define TXS_FILE_TYPE(...)
#define TXS_FILE_TYPE_IF_BUILT(constant, name, ...)                                                \
    WEAK(txs_##name##_open) WEAK(txs_##name##_read) WEAK(txs_##name##_write)
#include "file/types.def"
#undef TXS_FILE_TYPE_IF_BUILT
#undef TXS_FILE_TYPE

const txs_file_type txs_file_types[] = {
#define TXS_FILE_TYPE(constant, label, ...)                                                        \
    [TEXSURF_FILE_##constant] = {#label, __VA_ARGS__, .open = txs_##label##_open,                  \
                                 .read = txs_##label##_read, .write = txs_##label##_write},
#define TXS_FILE_TYPE_IF_BUILT TXS_FILE_TYPE
#include "file/types.def"
};

/* Content that people try and we do not read, with what to tell them. */
static const struct {
    txs_signature signature;
    const char *advice;
} unsupported[] = {
    {SIGNATURE("\xABKTX 11"),
     "KTX 1: run `ktx convert -t ktx in.ktx out.ktx2`, of KTX-Software 5 or later"},
    {SIGNATURE("GIF8"), "GIF: convert it with `ffmpeg -i in.gif -frames:v 1 out.png`"},
    {SIGNATURE("\x13\xAB\xA1\x5C"), "ASTC: run `astcenc -dl in.astc out.png`"},
    {SIGNATURE("\x28\xB5\x2F\xFD"), "compressed with zstd: pipe it through zstdcat"},
    {SIGNATURE("\3757zXZ"), "compressed with xz: pipe it through xzcat"},
    {SIGNATURE("version https://"), "a Git LFS pointer: fetch the file with `git lfs pull`"},
};

static const char *const compression_names[] = {
    [TEXSURF_COMPRESSION_NONE] = "none",
    [TEXSURF_COMPRESSION_ZSTD] = "zstd",
    [TEXSURF_COMPRESSION_ZLIB] = "zlib",
};

static bool starts_with(const char *start, size_t size, const txs_signature *signature)
{
    return signature->size && size >= signature->size &&
           memcmp(start, signature->bytes, signature->size) == 0;
}

texsurf_file_type txs_file_type_of_content(const char *start, size_t size, const char **advice)
{
    for (size_t i = 0; i < TXS_COUNT(unsupported); i++) {
        if (starts_with(start, size, &unsupported[i].signature))
            *advice = unsupported[i].advice;
    }
    for (texsurf_file_type type = 1; type < TXS_COUNT(txs_file_types); type++) {
        for (size_t i = 0; i < TXS_COUNT(txs_file_types->signatures); i++) {
            if (starts_with(start, size, &txs_file_types[type].signatures[i]))
                return type;
        }
    }
    return TEXSURF_FILE_NONE;
}

txs_quote txs_file_types_text(uint32_t features, txs_spelling spelling)
{
    const char *words[TXS_COUNT(txs_file_types)];
    size_t count = 0;
    for (texsurf_file_type type = 1; type < TXS_COUNT(words); type++) {
        const txs_file_type *row = &txs_file_types[type];
        const char *const spelled[] = {[TXS_AS_NAMES] = row->name,
                                       [TXS_AS_EXTENSIONS] = row->extensions[0],
                                       [TXS_AS_TITLES] = row->signatures->size ? row->title : NULL};
        if ((texsurf_file_type_get_features(type) & features) == features && spelled[spelling])
            words[count++] = spelled[spelling];
    }
    txs_quote list = {""};
    for (size_t i = 0, used = 0; i < count; i++, used = strlen(list.text))
        snprintf(list.text + used, sizeof list.text - used, "%s%s%s",
                 i == 0          ? ""
                 : i + 1 < count ? ", "
                                 : " or ",
                 spelling == TXS_AS_EXTENSIONS ? "." : "", words[i]);
    return list;
}

const char *texsurf_file_type_get_name(texsurf_file_type type)
{
    return type < TXS_COUNT(txs_file_types) ? txs_file_types[type].name : NULL;
}

const char *texsurf_file_type_get_title(texsurf_file_type type)
{
    return type < TXS_COUNT(txs_file_types) ? txs_file_types[type].title : NULL;
}

uint32_t texsurf_file_type_get_features(texsurf_file_type type)
{
    if (type >= TXS_COUNT(txs_file_types))
        return 0;
    const txs_file_type *row = &txs_file_types[type];
    return row->features | (row->open ? TEXSURF_FILE_CAN_READ : 0U) |
           (row->write ? TEXSURF_FILE_CAN_WRITE : 0U);
}

texsurf_status txs_file_type_require(texsurf_file_type type, uint32_t feature, texsurf_error *err)
{
    const txs_file_type *row = &txs_file_types[type];
    if (texsurf_file_type_get_features(type) & feature)
        return TEXSURF_OK;
    if ((row->features & TEXSURF_FILE_IS_ONLY_READ) && feature == TEXSURF_FILE_CAN_WRITE)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_EXTENSION, "%s is only read: write %s instead",
                             row->title, txs_file_types_text(feature, TXS_AS_EXTENSIONS).text);
    return txs_fail_rule(err, TEXSURF_RULE_FILE_PACKAGE,
                         "this build of texsurf has no %s: install the package %s, then configure "
                         "and build again",
                         row->title, row->package);
}

bool txs_path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), tail = strlen(extension);
    return length > tail && path[length - tail - 1] == '.' &&
           strcasecmp(path + length - tail, extension) == 0;
}

static texsurf_file_type find_type(const char *text, bool is_path)
{
    for (texsurf_file_type type = 1; type < TXS_COUNT(txs_file_types); type++) {
        const txs_file_type *row = &txs_file_types[type];
        bool found = !is_path && strcasecmp(text, row->name) == 0;
        for (size_t i = 0; is_path && i < TXS_COUNT(row->extensions) && row->extensions[i]; i++)
            found |= txs_path_has_extension(text, row->extensions[i]);
        if (found)
            return type;
    }
    return TEXSURF_FILE_NONE;
}

texsurf_status texsurf_file_type_from_name(const char *name, texsurf_file_type *out,
                                           texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_FILE_NONE;
    TXS_REQUIRE(name, err);
    *out = find_type(name, false);
    if (*out)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                         "type is \"%s\", which is unknown: use %s", txs_quote_text(name).text,
                         txs_file_types_text(0, TXS_AS_NAMES).text);
}

texsurf_status texsurf_file_type_from_path(const char *path, texsurf_file_type *out,
                                           texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_FILE_NONE;
    TXS_REQUIRE(path, err);
    texsurf_file_type type = find_type(path, true);
    if (type) {
        texsurf_status status = txs_file_type_require(type, TEXSURF_FILE_CAN_WRITE, err);
        *out = status == TEXSURF_OK ? type : TEXSURF_FILE_NONE;
        return txs_job_finish(&(txs_job){.name = txs_quote_text(path)}, status, err);
    }
    return txs_fail_rule(
        err, TEXSURF_RULE_FILE_EXTENSION,
        "%s: the extension names no type that can be written: use %s, or name the type",
        txs_quote_text(path).text,
        txs_file_types_text(TEXSURF_FILE_CAN_WRITE, TXS_AS_EXTENSIONS).text);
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
    for (uint32_t i = 0; i < TXS_COUNT(compression_names); i++) {
        if (strcasecmp(compression_names[i], name) == 0) {
            *out = i;
            return TEXSURF_OK;
        }
    }
    return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                         "compression is \"%s\", which is unknown: use none, zstd or zlib",
                         txs_quote_text(name).text);
}
