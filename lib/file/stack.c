/* Several files as the layers, faces or slices of one image. */
#include "file/order.h"
#include "file/reader.h"

#include <stdlib.h>

enum {
    MOST_NOTES = 16
};

typedef struct stack {
    texsurf_file whole; /* The files as if they were one. It has no input of its own. */
    const char *const *given;
    const char **paths; /* Those, in the order of the image. */
    size_t count;
    bool are_faces;
    texsurf_array_desc part_desc; /* The first file's. */
    texsurf_image *image;
    texsurf_report *part_notes;
    texsurf_report *said; /* The notes that were passed on, without their files' names. */
} stack;

/* What the descriptor of the whole says of each file. */
static texsurf_array_desc describe_part(const texsurf_array_desc *wanted)
{
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.format = wanted->format, .width = wanted->width,
                            .height = wanted->height, .levels = wanted->levels);
    if (txs_is_cube(wanted->shape) && desc.height == 0)
        desc.height = desc.width;
    /* The last axis of an NPY part may be in doubt. */
    if (txs_is_1d(wanted->shape))
        desc.shape = TEXSURF_SHAPE_1D;
    return desc;
}

static bool was_said(const stack *stack, const char *text)
{
    for (size_t i = 0; i < texsurf_report_get_count(stack->said); i++) {
        if (strcmp(texsurf_report_get_entry(stack->said, i)->message, text) == 0)
            return true;
    }
    return false;
}

/* A thousand slices that say the same need say it once. */
static texsurf_status pass_on_notes(const stack *stack, size_t index, texsurf_error *err)
{
    size_t name_length = strlen(txs_quote_text(stack->paths[index]).text);
    for (size_t i = 0; i < texsurf_report_get_count(stack->part_notes); i++) {
        const char *note = texsurf_report_get_entry(stack->part_notes, i)->message;
        if (texsurf_report_get_count(stack->said) == MOST_NOTES ||
            was_said(stack, note + name_length))
            continue;
        TXS_TRY(txs_note(stack->said, err, "%s", note + name_length));
        TXS_TRY(txs_note(stack->whole.job.report, err, "%s", note));
    }
    return TEXSURF_OK;
}

static texsurf_status load_part(const stack *stack, size_t index, texsurf_image **out,
                                texsurf_error *err)
{
    texsurf_array_desc desc = describe_part(&stack->whole.wanted);
    texsurf_load_options options = stack->whole.options;
    options.desc = &desc;
    options.name = NULL;
    options.progress = NULL;
    options.report = stack->part_notes;
    texsurf_report_clear(stack->part_notes);
    txs_origin origin = {TXS_FROM_PATH, .path = stack->paths[index], .raw_shape = TEXSURF_SHAPE_2D};
    return txs_file_load(&origin, &options, out, err);
}

static texsurf_status note_order(const stack *stack, texsurf_error *err)
{
    const texsurf_file *whole = &stack->whole;
    const char *order = stack->are_faces ? "the faces'" : "natural";
    TXS_TRY(txs_job_note(
        &whole->job, err, "read as %s, in %s order from %s to %s", txs_desc_text(&whole->desc).text,
        whole->options.flags & TEXSURF_LOAD_KEEP_ORDER ? "the given" : order,
        txs_quote_text(stack->paths[0]).text, txs_quote_text(stack->paths[stack->count - 1]).text));
    for (size_t i = 0; i < stack->count; i++) {
        if (strcmp(stack->paths[i], stack->given[i]) != 0)
            return txs_job_note(&whole->job, err,
                                "the order has changed: %s comes before %s; --keep-order "
                                "(TEXSURF_LOAD_KEEP_ORDER) keeps the given one",
                                txs_quote_text(stack->paths[i]).text,
                                txs_quote_text(stack->given[i]).text);
    }
    return TEXSURF_OK;
}

static texsurf_status create_whole(stack *stack, const texsurf_image *first, texsurf_error *err)
{
    texsurf_file *whole = &stack->whole;
    texsurf_array_desc desc;
    texsurf_image_get_desc(first, &desc, sizeof desc);
    stack->part_desc = desc;
    if (desc.shape == TEXSURF_SHAPE_3D && desc.depth == 1)
        desc.shape = TEXSURF_SHAPE_2D;
    if (desc.shape == TEXSURF_SHAPE_3D)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_STACK,
                             "%s is %s; CUDA has no arrays of volumes: stack 2D files",
                             txs_quote_text(stack->paths[0]).text, txs_desc_text(&desc).text);
    if (stack->count > UINT32_MAX / desc.layers)
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_OVERFLOW,
                             "%zu files of %u layers are more than 32 bits count: stack fewer",
                             stack->count, desc.layers);

    desc.shape = txs_shape_with_layers(desc.shape, true);
    desc.layers *= (uint32_t)stack->count;
    whole->stored_desc = desc;
    whole->stored.format = desc.format;
    TXS_TRY(txs_file_reinterpret(whole, err));
    TXS_TRY(txs_file_create_image(whole, first, &stack->image, err));
    txs_job_start(&whole->job, texsurf_image_get_size(stack->image));
    return note_order(stack, err);
}

static texsurf_status place_part(stack *stack, size_t index, const texsurf_image *part,
                                 texsurf_error *err)
{
    TXS_TRY(pass_on_notes(stack, index, err));
    if (index == 0)
        TXS_TRY(create_whole(stack, part, err));
    texsurf_array_desc desc;
    texsurf_image_get_desc(part, &desc, sizeof desc);
    if (memcmp(&desc, &stack->part_desc, sizeof desc) != 0)
        return txs_fail_rule(
            err, TEXSURF_RULE_FILE_STACK, "%s is %s, but %s is %s: make them alike",
            txs_quote_text(stack->paths[index]).text, txs_desc_text(&desc).text,
            txs_quote_text(stack->paths[0]).text, txs_desc_text(&stack->part_desc).text);

    for (uint32_t level = 0; level < desc.levels; level++) {
        uint64_t bytes = txs_level_info(&desc, level).bytes;
        memcpy((char *)texsurf_image_get_data(stack->image, level) + index * bytes,
               texsurf_image_get_data(part, level), bytes);
    }
    return txs_job_advance(&stack->whole.job, texsurf_image_get_size(part), err);
}

static texsurf_status load_parts(stack *stack, texsurf_error *err)
{
    TXS_TRY(texsurf_report_create(&stack->part_notes, err));
    TXS_TRY(texsurf_report_create(&stack->said, err));
    if (!(stack->whole.options.flags & TEXSURF_LOAD_KEEP_ORDER))
        stack->are_faces = txs_sort_paths(stack->given, stack->count, stack->paths);
    for (size_t i = 0; i < stack->count; i++) {
        texsurf_image *part;
        TXS_TRY(load_part(stack, i, &part, err));
        texsurf_status status = place_part(stack, i, part, err);
        texsurf_image_release(part);
        TXS_TRY(txs_job_finish(&stack->whole.job, status, err));
    }
    return TEXSURF_OK;
}

texsurf_status texsurf_file_load_stack(const char *const *paths, size_t count,
                                       const texsurf_load_options *options, texsurf_image **out,
                                       texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(paths, err);
    if (count == 0)
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_ZERO, "count is 0: give at least one path");
    for (size_t i = 0; i < count; i++)
        TXS_REQUIRE(paths[i], err);

    stack stack = {.given = paths, .count = count};
    TXS_TRY(txs_file_take_options(&stack.whole, options, "stack of files", err));
    stack.paths = calloc(count, sizeof *paths);
    if (!stack.paths)
        return txs_fail_nomem(err, count * sizeof *paths);
    memcpy(stack.paths, paths, count * sizeof *paths);

    texsurf_status status = load_parts(&stack, err);
    free(stack.paths);
    texsurf_report_release(stack.part_notes);
    texsurf_report_release(stack.said);
    if (status == TEXSURF_OK)
        *out = stack.image;
    else
        texsurf_image_release(stack.image);
    return status;
}
