/* libpng's failures, which arrive by longjmp, as statuses. */
#ifndef TXS_FILE_PNG_CALL_H
#define TXS_FILE_PNG_CALL_H

#include "file/io/job.h"

#include <png.h>

/* The error pointer of a png_struct. It lives outside the function that calls setjmp. */
typedef struct txs_png_call {
    png_structp png;
    png_infop info;
    texsurf_status status; /* Set, with err, by a callback of ours that failed. */
    texsurf_error *err;
    txs_quote message; /* libpng's own, otherwise. */
    txs_quote warning; /* The first flaw that libpng passed over, or empty. */
} txs_png_call;

/* Create the structs for reading or for writing. Destroy them even if this fails. */
texsurf_status txs_png_create(txs_png_call *call, bool writing, texsurf_error *err);

/* Leave libpng unless the status is TEXSURF_OK. */
void txs_png_check(txs_png_call *call, texsurf_status status);

/* Run steps(state), and say whether they reached their end. */
bool txs_png_try(txs_png_call *call, void (*steps)(void *state), void *state);

#endif
