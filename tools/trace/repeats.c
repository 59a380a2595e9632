#include "trace/repeats.h"

#include "cli/message.h"

#include <string.h>

enum {
    MOST_SHOWN = 3,
    KIND_BYTES = 512
};

static void append(char kind[KIND_BYTES], const char *joint, const json_t *word)
{
    size_t used = strlen(kind);
    if (json_string_length(word) > 0)
        snprintf(kind + used, KIND_BYTES - used, "%s%s", joint, json_string_value(word));
}

bool trace_is_repeat(json_t *kinds, const json_t *line)
{
    char kind[KIND_BYTES] = "";
    append(kind, "", json_object_get(line, "call"));
    append(kind, " in ", json_object_get(line, "within"));
    if (!json_is_true(json_object_get(line, "ok")))
        append(kind, ", ", json_object_get(line, "result"));
    const json_t *broken = json_object_get(line, "broken");
    for (size_t i = 0; i < json_array_size(broken); i++)
        append(kind, ", ", json_object_get(json_array_get(broken, i), "rule"));

    /* If memory is short the count stays low, and the call is shown. */
    json_int_t count = json_integer_value(json_object_get(kinds, kind)) + 1;
    return json_object_set_new(kinds, kind, json_integer(count)) == 0 && count > MOST_SHOWN;
}

void trace_show_repeats(json_t *kinds)
{
    const char *kind;
    json_t *count;
    json_object_foreach(kinds, kind, count)
    {
        long long more = json_integer_value(count) - MOST_SHOWN;
        if (more > 0)
            cli_print_line("    %lld more time%s, which --repeats shows: %s", more,
                           more == 1 ? "" : "s", kind);
    }
}
