#include "cuda/runtime/assemble.h"

#include "core/base/vector.h"
#include "cuda/runtime/prune.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef TXS_VECTOR(char) text;

typedef struct assembly {
    const unsigned *choices;
    const txs_embedded *skeleton;
    txs_name entry;
    bool *taken; /* For each piece. */
    text head;   /* The module's own, and then the variables. */
    text kernel;
    txs_outcome outcome;
} assembly;

static void append(assembly *work, text *to, const char *from, size_t length)
{
    if (TXS_GROW(*to, (uint32_t)length, &work->outcome))
        memcpy(to->items + to->size.count - length, from, length);
}

static text unpack(assembly *work, const char *piece)
{
    text made = {0};
    uint32_t distance = 0;
    for (const unsigned char *at = (const unsigned char *)piece;;) {
        const unsigned char *plain = at;
        while (*at && *at < 128)
            at++;
        append(work, &made, (const char *)plain, (size_t)(at - plain) + !*at);
        if (!*at)
            return made;

        uint32_t code = *at++ - 128U, length = code % 42 + 3, digits = code / 42;
        if (digits > 0)
            distance = 0;
        for (; digits > 0; digits--)
            distance = distance * 255 + *at++ - 1;
        if (!TXS_GROW(made, length, &work->outcome))
            return made;
        /* The repeat may overlap its own start. */
        for (uint32_t i = made.size.count - length; i < made.size.count; i++)
            made.items[i] = made.items[i - distance];
    }
}

/* Unpacks a piece and spells out its choices: "?3" stands for choice 3. */
static text expand(assembly *work, const char *piece)
{
    text made = {0}, unpacked = unpack(work, piece);
    for (char *at = unpacked.items; work->outcome.status == TEXSURF_OK;) {
        size_t plain = strcspn(at, "?");
        append(work, &made, at, plain + !at[plain]);
        if (!at[plain])
            break;
        char number[16];
        snprintf(number, sizeof number, "%u", work->choices[strtoul(at + plain + 1, &at, 10)]);
        append(work, &made, number, strlen(number));
    }
    free(unpacked.items);
    return made;
}

static int compare_name(const void *name, const void *piece)
{
    return strcmp(name, ((const txs_embedded *)piece)->name);
}

static const txs_embedded *find(const char *name)
{
    return bsearch(name, txs_ptx_pieces, txs_ptx_piece_count, sizeof(txs_embedded), compare_name);
}

static void declare(assembly *work, const txs_embedded *variable)
{
    if (work->taken[variable - txs_ptx_pieces])
        return;
    work->taken[variable - txs_ptx_pieces] = true;
    text made = unpack(work, variable->text);
    if (work->outcome.status == TEXSURF_OK)
        append(work, &work->head, made.items, made.size.count - 1);
    free(made.items);
}

/* Append a piece, with the function in place of each "#name". Any other word may name a variable.
 */
/* NOLINTNEXTLINE(misc-no-recursion): no piece calls itself. */
static void paste(assembly *work, const txs_embedded *piece)
{
    text made = expand(work, piece->text);
    if (work->outcome.status == TEXSURF_OK)
        txs_prune(made.items);
    for (char *at = made.items; work->outcome.status == TEXSURF_OK && *at;) {
        size_t length = strcspn(at, " \n,;()[]+");
        char after = at[length];
        at[length] = '\0';
        bool calls = *at == '#';
        const txs_embedded *named = length && *at != '%' ? find(at + calls) : NULL;
        at[length] = after;
        length += after != '\0';

        if (named && calls) {
            paste(work, named);
        } else if (named == work->skeleton) {
            append(work, &work->kernel, work->entry.text, strlen(work->entry.text));
            append(work, &work->kernel, &after, after != '\0');
        } else {
            append(work, &work->kernel, at, length);
        }
        if (named && !calls && named != piece)
            declare(work, named);
        at += length;
    }
    free(made.items);
}

/* A fetch that reports residency, and dp2a, need a newer GPU than a release's other code does. */
static void raise_target(char *module)
{
    char *target = strstr(module, ".target sm_5");
    const char *needed = strstr(module, "dp2a") ? "61" : strstr(module, "}|") ? "60" : NULL;
    if (target && needed)
        memcpy(target + strlen(".target sm_"), needed, 2);
}

/* PTX has no number of registers that leaves the compiler as free as no limit does. */
static void drop_absent_limits(char *module)
{
    static const char absent[] = ".maxnreg 0";
    for (char *at = module; (at = strstr(at, absent));)
        memset(at, ' ', strlen(absent));
}

txs_name txs_entry_name(const char *skeleton, unsigned place)
{
    txs_name name;
    snprintf(name.text, sizeof name.text, place ? "%s_%u" : "%s", skeleton, place);
    return name;
}

texsurf_status txs_assemble(const txs_builtin *list, char **out, texsurf_error *err)
{
    assembly work = {.taken = calloc(txs_ptx_piece_count, sizeof(bool)), .outcome.err = err};
    if (!work.taken)
        return txs_fail_nomem(err, txs_ptx_piece_count);
    declare(&work, find(""));
    for (unsigned place = 0; list; list = list->next, place++) {
        work.choices = list->choices;
        work.skeleton = find(list->kernel);
        work.entry = txs_entry_name(list->kernel, place);
        if (work.skeleton)
            paste(&work, work.skeleton);
    }
    append(&work, &work.kernel, "", 1);
    append(&work, &work.head, work.kernel.items, work.kernel.size.count);
    free(work.kernel.items);
    free(work.taken);

    if (work.outcome.status != TEXSURF_OK) {
        free(work.head.items);
        return work.outcome.status;
    }
    raise_target(work.head.items);
    drop_absent_limits(work.head.items);
    *out = work.head.items;
    return TEXSURF_OK;
}
