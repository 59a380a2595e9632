#include "trace/show.h"

#include <stdarg.h>
#include <string.h>

enum {
    WIDTH = 100,
    LABEL_WIDTH = 11,
    MOST_LEAKS_SHOWN = 50
};

typedef struct text {
    char text[1024];
} text;

CLI_PRINTF(2) static void append(text *to, const char *format, ...)
{
    size_t used = strlen(to->text);
    va_list args;
    va_start(args, format);
    vsnprintf(to->text + used, sizeof to->text - used, format, args);
    va_end(args);
}

static const char *string_at(const json_t *line, const char *key)
{
    const char *value = json_string_value(json_object_get(line, key));
    return value ? value : "";
}

static long long number_at(const json_t *line, const char *key)
{
    return json_integer_value(json_object_get(line, key));
}

static void append_scalar(text *to, const json_t *value)
{
    if (json_is_string(value))
        append(to, " %s", json_string_value(value));
    else if (json_is_integer(value))
        append(to, " %lld", json_integer_value(value));
    else
        append(to, " %g", json_number_value(value));
}

static text field_text(const char *key, const json_t *value)
{
    text field = {""};
    append(&field, "%s", key);
    if (!json_is_array(value))
        append_scalar(&field, value);
    else if (json_array_size(value) == 0)
        append(&field, " 0");
    for (size_t i = 0; i < json_array_size(value); i++)
        append_scalar(&field, json_array_get(value, i));
    return field;
}

static void show_row(const char *label, const char *row)
{
    cli_print_line("    %-*s%s", LABEL_WIDTH, label, row);
}

static void show_struct(const char *label, json_t *fields)
{
    text row = {""};
    const char *key;
    json_t *value;
    json_object_foreach(fields, key, value)
    {
        text field = field_text(key, value);
        append(&row, "%s", *row.text ? "," : "");
        if (*row.text && 5 + LABEL_WIDTH + strlen(row.text) + strlen(field.text) >= WIDTH) {
            show_row(label, row.text);
            row = (text){""};
            label = "";
        }
        append(&row, "%s%s", *row.text ? " " : "", field.text);
    }
    show_row(label, row.text);
}

bool trace_is_problem(const json_t *line)
{
    return !json_is_true(json_object_get(line, "ok")) ||
           json_array_size(json_object_get(line, "broken")) > 0;
}

static void show_headline(const json_t *line)
{
    text head = {""};
    append(&head, "[%lld] %s", number_at(line, "pid"), string_at(line, "call"));
    if (*string_at(line, "within"))
        append(&head, " in %s", string_at(line, "within"));
    const char *joint = ": ";
    const char *const parts[] = {"object", "summary"};
    for (size_t i = 0; i < CLI_COUNT(parts); i++) {
        if (*string_at(line, parts[i])) {
            append(&head, "%s%s", joint, string_at(line, parts[i]));
            joint = ", ";
        }
    }
    if (json_object_get(line, "bytes"))
        append(&head, ", %lld bytes", number_at(line, "bytes"));
    cli_print_line("%s", head.text);
}

void trace_show_call(json_t *line)
{
    show_headline(line);
    const char *key;
    json_t *value;
    json_object_foreach(line, key, value)
    {
        if (json_is_object(value))
            show_struct(key, value);
    }

    bool ok = json_is_true(json_object_get(line, "ok"));
    if (!ok)
        show_row("failed", *string_at(line, "result") ? string_at(line, "result")
                                                      : "the process ended inside this call");
    const json_t *broken = json_object_get(line, "broken");
    for (size_t i = 0; i < json_array_size(broken); i++) {
        const json_t *finding = json_array_get(broken, i);
        bool is_cause = !ok && json_is_true(json_object_get(finding, "can_fail"));
        show_row(is_cause ? "cause" : "warning", string_at(finding, "message"));
    }
}

void trace_show_repeat(json_t *line)
{
    show_headline(line);
    show_row(json_is_true(json_object_get(line, "ok")) ? "warning" : "failed", "as before");
}

static void append_count(text *to, const json_t *line, const char *plural, const char *singular)
{
    long long count = number_at(line, plural);
    append(to, " %lld %s,", count, count == 1 ? singular : plural);
}

void trace_show_summary(json_t *line)
{
    text head = {""};
    append_count(&head, line, "arrays", "array");
    append_count(&head, line, "textures", "texture");
    append_count(&head, line, "surfaces", "surface");
    append_count(&head, line, "copies", "copy");
    cli_print_line("[%lld] %s:%s peak array memory %lld bytes", number_at(line, "pid"),
                   string_at(line, "program"), head.text, number_at(line, "peak_bytes"));
    cli_print_line("    calls that failed: %lld; that succeeded but broke a rule: %lld",
                   number_at(line, "failed"), number_at(line, "warned"));

    const json_t *leaks = json_object_get(line, "leaks");
    size_t count = json_array_size(leaks);
    cli_print_line("    never destroyed: %zu, holding %lld bytes", count,
                   number_at(line, "leaked_bytes"));
    for (size_t i = 0; i < count && i < MOST_LEAKS_SHOWN; i++) {
        const json_t *leak = json_array_get(leaks, i);
        cli_print_line("      %s, %s", string_at(leak, "object"), string_at(leak, "summary"));
    }
    if (count > MOST_LEAKS_SHOWN)
        cli_print_line("      and %zu more, which --json lists", count - MOST_LEAKS_SHOWN);
}
