#include "cli/profile.h"

#include "cli/files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PROFILE_VERSION = 1
};

json_t *cli_profile_to_json(const texsurf_profile *profile)
{
    json_t *limits = json_object();
    for (texsurf_limit limit = 1; texsurf_limit_get_name(limit); limit++)
        limits = cli_json_set(limits, texsurf_limit_get_name(limit),
                              json_integer((json_int_t)texsurf_profile_get_limit(profile, limit)));
    return json_pack("{s:i, s:o, s:o}", "version", PROFILE_VERSION, "name",
                     cli_json_text(texsurf_profile_get_name(profile)), "limits", limits);
}

static int count_lines(const char *text, size_t size)
{
    int lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    return lines;
}

/* Appends each value of `text` to `values`, or the items of one that is an array. */
static cli_status parse_values(const char *name, const char *text, size_t size, json_t *values)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t at = strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;

    while ((at += strspn(text + at, " \t\r\n")) < size) {
        json_error_t error;
        json_t *value = json_loadb(text + at, size - at,
                                   JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
        if (!value)
            return cli_fail("%s: line %d is not JSON: %s; \"texsurf devices --json\" writes a "
                            "profile",
                            name, count_lines(text, at) + error.line, error.text);
        int failed = json_is_array(value) ? json_array_extend(values, value)
                                          : json_array_append(values, value);
        json_decref(value);
        if (failed)
            return cli_fail_nomem();
        at += (size_t)error.position;
    }
    return CLI_OK;
}

static cli_status read_values(const char *path, json_t *values)
{
    int fd;
    CLI_TRY(cli_open_input(path, &fd));
    char *text;
    size_t size;
    cli_status status = cli_read_text(fd, path, &text, &size);
    close(fd);
    if (status == CLI_OK)
        status = parse_values(cli_input_name(path), text, size, values);
    free(text);
    return status;
}

static cli_status pick_device(const char *name, json_t *values, const uint32_t *device,
                              json_t **picked)
{
    size_t count = json_array_size(values);
    if (count == 0)
        return cli_fail("%s: it holds no profile: \"texsurf devices --json\" writes one", name);
    if (count > 1 && !device)
        return cli_fail("%s: it holds %zu profiles: pick one with --device N", name, count);

    for (size_t i = 0; i < count; i++) {
        *picked = json_array_get(values, i);
        json_t *field = json_object_get(*picked, "device");
        if (!device ||
            (json_is_integer(field) ? json_integer_value(field) : (json_int_t)i) == *device)
            return CLI_OK;
    }
    return cli_fail("%s: it holds no profile of device %u", name, *device);
}

/* Tools that hold all numbers as doubles may write 16384 as 16384.0. */
static bool read_count(const json_t *value, uint64_t *count)
{
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || (json_is_real(value) && number > 0x1p53))
        return false;
    *count = json_is_integer(value) ? (uint64_t)json_integer_value(value) : (uint64_t)number;
    return (double)*count == number;
}

/* Moves the known limits from `limits` to `profile`. */
static cli_status take_limits(const char *name, json_t *limits, texsurf_profile *profile)
{
    const char *first_missing = NULL;
    size_t missing = 0;
    for (texsurf_limit limit = 1; texsurf_limit_get_name(limit); limit++) {
        const char *key = texsurf_limit_get_name(limit);
        const json_t *value = json_object_get(limits, key);
        /* Release 0.1 wrote no later limit, and its profiles deserve no note. */
        if (!value && limit > TEXSURF_LIMIT_HAS_RGB10A2)
            continue;
        if (!value) {
            first_missing = missing++ ? first_missing : key;
            continue;
        }

        uint64_t count;
        texsurf_error err;
        if (!read_count(value, &count))
            return cli_fail("%s: %s must be a whole number, 0 or more", name, key);
        if (texsurf_profile_set_limit(profile, limit, count, &err) != TEXSURF_OK)
            return cli_fail("%s: %s", name, err.message);
        json_object_del(limits, key);
    }

    if (missing)
        cli_note("%s: built-in values stand in for missing limits (%zu, such as %s)", name, missing,
                 first_missing);
    if (json_object_size(limits))
        cli_note("%s: unknown limits are ignored (%zu, such as %s)", name, json_object_size(limits),
                 json_object_iter_key(json_object_iter(limits)));
    return CLI_OK;
}

static cli_status fill_profile(const char *name, json_t *object, texsurf_profile *profile)
{
    const json_t *field = json_object_get(object, "version");
    uint64_t version = PROFILE_VERSION;
    if (field && (!read_count(field, &version) || version != PROFILE_VERSION))
        return cli_fail("%s: its version is not %d, the one that this texsurf reads: write it "
                        "again with \"texsurf devices --json\"",
                        name, PROFILE_VERSION);

    json_t *limits = json_object_get(object, "limits");
    if (!json_is_object(limits))
        return cli_fail("%s: it has no \"limits\" object, so it is no profile: \"texsurf devices "
                        "--json\" writes one",
                        name);

    const char *device_name = json_string_value(json_object_get(object, "name"));
    texsurf_profile_set_name(profile, device_name ? device_name : name);
    return take_limits(name, limits, profile);
}

static cli_status read_profile(const char *path, const uint32_t *device, json_t *values,
                               texsurf_profile *profile)
{
    if (!values)
        return cli_fail_nomem();
    json_t *picked = NULL;
    CLI_TRY(read_values(path, values));
    CLI_TRY(pick_device(cli_input_name(path), values, device, &picked));
    return fill_profile(cli_input_name(path), picked, profile);
}

cli_status cli_load_profile(const char *path, const uint32_t *device, texsurf_profile **profile)
{
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_profile_create(NULL, profile, &err), &err));
    json_t *values = json_array();
    cli_status status = read_profile(path, device, values, *profile);
    json_decref(values);
    if (status != CLI_OK) {
        texsurf_profile_release(*profile);
        *profile = NULL;
    }
    return status;
}
