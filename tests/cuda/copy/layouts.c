#include "layouts.h"

/* Give each axis a stride in turn: in order, or shuffled with gaps and flips. */
static void lay_out(rng *rng, memory *memory, const uint32_t count[3], layout_kind layout)
{
    const int64_t counts[] = {memory->channels, count[0], count[1], count[2]};
    uint32_t order[] = {0, 1, 2, 3};
    for (uint32_t i = 3; layout == SCRAMBLED && i > 0; i--) {
        uint32_t other = random_between(rng, 0, i);
        uint32_t kept = order[i];
        order[i] = order[other];
        order[other] = kept;
    }
    int64_t lead = layout == SCRAMBLED ? random_between(rng, 0, 7) : 0;
    int64_t covered = memory->channel_bytes;
    memory->offset = lead;
    for (int i = 0; i < 4; i++) {
        uint32_t axis = order[i];
        if (layout == SCRAMBLED)
            covered += random_between(rng, 0, 1) * random_between(rng, 1, 4);
        if (layout == PADDED && axis == 2)
            covered = (covered / 16 + random_between(rng, 1, 3)) * 16;
        if (layout == PADDED && axis == 3)
            covered += random_between(rng, 0, 1) ? memory->strides[2] : 16;
        bool flipped = layout == SCRAMBLED && random_between(rng, 0, 2) == 0;
        memory->strides[axis] = flipped ? -covered : covered;
        memory->offset += flipped ? covered * (counts[axis] - 1) : 0;
        covered *= counts[axis];
    }
    memory->size = (size_t)(lead + covered);
}

static void shuffle(rng *rng, memory *memory, const uint32_t count[3])
{
    int64_t size = memory->channel_bytes;
    bool planar = random_between(rng, 0, 2) == 0;
    int64_t step = planar ? size : size * (memory->channels + (random_between(rng, 0, 5) == 0));
    int64_t pitch = step * count[0] + size * random_between(rng, 0, 5);
    int64_t volume = pitch * count[1] * count[2];
    int64_t lead = size * random_between(rng, 0, 15);
    const int64_t strides[] = {planar ? volume + size : size, step, pitch, pitch * count[1]};
    memcpy(memory->strides, strides, sizeof strides);
    memory->size = (size_t)(lead + (planar ? strides[0] * memory->channels : volume));
    memory->offset = lead;

    const int64_t counts[] = {memory->channels, count[0], count[1]};
    for (int axis = 0; axis < 3; axis += 2) {
        if (random_between(rng, 0, 2) > 0)
            continue;
        memory->offset += strides[axis] * (counts[axis] - 1);
        memory->strides[axis] = -strides[axis];
    }
}

memory random_memory(rng *rng, texsurf_context *context, texsurf_format format,
                     const uint32_t count[3], memory_kind kind, layout_kind layout)
{
    texsurf_format_info info = info_of(format);
    bool separate = info.channel_bits != 0;
    uint32_t named = separate && layout >= SCRAMBLED ? random_between(rng, 1, 4) : 0;
    memory memory = {.channels = separate ? info.channels : 1};
    memory.channel_bytes = info.block_bytes / memory.channels;
    memory.channels = named ? named : memory.channels;
    if (layout == SHUFFLED)
        shuffle(rng, &memory, count);
    else
        lay_out(rng, &memory, count, layout);
    memory.bytes = random_bytes(rng, memory.size);

    texsurf_target *target = &memory.target;
    *target =
        *TEXSURF_TARGET(.channels = named, .size = memory.size, .offset = (uint64_t)memory.offset);
    if (layout != TIGHT) {
        target->stride_channel = memory.strides[0];
        target->stride_x = memory.strides[1];
        target->stride_y = memory.strides[2];
        target->stride_z = memory.strides[3];
    }
    if (kind == PAGEABLE) {
        target->host = memcpy(random_bytes(rng, memory.size), memory.bytes, memory.size);
    } else {
        texsurf_buffer_kind where = kind == PINNED ? TEXSURF_BUFFER_PINNED : TEXSURF_BUFFER_DEVICE;
        ASSERT_OK(texsurf_buffer_create(context,
                                        TEXSURF_BUFFER_DESC(.kind = where, .size = memory.size),
                                        &memory.buffer, &err));
        ASSERT_OK(texsurf_buffer_write(memory.buffer, 0, memory.bytes, memory.size, NULL, &err));
        ASSERT_OK(texsurf_context_synchronize(context, &err));
        if (random_between(rng, 0, 1))
            target->buffer = memory.buffer;
        else if (kind == PINNED)
            target->host = texsurf_buffer_get_host(memory.buffer);
        else
            target->device = texsurf_buffer_get_address(memory.buffer);
    }
    memcpy(&memory.source, target, sizeof *target);
    return memory;
}

unsigned char *fetch_memory(const memory *memory)
{
    unsigned char *now = malloc(memory->size);
    ck_assert_ptr_nonnull(now);
    if (!memory->buffer)
        return memcpy(now, memory->target.host, memory->size);
    ASSERT_OK(texsurf_context_synchronize(gpu, &err));
    ASSERT_OK(texsurf_buffer_read(memory->buffer, 0, now, memory->size, NULL, &err));
    return now;
}

static unsigned char *channel_at(const memory *memory, uint32_t channel, const uint32_t at[3])
{
    const int64_t *strides = memory->strides;
    return memory->bytes + memory->offset + channel * strides[0] + at[0] * strides[1] +
           at[1] * strides[2] + at[2] * strides[3];
}

static void put_missing(unsigned char *to, texsurf_format_info info, uint32_t channel)
{
    uint32_t bits = UINT32_MAX >> (32 - info.channel_bits);
    if (info.number == TEXSURF_NUMBER_SNORM || info.number == TEXSURF_NUMBER_SINT)
        bits /= 2;
    if (info.number == TEXSURF_NUMBER_FLOAT)
        bits = info.channel_bits == 16 ? 0x3C00 : 0x3F800000;
    if (channel < 3)
        bits = 0;
    memcpy(to, &bits, info.channel_bits / 8);
}

void model_write(unsigned char *texel, texsurf_format format, const memory *from,
                 const uint32_t at[3])
{
    texsurf_format_info info = info_of(format);
    for (uint32_t c = 0; c * from->channel_bytes < info.block_bytes; c++) {
        if (c < from->channels)
            memcpy(texel + c * from->channel_bytes, channel_at(from, c, at), from->channel_bytes);
        else
            put_missing(texel + c * from->channel_bytes, info, c);
    }
}

void model_read(const unsigned char *texel, texsurf_format format, memory *to, const uint32_t at[3])
{
    texsurf_format_info info = info_of(format);
    for (uint32_t c = 0; c < to->channels; c++) {
        if (c * to->channel_bytes < info.block_bytes)
            memcpy(channel_at(to, c, at), texel + c * to->channel_bytes, to->channel_bytes);
        else
            put_missing(channel_at(to, c, at), info, c);
    }
}

void release_memory(memory *memory)
{
    if (!memory->buffer)
        free(memory->target.host);
    texsurf_buffer_release(memory->buffer);
    free(memory->bytes);
}

void check_write(rng *rng, twins *twins, const texsurf_region *region, texsurf_context *owner,
                 memory_kind kind, layout_kind layout)
{
    uint32_t count[3];
    count_region(twins, region, count);
    memory from = random_memory(rng, owner, twins->desc.format, count, kind, layout);
    ASSERT_OK(texsurf_array_write(twins->array, region, &from.source, NULL, &err));
    FOR_EACH_PLACE (at, count)
        model_write(region_texel(twins, region, at), twins->desc.format, &from, at);
    release_memory(&from);
    assert_alike(twins, "a write");
}

void assert_holds(const memory *memory)
{
    unsigned char *now = fetch_memory(memory);
    ck_assert_msg(memcmp(now, memory->bytes, memory->size) == 0,
                  "wrong bytes in memory with %u channels and strides %ld, %ld, %ld, %ld",
                  memory->channels, memory->strides[0], memory->strides[1], memory->strides[2],
                  memory->strides[3]);
    free(now);
}

void check_read(rng *rng, twins *twins, const texsurf_region *region, texsurf_context *owner,
                memory_kind kind, layout_kind layout)
{
    uint32_t count[3];
    count_region(twins, region, count);
    memory to = random_memory(rng, owner, twins->desc.format, count, kind, layout);
    ASSERT_OK(texsurf_array_read(twins->array, region, &to.target, NULL, &err));
    FOR_EACH_PLACE (at, count)
        model_read(region_texel(twins, region, at), twins->desc.format, &to, at);
    assert_holds(&to);
    release_memory(&to);
}

void check_copy(twins *to, const texsurf_region *to_region, twins *from,
                const texsurf_region *from_region)
{
    uint32_t count[3];
    count_region(from, from_region, count);
    ASSERT_OK(texsurf_array_copy(to->array, to_region, from->array, from_region, NULL, &err));
    FOR_EACH_PLACE (at, count)
        memcpy(region_texel(to, to_region, at), region_texel(from, from_region, at),
               info_of(to->desc.format).block_bytes);
    assert_alike(to, "a copy");
}

void check_clear(rng *rng, twins *twins, const texsurf_region *region)
{
    double colour[4];
    for (int c = 0; c < 4; c++)
        colour[c] = random_real(rng, -1, 3);
    const double *value = info_of(twins->desc.format).block_edge == 1 ? colour : NULL;
    ASSERT_OK(texsurf_array_clear(twins->array, region, value, NULL, &err));
    ASSERT_OK(texsurf_image_clear(twins->image, region, value, &err));
    assert_alike(twins, "a clear");
}

void check_every_memory(rng *rng, twins *twins, texsurf_context *owner)
{
    for (int way = 0; way < MEMORY_KINDS * LAYOUT_KINDS; way++) {
        texsurf_region region = random_region(rng, twins);
        check_write(rng, twins, &region, owner, way % MEMORY_KINDS, way / MEMORY_KINDS);
        region = random_region(rng, twins);
        check_read(rng, twins, &region, owner, way % MEMORY_KINDS, way / MEMORY_KINDS);
    }
}

void check_between_memories(memory to, memory from, texsurf_format format, const uint32_t count[3])
{
    ASSERT_OK(texsurf_memory_copy(
        gpu, &to.target,
        TEXSURF_EXTENT(.format = format, .width = count[0], .height = count[1], .depth = count[2]),
        &from.source, NULL, &err));
    FOR_EACH_PLACE (at, count) {
        unsigned char texel[16];
        model_write(texel, format, &from, at);
        model_read(texel, format, &to, at);
    }
    assert_holds(&to);
    release_memory(&from);
    release_memory(&to);
}
