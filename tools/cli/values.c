#include "cli/values.h"

#include <texsurf/layout.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

cli_status cli_refuse_value(const cli_args *args, const cli_option *option, const char *expected,
                            ...)
{
    char remedy[512];
    va_list values;
    va_start(values, expected);
    vsnprintf(remedy, sizeof remedy, expected, values);
    va_end(values);
    return cli_fail_usage("%s%s is \"%s\"; %s", args->dashes, option->name, cli_get(args, option),
                          remedy);
}

/* Where the number ends, or NULL if there is none. strtoull alone would take "-1" and " 1". */
static const char *scan_whole(const char *text, int base, uint64_t *out)
{
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end;
    errno = 0;
    *out = strtoull(text, &end, base);
    return errno ? NULL : end;
}

/* A leading zero does not mean octal. */
static const char *scan_decimal_or_hex(const char *text, uint64_t *out)
{
    return scan_whole(text, strncasecmp(text, "0x", 2) == 0 ? 16 : 10, out);
}

static bool is_whole(const char *text, uint64_t least, uint64_t most, uint64_t *out)
{
    const char *end = scan_decimal_or_hex(text, out);
    return end && !*end && *out >= least && *out <= most;
}

static cli_status read_whole(const cli_args *args, const cli_option *option, uint64_t least,
                             uint64_t most, uint64_t *out)
{
    const char *text = cli_get(args, option);
    if (!text || is_whole(text, least, most, out))
        return CLI_OK;
    return cli_refuse_value(args, option, "give a whole number from %" PRIu64 " to %" PRIu64, least,
                            most);
}

cli_status cli_read_u64(const cli_args *args, const cli_option *option, uint64_t *out)
{
    return read_whole(args, option, 0, UINT64_MAX, out);
}

cli_status cli_read_u32(const cli_args *args, const cli_option *option, uint32_t least,
                        uint32_t *out)
{
    uint64_t value = *out;
    CLI_TRY(read_whole(args, option, least, UINT32_MAX, &value));
    *out = (uint32_t)value;
    return CLI_OK;
}

/* 0 if the suffix names no unit. */
static uint64_t bytes_in_unit(const char *suffix)
{
    static const char prefixes[] = "KMGT";

    if (!*suffix)
        return 1;
    const char *prefix = strchr(prefixes, toupper((unsigned char)*suffix));
    bool decimal = strcasecmp(suffix + 1, "B") == 0;
    if (!prefix || (suffix[1] && !decimal && strcasecmp(suffix + 1, "iB") != 0))
        return 0;
    uint64_t bytes = 1;
    for (const char *smaller = prefixes; smaller <= prefix; smaller++)
        bytes *= decimal ? 1000 : 1024;
    return bytes;
}

cli_status cli_read_bytes(const cli_args *args, const cli_option *option, uint64_t *out)
{
    const char *text = cli_get(args, option);
    if (!text)
        return CLI_OK;

    uint64_t count = 0;
    const char *suffix = scan_decimal_or_hex(text, &count);
    bool has_point = suffix && *suffix == '.' && !strpbrk(text, "xX");
    size_t digits = has_point ? strspn(suffix + 1, "0123456789") : 0;
    uint64_t unit = suffix ? bytes_in_unit(digits > 0 ? suffix + 1 + digits : suffix) : 0;
    uint64_t fraction = 0;
    for (size_t i = digits; i > 0; i--)
        fraction = (fraction + (uint64_t)(suffix[i] - '0') * unit) / 10;
    if (unit == 0 || (has_point && unit == 1) || count > (UINT64_MAX - fraction) / unit)
        return cli_refuse_value(args, option,
                                "give a count of bytes, such as 4096, 64KiB, 32G or 1.5GB");
    *out = count * unit + fraction;
    return CLI_OK;
}

cli_status cli_read_levels(const cli_args *args, const cli_option *option, uint32_t *out)
{
    const char *text = cli_get(args, option);
    if (!text)
        return CLI_OK;

    uint64_t levels = TEXSURF_LEVELS_ALL;
    if (strcmp(text, "all") != 0 && !is_whole(text, 1, TEXSURF_LEVELS_ALL - 1, &levels))
        return cli_refuse_value(args, option, "give a count of levels from 1 up, or all");
    *out = (uint32_t)levels;
    return CLI_OK;
}

cli_status cli_read_size(const cli_args *args, const cli_option *option, uint32_t size[3])
{
    const char *text = cli_get(args, option);
    if (!text)
        return CLI_OK;

    memset(size, 0, 3 * sizeof *size);
    for (size_t axis = 0; axis < 3 && isdigit((unsigned char)*text); axis++) {
        uint64_t texels = 0;
        text = scan_whole(text, 10, &texels);
        if (!text || texels > UINT32_MAX)
            return cli_refuse_value(args, option, "an axis counts at most %" PRIu32 " texels",
                                    UINT32_MAX);
        size[axis] = (uint32_t)texels;
        if (!*text)
            return CLI_OK;
        if (tolower((unsigned char)*text++) != 'x')
            break;
    }
    return cli_refuse_value(args, option, "give texels as W, WxH or WxHxD, such as 640x480");
}

static cli_status refuse_numbers(const cli_args *args, const cli_option *option, size_t least,
                                 size_t most)
{
    if (most == 1)
        return cli_refuse_value(args, option, "give one number");
    if (least == most)
        return cli_refuse_value(args, option, "give %zu numbers between commas", most);
    return cli_refuse_value(args, option, "give %zu to %zu numbers between commas", least, most);
}

texsurf_status cli_parse_list(const char *text, texsurf_tensor *numbers, texsurf_error *err)
{
    /* In brackets a semicolon ends a row, and no comma is a decimal one. */
    char *list;
    int size = asprintf(&list, "[[%s\n]]", text);
    texsurf_status status = texsurf_file_load_tensor_memory(
        size < 0 ? NULL : list, size < 0 ? 0 : (size_t)size, TEXSURF_TENSOR_TEXT,
        TEXSURF_LOAD_OPTIONS(.name = "the value"), numbers, sizeof *numbers, err);
    if (size >= 0)
        free(list);
    return status;
}

cli_status cli_read_numbers(const cli_args *args, const cli_option *option, size_t least,
                            size_t most, double *out, size_t *count)
{
    const char *text = cli_get(args, option);
    if (!text)
        return CLI_OK;

    texsurf_tensor numbers;
    bool parsed = cli_parse_list(text, &numbers, NULL) == TEXSURF_OK;
    size_t found = numbers.size / sizeof *out;
    bool fits = parsed && found >= least && found <= most;
    if (fits)
        memcpy(out, numbers.data, numbers.size);
    if (count)
        *count = found;
    texsurf_file_free(numbers.data);
    return fits ? CLI_OK : refuse_numbers(args, option, least, most);
}

static uint32_t first_choice(const cli_option *option)
{
    return option->choices(0) ? 0 : 1;
}

void cli_list_choices(const cli_option *option, char *text, size_t size)
{
    *text = '\0';
    for (uint32_t value = first_choice(option); option->choices(value); value++) {
        size_t used = strlen(text);
        const char *joint = used == 0 ? "" : option->choices(value + 1) ? ", " : " or ";
        snprintf(text + used, size - used, "%s%s", joint, option->choices(value));
    }
}

static bool find_choice(const cli_option *option, const char *name, size_t length, uint32_t *out)
{
    if (option->from_name) {
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)length, name);
        return option->from_name(word, out, NULL) == TEXSURF_OK;
    }
    for (uint32_t value = first_choice(option); option->choices(value); value++) {
        const char *choice = option->choices(value);
        if (strlen(choice) == length && strncasecmp(choice, name, length) == 0) {
            *out = value;
            return true;
        }
    }
    return false;
}

cli_status cli_read_choices(const cli_args *args, const cli_option *option, size_t most,
                            uint32_t *out, size_t *count)
{
    const char *text = cli_get(args, option);
    if (!text)
        return CLI_OK;

    for (size_t found = 1; found <= most; found++) {
        size_t length = strcspn(text, ",");
        if (!find_choice(option, text, length, &out[found - 1]))
            break;
        if (!text[length]) {
            *count = found;
            return CLI_OK;
        }
        text += length + 1;
    }

    char choices[256];
    cli_list_choices(option, choices, sizeof choices);
    if (most == 1)
        return cli_refuse_value(args, option, "use %s", choices);
    return cli_refuse_value(args, option, "use %s, or up to %zu of them between commas", choices,
                            most);
}

cli_status cli_read_choice(const cli_args *args, const cli_option *option, uint32_t *out)
{
    size_t count;
    return cli_read_choices(args, option, 1, out, &count);
}
