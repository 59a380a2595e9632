#include "file/tiff/tiff.h"

#include <stdio.h>

static tmsize_t read_bytes(thandle_t user, void *data, tmsize_t size)
{
    txs_tiff_client *client = user;
    txs_callbacks *callbacks = &client->callbacks;
    uint64_t offset = client->position;
    client->position += (uint64_t)size;
    if (client->output)
        return txs_output_read_at(client->output, offset, data, (uint64_t)size) ? size : 0;
    return TXS_CALLBACK_TRY(callbacks, txs_input_read(client->input, offset, data, (uint64_t)size,
                                                      "a part of the TIFF", &callbacks->failure))
               ? size
               : 0;
}

static tmsize_t write_bytes(thandle_t user, void *data, tmsize_t size)
{
    txs_tiff_client *client = user;
    txs_callbacks *callbacks = &client->callbacks;
    uint64_t offset = client->position;
    client->position += (uint64_t)size;
    return TXS_CALLBACK_TRY(callbacks, txs_output_write_at(client->output, offset, data,
                                                           (uint64_t)size, &callbacks->failure))
               ? size
               : 0;
}

static toff_t get_size(thandle_t user)
{
    const txs_tiff_client *client = user;
    return client->output ? client->output->size : TXS_MIN(client->input->size, INT64_MAX);
}

static toff_t seek(thandle_t user, toff_t offset, int whence)
{
    txs_tiff_client *client = user;
    uint64_t base = whence == SEEK_END ? get_size(user) : whence == SEEK_CUR ? client->position : 0;
    return client->position = base + offset;
}

static int leave_open(thandle_t user)
{
    (void)user;
    return 0;
}

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *handle, void *user, const char *module, const char *format, va_list args)
{
    (void)handle;
    (void)module;
    char message[sizeof(txs_quote) / 2];
    vsnprintf(message, sizeof message, format, args);
    txs_callbacks_complain(&((txs_tiff_client *)user)->callbacks, message);
    return true;
}

/* These decoders only warn where they make texels up. Other warnings are of tags. */
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *handle, void *user, const char *module, const char *format, va_list args)
{
    if (module && (strcmp(module, "JPEGLib") == 0 || strncmp(module, "Fax", strlen("Fax")) == 0))
        on_error(handle, user, module, format, args);
    return true;
}

void txs_tiff_connect(txs_tiff_client *client, const char *mode, uint64_t most_bytes)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        client->callbacks.status = txs_fail_nomem(&client->callbacks.failure, sizeof *client);
        return;
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, client);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, client);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)TXS_MIN(most_bytes, INT64_MAX));
    client->handle = TIFFClientOpenExt("the file", mode, client, read_bytes, write_bytes, seek,
                                       leave_open, get_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
}

texsurf_status txs_tiff_explain(const txs_tiff_client *client, texsurf_rule rule,
                                texsurf_error *err)
{
    const char *complaint = client->callbacks.complaint.text;
    TXS_TRY(txs_callbacks_check(&client->callbacks, err));
    return txs_fail_rule(err, rule, "the TIFF is damaged before byte %" PRIu64 "%s%s",
                         client->position, *complaint ? ": " : "", complaint);
}
