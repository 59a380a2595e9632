/* A tensor as CSV. */
#include "core/base/decimal.h"
#include "file/text/text.h"

#include <float.h>
#include <stdio.h>

/* With as many digits as read back to the same bits. `text` has TXS_DECIMAL_BYTES. */
static int write_number(const texsurf_tensor *tensor, uint64_t index, char *text)
{
    if (tensor->number == TEXSURF_NUMBER_FLOAT)
        return snprintf(text, TXS_DECIMAL_BYTES, "%.*g",
                        tensor->bits == 64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG,
                        txs_tensor_value_at(tensor, index));
    uint64_t bits = txs_tensor_bits_at(tensor, index);
    if (tensor->number == TEXSURF_NUMBER_SINT)
        return snprintf(text, TXS_DECIMAL_BYTES, "%" PRId64, (int64_t)bits);
    return snprintf(text, TXS_DECIMAL_BYTES, "%" PRIu64, bits);
}

static texsurf_status write_rows(txs_writer *writer, texsurf_error *err)
{
    const texsurf_tensor *tensor = &writer->tensor;
    uint64_t count = tensor->size / (tensor->bits / 8);
    uint64_t columns = tensor->axes > 1 ? tensor->sizes[tensor->axes - 1] : 1;
    char text[32 << 10];
    txs_job_start(&writer->job, tensor->size);
    for (uint64_t index = 0; index < count;) {
        uint64_t first = index;
        size_t used = 0;
        while (index < count && used + TXS_DECIMAL_BYTES <= sizeof text) {
            used += (size_t)write_number(tensor, index++, text + used);
            text[used++] = index % columns ? ',' : '\n';
        }
        TXS_TRY(txs_output_write(&writer->output, text, used, err));
        TXS_TRY(txs_job_advance(&writer->job, (index - first) * tensor->bits / 8, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_text_write(txs_writer *writer, texsurf_error *err)
{
    locale_t callers = txs_enter_c_locale();
    texsurf_status status = write_rows(writer, err);
    txs_leave_c_locale(callers);
    return status;
}
