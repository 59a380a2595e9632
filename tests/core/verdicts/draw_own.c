/* The library's own descriptors. */
#include "core/model/layout.h"
#include "core/verdicts/draw.h"

static void draw_small_array(rng *rng, texsurf_array_desc *desc)
{
    desc->struct_size = sizeof *desc;
    desc->shape = random_between(rng, 1, LAST_SHAPE);
    desc->format = random_between(rng, 1, LAST_FORMAT);
    const txs_shape *shape = txs_shape_of(desc->shape);
    desc->width = random_between(rng, 1, 16);
    desc->height = shape->axes > 1 && shape->faces == 1 ? random_between(rng, 1, 8) : 0;
    desc->depth = shape->axes > 2 ? random_between(rng, 1, 2) : 0;
    desc->layers = shape->layered ? random_between(rng, 1, 3) : 0;
    desc->levels = ONE_OF(rng, uint32_t, 0, 1, 2, TEXSURF_LEVELS_ALL, TEXSURF_LEVELS_ALL);
}

/* One axis at most is long, and no cube is large unless too large, so that memory suffices. */
void draw_own_array(rng *rng, trial *trial)
{
    texsurf_array_desc *desc = &trial->array;
    draw_small_array(rng, desc);
    desc->flags = one_in(rng, 2) ? 1U << random_between(rng, 0, 2) : 0;

    uint32_t *size = ONE_OF(rng, uint32_t *, &desc->width, &desc->height, &desc->depth);
    bool cube = txs_shape_of(desc->shape)->faces > 1;
    if (desc->layers && one_in(rng, 3))
        desc->layers = (cube ? 341 : 2048) + random_between(rng, 0, 2) - 1;
    else if (cube)
        desc->width = ONE_OF(rng, uint32_t, 1, 5, 64, 32769);
    else if (*size || one_in(rng, 8))
        *size = draw_near_limit(rng);
}

static void draw_sampler(rng *rng, texsurf_sampler *sampler)
{
    sampler->struct_size = sizeof *sampler;
    sampler->filter = one_in(rng, 3);
    sampler->normalized = !one_in(rng, 4);
    sampler->address = random_between(rng, 0, 4);
    sampler->address_y = one_in(rng, 4) ? random_between(rng, 0, 5) : 0;
    sampler->seamless = one_in(rng, 10);
    sampler->max_anisotropy = ONE_OF(rng, uint32_t, 0, 0, 0, 0, 0, 1, 2, 16, 16, 17);
    sampler->trilinear_shortcut = one_in(rng, 2);
    sampler->border[0] = ONE_OF(rng, double, 0, 0, 0, 1, -1, 0.5, 255);
}

/* Mostly one whose texels or blocks are of the same size. */
static texsurf_format draw_view_format(rng *rng, texsurf_format stored)
{
    bool matching = !one_in(rng, 10);
    texsurf_format format;
    do
        format = random_between(rng, 1, LAST_FORMAT);
    while (matching && txs_format_of(format)->block_bytes != txs_format_of(stored)->block_bytes);
    return format;
}

void draw_own_texture(rng *rng, trial *trial)
{
    texsurf_sampler *sampler = &trial->sampler;
    texsurf_view *view = &trial->view;
    draw_small_array(rng, &trial->array);
    draw_sampler(rng, sampler);
    sampler->mip_filter = ONE_OF(rng, uint32_t, 0, 0, 1, 2);
    if (sampler->mip_filter && one_in(rng, 3)) {
        sampler->lod_bias = ONE_OF(rng, float, -15, 0.5F, 15, 16);
        sampler->min_lod = ONE_OF(rng, float, 0, 0, 0.5F, 2);
        sampler->max_lod = ONE_OF(rng, float, 0, 1.5F, 99);
    }
    view->struct_size = sizeof *view;
    view->format = one_in(rng, 2) ? draw_view_format(rng, trial->array.format) : 0;
    view->level = trial->array.levels > 1 ? ONE_OF(rng, uint32_t, 0, 0, 1, 2) : 0;
    view->levels = ONE_OF(rng, uint32_t, 0, 0, 0, 0, 1, 2);
    view->layer = trial->array.layers ? ONE_OF(rng, uint32_t, 0, 0, 1) : 0;
    view->layers = trial->array.layers ? ONE_OF(rng, uint32_t, 0, 0, 1, 2) : 0;
}

void draw_own_surface(rng *rng, trial *trial)
{
    if (one_in(rng, 4))
        draw_own_array(rng, trial);
    else
        draw_small_array(rng, &trial->array);
    trial->view.level = ONE_OF(rng, uint32_t, 0, 0, 0, 1, 2, 4);
}

static uint64_t draw_offset(rng *rng, trial *trial)
{
    trial->subjects[0].kind = TEXSURF_STORAGE_DEVICE;
    return one_in(rng, 3) ? 1U << random_between(rng, 5, 12) : 0;
}

/* These two take their address on trust, so what fits the device is kept within the arena. */
void draw_own_pitched(rng *rng, trial *trial)
{
    texsurf_pitched_desc *desc = &trial->pitched;
    draw_sampler(rng, &trial->sampler);
    desc->struct_size = sizeof *desc;
    desc->format = random_between(rng, 1, TEXSURF_FORMAT_BC2);
    desc->offset = draw_offset(rng, trial);
    uint32_t bytes = txs_format_of(desc->format)->block_bytes;
    desc->width = one_in(rng, 3) && bytes < 16 ? draw_near_limit(rng) : random_between(rng, 0, 32);
    uint64_t pitch = (desc->width * bytes + 31) / 32 * 32;
    desc->pitch = ONE_OF(rng, uint64_t, 0, pitch, pitch, pitch, pitch + 16, 32, 2097120, 2097152);
    if (pitch == 32 && desc->pitch <= 32)
        desc->height = ONE_OF(rng, uint32_t, 0, 9, 65000, 65001);
    else
        desc->height = desc->pitch > 1000 || pitch > 1000 ? 1 : random_between(rng, 1, 20);
}

void draw_own_linear(rng *rng, trial *trial)
{
    texsurf_linear_desc *desc = &trial->linear;
    desc->struct_size = sizeof *desc;
    desc->format = random_between(rng, 1, TEXSURF_FORMAT_BC2);
    desc->offset = draw_offset(rng, trial);
    uint64_t rest = (ARENA_BYTES - desc->offset) / txs_format_of(desc->format)->block_bytes;
    desc->width = ONE_OF(rng, uint64_t, 0, 1, 2, 1000, rest, rest, (1 << 30) + 1, UINT64_MAX);
}
