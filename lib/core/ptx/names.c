#include "core/ptx/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTED = 8,
    LIST_BYTES = 640
};

texsurf_status txs_copy_text(const char *text, size_t length, char **out, texsurf_error *err)
{
    *out = malloc(length + 1);
    if (!*out)
        return txs_fail_nomem(err, length + 1);
    memcpy(*out, text, length);
    (*out)[length] = '\0';
    return TEXSURF_OK;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

const char *txs_plain_name(const char *symbol, char buffer[TXS_MAX_NAME])
{
    if (!starts_with(symbol, "_Z"))
        return symbol;

    bool nested = symbol[2] == 'N';
    const char *next = symbol + 2 + nested;
    size_t used = 0;
    do {
        next += *next == 'L'; /* Internal linkage. */
        if (*next < '1' || *next > '9')
            break;
        char *part;
        unsigned long length = strtoul(next, &part, 10);
        if (length >= TXS_MAX_NAME || used + length + 3 > TXS_MAX_NAME ||
            strnlen(part, length) < length)
            return symbol;
        next = part + length;
        /* These are the compilers' names for namespaces that have none. */
        if (!starts_with(part, "_GLOBAL__N") && !starts_with(part, "_INTERNAL_"))
            used += (size_t)snprintf(buffer + used, TXS_MAX_NAME - used, "%s%.*s", used ? "::" : "",
                                     (int)length, part);
    } while (nested);
    return used ? buffer : symbol;
}

bool txs_mangle_variable(const char *name, char symbol[TXS_MAX_NAME])
{
    /* A part's length takes no more digits than the part has letters. */
    if (!strstr(name, "::") || 2 * strlen(name) + sizeof "_ZNE" > TXS_MAX_NAME)
        return false;
    size_t used = (size_t)snprintf(symbol, TXS_MAX_NAME, "_ZN");
    for (name += strspn(name, ":"); *name; name += strspn(name, ":")) {
        int length = (int)strcspn(name, ":");
        used +=
            (size_t)snprintf(symbol + used, TXS_MAX_NAME - used, "%d%.*s", length, length, name);
        name += length;
    }
    snprintf(symbol + used, TXS_MAX_NAME - used, "E");
    return true;
}

/* From the worst match to the best. */
typedef enum match {
    MATCH_NONE,
    MATCH_TAIL,
    MATCH_PLAIN,
    MATCH_SYMBOL,
} match;

static match match_of(const char *symbol, const char *wanted)
{
    if (strcmp(symbol, wanted) == 0)
        return MATCH_SYMBOL;
    char buffer[TXS_MAX_NAME];
    const char *plain = txs_plain_name(symbol, buffer);
    if (strcmp(plain, wanted) == 0)
        return MATCH_PLAIN;
    for (const char *tail = plain; (tail = strstr(tail, "::")); tail += 2) {
        if (strcmp(tail + 2, wanted) == 0)
            return MATCH_TAIL;
    }
    return MATCH_NONE;
}

/* Write out the first few symbols that match so, and return how many there are in all. */
static uint32_t list_matches(const char *const *symbols, uint32_t count, const char *wanted,
                             match kind, char list[LIST_BYTES])
{
    uint32_t matches = 0;
    snprintf(list, LIST_BYTES, "none");
    for (uint32_t i = 0; i < count; i++) {
        if (match_of(symbols[i], wanted) != kind || ++matches > MAX_LISTED + 1)
            continue;
        size_t used = matches > 1 ? strlen(list) : 0;
        snprintf(list + used, LIST_BYTES - used, "%s%s", used ? ", " : "",
                 matches > MAX_LISTED ? "..." : symbols[i]);
    }
    return matches;
}

texsurf_status txs_find_kernel_name(const char *const *symbols, uint32_t count, const char *wanted,
                                    uint32_t *index, texsurf_error *err)
{
    match best = MATCH_NONE;
    *index = 0;
    for (uint32_t i = 0; i < count && best != MATCH_SYMBOL; i++) {
        match found = match_of(symbols[i], wanted);
        if (found > best) {
            best = found;
            *index = i;
        }
    }
    if (best == MATCH_SYMBOL)
        return TEXSURF_OK;

    char list[LIST_BYTES];
    uint32_t matches = list_matches(symbols, count, wanted, best, list);
    if (best == MATCH_NONE)
        return txs_fail_rule(err, TEXSURF_RULE_KERNEL_NAME,
                             "no kernel is named \"%.100s\"; the module has %s", wanted, list);
    if (matches > 1)
        return txs_fail_rule(err, TEXSURF_RULE_KERNEL_AMBIGUOUS,
                             "%u kernels are named \"%.100s\": give one's symbol (%s), or declare "
                             "it extern \"C\"",
                             matches, wanted, list);
    return TEXSURF_OK;
}
