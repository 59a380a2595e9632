/* Batches of samples, by the kernels of ptx/sample/sample.cu. */
#include "cuda/copy/transfer.h"
#include "jobs.h"

/* Rows for one launch. It bounds the temporary memory, at 56 bytes a row at most. */
enum {
    STAGED_ROWS = 1 << 20,
    DIRECT_ROWS = 1 << 30
};

/* The coordinates or the results of a batch. */
typedef struct table {
    txs_operand operand; /* With the columns along x and the rows along y. */
    uint32_t columns;
    CUdeviceptr temporary; /* Stands in for memory that the kernel cannot use. */
} table;

typedef struct batch_run {
    texsurf_texture *texture;
    CUstream stream;
    txs_batch_plan plan;
    table coords;
    table results;
} batch_run;

static texsurf_status locate(const batch_run *run, const void *memory, const char *name,
                             uint32_t columns, table *out, texsurf_error *err)
{
    txs_texels rows = txs_texels_of_rows(run->plan.batch.count, columns);
    TXS_TRY(txs_operand_locate(run->texture->base.context, run->stream, memory, name, &rows,
                               &out->operand, err));
    out->columns = columns;

    txs_span *span = &out->operand.span;
    span->stride[1] = span->stride[0];
    span->stride[0] = span->stride_channel;
    span->stride_channel = sizeof(uint32_t);
    span->channels = 1;
    return txs_check_capture(&out->operand, name, run->stream, err);
}

static bool needs_temporary(const batch_run *run, const table *table)
{
    const txs_span *span = &table->operand.span;
    return !txs_operand_suits_kernels(run->texture->base.context, &table->operand) ||
           (span->address | (uint64_t)span->stride[0] | (uint64_t)span->stride[1]) % 4 != 0;
}

/* The copy that brings some rows of a table into its temporary memory. */
static txs_transfer staging(const batch_run *run, const table *table, uint64_t first, uint64_t rows)
{
    txs_transfer transfer = {
        .context = run->texture->base.context,
        .stream = run->stream,
        .to.residence = TXS_THIS_DEVICE,
        .from = txs_operand_advance(&table->operand, 0, first, 0),
        .texels = {.count = {table->columns, rows, 1}, .channels = 1, .channel_bytes = 4},
    };
    transfer.to.span = txs_span_tight(table->temporary, &transfer.texels);
    return transfer;
}

static txs_rows kernel_rows(const table *table, const txs_transfer *staging)
{
    const txs_operand *operand = table->temporary ? &staging->to : &staging->from;
    return (txs_rows){operand->span.address + operand->kernel_offset, operand->span.stride[1],
                      operand->span.stride[0], table->columns};
}

static unsigned fetch_of(const txs_texture_plan *texture, const texsurf_batch *batch)
{
    if (texture->resource == TEXSURF_RESOURCE_LINEAR)
        return TXS_SAMPLE_INDEX;
    if (batch->fetch == TEXSURF_FETCH_GATHER)
        return TXS_SAMPLE_GATHER + batch->gather_channel;
    if (batch->fetch == TEXSURF_FETCH_GRADIENT)
        return TXS_SAMPLE_GRADIENT;
    return texture->sampler.mip_filter ? TXS_SAMPLE_LEVEL : TXS_SAMPLE_PLAIN;
}

static const char *kernel_of(texsurf_format format)
{
    texsurf_number number = txs_format_of(format)->number;
    if (number == TEXSURF_NUMBER_UINT)
        return "sample_unsigned";
    return number == TEXSURF_NUMBER_SINT ? "sample_signed" : "sample_floats";
}

static texsurf_status sample_rows(const batch_run *run, uint64_t first, uint64_t rows,
                                  texsurf_error *err)
{
    const txs_texture_plan *texture = &run->texture->plan;
    txs_transfer in = staging(run, &run->coords, first, rows);
    txs_transfer out = staging(run, &run->results, first, rows);
    txs_sample_job job = {
        .texture = run->texture->handle,
        .count = rows,
        .coords = kernel_rows(&run->coords, &in),
        .results = kernel_rows(&run->results, &out),
        .shape = texture->seen.shape - TEXSURF_SHAPE_1D,
        .fetch = fetch_of(texture, &run->plan.batch),
        .last_layer = texture->seen.layers - 1,
    };
    txs_builtin_launch launch = {
        .kernel =
            run->plan.batch.report_residency ? "sample_residency" : kernel_of(texture->seen.format),
        .grid = {(unsigned)txs_divide_up(rows, TXS_SAMPLE_THREADS), 1, 1},
        .block = {TXS_SAMPLE_THREADS, 1, 1},
    };

    if (run->coords.temporary)
        TXS_TRY(txs_transfer_run(&in, err));
    TXS_TRY(txs_builtin_run(in.context, &launch, &job, run->stream, err));
    if (!run->results.temporary)
        return TEXSURF_OK;
    txs_transfer back = {out.context, out.stream, out.from, out.to, out.texels};
    return txs_transfer_run(&back, err);
}

static texsurf_status sample_all(batch_run *run, texsurf_error *err)
{
    table *const tables[] = {&run->coords, &run->results};
    uint64_t count = run->plan.batch.count;
    bool staged = needs_temporary(run, tables[0]) || needs_temporary(run, tables[1]);
    uint64_t step = staged ? STAGED_ROWS : DIRECT_ROWS;
    step = TXS_MIN(step, count);

    for (size_t i = 0; i < TXS_COUNT(tables); i++) {
        if (needs_temporary(run, tables[i]))
            TXS_TRY(txs_temporary_take(run->texture->base.context,
                                       step * tables[i]->columns * sizeof(uint32_t), run->stream,
                                       &tables[i]->temporary, err));
    }
    texsurf_status status = TEXSURF_OK;
    for (uint64_t first = 0; first < count && status == TEXSURF_OK; first += step)
        status = sample_rows(run, first, TXS_MIN(count - first, step), err);
    for (size_t i = 0; i < TXS_COUNT(tables); i++)
        status = txs_operand_guard(&tables[i]->operand, run->texture->base.context, run->stream,
                                   status, err);
    return status;
}

texsurf_status texsurf_texture_sample(texsurf_texture *texture, const texsurf_batch *batch,
                                      const texsurf_source *coords, const texsurf_target *results,
                                      struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(texture, err);
    batch_run run = {.texture = texture, .stream = stream};
    TXS_TRY(txs_check_batch(&(txs_checker){.err = err}, &texture->plan, batch, &run.plan));
    if (run.plan.batch.report_residency && txs_capability(texture->base.context) < 60)
        return txs_fail_rule(err, TEXSURF_RULE_BACKING_DEVICE,
                             "batch.report_residency is set, which needs compute capability 6.0: "
                             "leave it at 0");
    if (run.plan.batch.count == 0)
        return TEXSURF_OK;

    txs_scope scope;
    TXS_TRY(txs_enter_stream(texture->base.context, stream, &scope, err));
    texsurf_status status = locate(&run, coords, "coords", run.plan.columns, &run.coords, err);
    if (status == TEXSURF_OK)
        status = locate(&run, results, "results", run.plan.results, &run.results, err);
    if (status == TEXSURF_OK)
        status = sample_all(&run, err);
    status =
        txs_temporary_give_back(texture->base.context, run.coords.temporary, stream, status, err);
    status =
        txs_temporary_give_back(texture->base.context, run.results.temporary, stream, status, err);
    txs_leave(&scope);
    return status;
}
