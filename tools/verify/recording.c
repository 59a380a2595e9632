/*
 * The file is JSON: {"version", "device", "seed", "classes": {NAME: [CASE...]}}. A case is null if
 * it was refused, else its digest, or [digest, index, bits, index, bits...] if answers differed.
 */
#include "verify/recording.h"

#include "cli/files.h"
#include "verify/case.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct digest {
    char text[17];
} digest;

static digest digest_of(const uint32_t *values, size_t count)
{
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++)
        hash = scramble(hash + values[i]);
    digest digest;
    snprintf(digest.text, sizeof digest.text, "%016" PRIx64, hash);
    return digest;
}

static json_t *cases_of(const verify_recording *recording, const char *class)
{
    return json_object_get(json_object_get(recording->root, "classes"), class);
}

cli_status verify_recording_start(verify_recording *recording, const char *device, uint32_t seed)
{
    *recording = (verify_recording){.device = device, .seed = seed};
    recording->root = json_pack("{si so sI s{}}", "version", VERIFY_VERSION, "device",
                                cli_json_text(device), "seed", (json_int_t)seed, "classes");
    return recording->root ? CLI_OK : cli_fail_nomem();
}

cli_status verify_recording_load(verify_recording *recording, const char *path)
{
    json_error_t problem;
    *recording = (verify_recording){.root = json_load_file(path, 0, &problem)};
    if (!recording->root && json_error_code(&problem) == json_error_cannot_open_file)
        return cli_fail("%s", problem.text);

    json_int_t version;
    json_int_t seed;
    if (!recording->root ||
        json_unpack_ex(recording->root, &problem, 0, "{sI ss sI s{}}", "version", &version,
                       "device", &recording->device, "seed", &seed, "classes") != 0)
        return cli_fail("%s: %s; give a file that --record wrote", path, problem.text);
    if (version != VERIFY_VERSION)
        return cli_fail("%s: its cases are of version %" JSON_INTEGER_FORMAT ", and ours of "
                        "version %d: record it again",
                        path, version, VERIFY_VERSION);
    recording->seed = (uint32_t)seed;

    bool whole = seed == recording->seed;
    const char *class;
    const json_t *cases;
    json_object_foreach(json_object_get(recording->root, "classes"), class, cases) whole &=
        json_is_array(cases);
    if (!whole)
        return cli_fail("%s: its seed or its classes are damaged; give a file that --record wrote",
                        path);
    return CLI_OK;
}

cli_status verify_recording_save(const verify_recording *recording, const char *path)
{
    char *text = json_dumps(recording->root, JSON_INDENT(1));
    cli_status status = text ? cli_save_bytes(path, text, strlen(text)) : cli_fail_nomem();
    free(text);
    return status;
}

void verify_recording_release(verify_recording *recording)
{
    json_decref(recording->root);
}

static json_t *entry_of(const uint32_t *gpu, const uint32_t *twin, size_t count)
{
    if (!gpu)
        return json_null();
    json_t *name = json_string(digest_of(gpu, count).text);
    if (memcmp(gpu, twin, count * sizeof *gpu) == 0)
        return name;

    json_t *entry = json_pack("[o]", name);
    for (size_t i = 0; i < count; i++) {
        if (gpu[i] != twin[i] && (json_array_append_new(entry, json_integer((json_int_t)i)) != 0 ||
                                  json_array_append_new(entry, json_integer(gpu[i])) != 0)) {
            json_decref(entry);
            return NULL;
        }
    }
    return entry;
}

cli_status verify_recording_add(verify_recording *recording, const char *class, const uint32_t *gpu,
                                const uint32_t *twin, size_t count)
{
    if (!cases_of(recording, class))
        json_object_set_new(json_object_get(recording->root, "classes"), class, json_array());
    if (json_array_append_new(cases_of(recording, class), entry_of(gpu, twin, count)) != 0)
        return cli_fail_nomem();
    return CLI_OK;
}

uint32_t verify_recording_count_cases(const verify_recording *recording, const char *class)
{
    return (uint32_t)json_array_size(cases_of(recording, class));
}

verify_outcome verify_recording_get(const verify_recording *recording, const char *class,
                                    uint32_t number, const uint32_t *twin, size_t count,
                                    uint32_t *gpu)
{
    const json_t *entry = json_array_get(cases_of(recording, class), number);
    if (json_is_null(entry))
        return VERIFY_REFUSED;

    memcpy(gpu, twin, count * sizeof *gpu);
    for (size_t i = 1; i + 1 < json_array_size(entry); i += 2) {
        uint64_t index = (uint64_t)json_integer_value(json_array_get(entry, i));
        if (index >= count)
            return VERIFY_LOST;
        gpu[index] = (uint32_t)json_integer_value(json_array_get(entry, i + 1));
    }
    const char *recorded =
        json_string_value(json_is_array(entry) ? json_array_get(entry, 0) : entry);
    return recorded && strcmp(recorded, digest_of(gpu, count).text) == 0 ? VERIFY_ANSWERED
                                                                         : VERIFY_LOST;
}
