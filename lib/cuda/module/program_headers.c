/*
 * Two things that nvcc takes and NVRTC does not: the standard headers, and a header file with a
 * byte order mark. After a failure for either, the caller's headers are read here and handed over
 * in memory, with each #include pointed at what it should find.
 */
#include "core/ptx/names.h"
#include "core/ptx/text.h"
#include "cuda/module/program.h"
#include "cuda/module/whole_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Returns the text, or frees it and returns NULL after any failure. */
static const char *keep(txs_invocation *invocation, char *text)
{
    if (TXS_PUSH(invocation->kept, text, &invocation->outcome))
        return text;
    free(text);
    return NULL;
}

static bool find_in(const char *folder, size_t length, const char *name, char found[PATH_MAX])
{
    char path[PATH_MAX];
    struct stat status;
    bool is_relative = name[0] != '/' && length > 0;
    return snprintf(path, sizeof path, "%.*s%s%s", is_relative ? (int)length : 0, folder,
                    is_relative ? "/" : "", name) < PATH_MAX &&
           realpath(path, found) && stat(found, &status) == 0 && S_ISREG(status.st_mode);
}

/* Search as the compiler does. `beside` is the including file for a name in quotes, or NULL. */
static bool find_file(const txs_invocation *invocation, const char *name, const char *beside,
                      char found[PATH_MAX])
{
    const char *slash = beside ? strrchr(beside, '/') : NULL;
    if (beside && find_in(beside, slash ? (size_t)(slash + 1 - beside) : 0, name, found))
        return true;

    static const char *const prefixes[] = {"-I", "--include-path="};
    for (uint32_t i = 0; i < invocation->options.size.count; i++) {
        for (size_t p = 0; p < TXS_COUNT(prefixes); p++) {
            const char *option = invocation->options.items[i];
            size_t length = strlen(prefixes[p]);
            if (strncmp(option, prefixes[p], length) == 0 &&
                find_in(option + length, strlen(option + length), name, found))
                return true;
        }
    }
    return false;
}

/* One text serves as <cmath> and as <math.h>. */
static const txs_embedded *find_standard(const char *name)
{
    char wanted[64];
    size_t length = strcspn(name, ".");
    bool is_of_c = strcmp(name + length, ".h") == 0;
    if (length > sizeof wanted / 2 || (name[length] && !is_of_c))
        return NULL;
    snprintf(wanted, sizeof wanted, "std/%s%.*s.cuh", is_of_c ? "c" : "", (int)length, name);
    for (const txs_embedded *header = txs_standard_headers; header->name; header++) {
        if (strcmp(header->name, wanted) == 0)
            return header;
    }
    return NULL;
}

/*
 * A header in memory hides every file of its name, and libcu++ has its own "cmath". So only C's
 * names, which the toolkit's headers ask for too, are given out directly.
 */
static void add_c_headers(txs_invocation *invocation)
{
    static const char *const names[] = {
        "assert.h",
        "float.h",
        "inttypes.h",
        "limits.h",
        "math.h",
        "stddef.h",
        "stdint.h",
        "stdio.h",
        "stdlib.h",
        "string.h",
        /* NVRTC has built in what these give a kernel. */
        "stdbool.h",
        "cuda_runtime.h",
        "device_launch_parameters.h",
        "vector_types.h",
    };
    for (size_t i = 0; i < TXS_COUNT(names); i++) {
        char found[PATH_MAX];
        const txs_embedded *header = find_standard(names[i]);
        if (!find_file(invocation, names[i], invocation->path, found))
            txs_invocation_add_header(invocation, names[i], header ? header->text : "");
    }
}

/* A file in UTF-16 may never be reached, so its refusal is left to the preprocessor. */
static bool read_header(txs_invocation *invocation, const char *path)
{
    if (txs_invocation_find_header(invocation, path) != UINT32_MAX)
        return true;
    char *text;
    size_t size;
    texsurf_error refusal;
    if (txs_read_whole_file(path, &text, &size, NULL) != TEXSURF_OK)
        return false;
    if (txs_check_encoding(text, size, "this header", &refusal) != TEXSURF_OK) {
        free(text);
        if (asprintf(&text, "#error %s\n", refusal.message) < 0)
            return false;
    }
    char *name = NULL;
    if (keep(invocation, text))
        invocation->outcome.status =
            txs_copy_text(path, strlen(path), &name, invocation->outcome.err);
    if (keep(invocation, name))
        txs_invocation_add_header(invocation, name, text);
    return true;
}

/* Whether it was in memory from the start. */
static bool is_given(const txs_invocation *invocation, const char *name)
{
    return txs_invocation_find_header(invocation, name) < invocation->given_headers;
}

/* The name in memory of what an #include should find, or NULL to leave that to the compiler. */
static const char *supply(txs_invocation *invocation, const char *name, const char *beside,
                          char found[PATH_MAX])
{
    if (is_given(invocation, name))
        return NULL;
    if (find_file(invocation, name, beside, found)) {
        size_t length = strlen(invocation->toolkit);
        bool is_toolkits =
            length > 0 && strncmp(found, invocation->toolkit, length) == 0 && found[length] == '/';
        return !is_toolkits && !strpbrk(found, "\"\n") && read_header(invocation, found) ? found
                                                                                         : NULL;
    }
    const txs_embedded *standard = find_standard(name);
    if (standard)
        txs_invocation_add_header(invocation, standard->name, standard->text);
    return standard ? standard->name : NULL;
}

/* Where the line includes a file, the bracket or quote before its name; or NULL. */
static const char *find_included(const char *line, char name[PATH_MAX])
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return NULL;
    line += strlen("include");
    line += strspn(line, " \t");
    size_t length = *line == '"' || *line == '<' ? strcspn(line + 1, "\">\n") : 0;
    if (length == 0 || length >= PATH_MAX || !line[1 + length] || line[1 + length] == '\n')
        return NULL;
    snprintf(name, PATH_MAX, "%.*s", (int)length, line + 1);
    return line;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

typedef TXS_VECTOR(char) growing_text;

static void append(growing_text *text, const char *more, size_t length, txs_outcome *outcome)
{
    if (length > 0 && TXS_GROW(*text, (uint32_t)length, outcome))
        memcpy(text->items + text->size.count - length, more, length);
}

/* A header in memory is found only by the very name that it was given, so the text is rewritten. */
static const char *redirect_includes(txs_invocation *invocation, const char *path, const char *text)
{
    txs_outcome *outcome = &invocation->outcome;
    growing_text copy = {0};
    for (const char *line = text; *line; line = next_line(line)) {
        char name[PATH_MAX];
        char found[PATH_MAX];
        const char *opening = find_included(line, name);
        const char *supplied =
            opening ? supply(invocation, name, *opening == '"' ? path : NULL, found) : NULL;
        if (!supplied)
            continue;
        append(&copy, text, (size_t)(opening - text), outcome);
        append(&copy, "\"", 1, outcome);
        append(&copy, supplied, strlen(supplied), outcome);
        append(&copy, "\"", 1, outcome);
        text = opening + strlen(name) + 2;
    }
    append(&copy, text, strlen(text) + 1, outcome);
    return keep(invocation, copy.items);
}

static void redirect_all(txs_invocation *invocation)
{
    invocation->source = redirect_includes(invocation, invocation->path, invocation->source);
    /* The list grows as it is walked. */
    for (uint32_t i = 0;
         i < invocation->header_texts.size.count && invocation->outcome.status == TEXSURF_OK; i++) {
        const char *text = redirect_includes(invocation, invocation->header_names.items[i],
                                             invocation->header_texts.items[i]);
        invocation->header_texts.items[i] = text;
    }
}

bool txs_invocation_mend_headers(txs_invocation *invocation, const txs_nvrtc *nvrtc,
                                 const char *log)
{
    if (invocation->is_mended ||
        !(strstr(log, "open source file") || strstr(log, "(1): error: unrecognized token") ||
          strstr(log, "(1): error: invalid character")))
        return false;
    invocation->is_mended = true;
    invocation->given_headers = invocation->header_names.size.count;
    if (!realpath(nvrtc->include_dir, invocation->toolkit))
        invocation->toolkit[0] = '\0';
    add_c_headers(invocation);
    redirect_all(invocation);
    return true;
}
