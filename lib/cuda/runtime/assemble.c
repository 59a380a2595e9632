#include "cuda/runtime/assemble.h"

#include "core/base/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef TXS_VECTOR(char) text;

typedef struct assembly {
    const unsigned *choices;
    bool *taken; /* For each piece. */
    text ptx;
    txs_outcome outcome;
} assembly;

static void append(assembly *work, text *to, const char *from, size_t length)
{
    if (TXS_GROW(*to, (uint32_t)length, &work->outcome))
        memcpy(to->items + to->size.count - length, from, length);
}

/* "?3" stands for choice 3. */
static text make_choices(assembly *work, const char *piece)
{
    text made = {0};
    for (char *mark; (mark = strchr(piece, '?'));) {
        append(work, &made, piece, (size_t)(mark - piece));
        unsigned long index = strtoul(mark + 1, &mark, 10);
        char number[16];
        append(work, &made, number,
               (size_t)snprintf(number, sizeof number, "%u", work->choices[index]));
        piece = mark;
    }
    append(work, &made, piece, strlen(piece) + 1);
    return made;
}

static int compare_name(const void *name, const void *piece)
{
    return strcmp(name, ((const txs_embedded *)piece)->name);
}

/* Append a piece after those that it uses. Any word of its text may name one. */
/* NOLINTNEXTLINE(misc-no-recursion): each piece is entered once. */
static void take(assembly *work, const char *name)
{
    const txs_embedded *piece =
        bsearch(name, txs_ptx_pieces, txs_ptx_piece_count, sizeof *piece, compare_name);
    if (!piece || work->taken[piece - txs_ptx_pieces])
        return;
    work->taken[piece - txs_ptx_pieces] = true;

    text made = make_choices(work, piece->text);
    for (char *at = made.items; work->outcome.status == TEXSURF_OK && *at;) {
        char *end = at + strcspn(at, " \n,;()[]+");
        char after = *end;
        *end = '\0';
        take(work, at);
        *end = after;
        at = after ? end + 1 : end;
    }
    append(work, &work->ptx, made.items, made.size.count - 1);
    free(made.items);
}

texsurf_status txs_assemble(const char *skeleton, const unsigned choices[TXS_MAX_CHOICES],
                            char **out, texsurf_error *err)
{
    assembly work = {choices, calloc(txs_ptx_piece_count, sizeof(bool)), .outcome.err = err};
    if (!work.taken)
        return txs_fail_nomem(err, txs_ptx_piece_count);
    take(&work, "");
    take(&work, skeleton);
    append(&work, &work.ptx, "", 1);
    free(work.taken);

    if (work.outcome.status == TEXSURF_OK)
        *out = work.ptx.items;
    else
        free(work.ptx.items);
    return work.outcome.status;
}
