#include "core/ptx/names.h"

#include "core/base/arithmetic.h"
#include "core/ptx/demangle.h"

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

typedef struct phrase {
    const char *text;
    size_t length;
} phrase;

/* The brackets belong to the arguments and to the parameters. */
typedef struct parts {
    phrase name;
    phrase arguments;
    phrase params;
} parts;

static parts split(const char *wanted)
{
    size_t name = strcspn(wanted, "<( ");
    size_t start = name + strspn(wanted + name, " ");
    size_t end = start;
    for (int depth = 0; wanted[end] && (depth > 0 || wanted[end] != '('); end++)
        depth += (wanted[end] == '<') - (wanted[end] == '>');
    return (parts){
        {wanted, name}, {wanted + start, end - start}, {wanted + end, strlen(wanted + end)}};
}

static bool is_word(phrase word, const char *text)
{
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}

bool txs_is_system_call(const char *symbol, size_t length)
{
    static const char *const calls[] = {"vprintf", "malloc", "free", "__assertfail"};
    static const char prefix[] = "__cuda_syscall";
    for (size_t i = 0; i < TXS_COUNT(calls); i++) {
        if (is_word((phrase){symbol, length}, calls[i]))
            return true;
    }
    return is_word((phrase){symbol, TXS_MIN(length, strlen(prefix))}, prefix);
}

texsurf_status txs_fail_unlinked(const char *missing, texsurf_error *err)
{
    if (!missing)
        return txs_fail_rule(err, TEXSURF_RULE_MODULE_UNLINKED,
                             "the code is relocatable, and the driver does not link it: compile it "
                             "without -rdc, or load it as the parts of a module");
    txs_demangled name;
    txs_demangle(missing, &name);
    return txs_fail_rule(
        err, TEXSURF_RULE_MODULE_UNLINKED,
        "the code uses %.300s%s%.300s%s, which it does not define: link it with the code that does "
        "as the parts of one module or by nvcc -dlink -cubin, or compile both as one source "
        "without -rdc",
        name.text, *name.text ? " (" : "", missing, *name.text ? ")" : "");
}

/* How much of the difference between two spellings of a list of types is overlooked. */
typedef enum leeway {
    SPACES,
    SYNONYMS,
    NAMESPACES,
} leeway;

/* A list of types or numbers, with one spelling for each and no spaces. */
typedef struct spelling {
    size_t length;
    char text[TXS_MAX_DEMANGLED];
} spelling;

static void append(spelling *out, phrase word)
{
    size_t length = TXS_MIN(word.length, sizeof out->text - out->length);
    memcpy(out->text + out->length, word.text, length);
    out->length += length;
}

static bool ends_with(const spelling *out, const char *end)
{
    size_t length = TXS_MIN(strlen(end), out->length);
    return is_word((phrase){out->text + out->length - length, length}, end);
}

/* Compilers disagree on whether int64_t is long or long long, so those two are one. */
static void append_synonym(spelling *out, phrase word)
{
    static const char *const synonyms[][2] = {
        {"const", ""},
        {"signed", ""},
        {"struct", ""},
        {"__restrict__", ""},
        {"false", "0"},
        {"true", "1"},
        {"half", "__half"},
        {"int8_t", "char"},
        {"int16_t", "short"},
        {"int32_t", "int"},
        {"int64_t", "long"},
        {"uint8_t", "unsignedchar"},
        {"uint16_t", "unsignedshort"},
        {"uint32_t", "unsigned"},
        {"uint64_t", "unsignedlong"},
        {"size_t", "unsignedlong"},
        {"cudaTextureObject_t", "unsignedlong"},
        {"cudaSurfaceObject_t", "unsignedlong"},
    };
    for (size_t i = 0; i < TXS_COUNT(synonyms); i++) {
        if (is_word(word, synonyms[i][0]))
            word = (phrase){synonyms[i][1], strlen(synonyms[i][1])};
    }
    char number[24];
    if (word.text[0] >= '0' && word.text[0] <= '9')
        word = (phrase){
            number, (size_t)snprintf(number, sizeof number, "%llu", strtoull(word.text, NULL, 0))};

    bool is_int = is_word(word, "int");
    bool adds_nothing = ends_with(out, "long")
                            ? is_int || is_word(word, "long")
                            : is_int && (ends_with(out, "unsigned") || ends_with(out, "short"));
    if (!adds_nothing)
        append(out, word);
}

static void spell(phrase list, leeway allowed, spelling *out)
{
    static const char letters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    out->length = 0;
    for (size_t at = 0; at < list.length;) {
        size_t length = TXS_MIN(strspn(list.text + at, letters), list.length - at);
        phrase word = {list.text + at, length ? length : 1};
        at += word.length;
        if (allowed == NAMESPACES && length > 0 && strncmp(list.text + at, "::", 2) == 0)
            at += 2;
        else if (allowed > SPACES && length > 0)
            append_synonym(out, word);
        else if (word.text[0] != ' ')
            append(out, word);
    }
}

/* A match is 0 for none, and otherwise the higher the better. */
enum {
    MATCH_LOOSE = 1,
    MATCH_EXACT = 2,
    MATCH_SYMBOL = 100
};

static int match_list(phrase wanted, phrase had)
{
    if (wanted.length == 0)
        return MATCH_EXACT;
    const leeway tried[] = {SPACES,
                            memchr(wanted.text, ':', wanted.length) ? SYNONYMS : NAMESPACES};
    spelling ours;
    spelling theirs;
    for (int i = 0; i < 2; i++) {
        spell(wanted, tried[i], &theirs);
        spell(had, tried[i], &ours);
        if (ours.length == theirs.length && memcmp(ours.text, theirs.text, ours.length) == 0)
            return MATCH_EXACT - i;
    }
    return 0;
}

static int match_name(phrase wanted, phrase had)
{
    if (wanted.length == 0 || wanted.length > had.length)
        return 0;
    const char *tail = had.text + had.length - wanted.length;
    if (memcmp(tail, wanted.text, wanted.length) != 0)
        return 0;
    return tail == had.text ? MATCH_EXACT : MATCH_LOOSE * (tail[-1] == ':');
}

static int match_of(const char *symbol, const char *wanted)
{
    if (strcmp(symbol, wanted) == 0)
        return MATCH_SYMBOL;
    txs_demangled had;
    txs_demangle(symbol, &had);
    const parts asked = split(wanted);
    int name = match_name(asked.name, (phrase){had.text, had.name_end});
    if (!name)
        return 0;
    int arguments = match_list(asked.arguments,
                               (phrase){had.text + had.name_end, had.arguments_end - had.name_end});
    int params = match_list(
        asked.params, (phrase){had.text + had.arguments_end, had.params_end - had.arguments_end});
    return arguments && params ? 4 * name + 2 * arguments + params : 0;
}

typedef struct matches {
    int best;
    uint32_t count; /* How many match as well as the best; all of them if none matches. */
    uint32_t first;
} matches;

static matches find(const char *const *symbols, uint32_t count, const char *wanted)
{
    matches found = {0};
    for (uint32_t i = 0; i < count && found.best != MATCH_SYMBOL; i++) {
        int match = match_of(symbols[i], wanted);
        if (match > found.best)
            found = (matches){match, 0, i};
        found.count += match == found.best;
    }
    return found;
}

/* The shortest name that finds this kernel and no other. */
static const char *name_to_give(const char *const *symbols, uint32_t count, uint32_t index,
                                txs_demangled *name)
{
    for (int with_params = 0; with_params < 2; with_params++) {
        txs_demangle(symbols[index], name);
        name->text[with_params ? name->params_end : name->arguments_end] = '\0';
        matches found = find(symbols, count, name->text);
        if (found.best && found.count == 1 && found.first == index)
            return name->text;
    }
    return symbols[index];
}

/* The first few of the best matches, or of all kernels if none matches. */
static void list_kernels(const char *const *symbols, uint32_t count, const char *wanted,
                         char list[LIST_BYTES])
{
    const matches found = find(symbols, count, wanted);
    size_t used = 0;
    uint32_t listed = 0;
    snprintf(list, LIST_BYTES, "none");
    for (uint32_t i = 0; i < count && listed < MAX_LISTED && used < LIST_BYTES; i++) {
        txs_demangled name;
        if (match_of(symbols[i], wanted) == found.best)
            used += (size_t)snprintf(list + used, LIST_BYTES - used, "%s%s", listed++ ? ", " : "",
                                     name_to_give(symbols, count, i, &name));
    }
    if (listed < found.count && used < LIST_BYTES)
        snprintf(list + used, LIST_BYTES - used, " and %u more", found.count - listed);
}

texsurf_status txs_find_kernel_name(const char *const *symbols, uint32_t count, const char *wanted,
                                    uint32_t *index, texsurf_error *err)
{
    const matches found = find(symbols, count, wanted);
    *index = found.first;
    if (found.best && found.count == 1)
        return TEXSURF_OK;

    char list[LIST_BYTES];
    if (found.best) {
        list_kernels(symbols, count, wanted, list);
        return txs_fail_rule(err, TEXSURF_RULE_KERNEL_AMBIGUOUS,
                             "%u kernels are named \"%.100s\": give one of %s", found.count, wanted,
                             list);
    }
    /* For an instance that was not compiled, its template's others are of most use. */
    char name[TXS_MAX_NAME];
    snprintf(name, sizeof name, "%.*s", (int)TXS_MIN(split(wanted).name.length, sizeof name - 1),
             wanted);
    list_kernels(symbols, count, name, list);
    return txs_fail_rule(err, TEXSURF_RULE_KERNEL_NAME,
                         "no kernel is named \"%.100s\"; the module has %s", wanted, list);
}
