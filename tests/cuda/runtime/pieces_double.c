/* Every operation finds the pieces of its kernels, for every format and shape. */
#include "cuda/sent.h"

enum {
    MEMORY_BYTES = 1 << 20
};

static uint64_t memory;

/* A piece that is declared and not defined would fail only in the driver's compiler. */
static void assert_whole(texsurf_status status, const char *operation,
                         const texsurf_array_desc *desc)
{
    const char *problem = status == TEXSURF_OK ? NULL : err.message;
    for (unsigned i = 0; i < sent->launches && i < DOUBLE_LOGGED && !problem; i++)
        problem = strstr(sent->launch[i].ptx, ".extern .func");
    if (problem)
        ck_abort_msg("%s on %s %s: %.300s", operation, texsurf_shape_get_name(desc->shape),
                     texsurf_format_get_name(desc->format), problem);
    double_start_log();
}

#define ASSERT_WHOLE(function, ...)                                                                \
    assert_whole(function(__VA_ARGS__, stream, &err), #function, desc)

static void copy_and_clear(texsurf_array *array, const texsurf_array_desc *desc)
{
    texsurf_format_info info = info_of(desc->format);
    int64_t bytes = info.channel_bits / 8;
    ASSERT_WHOLE(texsurf_array_clear, array, NULL, NULL);
    /* Aligned and not, with each count of channels, interleaved and in planes. */
    for (uint32_t i = 0; i < (bytes ? 20 : 2); i++) {
        texsurf_source source = *TEXSURF_SOURCE(.device = memory + i % 2, .channels = i / 2 % 5);
        source.stride_channel = i < 10 ? 0 : MEMORY_BYTES / 8;
        source.stride_x = i >= 10 ? bytes : source.channels ? 0 : 2 * info.block_bytes;
        texsurf_target target;
        memcpy(&target, &source, sizeof target);
        ASSERT_WHOLE(texsurf_array_write, array, NULL, &source);
        ASSERT_WHOLE(texsurf_array_read, array, NULL, &target);
    }
}

static void sample(texsurf_array *array, const texsurf_array_desc *desc)
{
    for (texsurf_mip_filter mips = 0; mips <= TEXSURF_MIP_FILTER_NEAREST; mips++) {
        texsurf_texture *texture;
        ASSERT_OK(texsurf_texture_create(
            array, TEXSURF_SAMPLER(.normalized = 1, .mip_filter = mips), NULL, &texture, &err));
        ASSERT_WHOLE(texsurf_texture_sample, texture, TEXSURF_BATCH(.count = 9),
                     TEXSURF_SOURCE(.device = memory), TEXSURF_TARGET(.device = memory + 4096));
        ASSERT_WHOLE(texsurf_texture_sample, texture,
                     TEXSURF_BATCH(.count = 9, .fetch = TEXSURF_FETCH_GRADIENT),
                     TEXSURF_SOURCE(.device = memory), TEXSURF_TARGET(.device = memory + 4096));
        texsurf_texture_release(texture);
    }
}

static void resample(texsurf_array *array, const texsurf_array_desc *desc)
{
    texsurf_format_info info = info_of(desc->format);
    bool integers = info.number == TEXSURF_NUMBER_UINT || info.number == TEXSURF_NUMBER_SINT;
    texsurf_array_desc other = *desc;
    ASSERT_OK(texsurf_format_find(info.channels == 3 ? 4 : info.channels, 32, TEXSURF_NUMBER_FLOAT,
                                  &other.format, &err));
    texsurf_array *floats = new_array(&other);
    if (!integers)
        ASSERT_WHOLE(texsurf_array_prefilter, floats, array, NULL, NULL);

    for (uint32_t i = 0; i < (integers ? 16 : 64); i++) {
        const texsurf_sampler *sampler =
            TEXSURF_SAMPLER(.filter = i / 16, .address = 1 + i / 4 % 4);
        const texsurf_resampling *resampling =
            TEXSURF_RESAMPLING(.level = 1,
                               .coords = i % 2 ? TEXSURF_SOURCE(.device = memory + MEMORY_BYTES / 2)
                                               : NULL);
        bool own_format = integers || (i / 2 % 2 && desc->format <= LAST_PLAIN_FORMAT);
        ASSERT_WHOLE(texsurf_array_resample, own_format ? array : floats, NULL, array, sampler,
                     resampling);
        ASSERT_WHOLE(texsurf_array_resample_to_memory, TEXSURF_TARGET(.device = memory),
                     TEXSURF_EXTENT(.format = own_format ? desc->format : other.format,
                                    .width = desc->width, .height = desc->height,
                                    .depth = desc->depth),
                     array, sampler, resampling);
    }
}

static texsurf_array_desc sized(texsurf_shape shape, texsurf_format format, uint32_t size)
{
    bool line = shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED;
    return *TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .width = size,
                               .height = line ? 0 : size,
                               .depth = shape == TEXSURF_SHAPE_3D ? size : 0,
                               .levels = TEXSURF_LEVELS_ALL,
                               .layers =
                                   shape > TEXSURF_SHAPE_3D && shape != TEXSURF_SHAPE_CUBE ? 2 : 0);
}

START_TEST(every_operation_finds_its_pieces)
{
    texsurf_format format = (texsurf_format)_i;
    memory = new_memory(MEMORY_BYTES);
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        texsurf_array_desc even = sized(shape, format, 16);
        if (format > LAST_PLAIN_FORMAT && even.height == 0)
            continue;
        texsurf_array *array = new_array(&even);
        copy_and_clear(array, &even);
        sample(array, &even);
        if (shape < TEXSURF_SHAPE_CUBE)
            resample(array, &even);

        texsurf_array_desc odd = sized(shape, format, 19);
        const texsurf_array_desc *desc = &even;
        texsurf_array *arrays[] = {array, new_array(&odd)};
        for (uint32_t i = 0; i < 6 && format <= LAST_PLAIN_FORMAT; i++)
            ASSERT_WHOLE(texsurf_array_generate_mips, arrays[i % 2],
                         TEXSURF_MIPS(.reduction = i / 2));
    }
}
END_TEST

SUITE("pieces")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, every_operation_finds_its_pieces, 1, LAST_FORMAT + 1);
}
