/* The driver's array descriptors. */
#include "core/verdicts/draw.h"

/* Numbers stand for what an older cuda.h lacks. */
enum {
    VIDEO_FLAG = 0x100,
    CLASSIC_FORMATS = 8
};

/* The first ones take 1, 2 or 4 channels, and give the bytes of one. */
static const struct format {
    uint32_t number;
    uint32_t channels;
    uint32_t bytes;
} formats[] = {
    {0x01, 0, 1},  {0x02, 0, 2},  {0x03, 0, 4},  {0x08, 0, 1},  {0x09, 0, 2},  {0x0a, 0, 4},
    {0x10, 0, 2},  {0x20, 0, 4},  {0x50, 4, 4},  {0xc0, 1, 1},  {0xc1, 2, 2},  {0xc2, 4, 4},
    {0xc3, 1, 2},  {0xc4, 2, 4},  {0xc5, 4, 8},  {0xc6, 1, 1},  {0xc7, 2, 2},  {0xc8, 4, 4},
    {0xc9, 1, 2},  {0xca, 2, 4},  {0xcb, 4, 8},  {0x91, 4, 8},  {0x92, 4, 8},  {0x93, 4, 16},
    {0x94, 4, 16}, {0x95, 4, 16}, {0x96, 4, 16}, {0x97, 1, 8},  {0x98, 1, 8},  {0x99, 2, 16},
    {0x9a, 2, 16}, {0x9b, 3, 16}, {0x9c, 3, 16}, {0x9d, 4, 16}, {0x9e, 4, 16}, {0x9f, 3, 2},
    {0xa1, 3, 2},  {0xa2, 3, 1},  {0xa3, 3, 2},  {0xa4, 3, 2},  {0xa5, 4, 4},  {0xa6, 2, 4},
    {0xa7, 2, 4},  {0xa8, 4, 4},  {0xa9, 1, 4},  {0xb0, 3, 1},  {0xb1, 4, 8},  {0xb2, 3, 1},
    {0xb3, 3, 2},  {0xb4, 3, 1},  {0xb5, 3, 2},
};

uint32_t bytes_of(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    const struct format *format = formats;
    while (format->number != desc->Format)
        format++;
    return format->channels ? format->bytes : format->bytes * desc->NumChannels;
}

uint32_t edge_of(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    return desc->Format >= CU_AD_FORMAT_BC1_UNORM && desc->Format <= CU_AD_FORMAT_BC7_UNORM_SRGB
               ? 4
               : 1;
}

static bool is_video(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    return desc->Format > CU_AD_FORMAT_BC7_UNORM_SRGB && desc->Format < CU_AD_FORMAT_UNORM_INT8X1;
}

void draw_format(rng *rng, CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    uint32_t choices = one_in(rng, 2) ? CLASSIC_FORMATS : COUNT_OF(formats);
    const struct format *format = &formats[random_between(rng, 0, choices - 1)];
    desc->Format = (CUarray_format)format->number;
    desc->NumChannels = format->channels ? format->channels : ONE_OF(rng, uint32_t, 1, 2, 4);
}

static void draw_shape(rng *rng, CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    bool video = is_video(desc);
    uint32_t axes = video ? 2 : random_between(rng, edge_of(desc) > 1 ? 2 : 1, 3);
    uint32_t step = video ? 2 : 1;
    desc->Width = step * random_between(rng, 1, 20);
    desc->Height = axes > 1 ? step * random_between(rng, 1, 12) : 0;
    desc->Depth = axes > 2 ? random_between(rng, 1, 6) : 0;
    if (axes < 3 && one_in(rng, 2)) {
        desc->Flags |= CUDA_ARRAY3D_LAYERED;
        desc->Depth = random_between(rng, 1, 4);
    }
    if (axes == 2 && !video && one_in(rng, 2)) {
        desc->Flags |= CUDA_ARRAY3D_CUBEMAP;
        desc->Height = desc->Width;
        desc->Depth = 6 * (desc->Depth ? desc->Depth : 1);
    }
}

static bool has_slices(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    return desc->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
}

static uint32_t whole_chain(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    uint32_t levels = 1;
    while ((desc->Width | desc->Height | (has_slices(desc) ? 0 : desc->Depth)) >> levels)
        levels++;
    return levels;
}

static void draw_sound_array(rng *rng, subject *out)
{
    CUDA_ARRAY3D_DESCRIPTOR *desc = &out->desc;
    draw_format(rng, desc);
    draw_shape(rng, desc);
    if (is_video(desc))
        desc->Flags |= VIDEO_FLAG;
    if (edge_of(desc) == 1 && !one_in(rng, 3))
        desc->Flags |= CUDA_ARRAY3D_SURFACE_LDST;
    if (desc->Height && !desc->Depth && one_in(rng, 4))
        desc->Flags |= CUDA_ARRAY3D_TEXTURE_GATHER;

    out->kind = TEXSURF_STORAGE_ARRAY;
    if (one_in(rng, 2))
        return;
    out->levels = is_video(desc) ? 1 : random_between(rng, 1, whole_chain(desc));
    out->kind = TEXSURF_STORAGE_MIPMAPPED;
}

void draw_stock_array(rng *rng, subject *out, bool whole_chains)
{
    out->stock = random_between(rng, 1, STOCK_ARRAYS);
    struct rng seeds = {TRIAL_COUNT + out->stock};
    draw_sound_array(&(struct rng){random_u64(&seeds)}, out);
    if (out->levels && (!whole_chains || one_in(rng, 3))) {
        out->kind = TEXSURF_STORAGE_LEVEL;
        out->level = random_between(rng, 0, out->levels - 1);
    }
}

static size_t halved(size_t size, uint32_t level)
{
    return size >> level ? size >> level : size != 0;
}

CUDA_ARRAY3D_DESCRIPTOR named_desc(const subject *subject)
{
    CUDA_ARRAY3D_DESCRIPTOR desc = subject->desc;
    desc.Width = halved(desc.Width, subject->level);
    desc.Height = halved(desc.Height, subject->level);
    if (!has_slices(&desc))
        desc.Depth = halved(desc.Depth, subject->level);
    return desc;
}

static void grow_to_limit(rng *rng, CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    uint32_t axis = random_between(rng, 0, desc->Depth ? 2 : desc->Height != 0);
    if (axis == 2 && has_slices(desc))
        desc->Depth = ONE_OF(rng, size_t, 2040, 2046, 2046, 2047, 2048, 2048, 2049, 2052);
    else if (desc->Flags & CUDA_ARRAY3D_CUBEMAP)
        desc->Width = desc->Height = draw_near_limit(rng);
    else if (axis == 2)
        desc->Depth = draw_near_limit(rng);
    else if (axis == 1 && desc->Height)
        desc->Height = draw_near_limit(rng);
    else
        desc->Width = draw_near_limit(rng);
}

static void spoil(rng *rng, subject *array)
{
    CUDA_ARRAY3D_DESCRIPTOR *desc = &array->desc;
    size_t *size = ONE_OF(rng, size_t *, &desc->Width, &desc->Height, &desc->Depth);
    switch (random_between(rng, 0, 7)) {
    case 0:
        desc->Format = (CUarray_format)random_between(rng, 0, 0xd0);
        break;
    case 1:
        desc->NumChannels = random_between(rng, 0, 5);
        break;
    case 2:
        array->levels = (uint32_t)draw_slip(rng, array->levels);
        break;
    case 3:
    case 4:
    case 5:
        desc->Flags ^= 1U << random_between(rng, 0, 9);
        break;
    default:
        *size = draw_slip(rng, *size);
    }
}

/* The driver pads small sizes, and a size with bits beyond 32 is cut to its low ones. */
static bool is_large(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    return ((uint32_t)desc->Width + 4.0) * ((uint32_t)desc->Height + 8.0) *
               ((uint32_t)desc->Depth + 1.0) >
           1 << 20;
}

static void draw_any_array(rng *rng, subject *array)
{
    CUDA_ARRAY3D_DESCRIPTOR *desc = &array->desc;
    memset(array, 0, sizeof *array);
    draw_sound_array(rng, array);

    for (uint32_t grown = ONE_OF(rng, uint32_t, 0, 0, 1, 1, 1, 2, 3); grown > 0; grown--)
        grow_to_limit(rng, desc);
    if (array->levels && one_in(rng, 2))
        array->levels = whole_chain(desc);
    for (uint32_t spoiled = ONE_OF(rng, uint32_t, 0, 0, 1, 1, 2); spoiled > 0; spoiled--)
        spoil(rng, array);
}

/* Running out of memory is no verdict, so large arrays are made without any. Video always has it.
 */
void draw_raw_array(rng *rng, trial *trial)
{
    subject *array = &trial->subjects[0];
    CUDA_ARRAY3D_DESCRIPTOR *desc = &array->desc;
    do
        draw_any_array(rng, array);
    while (is_large(desc) && desc->Flags & VIDEO_FLAG);
    if (is_large(desc) && !(desc->Flags & CUDA_ARRAY3D_SPARSE))
        desc->Flags |= CUDA_ARRAY3D_DEFERRED_MAPPING;
    trial->flat = array->kind == TEXSURF_STORAGE_ARRAY && !desc->Depth && !desc->Flags;
}
