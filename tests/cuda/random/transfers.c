/* Cases that write, read, copy, clear and build mips, on two arrays whose texels have one size. */
#include "cuda/random/random.h"

#include <math.h>

static box any_box(worker *worker, pair *pair, const char *name)
{
    box box = random_box(worker, pair, random_level(worker, pair), NULL);
    tell_box(worker, name, &box);
    return box;
}

static void write_box(worker *worker, pair *pair)
{
    announce(worker, WRITE);
    box to = any_box(worker, pair, "target");
    window from = open_window(worker, "source", &to.grid, NULL);
    RUN(worker, texsurf_array_write, pair->array, &to.region, &from.source);
    /* Pageable memory is free for other use on return. */
    if (from.kind == PAGEABLE)
        memset(worker->pageable + from.start, 0xEE, from.size);
    copy_texels(to.model, &to.grid, from.model, &from.grid);
    check_box(worker, &to, NULL);
}

static void read_box(worker *worker, pair *pair)
{
    announce(worker, READ);
    box from = any_box(worker, pair, "source");
    window to = open_window(worker, "target", &from.grid, NULL);
    RUN(worker, texsurf_array_read, pair->array, &from.region, &to.target);
    copy_texels(to.model, &to.grid, from.model, &from.grid);
    check_window(worker, &to, NULL);
}

static bool ranges_meet(uint32_t a, uint32_t a_count, uint32_t b, uint32_t b_count)
{
    return a < b + b_count && b < a + a_count;
}

static bool boxes_meet(const box *one, const box *other)
{
    const texsurf_region *a = &one->region;
    const texsurf_region *b = &other->region;
    return one->model == other->model && ranges_meet(a->x, a->width, b->x, b->width) &&
           ranges_meet(a->y, a->height, b->y, b->height) &&
           ranges_meet(a->z, a->depth, b->z, b->depth) &&
           ranges_meet(a->layer, a->layers, b->layer, b->layers) &&
           ranges_meet(a->face, a->faces, b->face, b->faces);
}

static void copy_box(worker *worker, pair *target, pair *other)
{
    announce(worker, COPY);
    pair *source = one_in(&worker->rng, 2) ? target : other;
    box to;
    box from;
    for (int tries = 1;; tries++) {
        /* An array of one texel has no room for two boxes. */
        source = tries > 20 ? other : source;
        uint32_t level = random_level(worker, target);
        uint32_t most[3];
        count_level(target, level, most);
        uint32_t *halved = &most[pick(&worker->rng, 3)];
        *halved -= source == target ? *halved / 2 : 0;
        from = random_box(worker, source, random_level(worker, source), most);
        if (place_box(worker, target, level, from.grid.count, &to) && !boxes_meet(&to, &from))
            break;
    }
    tell_box(worker, "target", &to);
    tell_box(worker, "source", &from);
    RUN(worker, texsurf_array_copy, target->array, &to.region, source->array, &from.region);
    copy_texels(to.model, &to.grid, from.model, &from.grid);
    check_box(worker, &to, NULL);
}

static void copy_memory(worker *worker, pair *like)
{
    announce(worker, COPY_MEMORY);
    texsurf_format format = like->desc.format;
    texsurf_format_info info = info_of(format);
    box box = random_box(worker, like, 0, NULL);
    grid tight = tight_grid(format, box.grid.count);
    tell(worker, "  format: %s\n", texsurf_format_get_name(format));
    window to = open_window(worker, "target", &tight, NULL);
    window from = open_window(worker, "source", &tight, NULL);
    RUN(worker, texsurf_memory_copy, worker->context, &to.target,
        TEXSURF_EXTENT(.format = format, .width = tight.count[0] * info.block_edge,
                       .height = tight.count[1] * info.block_edge, .depth = tight.count[2]),
        &from.source);
    /* Channels that the format lacks are lost on the way. */
    copy_texels(worker->scratch[0], &tight, from.model, &from.grid);
    copy_texels(to.model, &to.grid, worker->scratch[0], &tight);
    check_window(worker, &to, NULL);
}

/* A texel that is the only one with its values: it has no NaN, and no second -1. */
static void random_colour(rng *rng, texsurf_format format, unsigned char texel[16], double value[4])
{
    texsurf_format_info info = info_of(format);
    for (bool unique = false; !unique;) {
        random_fill(rng, texel, info.block_bytes);
        unique = true;
        for (uint32_t channel = 0; channel < info.channels; channel++) {
            value[channel] = texel_value(format, texel, channel);
            unique &= !isnan(value[channel]) &&
                      (info.number != TEXSURF_NUMBER_SNORM || value[channel] > -1);
        }
    }
}

static void clear_box(worker *worker, pair *pair)
{
    announce(worker, CLEAR);
    box to = any_box(worker, pair, "target");
    unsigned char texel[16] = {0};
    double value[4] = {0};
    bool zeros = pair->desc.format > LAST_PLAIN_FORMAT || one_in(&worker->rng, 8);
    if (!zeros)
        random_colour(&worker->rng, pair->desc.format, texel, value);
    tell(worker, "  value: %.17g %.17g %.17g %.17g\n", value[0], value[1], value[2], value[3]);
    RUN(worker, texsurf_array_clear, pair->array, &to.region, zeros ? NULL : value);
    grid everywhere = tight_grid(pair->desc.format, to.grid.count);
    memset(everywhere.stride, 0, sizeof everywhere.stride);
    copy_texels(to.model, &to.grid, texel, &everywhere);
    check_box(worker, &to, NULL);
}

static void build_mips(worker *worker, pair *pair, texsurf_reduction reduction)
{
    announce(worker, MIPS);
    rng *rng = &worker->rng;
    const texsurf_array_desc *desc = &pair->desc;
    texsurf_mips mips = *TEXSURF_MIPS(.reduction = reduction);
    if (one_in(rng, 2)) {
        mips.from_level = one_in(rng, 2) ? 0 : pick(rng, desc->levels - 1);
        mips.levels = pick(rng, desc->levels - mips.from_level);
        mips.layer = pick(rng, desc->layers);
        mips.layers = pick(rng, desc->layers - mips.layer + 1);
    }
    tell(worker, "  array %d, from level %u, %u levels, layer %u+%u, reduction %u\n",
         (int)(pair - worker->pairs), mips.from_level, mips.levels, mips.layer, mips.layers,
         mips.reduction);
    RUN(worker, texsurf_array_generate_mips, pair->array, &mips);
    must(worker, texsurf_image_generate_mips(pair->image, &mips, &err));
    check_pair(worker, pair);
}

void run_transfers(worker *worker, theme theme, unsigned operations)
{
    uint32_t bytes = info_of(theme.format).block_bytes;
    texsurf_reduction reduction =
        one_in(&theme.rng, 2) ? TEXSURF_REDUCTION_MEAN : random_between(&theme.rng, 1, 2);
    texsurf_format formats[2] = {theme.format};
    do
        formats[1] = random_between(&theme.rng, 1, LAST_FORMAT);
    while (info_of(formats[1]).block_bytes != bytes);
    const texsurf_shape shapes[] = {theme.shape, random_shape(&theme.rng, formats[1])};

    for (int i = 0; i < 2; i++) {
        texsurf_array_desc desc = random_sizes(worker, shapes[i], formats[i], bytes);
        /* Only arrays that are alike have room for long or large copies between them. */
        if (i > 0 && one_in(&worker->rng, worker->size == SMALL ? 8 : 2)) {
            desc = worker->pairs[0].desc;
            desc.flags &= TEXSURF_ARRAY_MIPMAPPED;
        }
        create_pair(worker, &worker->pairs[i], &desc);
    }

    while (operations-- > 0) {
        uint32_t which = pick(&worker->rng, 2);
        pair *pair = &worker->pairs[which];
        bool has_mips = pair->desc.levels > 1 && pair->desc.format <= LAST_PLAIN_FORMAT &&
                        pair->desc.flags & TEXSURF_ARRAY_SURFACE;
        uint32_t choice = pick(&worker->rng, has_mips ? 16 : 13);
        if (choice < 4)
            write_box(worker, pair);
        else if (choice < 8)
            read_box(worker, pair);
        else if (choice < 11)
            copy_box(worker, pair, &worker->pairs[!which]);
        else if (choice == 11)
            copy_memory(worker, pair);
        else if (choice == 12)
            clear_box(worker, pair);
        else
            build_mips(worker, pair, reduction);
    }
}
