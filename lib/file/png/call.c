#include "file/png/call.h"

#include <stdlib.h>
#include <string.h>

static void on_error(png_structp png, const char *message)
{
    txs_png_call *call = png_get_error_ptr(png);
    call->message = txs_quote_text(message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    txs_png_call *call = png_get_error_ptr(png);
    /* The chunk cache is full by our own limit, and not by a flaw of the file. */
    if (!call->warning.text[0] && !strstr(message, "chunk cache"))
        call->warning = txs_quote_text(message);
}

/* Without this, a lack of memory would pass for a damaged file. */
static void *allocate(png_structp png, png_alloc_size_t size)
{
    txs_png_call *call = png_get_mem_ptr(png);
    void *memory = malloc(size);
    if (!memory)
        call->status = txs_fail_nomem(call->err, size);
    return memory;
}

texsurf_status txs_png_create(txs_png_call *call, bool writing, texsurf_error *err)
{
    *call = (txs_png_call){.err = err};
    call->png = (writing ? png_create_write_struct_2 : png_create_read_struct_2)(
        PNG_LIBPNG_VER_STRING, call, on_error, on_warning, call, allocate, NULL);
    call->info = png_create_info_struct(call->png);
    if (!call->info)
        return txs_fail(err, TEXSURF_E_NOMEM, "out of host memory for libpng");
    /* libpng stops at a million texels a side; our limits count bytes. */
    png_set_user_limits(call->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    return TEXSURF_OK;
}

void txs_png_check(txs_png_call *call, texsurf_status status)
{
    if (status == TEXSURF_OK)
        return;
    call->status = status;
    png_longjmp(call->png, 1);
}

bool txs_png_try(txs_png_call *call, void (*steps)(void *state), void *state)
{
    if (setjmp(png_jmpbuf(call->png)))
        return false;
    steps(state);
    return true;
}
