#include "run/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const number_type types[] = {
    {"i8", TEXSURF_NUMBER_SINT, 8},    {"u8", TEXSURF_NUMBER_UINT, 8},
    {"i16", TEXSURF_NUMBER_SINT, 16},  {"u16", TEXSURF_NUMBER_UINT, 16},
    {"i32", TEXSURF_NUMBER_SINT, 32},  {"u32", TEXSURF_NUMBER_UINT, 32},
    {"i64", TEXSURF_NUMBER_SINT, 64},  {"u64", TEXSURF_NUMBER_UINT, 64},
    {"f32", TEXSURF_NUMBER_FLOAT, 32}, {"f64", TEXSURF_NUMBER_FLOAT, 64},
};

const number_type *number_type_at(uint32_t index)
{
    return index < CLI_COUNT(types) ? &types[index] : NULL;
}

const char *number_type_name(uint32_t index)
{
    return index < CLI_COUNT(types) ? types[index].name : NULL;
}

/* GPUs and their hosts are little-endian, so a narrow integer is the start of a wide one. */
typedef union number {
    uint64_t integer;
    float f32;
    double f64;
} number;

static uint64_t greatest(const number_type *type)
{
    return UINT64_MAX >> (64 - type->bits + (type->number == TEXSURF_NUMBER_SINT));
}

/* The magnitude of the least. */
static uint64_t most_negative(const number_type *type)
{
    return type->number == TEXSURF_NUMBER_SINT ? greatest(type) + 1 : 0;
}

/* Both give where the number ends, or NULL if there is none in range. */
static const char *scan_integer(const number_type *type, const char *text, number *out)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    out->integer = negative ? -magnitude : magnitude;
    return errno || magnitude > (negative ? most_negative(type) : greatest(type)) ? NULL : end;
}

static const char *scan_float(const number_type *type, const char *text, number *out)
{
    char *end;
    errno = 0;
    if (type->bits == 32)
        out->f32 = strtof(text, &end);
    else
        out->f64 = strtod(text, &end);
    bool overflows = errno == ERANGE && (type->bits == 32 ? isinf(out->f32) : isinf(out->f64));
    return end == text || overflows ? NULL : end;
}

static cli_status refuse(const number_type *type, const char *text)
{
    if (type->number == TEXSURF_NUMBER_FLOAT)
        return cli_fail_usage("%s:%s is no number in the range of %s", type->name, text,
                              type->name);
    return cli_fail_usage("%s:%s is no whole number from %s%" PRIu64 " to %" PRIu64, type->name,
                          text, most_negative(type) ? "-" : "", most_negative(type),
                          greatest(type));
}

/* A plain number tells the checks its kind, which bytes do not. */
static texsurf_arg make_argument(const number_type *type, const void *bytes, size_t size)
{
    number first = {0};
    if (size != type->bits / 8 || type->bits < 32)
        return texsurf_arg_bytes(bytes, size);
    memcpy(&first, bytes, size);
    if (type->number == TEXSURF_NUMBER_FLOAT)
        return type->bits == 32 ? texsurf_arg_f32(first.f32) : texsurf_arg_f64(first.f64);
    return type->bits == 32 ? texsurf_arg_u32((uint32_t)first.integer)
                            : texsurf_arg_u64(first.integer);
}

cli_status numbers_read(const number_type *type, const char *text, void **bytes, texsurf_arg *arg)
{
    size_t width = type->bits / 8;
    *bytes = calloc(strlen(text) + 1, width);
    if (!*bytes)
        return cli_fail_nomem();

    size_t size = 0;
    const char *next = text;
    do {
        number found;
        next = type->number == TEXSURF_NUMBER_FLOAT ? scan_float(type, next, &found)
                                                    : scan_integer(type, next, &found);
        if (!next || (*next && *next != ','))
            return refuse(type, text);
        memcpy((char *)*bytes + size, &found, width);
        size += width;
    } while (*next++);
    *arg = make_argument(type, *bytes, size);
    return CLI_OK;
}
