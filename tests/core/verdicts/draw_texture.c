/* The driver's descriptors of textures and surfaces. */
#include "core/verdicts/draw.h"

#include <math.h>

static void draw_sound_sampler(rng *rng, CUDA_TEXTURE_DESC *texture, const subject *subject)
{
    const CUDA_ARRAY3D_DESCRIPTOR *desc = &subject->desc;
    bool chain = subject->kind == TEXSURF_STORAGE_MIPMAPPED;
    bool normalized = chain || one_in(rng, 2);
    texture->flags = normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0;
    for (int axis = 0; axis < 3; axis++)
        texture->addressMode[axis] =
            (CUaddress_mode)(normalized ? random_between(rng, 0, 3) : ONE_OF(rng, uint32_t, 1, 3));
    texture->filterMode = (CUfilter_mode)one_in(rng, 3);
    texture->mipmapFilterMode = (CUfilter_mode)one_in(rng, 3);
    texture->maxAnisotropy = ONE_OF(rng, uint32_t, 0, 0, 1, 8, 16);
    texture->maxMipmapLevelClamp = chain ? (float)subject->levels - 1 : 0;

    if (one_in(rng, 5))
        texture->flags |= CU_TRSF_READ_AS_INTEGER;
    if (one_in(rng, 2))
        texture->flags |= CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
    if (one_in(rng, edge_of(desc) > 1 ? 2 : 10))
        texture->flags |= CU_TRSF_SRGB;
    if (desc->Flags & CUDA_ARRAY3D_CUBEMAP && one_in(rng, 2))
        texture->flags |= CU_TRSF_SEAMLESS_CUBEMAP;
}

static void spoil_sampler(rng *rng, trial *trial)
{
    CUDA_TEXTURE_DESC *texture = &trial->texture;
    uint32_t axis = random_between(rng, 0, 2);
    float *number = ONE_OF(rng, float *, &texture->mipmapLevelBias, &texture->minMipmapLevelClamp,
                           &texture->maxMipmapLevelClamp, &texture->borderColor[0]);
    switch (random_between(rng, 0, 9)) {
    case 0:
        texture->addressMode[axis] = (CUaddress_mode)random_between(rng, 2, 5);
        break;
    case 1:
        *(axis ? &texture->filterMode : &texture->mipmapFilterMode) = (CUfilter_mode)2;
        break;
    case 2:
        texture->maxAnisotropy = ONE_OF(rng, uint32_t, 17, UINT32_MAX);
        break;
    case 3:
        texture->reserved[random_between(rng, 0, 11)] = axis > 0;
        trial->resource.flags = axis == 0;
        break;
    case 4:
    case 5:
        *number = ONE_OF(rng, float, -16, -15, -1, 0, 0.5F, 1, 2, 15, 15.5F, INFINITY, NAN);
        break;
    default:
        texture->flags ^= 1U << random_between(rng, 0, 8);
    }
}

/* Mostly one whose texels or blocks are of the array's size. */
static CUresourceViewFormat draw_view_format(rng *rng, uint32_t array_bytes)
{
    /* By CUresourceViewFormat. */
    static const uint8_t bytes[] = {0,  1, 2, 4, 1, 2, 4,  2, 4,  8,  2, 4, 8,  4,  8,  16, 4,  8,
                                    16, 2, 4, 8, 4, 8, 16, 8, 16, 16, 8, 8, 16, 16, 16, 16, 16, 0};
    bool matching = !one_in(rng, 8);
    uint32_t format;
    do
        format = random_between(rng, 0, COUNT_OF(bytes) - 1);
    while (matching && bytes[format] != array_bytes);
    return (CUresourceViewFormat)format;
}

static void spoil_view(rng *rng, CUDA_RESOURCE_VIEW_DESC *view)
{
    if (one_in(rng, 3)) {
        size_t *size = ONE_OF(rng, size_t *, &view->width, &view->height, &view->depth);
        *size = draw_slip(rng, *size);
        return;
    }
    unsigned *field = ONE_OF(rng, unsigned *, &view->firstMipmapLevel, &view->lastMipmapLevel,
                             &view->firstLayer, &view->lastLayer, &view->reserved[15]);
    *field = (unsigned)draw_slip(rng, *field);
}

static void draw_view(rng *rng, CUDA_RESOURCE_VIEW_DESC *view, const subject *subject)
{
    CUDA_ARRAY3D_DESCRIPTOR desc = named_desc(subject);
    view->format = draw_view_format(rng, bytes_of(&desc));
    uint32_t edge = view->format >= CU_RES_VIEW_FORMAT_UNSIGNED_BC1 ? 4 : 1;
    view->width = desc.Width * edge;
    view->height = desc.Height * edge;
    view->depth = desc.Depth;
    if (subject->kind == TEXSURF_STORAGE_MIPMAPPED) {
        view->firstMipmapLevel = random_between(rng, 0, subject->levels - 1);
        view->lastMipmapLevel = random_between(rng, view->firstMipmapLevel, subject->levels - 1);
    }
    if (desc.Flags & CUDA_ARRAY3D_LAYERED) {
        uint32_t faces = desc.Flags & CUDA_ARRAY3D_CUBEMAP ? 6 : 1;
        view->firstLayer = faces * random_between(rng, 0, (uint32_t)desc.Depth / faces - 1);
        view->lastLayer = random_between(rng, view->firstLayer, (uint32_t)desc.Depth - 1);
    }
    if (one_in(rng, 3))
        spoil_view(rng, view);
}

static void draw_pitched(rng *rng, CUDA_RESOURCE_DESC *resource, uint32_t bytes)
{
    size_t width = one_in(rng, 4) ? draw_near_limit(rng) : random_between(rng, 1, 64);
    size_t height = ONE_OF(rng, size_t, 1, 1, 1, 2, 7, 30, 64999, 65000, 65001);
    size_t pitch = (width * bytes + 31) / 32 * 32;
    if (one_in(rng, 4))
        pitch =
            ONE_OF(rng, size_t, pitch - 32, pitch + 8, pitch + 16, pitch + 32, 2097120, 2097152);
    if (one_in(rng, 6)) {
        size_t *field = ONE_OF(rng, size_t *, &width, &height, &pitch);
        *field = draw_slip(rng, *field);
    }
    resource->res.pitch2D.width = width;
    resource->res.pitch2D.height = height;
    resource->res.pitch2D.pitchInBytes = pitch;
}

static void draw_linear(rng *rng, CUDA_RESOURCE_DESC *resource, uint32_t bytes)
{
    size_t texels =
        ONE_OF(rng, size_t, 1, 100, 1000, ARENA_BYTES / bytes, 1 << 28, 1 << 29, 1 << 30);
    size_t size = texels * bytes;
    resource->res.linear.sizeInBytes =
        one_in(rng, 6) ? draw_slip(rng, size) : ONE_OF(rng, size_t, size, size, size + bytes);
}

static void draw_on_memory(rng *rng, trial *trial)
{
    subject *memory = &trial->subjects[0];
    CUDA_RESOURCE_DESC *resource = &trial->resource;
    memory->kind = one_in(rng, 30) ? TEXSURF_STORAGE_PAGEABLE : TEXSURF_STORAGE_DEVICE;
    memory->offset = one_in(rng, 5) ? 1U << random_between(rng, 0, 12) : 0;
    do
        draw_format(rng, &memory->desc);
    while (memory->desc.Format > 0x50 && !one_in(rng, 4));

    resource->res.linear.format = memory->desc.Format;
    resource->res.linear.numChannels =
        one_in(rng, 20) ? random_between(rng, 0, 5) : memory->desc.NumChannels;
    resource->resType = one_in(rng, 3) ? CU_RESOURCE_TYPE_LINEAR : CU_RESOURCE_TYPE_PITCH2D;
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR)
        draw_linear(rng, resource, bytes_of(&memory->desc));
    else
        draw_pitched(rng, resource, bytes_of(&memory->desc));
}

static void draw_resource(rng *rng, trial *trial, uint32_t memory_odds)
{
    subject *subject = &trial->subjects[0];
    if (one_in(rng, memory_odds)) {
        draw_on_memory(rng, trial);
        return;
    }
    draw_stock_array(rng, subject, true);
    if (subject->kind == TEXSURF_STORAGE_MIPMAPPED)
        trial->resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
}

/* A handle of the wrong type is left out: the driver would follow it. */
static void spoil_resource(rng *rng, trial *trial)
{
    if (one_in(rng, 2))
        trial->subjects[0].kind = TEXSURF_STORAGE_UNKNOWN;
    else
        trial->resource.resType = (CUresourcetype)4;
}

void draw_raw_texture(rng *rng, trial *trial)
{
    const subject *subject = &trial->subjects[0];
    draw_resource(rng, trial, 4);
    draw_sound_sampler(rng, &trial->texture, subject);
    if (one_in(rng, 4))
        spoil_sampler(rng, trial);
    trial->has_view = one_in(rng, subject->kind >= TEXSURF_STORAGE_DEVICE ? 30 : 2);
    if (trial->has_view)
        draw_view(rng, &trial->resource_view, subject);
    if (one_in(rng, 200))
        spoil_resource(rng, trial);
}

void draw_raw_surface(rng *rng, trial *trial)
{
    draw_resource(rng, trial, 20);
    trial->resource.flags = one_in(rng, 20);
    if (one_in(rng, 50))
        spoil_resource(rng, trial);
}
