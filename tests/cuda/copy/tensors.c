/* DLPack tensors with every order, sign and spacing of their axes, against a loop on the host. */
#include "layouts.h"
#include "support/tensor.h"

enum {
    AXES = 5
};

/* The axes in their usual order. Packed texels and blocks have their bytes as channels. */
static const char letters[] = "cxyfl";

typedef struct random_tensor {
    int64_t counts[AXES];
    int64_t steps[AXES]; /* Bytes. */
    int64_t first;
    uint32_t element;
    memory memory;

    char axes[AXES + 1];
    int64_t shape[AXES];
    int64_t strides[AXES];
    txs_dl_tensor dl;
} random_tensor;

static void shuffle(rng *rng, uint32_t order[AXES])
{
    for (uint32_t i = 0; i < AXES; i++) {
        uint32_t other = random_between(rng, 0, i);
        order[i] = i == other ? i : order[other];
        order[other] = i;
    }
}

/* Gives the bytes that the elements span. */
static int64_t lay_out(rng *rng, random_tensor *tensor, bool packed, bool may_overlap)
{
    uint32_t order[AXES] = {0, 1, 2, 3, 4};
    if (random_between(rng, 0, 1))
        shuffle(rng, order);

    int64_t reach = packed ? tensor->counts[0] : tensor->element;
    tensor->steps[0] = tensor->element;
    for (int i = 0; i < AXES; i++) {
        uint32_t axis = order[i];
        if (packed && axis == 0)
            continue;
        int64_t step = reach + (random_between(rng, 0, 3) ? 0 : 3 * tensor->element);
        if (may_overlap && !random_between(rng, 0, 3))
            step = random_between(rng, 0, 2) / 2 * tensor->element;
        reach += step * (tensor->counts[axis] - 1);
        tensor->steps[axis] = random_between(rng, 0, 4) ? step : -step;
        tensor->first += tensor->steps[axis] < 0 ? step * (tensor->counts[axis] - 1) : 0;
    }
    return reach;
}

static void export(rng *rng, random_tensor *tensor, texsurf_format format, memory_kind kind)
{
    static const uint8_t codes[] = {[TEXSURF_NUMBER_UNORM] = TXS_DL_UINT,
                                    [TEXSURF_NUMBER_UINT] = TXS_DL_UINT,
                                    [TEXSURF_NUMBER_FLOAT] = TXS_DL_FLOAT};
    static const int32_t devices[] = {
        [PAGEABLE] = TXS_DL_CPU, [PINNED] = TXS_DL_CUDA_HOST, [DEVICE] = TXS_DL_CUDA};
    uint32_t order[AXES];
    shuffle(rng, order);
    for (int i = 0; i < AXES; i++) {
        tensor->axes[i] = letters[order[i]];
        tensor->shape[i] = tensor->counts[order[i]];
        tensor->strides[i] = tensor->steps[order[i]] / tensor->element;
    }
    texsurf_buffer *buffer = tensor->memory.buffer;
    tensor->dl = (txs_dl_tensor){
        .data = buffer ? (void *)texsurf_buffer_get_address(buffer) : tensor->memory.target.host,
        .device_type = devices[kind],
        .ndim = AXES,
        .code = info_of(format).channel_bits ? codes[info_of(format).number] : TXS_DL_UINT,
        .bits = (uint8_t)(8 * tensor->element),
        .lanes = 1,
        .shape = tensor->shape,
        .strides = tensor->strides,
        .byte_offset = (uint64_t)tensor->first,
    };
}

static void make_tensor(rng *rng, const twins *twins, const texsurf_region *region,
                        memory_kind kind, bool may_overlap, random_tensor *out)
{
    texsurf_format_info info = info_of(twins->desc.format);
    uint32_t count[3];
    count_region(twins, region, count);
    *out = (random_tensor){.element = info.channel_bits ? info.channel_bits / 8 : 1};
    const int64_t counts[] = {info.block_bytes / out->element, count[0], count[1], region->faces,
                              count[2] / region->faces};
    memcpy(out->counts, counts, sizeof counts);

    memory *memory = &out->memory;
    memory->size = (size_t)lay_out(rng, out, info.channel_bits == 0, may_overlap);
    memory->bytes = random_bytes(rng, memory->size);
    if (kind == PAGEABLE) {
        memory->target.host = memcpy(random_bytes(rng, memory->size), memory->bytes, memory->size);
    } else {
        texsurf_buffer_desc desc = *TEXSURF_BUFFER_DESC(.size = memory->size);
        desc.kind = kind == PINNED ? TEXSURF_BUFFER_PINNED : TEXSURF_BUFFER_DEVICE;
        ASSERT_OK(texsurf_buffer_create(gpu, &desc, &memory->buffer, &err));
        ASSERT_OK(texsurf_buffer_write(memory->buffer, 0, memory->bytes, memory->size, NULL, &err));
    }
    export(rng, out, twins->desc.format, kind);
}

/* Copy between the image and bytes that are laid out as the tensor is. */
static void model(const twins *twins, const texsurf_region *region, const random_tensor *tensor,
                  unsigned char *bytes, bool into_image)
{
    uint32_t count[3];
    count_region(twins, region, count);
    const int64_t *steps = tensor->steps;
    FOR_EACH_PLACE (at, count) {
        unsigned char *texel = region_texel(twins, region, at);
        unsigned char *element = bytes + tensor->first + at[0] * steps[1] + at[1] * steps[2] +
                                 at[2] % region->faces * steps[3] +
                                 at[2] / region->faces * steps[4];
        for (int64_t channel = 0; channel < tensor->counts[0]; channel++) {
            unsigned char *sides[] = {element + channel * steps[0],
                                      texel + channel * tensor->element};
            memcpy(sides[into_image], sides[!into_image], tensor->element);
        }
    }
}

static void write_one(rng *rng, twins *twins, memory_kind kind)
{
    random_tensor tensor;
    texsurf_region region = random_region(rng, twins);
    make_tensor(rng, twins, &region, kind, true, &tensor);
    ASSERT_OK(texsurf_array_write_dlpack(twins->array, &region,
                                         TEXSURF_DLPACK(.tensor = &tensor.dl, .axes = tensor.axes),
                                         NULL, &err));
    model(twins, &region, &tensor, tensor.memory.bytes, true);
    assert_alike(twins, "a write from a tensor");
    release_memory(&tensor.memory);
}

static void read_one(rng *rng, twins *twins, memory_kind kind)
{
    random_tensor tensor;
    texsurf_region region = random_region(rng, twins);
    make_tensor(rng, twins, &region, kind, false, &tensor);
    unsigned char *expected = fetch_memory(&tensor.memory);
    model(twins, &region, &tensor, expected, false);
    ASSERT_OK(texsurf_array_read_dlpack(twins->array, &region,
                                        TEXSURF_DLPACK(.tensor = &tensor.dl, .axes = tensor.axes),
                                        NULL, &err));
    unsigned char *got = fetch_memory(&tensor.memory);
    ck_assert(memcmp(got, expected, tensor.memory.size) == 0);
    free(got);
    free(expected);
    release_memory(&tensor.memory);
}

START_TEST(copies_of_every_shape_and_format)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, shape_of_pair(_i), format_of_pair(_i), 24);
    if (is_refused(&desc))
        return;
    twins twins = random_twins(&rng, gpu, &desc);
    for (memory_kind kind = 0; kind < MEMORY_KINDS; kind++) {
        write_one(&rng, &twins, kind);
        read_one(&rng, &twins, kind);
    }
    release_twins(&twins);
}
END_TEST

START_TEST(a_repeated_slice_fills_a_volume_and_takes_none)
{
    rng rng = {1};
    twins twins =
        random_twins(&rng, gpu,
                     TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_R32F,
                                        .width = 128, .height = 64, .depth = 64));
    memory slice =
        random_memory(&rng, gpu, TEXSURF_FORMAT_R32F, (uint32_t[]){128, 64, 1}, DEVICE, TIGHT);
    const texsurf_dlpack *repeated =
        TEXSURF_DLPACK(.tensor = TENSOR(texsurf_buffer_get_address(slice.buffer), CUDA, FLOAT, 32,
                                        SHAPE(64, 64, 128), STRIDES(0, 128, 1)));
    ASSERT_OK(texsurf_array_write_dlpack(twins.array, NULL, repeated, NULL, &err));
    for (uint32_t z = 0; z < 64; z++)
        memcpy(texel_at(twins.image, 0, 0, 0, z), slice.bytes, sizeof(float[64][128]));
    assert_alike(&twins, "a write from a tensor");
    ASSERT_RULE(texsurf_array_read_dlpack(twins.array, NULL, repeated, NULL, &err), STRIDE_OVERLAP);

    const texsurf_dlpack *too_long =
        TEXSURF_DLPACK(.tensor = TENSOR(texsurf_buffer_get_address(slice.buffer), CUDA, FLOAT, 32,
                                        SHAPE(64, 64, 128)));
    ASSERT_RULE(texsurf_array_write_dlpack(twins.array, NULL, too_long, NULL, &err), MEMORY_BOUNDS);
    release_memory(&slice);
    release_twins(&twins);
}
END_TEST

static texsurf_texture *texture;
static int loans_ended;

static void end_loan(void *unused)
{
    (void)unused;
    loans_ended++;
}

static texsurf_status look_at(const txs_dl_tensor *tensor, const char *axes, uint32_t slice)
{
    return texsurf_texture_create_dlpack(gpu, TEXSURF_DLPACK(.tensor = tensor, .axes = axes), slice,
                                         NULL, TEXSURF_LOAN(.done = end_loan), &texture, &err);
}

static void assert_fetches(const void *row, size_t row_bytes, const void *expected, size_t size)
{
    void *got = sample_rows(texture, TEXSURF_BATCH(.count = 1), row, row_bytes);
    ck_assert_mem_eq(got, expected, size);
    free(got);
    texsurf_texture_release(texture);
}

START_TEST(textures_show_the_tensors_own_memory)
{
    rng rng = {2};
    memory all =
        random_memory(&rng, gpu, TEXSURF_FORMAT_R32_UINT, (uint32_t[]){4096, 1, 1}, DEVICE, TIGHT);
    const uint32_t *values = (const uint32_t *)all.bytes;
    uint64_t address = texsurf_buffer_get_address(all.buffer);
#define WORDS(...) TENSOR(address, CUDA, UINT, 32, __VA_ARGS__)

    ASSERT_OK(look_at(WORDS(SHAPE(3, 9, 11, 2), STRIDES(1024, 40, 2, 1)), "lyxc", 2));
    assert_fetches((float[]){10.5F, 8.5F}, 8, values + 2048 + 8 * 40 + 20, 8);
    ASSERT_OK(look_at(WORDS(SHAPE(1, 3), STRIDES(1, 1), .byte_offset = 512), NULL, 0));
    assert_fetches((float[]){2.5F, 0.5F}, 8, values + 130, 4);
    ASSERT_OK(look_at(WORDS(SHAPE(1000, 4)), "xc", 0));
    assert_fetches((int32_t[]){999}, 4, values + 3996, 16);

    ASSERT_RULE(look_at(WORDS(SHAPE(8, 8), STRIDES(1, 8)), NULL, 0), TENSOR_LAYOUT);
    ASSERT_RULE(look_at(WORDS(SHAPE(8, 8), STRIDES(0, 1)), NULL, 0), TENSOR_LAYOUT);
    ASSERT_RULE(look_at(WORDS(SHAPE(8, 8, 3)), NULL, 0), TENSOR_LAYOUT);
    ASSERT_RULE(look_at(WORDS(SHAPE(8, 30)), NULL, 0), PITCH_ALIGNMENT);
    ASSERT_RULE(look_at(WORDS(SHAPE(2, 8, 8)), NULL, 1), BASE_ALIGNMENT);
    ASSERT_RULE(look_at(WORDS(SHAPE(2, 16, 8)), NULL, 2), LAYER_RANGE);
    ASSERT_RULE(look_at(WORDS(SHAPE(513, 8)), NULL, 0), MEMORY_BOUNDS);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
    ck_assert_int_eq(loans_ended, 3);
    release_memory(&all);
}
END_TEST

SUITE("tensors")
{
    tcase_add_loop_test(tests, copies_of_every_shape_and_format, 0, ALL_PAIRS);
    tcase_add_test(tests, a_repeated_slice_fills_a_volume_and_takes_none);
    tcase_add_test(tests, textures_show_the_tensors_own_memory);
}
