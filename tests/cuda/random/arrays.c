/* Random arrays and boxes in them, and reading them back. */
#include "cuda/random/random.h"

#include <math.h>
#include <stdio.h>

uint32_t axes_of(texsurf_shape shape)
{
    if (shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED)
        return 1;
    return shape == TEXSURF_SHAPE_3D ? 3 : 2;
}

bool is_layered(texsurf_shape shape)
{
    return shape > TEXSURF_SHAPE_3D && shape != TEXSURF_SHAPE_CUBE;
}

static uint32_t faces_of(texsurf_shape shape)
{
    return shape >= TEXSURF_SHAPE_CUBE ? 6 : 1;
}

texsurf_shape random_shape(rng *rng, texsurf_format format)
{
    /* The driver's known faults are mostly in layers. */
    texsurf_shape shape;
    do
        shape = one_in(rng, 8) ? TEXSURF_SHAPE_2D_LAYERED : random_between(rng, 1, LAST_SHAPE);
    while (format > LAST_PLAIN_FORMAT && axes_of(shape) == 1);
    return shape;
}

static bool fits(const worker *worker, const texsurf_array_desc *desc, uint64_t most_blocks)
{
    texsurf_level_info level;
    return texsurf_check_array(texsurf_context_get_profile(worker->context), desc, NULL, NULL) ==
               TEXSURF_OK &&
           texsurf_array_desc_get_level(desc, 0, &level, sizeof level, NULL) == TEXSURF_OK &&
           level.bytes <= most_blocks * info_of(desc->format).block_bytes;
}

/* Make one of the descriptor's sizes as large as wanted, or as the device and the budget allow. */
static void grow(const worker *worker, texsurf_array_desc *desc, uint32_t *size, uint32_t wanted,
                 uint64_t most_blocks)
{
    uint32_t good = 1;
    for (uint32_t bad = wanted + 1, next = wanted; good + 1 < bad; next = (good + bad) / 2) {
        *size = next;
        *(fits(worker, desc, most_blocks) ? &good : &bad) = next;
    }
    *size = good;
}

/* One axis at or near a limit, which are powers of two apart, and the others thin. */
static void make_long(worker *worker, texsurf_array_desc *desc, uint32_t *const sizes[],
                      uint32_t axes, uint64_t most_blocks)
{
    rng *rng = &worker->rng;
    uint32_t *size = sizes[one_in(rng, 2) ? 0 : pick(rng, axes)];
    if (faces_of(desc->shape) > 1)
        size = sizes[axes - 1];
    for (uint32_t i = 0; i < axes; i++)
        *sizes[i] = random_between(
            rng, 1, sizes[i] == &desc->height ? 2 * info_of(desc->format).block_edge + 1 : 3);
    grow(worker, desc, size, desc->shape == TEXSURF_SHAPE_CUBE ? 100 : 1 << 20, most_blocks);
    if (one_in(rng, 2))
        *size = random_between(rng, (*size + 3) / 4, *size);
    else if (one_in(rng, 2) && *size > 16)
        *size = (*size >> pick(rng, 3)) - pick(rng, 2);
}

static void make_compact(worker *worker, texsurf_array_desc *desc, uint32_t *const sizes[],
                         uint32_t axes, uint64_t most_blocks)
{
    rng *rng = &worker->rng;
    uint32_t edge = info_of(desc->format).block_edge;
    double root = pow((double)most_blocks * edge * edge, 1.0 / axes);
    uint32_t multiple = one_in(rng, 3) ? 1U << pick(rng, 8) : 1;
    uint32_t first = pick(rng, axes);
    for (uint32_t i = 0; i < axes; i++) {
        uint32_t *size = sizes[(first + i) % axes];
        double wanted = root * exp2(random_real(rng, worker->size == LARGE ? -1 : -3, 1));
        if (worker->size == SMALL && one_in(rng, 8))
            wanted = 0;
        else if (worker->size != SMALL && i == axes - 1)
            wanted = 1 << 20;
        grow(worker, desc, size, (uint32_t)wanted + 1, most_blocks);
        *size -= *size > multiple ? *size % multiple : 0;
    }
}

texsurf_array_desc random_sizes(worker *worker, texsurf_shape shape, texsurf_format format,
                                uint32_t bytes)
{
    rng *rng = &worker->rng;
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .width = 1);
    desc.levels = one_in(rng, 3) ? 1 : TEXSURF_LEVELS_ALL;
    desc.flags = one_in(rng, 16) ? TEXSURF_ARRAY_MIPMAPPED : 0;
    uint32_t *sizes[3] = {&desc.width};
    uint32_t axes = 1;
    if (axes_of(shape) > 1 && faces_of(shape) == 1)
        sizes[axes++] = &desc.height;
    if (axes_of(shape) > 2 || is_layered(shape))
        sizes[axes++] = is_layered(shape) ? &desc.layers : &desc.depth;

    uint64_t most_blocks = MOST_LEVEL_BYTES / bytes;
    if (worker->size == SMALL)
        most_blocks = 64U << pick(rng, 7);
    else if (worker->size == MEDIUM)
        most_blocks = random_between(rng, 1 << 13, 1 << 17);
    else if (worker->size == LARGE && one_in(rng, 2))
        most_blocks = random_between(rng, (uint32_t)most_blocks / 8, (uint32_t)most_blocks);
    (worker->size == LONG ? make_long : make_compact)(worker, &desc, sizes, axes, most_blocks);

    must(worker, texsurf_array_desc_resolve(&desc, &desc, sizeof desc, &err));
    if (one_in(rng, 4))
        desc.levels = random_between(rng, 1, desc.levels);
    return desc;
}

static void destroy_array(void *handle)
{
    driver.cuArrayDestroy(handle);
}

static void destroy_chain(void *handle)
{
    driver.cuMipmappedArrayDestroy(handle);
}

static texsurf_status wrap_without_surfaces(worker *worker, const texsurf_array_desc *desc,
                                            texsurf_array **out)
{
    texsurf_driver_array fields;
    must(worker, texsurf_array_desc_to_driver(texsurf_context_get_profile(worker->context), desc,
                                              &fields, sizeof fields, &err));
    CUDA_ARRAY3D_DESCRIPTOR raw = {
        fields.width,    fields.height,
        fields.depth,    (CUarray_format)fields.format,
        fields.channels, fields.flags & ~(unsigned)CUDA_ARRAY3D_SURFACE_LDST};
    if (fields.levels == 0) {
        CUarray array;
        must_drive(worker, driver.cuArray3DCreate(&array, &raw));
        return texsurf_array_wrap(worker->context, array, desc->format,
                                  TEXSURF_LOAN(.done = destroy_array, .user = array), out, &err);
    }
    CUmipmappedArray chain;
    must_drive(worker, driver.cuMipmappedArrayCreate(&chain, &raw, fields.levels));
    return texsurf_array_wrap_mipmapped(worker->context, chain, desc->format,
                                        TEXSURF_LOAN(.done = destroy_chain, .user = chain), out,
                                        &err);
}

void create_pair(worker *worker, pair *pair, const texsurf_array_desc *desc)
{
    bool wrapped = one_in(&worker->rng, 6);
    tell(worker, "  array %d: %s %s %ux%ux%u, %u layers, %u levels, flags %u%s\n",
         (int)(pair - worker->pairs), texsurf_shape_get_name(desc->shape),
         texsurf_format_get_name(desc->format), desc->width, desc->height, desc->depth,
         desc->layers, desc->levels, desc->flags, wrapped ? ", wrapped without surfaces" : "");
    must(worker, wrapped ? wrap_without_surfaces(worker, desc, &pair->array)
                         : texsurf_array_create(worker->context, desc, &pair->array, &err));
    must(worker, texsurf_image_create(desc, &pair->image, &err));
    texsurf_array_get_desc(pair->array, &pair->desc, sizeof pair->desc);
    random_fill(&worker->rng, texsurf_image_get_data(pair->image, 0),
                texsurf_image_get_size(pair->image));
    upload(worker, pair);
}

void count_level(const pair *pair, uint32_t level, uint32_t count[3])
{
    const texsurf_array_desc *desc = &pair->desc;
    const uint32_t sizes[] = {desc->width, desc->height, desc->depth};
    uint32_t edge = info_of(desc->format).block_edge;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = sizes[axis] >> level ? sizes[axis] >> level : 1;
        count[axis] =
            axis < 2 ? (size + edge - 1) / edge : size * desc->layers * faces_of(desc->shape);
    }
}

static grid level_grid(const pair *pair, uint32_t level)
{
    uint32_t count[3];
    count_level(pair, level, count);
    return tight_grid(pair->desc.format, count);
}

static CUDA_MEMCPY3D copy_of_level(const grid *level)
{
    return (CUDA_MEMCPY3D){.WidthInBytes = (size_t)level->stride[1],
                           .Height = level->count[1],
                           .Depth = level->count[2]};
}

void upload(worker *worker, const pair *pair)
{
    for (uint32_t level = 0; level < pair->desc.levels; level++) {
        grid whole = level_grid(pair, level);
        CUDA_MEMCPY3D copy = copy_of_level(&whole);
        copy.srcMemoryType = CU_MEMORYTYPE_HOST;
        copy.srcHost = texsurf_image_get_data(pair->image, level);
        copy.srcPitch = copy.WidthInBytes;
        copy.srcHeight = copy.Height;
        copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        copy.dstArray = texsurf_array_get_handle(pair->array, level);
        must_drive(worker, driver.cuMemcpy3DAsync(&copy, worker->stream));
    }
}

/* The driver reads long rows wrongly unless they start at multiples of 4 bytes. */
static size_t download_pitch(const grid *level)
{
    return ((size_t)level->stride[1] + 3) / 4 * 4;
}

/* Into the worker's pinned memory, as tight rows. */
static void download(worker *worker, const pair *pair, uint32_t first, uint32_t end,
                     unsigned char *levels[MOST_LEVELS])
{
    unsigned char *next = texsurf_buffer_get_host(worker->buffers[PINNED]);
    for (uint32_t level = first; level < end; level++) {
        grid whole = level_grid(pair, level);
        CUDA_MEMCPY3D copy = copy_of_level(&whole);
        copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
        copy.srcArray = texsurf_array_get_handle(pair->array, level);
        copy.dstMemoryType = CU_MEMORYTYPE_HOST;
        copy.dstHost = levels[level] = next;
        copy.dstPitch = download_pitch(&whole);
        copy.dstHeight = copy.Height;
        must_drive(worker, driver.cuMemcpy3DAsync(&copy, worker->stream));
        next += copy.dstPitch * copy.Height * copy.Depth;
    }
    must_drive(worker, driver.cuStreamSynchronize(worker->stream));

    for (uint32_t level = first; level < end; level++) {
        grid whole = level_grid(pair, level);
        size_t bytes = (size_t)whole.stride[1];
        size_t pitch = download_pitch(&whole);
        for (size_t row = 1; pitch != bytes && row < (size_t)whole.count[1] * whole.count[2]; row++)
            memmove(levels[level] + row * bytes, levels[level] + row * pitch, bytes);
    }
}

static void check_levels(worker *worker, pair *pair, uint32_t first, uint32_t end, const grid *box,
                         const tolerance *tolerance)
{
    if (!worker->carried_out) {
        upload(worker, pair);
        return;
    }
    unsigned char *got[MOST_LEVELS];
    download(worker, pair, first, end, got);
    for (uint32_t level = first; level < end; level++) {
        char what[64];
        grid whole = level_grid(pair, level);
        snprintf(what, sizeof what, "level %u of array %d", level, (int)(pair - worker->pairs));
        compare(worker, what, got[level], texsurf_image_get_data(pair->image, level),
                tight_bytes(&whole), box ? box : &whole, tolerance);
    }
}

void check_pair(worker *worker, pair *pair)
{
    check_levels(worker, pair, 0, pair->desc.levels, NULL, NULL);
}

void check_box(worker *worker, const box *box, const tolerance *tolerance)
{
    check_levels(worker, box->of, box->region.level, box->region.level + 1, &box->grid, tolerance);
}

uint32_t random_level(worker *worker, const pair *pair)
{
    return one_in(&worker->rng, worker->size == SMALL ? 3 : 6)
               ? pick(&worker->rng, pair->desc.levels)
               : 0;
}

void random_counts(worker *worker, uint32_t count[3])
{
    rng *rng = &worker->rng;
    bool nearly_whole = !one_in(rng, worker->size == LARGE ? 4 : 2) && worker->size != LONG;
    for (int axis = 0; axis < 3; axis++) {
        if (one_in(rng, 3))
            continue;
        uint32_t few = pick(rng, LESSER(count[axis], 20));
        count[axis] = nearly_whole ? count[axis] - few / 2
                                   : 1 + (one_in(rng, 3) ? few : pick(rng, count[axis]));
    }
}

static uint32_t random_origin(rng *rng, uint32_t count, uint32_t size)
{
    uint32_t origin = one_in(rng, 4) ? size - count : pick(rng, size - count + 1);
    return one_in(rng, 4) ? origin / 16 * 16 : origin;
}

bool place_box(worker *worker, pair *pair, uint32_t level, const uint32_t count[3], box *out)
{
    rng *rng = &worker->rng;
    const texsurf_array_desc *desc = &pair->desc;
    texsurf_level_info info = level_of(pair->image, level);
    uint32_t edge = info_of(desc->format).block_edge;
    grid grid = level_grid(pair, level);
    uint32_t x = random_origin(rng, count[0], grid.count[0]);
    uint32_t y = random_origin(rng, count[1], grid.count[1]);
    texsurf_region region = *TEXSURF_REGION(.level = level, .x = x * edge, .y = y * edge,
                                            .depth = 1, .layers = 1, .faces = 1);
    region.width = LESSER(count[0] * edge, info.width - region.x);
    region.height = LESSER(count[1] * edge, info.height - region.y);

    if (desc->shape == TEXSURF_SHAPE_3D) {
        region.depth = count[2];
        region.z = random_origin(rng, count[2], info.depth);
    } else {
        uint32_t first = pick(rng, info.faces);
        for (uint32_t i = 0;; i++) {
            if (i == info.faces)
                return false;
            region.faces = 1 + (first + i) % info.faces;
            region.layers = count[2] / region.faces;
            if (count[2] % region.faces == 0 && region.layers <= info.layers)
                break;
        }
        region.layer = random_origin(rng, region.layers, info.layers);
        region.face = random_origin(rng, region.faces, info.faces);
    }

    memcpy(grid.count, count, sizeof grid.count);
    grid.first = x * grid.stride[0] + y * grid.stride[1] +
                 (region.z + region.layer * info.faces + region.face) * grid.stride[2];
    grid.faces = info.faces > 1 ? region.faces : 0;
    *out = (box){pair, region, grid, texsurf_image_get_data(pair->image, level)};
    return true;
}

box random_box(worker *worker, pair *pair, uint32_t level, const uint32_t most[3])
{
    uint32_t count[3];
    count_level(pair, level, count);
    for (int axis = 0; most && axis < 3; axis++)
        count[axis] = LESSER(count[axis], most[axis]);
    random_counts(worker, count);
    box box;
    while (!place_box(worker, pair, level, count, &box))
        count[2]--;
    return box;
}

void tell_box(worker *worker, const char *name, const box *box)
{
    const texsurf_region *region = &box->region;
    tell(worker, "  %s: array %d, level %u, x %u+%u, y %u+%u, z %u+%u, layer %u+%u, face %u+%u\n",
         name, (int)(box->of - worker->pairs), region->level, region->x, region->width, region->y,
         region->height, region->z, region->depth, region->layer, region->layers, region->face,
         region->faces);
}
