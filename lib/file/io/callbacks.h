/* What goes wrong while another library calls us back, kept until that library returns. */
#ifndef TXS_FILE_IO_CALLBACKS_H
#define TXS_FILE_IO_CALLBACKS_H

#include "file/io/job.h"

typedef struct txs_callbacks {
    texsurf_status status; /* Of the first callback that failed, which fills in the next. */
    texsurf_error failure;
    txs_quote complaint; /* The first thing that the library called an error. */
} txs_callbacks;

/* Make the call, with `&callbacks->failure` as its error, unless one has failed. Yields success. */
#define TXS_CALLBACK_TRY(callbacks, call)                                                          \
    ((callbacks)->status == TEXSURF_OK && ((callbacks)->status = (call)) == TEXSURF_OK)

static inline void txs_callbacks_complain(txs_callbacks *callbacks, const char *message)
{
    if (!callbacks->complaint.text[0])
        callbacks->complaint = txs_quote_text(message);
}

/* Hand over the failure of a callback. It is the cause of whatever the library then said. */
static inline texsurf_status txs_callbacks_check(const txs_callbacks *callbacks, texsurf_error *err)
{
    if (callbacks->status != TEXSURF_OK && err)
        *err = callbacks->failure;
    return callbacks->status;
}

#endif
