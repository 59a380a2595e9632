/* The driver's descriptors of copies. */
#include "core/verdicts/draw.h"

typedef struct side {
    CUmemorytype type;
    size_t origin[3];
    size_t lod;
    size_t pitch;
    size_t height;
} side;

/* Bytes in a row, rows, and slices. */
static void measure(const subject *array, size_t sizes[3])
{
    CUDA_ARRAY3D_DESCRIPTOR desc = named_desc(array);
    uint32_t edge = edge_of(&desc);
    sizes[0] = (desc.Width + edge - 1) / edge * bytes_of(&desc);
    sizes[1] = desc.Height ? (desc.Height + edge - 1) / edge : 1;
    sizes[2] = desc.Depth ? desc.Depth : 1;
}

static void draw_array_side(rng *rng, side *side, const subject *array, const size_t extent[3])
{
    size_t sizes[3];
    measure(array, sizes);
    side->type = CU_MEMORYTYPE_ARRAY;
    for (int axis = 0; axis < 3; axis++) {
        size_t unit = axis ? 1 : bytes_of(&array->desc);
        size_t spare = sizes[axis] > extent[axis] ? (sizes[axis] - extent[axis]) / unit : 0;
        side->origin[axis] = unit * ONE_OF(rng, size_t, 0, spare / 2, spare, spare);
    }
}

/* Or more than any allocation, if the fields are wild. */
static double reach(const side *side, const size_t extent[3])
{
    double pitch = side->pitch ? (double)side->pitch : (double)side->origin[0] + (double)extent[0];
    double height =
        side->height ? (double)side->height : (double)side->origin[1] + (double)extent[1];
    double slice = (double)side->origin[2] + (double)extent[2] - 1;
    double row = slice * height + (double)side->origin[1] + (double)extent[1] - 1;
    return row * pitch + (double)side->origin[0] + (double)extent[0];
}

static void draw_memory_side(rng *rng, side *side, subject *memory, const size_t extent[3])
{
    side->type =
        ONE_OF(rng, CUmemorytype, CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_UNIFIED);
    bool pageable = side->type == CU_MEMORYTYPE_HOST ||
                    one_in(rng, side->type == CU_MEMORYTYPE_UNIFIED ? 2 : 30);
    memory->kind = pageable ? TEXSURF_STORAGE_PAGEABLE : TEXSURF_STORAGE_DEVICE;
    for (int axis = 0; axis < 3; axis++)
        side->origin[axis] = ONE_OF(rng, size_t, 0, 0, 0, 1, 3);

    size_t row = side->origin[0] + extent[0];
    size_t rows = side->origin[1] + extent[1];
    side->pitch = ONE_OF(rng, size_t, 0, row, row, row + 1, 512, 1024);
    side->height = ONE_OF(rng, size_t, 0, rows, rows, rows + 1);
    if (one_in(rng, 40))
        side->pitch = ONE_OF(rng, size_t, INT32_MAX, INT32_MAX + 1UL);

    /* Some end at the allocation's last byte, or at the one after. */
    double spare = ARENA_BYTES - reach(side, extent);
    memory->offset = ONE_OF(rng, uint64_t, 0, 0, 1, 4);
    if (spare > 0 && one_in(rng, 6))
        memory->offset = (uint64_t)spare + one_in(rng, 2);
}

static void spoil(rng *rng, side *side, subject *subject, size_t extent[3], uint32_t unit)
{
    uint32_t axis = random_between(rng, 0, 2);
    size_t *field = ONE_OF(rng, size_t *, &side->origin[axis], &side->origin[axis], &extent[axis],
                           &extent[axis], &side->pitch, &side->height, &side->lod);
    if (one_in(rng, 40))
        side->type = (CUmemorytype)ONE_OF(rng, uint32_t, 0, 5);
    else if (one_in(rng, 40))
        subject->kind = TEXSURF_STORAGE_UNKNOWN;
    else
        *field = one_in(rng, 4) ? *field + unit : draw_slip(rng, *field);
}

/* Whether it stays within its memory, whatever the driver checks. */
static bool is_harmless(const side *side, const subject *subject, const size_t extent[3])
{
    if (subject->kind == TEXSURF_STORAGE_UNKNOWN || side->lod || side->type < CU_MEMORYTYPE_HOST ||
        side->type > CU_MEMORYTYPE_UNIFIED)
        return false;
    if (side->type == CU_MEMORYTYPE_DEVICE && subject->kind != TEXSURF_STORAGE_DEVICE)
        return false;
    if (side->type != CU_MEMORYTYPE_ARRAY)
        return (double)subject->offset + reach(side, extent) <= ARENA_BYTES;

    size_t sizes[3];
    measure(subject, sizes);
    for (int axis = 0; axis < 3; axis++) {
        if (extent[axis] > sizes[axis] || side->origin[axis] > sizes[axis] - extent[axis])
            return false;
    }
    return true;
}

static void write_out(CUDA_MEMCPY3D *copy, const side sides[2], const size_t extent[3])
{
    copy->srcMemoryType = sides[0].type;
    copy->srcXInBytes = sides[0].origin[0];
    copy->srcY = sides[0].origin[1];
    copy->srcZ = sides[0].origin[2];
    copy->srcLOD = sides[0].lod;
    copy->srcPitch = sides[0].pitch;
    copy->srcHeight = sides[0].height;
    copy->dstMemoryType = sides[1].type;
    copy->dstXInBytes = sides[1].origin[0];
    copy->dstY = sides[1].origin[1];
    copy->dstZ = sides[1].origin[2];
    copy->dstLOD = sides[1].lod;
    copy->dstPitch = sides[1].pitch;
    copy->dstHeight = sides[1].height;
    copy->WidthInBytes = extent[0];
    copy->Height = extent[1];
    copy->Depth = extent[2];
}

void draw_raw_copy(rng *rng, trial *trial)
{
    /* The extent fits this array, and most arrays of the copy are made like it. */
    subject model;
    memset(&model, 0, sizeof model);
    draw_stock_array(rng, &model, false);
    uint32_t unit = bytes_of(&model.desc);
    size_t extent[3];
    measure(&model, extent);
    extent[0] = unit * random_between(rng, 1, (uint32_t)extent[0] / unit);
    extent[1] = random_between(rng, 1, (uint32_t)extent[1]);
    extent[2] = random_between(rng, 1, (uint32_t)extent[2]);

    side sides[2] = {0};
    for (int i = 0; i < 2; i++) {
        subject *subject = &trial->subjects[i];
        if (one_in(rng, 2)) {
            draw_memory_side(rng, &sides[i], subject, extent);
            continue;
        }
        if (one_in(rng, 6))
            draw_stock_array(rng, subject, false);
        else
            memcpy(subject, &model, sizeof model);
        draw_array_side(rng, &sides[i], subject, extent);
    }
    if (one_in(rng, 2)) {
        uint32_t i = random_between(rng, 0, 1);
        spoil(rng, &sides[i], &trial->subjects[i], extent, unit);
    }

    trial->flat = one_in(rng, 3);
    for (int i = 0; i < 2 && trial->flat; i++) {
        sides[i].origin[2] = sides[i].lod = sides[i].height = 0;
        extent[2] = 1;
    }
    write_out(&trial->copy, sides, extent);
    /* Pageable memory makes the driver wait for the GPU, which takes long on a busy one. */
    bool waits = trial->subjects[0].kind == TEXSURF_STORAGE_PAGEABLE ||
                 trial->subjects[1].kind == TEXSURF_STORAGE_PAGEABLE;
    trial->runs = is_harmless(&sides[0], &trial->subjects[0], extent) &&
                  is_harmless(&sides[1], &trial->subjects[1], extent) &&
                  (!waits || one_in(rng, 16));
}
