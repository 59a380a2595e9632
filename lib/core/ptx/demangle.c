/*
 * The Itanium ABI's mangling, without expressions, arrays and function types. Qualifiers follow
 * their type, so that whatever a symbol refers back to is one run of the text already written.
 */
#include "core/ptx/demangle.h"

#include "core/base/fail.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_RUNS = 64,
    MAX_DEPTH = 32
};

typedef struct run {
    size_t start;
    size_t end;
} run;

typedef struct runs {
    size_t count;
    run items[MAX_RUNS];
} runs;

typedef struct reader {
    const char *next;
    txs_demangled *out;
    size_t used;
    unsigned depth;
    runs substitutions; /* S_, S0_ and so on. */
    runs arguments;     /* T_, T0_ and so on. */
} reader;

static const char *const builtins['z' + 1] = {
    ['a'] = "signed char",
    ['b'] = "bool",
    ['c'] = "char",
    ['d'] = "double",
    ['e'] = "long double",
    ['f'] = "float",
    ['h'] = "unsigned char",
    ['i'] = "int",
    ['j'] = "unsigned int",
    ['l'] = "long",
    ['m'] = "unsigned long",
    ['n'] = "__int128",
    ['o'] = "unsigned __int128",
    ['s'] = "short",
    ['t'] = "unsigned short",
    ['v'] = "void",
    ['w'] = "wchar_t",
    ['x'] = "long long",
    ['y'] = "unsigned long long",
};

static const char *builtin_of(char letter)
{
    return (unsigned char)letter < TXS_COUNT(builtins) ? builtins[(unsigned char)letter] : NULL;
}

static bool accept(reader *in, const char *start)
{
    bool found = strncmp(in->next, start, strlen(start)) == 0;
    in->next += found ? strlen(start) : 0;
    return found;
}

static bool write_bytes(reader *in, const char *text, size_t length)
{
    if (length >= TXS_MAX_DEMANGLED - in->used)
        return false;
    memcpy(in->out->text + in->used, text, length);
    in->used += length;
    return true;
}

static bool write_text(reader *in, const char *text)
{
    return write_bytes(in, text, strlen(text));
}

static bool remember(const reader *in, runs *list, size_t start)
{
    if (list->count == MAX_RUNS)
        return false;
    list->items[list->count++] = (run){start, in->used};
    return true;
}

/* "_" is the first, and a number before it counts from the second. */
static bool read_reference(reader *in, const runs *list, int base)
{
    size_t digits = strspn(in->next, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    size_t index = digits ? strtoul(in->next, NULL, base) + 1 : 0;
    in->next += digits;
    if (!accept(in, "_") || index >= list->count)
        return false;
    run known = list->items[index];
    return write_bytes(in, in->out->text + known.start, known.end - known.start);
}

/* A part of the name whose text begins at `start`. */
static bool read_identifier(reader *in, size_t start)
{
    accept(in, "L"); /* Internal linkage. */
    if (*in->next < '1' || *in->next > '9')
        return false;
    char *part;
    unsigned long length = strtoul(in->next, &part, 10);
    if (strnlen(part, length) < length)
        return false;
    in->next = part;
    /* These are the compilers' names for namespaces that have none. */
    bool is_unnamed = accept(in, "_GLOBAL__N") || accept(in, "_INTERNAL_");
    in->next = part + length;
    return is_unnamed ||
           ((in->used == start || write_text(in, "::")) && write_bytes(in, part, length));
}

/* NOLINTBEGIN(misc-no-recursion): types nest, as far as MAX_DEPTH. */
static bool read_type(reader *in);
static bool read_list(reader *in, bool (*read_item)(reader *), runs *items);

static bool read_constant(reader *in)
{
    if (accept(in, "b0E"))
        return write_text(in, "false");
    if (accept(in, "b1E"))
        return write_text(in, "true");
    if (builtin_of(*in->next) && !strchr("def", *in->next))
        in->next++;
    else if (!write_text(in, "(") || !read_type(in) || !write_text(in, ")"))
        return false;

    if (accept(in, "n") && !write_text(in, "-"))
        return false;
    const char *digits = in->next;
    in->next += strspn(digits, "0123456789");
    return write_bytes(in, digits, (size_t)(in->next - digits)) && accept(in, "E");
}

static bool read_argument(reader *in)
{
    if (accept(in, "J"))
        return read_list(in, read_argument, NULL) && accept(in, "E");
    return accept(in, "L") ? read_constant(in) : read_type(in);
}

/* Up to an "E" or the end. `items` may be NULL. */
static bool read_list(reader *in, bool (*read_item)(reader *), runs *items)
{
    if (++in->depth > MAX_DEPTH)
        return false;
    for (size_t first = in->used; *in->next && *in->next != 'E';) {
        size_t before = in->used;
        if (before > first && !write_text(in, ", "))
            return false;
        size_t start = in->used;
        if (!read_item(in))
            return false;
        if (in->used == start) /* An empty pack takes no comma. */
            in->used = start = before;
        if (items && !remember(in, items, start))
            return false;
    }
    in->depth--;
    return true;
}

static bool read_arguments(reader *in, runs *items)
{
    return write_text(in, "<") && read_list(in, read_argument, items) && accept(in, "E") &&
           write_text(in, ">");
}

/* Each part can be referred back to, together with those before it, but for a function's last. */
static bool read_name(reader *in, bool is_function)
{
    size_t start = in->used;
    bool is_nested = accept(in, "N");
    accept(in, "K");
    for (bool more = true; more;) {
        bool is_new = true;
        if (accept(in, "I")) {
            in->arguments.count = is_function ? 0 : in->arguments.count;
            if (!read_arguments(in, is_function ? &in->arguments : NULL))
                return false;
        } else if (in->next[0] == 'S' && in->next[1] != 't') {
            in->next++;
            is_new = false;
            if (!read_reference(in, &in->substitutions, 36))
                return false;
        } else {
            if ((accept(in, "St") && !write_text(in, "std")) || !read_identifier(in, start))
                return false;
            in->out->name_end = is_function ? in->used : in->out->name_end;
        }
        more = is_nested ? !accept(in, "E") : *in->next == 'I';
        if (is_new && (more || !is_function) && !remember(in, &in->substitutions, start))
            return false;
    }
    return true;
}

static bool read_type(reader *in)
{
    static const char *const wrappers[][2] = {
        {"P", "*"},      {"R", "&"},         {"O", "&&"}, {"VK", " const volatile"},
        {"K", " const"}, {"V", " volatile"}, {"Dp", ""},
    };
    size_t start = in->used;
    if (builtin_of(*in->next))
        return write_text(in, builtin_of(*in->next++));
    if (accept(in, "T"))
        return read_reference(in, &in->arguments, 10) && remember(in, &in->substitutions, start);
    /* The pattern of a pack, unless it is the bare pack, would have to be written for each type. */
    if (strncmp(in->next, "Dp", 2) == 0 && in->next[2] != 'T')
        return false;

    for (size_t i = 0; i < TXS_COUNT(wrappers); i++) {
        if (!accept(in, wrappers[i][0]))
            continue;
        bool is_read = ++in->depth <= MAX_DEPTH && read_type(in);
        in->depth--;
        return is_read && write_text(in, wrappers[i][1]) && remember(in, &in->substitutions, start);
    }
    return read_name(in, false);
}
/* NOLINTEND(misc-no-recursion) */

/* A template's symbol has the result's type first, which is left out of the text. */
static void read_params(reader *in)
{
    txs_demangled *out = in->out;
    if (!*in->next || (out->arguments_end > out->name_end && !read_type(in)))
        return;
    size_t start = in->used;
    accept(in, "v");
    if (write_text(in, "(") && read_list(in, read_type, NULL) && write_text(in, ")")) {
        memmove(out->text + out->arguments_end, out->text + start, in->used - start);
        out->params_end += in->used - start;
    }
}

void txs_demangle(const char *symbol, txs_demangled *out)
{
    reader in = {.next = symbol, .out = out};
    out->name_end = 0;
    bool is_named = accept(&in, "_Z") && read_name(&in, true) && out->name_end > 0;
    out->params_end = out->arguments_end = is_named ? in.used : out->name_end;
    if (is_named)
        read_params(&in);
    out->text[out->params_end] = '\0';
}
