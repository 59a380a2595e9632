/* One sample, step by step, in words. */
#include "host/image/float_mode.h"
#include "host/sampler/exact.h"
#include "host/sampler/fetch.h"
#include "host/sampler/filter.h"

#include <stdarg.h>
#include <stdio.h>

static const char *const face_names[] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};

typedef struct explanation {
    txs_sampler_state state;
    uint32_t row[TXS_MAX_COLUMNS];
    txs_footprint footprint;
    txs_patch patches[TXS_MAX_PATCHES];
    uint32_t results[4];
    texsurf_report *report;
    texsurf_error *err;
    texsurf_status status; /* After a failure, nothing more is written. */
} explanation;

TXS_PRINTF(2) static void say(explanation *text, const char *format, ...)
{
    char piece[256];
    va_list values;
    va_start(values, format);
    vsnprintf(piece, sizeof piece, format, values);
    va_end(values);
    if (text->status == TEXSURF_OK)
        text->status = texsurf_report_add_log(text->report, piece, text->err);
}

static int whole_weight(const explanation *text)
{
    return TXS_ONE << text->footprint.bits;
}

/* The coordinate as it was given, and as it is taken if that is another. */
static void say_distance(explanation *text, uint32_t level, uint32_t axis)
{
    const txs_sampler_state *state = &text->state;
    double taken = txs_exact_distance(state, text->row, level, axis);
    double given = taken;
    bool is_moved = false;
    if (state->shape.faces == 1) {
        double scale = state->normalized ? state->levels[level].size[axis] : 1;
        given = texsurf_bits_to_float(text->row[axis]) * scale;
        is_moved =
            txs_float_is_nan(text->row[axis]) || (txs_axis_repeats(state, axis) && given != taken);
    }
    say(text, "  %c is %.9g texels from the edge", "xyz"[axis], given);
    if (is_moved)
        say(text, ", which counts as %.9g", taken);
}

static void say_position(explanation *text, uint32_t level, uint32_t axis, int64_t position)
{
    static const char *const modes[] = {NULL, "clamp", "wrap", "mirror", "border"};
    const txs_sampler_state *state = &text->state;
    const char *mode = state->seamless ? "seamless" : modes[state->address[axis]];
    say_distance(text, level, axis);
    say(text, " (%s): texel %" PRId64, mode, position >> TXS_STEP_BITS);
    if (state->gathers)
        say(text, " and the next");
    else if (state->linear)
        say(text, ", and %d/%d of the way to the next", (int)(position & (TXS_ONE - 1)), TXS_ONE);
    say(text, "\n");
}

static void say_patch(explanation *text, const txs_place *place, const txs_patch *patch)
{
    const txs_sampler_state *state = &text->state;
    int32_t weight = 0;
    for (uint32_t tap = 0; tap < 4 * patch->count; tap++)
        weight += patch->quads[tap / 4].weight[tap % 4];
    say(text, "Level %u, of ", state->texture.view.level + patch->level);
    for (uint32_t axis = 0; axis < state->shape.axes; axis++)
        say(text, axis ? "x%u" : "%u", state->levels[patch->level].size[axis]);
    say(text, " texels, weighs %d/%d", weight, whole_weight(text));
    if (patch->offset[0] || patch->offset[1])
        say(text, ", in a tap that is moved by %d/%d and %d/%d texels", patch->offset[0], TXS_ONE,
            patch->offset[1], TXS_ONE);
    say(text, "\n");

    int64_t position[3];
    txs_find_patch_position(state, place, patch, position);
    for (uint32_t axis = 0; axis < state->shape.axes; axis++)
        say_position(text, patch->level, axis, position[axis]);
}

static void say_ellipse(explanation *text, const txs_ellipse *ellipse)
{
    if (ellipse->major < -32 * TXS_ONE) {
        say(text, "The gradients span next to nothing\n");
        return;
    }
    say(text, "The gradients span a length of 2^%.4f texels\n", (double)ellipse->major / TXS_ONE);
    if (ellipse->lod < ellipse->major)
        say(text, "With anisotropy the width counts, as 2^%.4f, and taps lie along %d, %d\n",
            (double)ellipse->lod / TXS_ONE, ellipse->direction[0], ellipse->direction[1]);
}

static void say_place(explanation *text)
{
    const txs_sampler_state *state = &text->state;
    txs_place place = txs_find_place(state, text->row);
    if (state->shape.layered)
        say(text, "The layer is %u\n", state->texture.view.layer + place.layer);
    if (state->shape.faces > 1)
        say(text, "The direction meets face %s\n", face_names[place.face]);
    if (state->by_gradient)
        say_ellipse(text, &place.ellipse);
    if (state->mip_filter != TEXSURF_MIP_FILTER_NONE)
        say(text, "The level of detail is %u + %u/%d, after bias, clamps and rounding\n",
            place.lod / TXS_ONE, place.lod % TXS_ONE, TXS_ONE);
    for (uint32_t i = 0; i < text->footprint.count; i++)
        say_patch(text, &place, &text->footprint.patches[i]);
}

/* The first columns of a texel's line: which one it is. */
static void say_texel(explanation *text, const txs_patch *patch, int64_t index)
{
    const txs_sampler_state *state = &text->state;
    char name[48] = "border";
    uint32_t at[3];
    if (index != TXS_NO_TEXEL) {
        txs_split_index(&state->levels[patch->level], index, at);
        if (state->shape.faces > 1)
            snprintf(name, sizeof name, "%s %u,%u", face_names[at[2] % 6], at[0], at[1]);
        else if (state->shape.axes == 3)
            snprintf(name, sizeof name, "%u,%u,%u", at[0], at[1], at[2]);
        else if (state->shape.axes == 2)
            snprintf(name, sizeof name, "%u,%u", at[0], at[1]);
        else
            snprintf(name, sizeof name, "%u", at[0]);
    }
    say(text, "  %-5u  %-17s", state->texture.view.level + patch->level, name);
}

static double result_of(const explanation *text, uint32_t index)
{
    uint32_t bits = text->results[index];
    if (!txs_storage_is_integer(text->state.storage))
        return texsurf_bits_to_float(bits);
    return txs_storage_is_signed(text->state.storage) ? (double)(int32_t)bits : bits;
}

/* By its bits, which no compiler flag can talk away. */
static bool is_finite(const explanation *text, uint32_t index)
{
    return txs_storage_is_integer(text->state.storage) ||
           txs_float_magnitude(text->results[index]) < TXS_FLOAT_INFINITY;
}

static const char *rounding_of(const txs_sampler_state *state, uint32_t channel)
{
    if (txs_storage_is_integer(state->storage))
        return txs_storage_bits(state->storage) < 32 ? "an integer" : "the integer below";
    if (state->storage == TXS_STORAGE_FLOAT)
        return "a float";
    if (state->storage == TXS_STORAGE_HALF || txs_is_light(state->storage, channel))
        return "a half float";
    return txs_storage_is_signed(state->storage) ? "steps of 1/32767" : "steps of 1/65535";
}

/* Gives the quad's part of the sum. */
static double say_quad(explanation *text, const txs_patch *patch, const txs_quad *quad,
                       uint32_t channel)
{
    const txs_sampler_state *state = &text->state;
    double terms[4] = {result_of(text, channel)};
    if (state->filters)
        txs_filter_terms(state, quad, channel, terms);
    double sum = 0;
    for (uint32_t tap = 0; tap < 4; tap++) {
        if (!(quad->shares >> tap & 1))
            continue;
        say_texel(text, patch, quad->index[tap]);
        say(text, "  %3d/%d  %-17.10g  %.10g\n", quad->weight[tap], whole_weight(text),
            txs_exact_texel(state, quad->texel[tap], channel), terms[tap]);
        if (quad->weight[tap])
            sum += terms[tap] * quad->weight[tap] / whole_weight(text);
    }
    return sum;
}

static void say_channel(explanation *text, uint32_t channel, double exact)
{
    say(text, "Channel %c\n", "rgba"[channel]);
    say(text, "  level  %-17s  weight   %-17s  taken as\n", "texel", "value");
    double sum = 0;
    for (uint32_t i = 0; i < text->footprint.count; i++) {
        const txs_patch *patch = &text->footprint.patches[i];
        for (uint32_t z = 0; z < patch->count; z++)
            sum += say_quad(text, patch, &patch->quads[z], channel);
    }
    if (text->state.filters)
        say(text, "  sum     %.12g, which is rounded to %s\n", sum,
            rounding_of(&text->state, channel));
    say(text, "  result  %.12g (0x%08x)\n", result_of(text, channel), text->results[channel]);
    if (text->footprint.bits > 0)
        return; /* The taps are the hardware's own choice, of which there is no exact form. */
    say(text, "  exact   %.12g", exact);
    if (is_finite(text, channel))
        say(text, ", so the result is off by %.3g", result_of(text, channel) - exact);
    say(text, "\n");
}

static void say_gather(explanation *text)
{
    const txs_patch *patch = &text->footprint.patches[0];
    const txs_quad *quad = &patch->quads[0];
    uint32_t channel = text->state.plan.batch.gather_channel;
    say(text, "Channel %c, gathered\n", "rgba"[channel]);
    say(text, "  level  %-17s  %-17s  result\n", "texel", "exact value");
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t tap = txs_gathered_tap(i);
        say_texel(text, patch, quad->index[tap]);
        say(text, "  %-17.10g  %.10g (0x%08x)\n",
            txs_exact_texel(&text->state, quad->texel[tap], channel), result_of(text, i),
            text->results[i]);
    }
}

static void explain(explanation *text)
{
    const txs_sampler_state *state = &text->state;
    txs_block_cache cache;
    txs_block_cache_clear(&cache);
    text->footprint = txs_find_footprint(state, text->row, text->patches);
    txs_fetch_texels(state, &cache, &text->footprint, 1);
    txs_filter_of(state)(state, &text->footprint, 1, &text->results);

    say_place(text);
    if (text->footprint.meets_hole)
        say(text, "The sample is not resident: its texels in holes count as zero bits\n");
    if (state->gathers) {
        say_gather(text);
        return;
    }
    double exact[4];
    txs_exact_sample(state, text->row, exact);
    for (uint32_t channel = 0; channel < state->format->channels; channel++)
        say_channel(text, channel, exact[channel]);
}

texsurf_status texsurf_image_explain_sample(const texsurf_image *image,
                                            const texsurf_sampler *sampler,
                                            const texsurf_view *view, const texsurf_batch *batch,
                                            const float *row, texsurf_report *report,
                                            texsurf_error *err)
{
    TXS_REQUIRE(row, err);
    explanation text = {.report = report, .err = err};
    TXS_TRY(txs_sampler_state_set_up(&text.state, image, sampler, view,
                                     batch ? batch : TEXSURF_BATCH(.count = 1), err));
    if (!report)
        return TEXSURF_OK;

    memcpy(text.row, row, text.state.plan.columns * sizeof *row);
    txs_float_mode callers = txs_float_mode_set_default();
    explain(&text);
    txs_float_mode_swap(callers);
    return text.status;
}
