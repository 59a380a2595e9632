/* The texture unit's decoding of blocks, against ours. */
#include "host/blocks/block.h"
#include "host/blocks/corpus.h"
#include "support/gpu.h"

#include <time.h>

typedef float position[2];

/* Returns rows of `channels` floats, for CORPUS_TEXELS positions. */
static float *sample_on_gpu(const texsurf_image *image, texsurf_filter filter, position *positions)
{
    texsurf_array *array;
    texsurf_texture *texture;
    ASSERT_OK(texsurf_array_create_from_image(gpu, image, NULL, &array, &err));
    ASSERT_OK(
        texsurf_texture_create(array, TEXSURF_SAMPLER(.filter = filter), NULL, &texture, &err));

    size_t size = sizeof(float) * CORPUS_TEXELS * info_of(desc_of(image).format).channels;
    float *samples = malloc(size);
    ASSERT_OK(texsurf_texture_sample(
        texture, TEXSURF_BATCH(.count = CORPUS_TEXELS),
        TEXSURF_SOURCE(.host = positions, .size = sizeof(position) * CORPUS_TEXELS),
        TEXSURF_TARGET(.host = samples, .size = size), NULL, &err));
    texsurf_texture_release(texture);
    texsurf_array_release(array);
    return samples;
}

/* One in each texel, up to `spread` from its centre. */
static position *create_positions(rng *rng, double spread)
{
    position *positions = malloc(sizeof(position) * CORPUS_TEXELS);
    ck_assert_ptr_nonnull(positions);
    for (uint32_t y = 0, i = 0; y < CORPUS_EDGE; y++) {
        for (uint32_t x = 0; x < CORPUS_EDGE; x++, i++) {
            positions[i][0] = (float)(x + 0.5 + random_real(rng, -spread, spread));
            positions[i][1] = (float)(y + 0.5 + random_real(rng, -spread, spread));
        }
    }
    return positions;
}

static size_t count_differences(const texsurf_image *blocks, const texsurf_image *plain,
                                texsurf_filter filter, rng *rng)
{
    position *positions = create_positions(rng, 0.49);
    float *got = sample_on_gpu(blocks, filter, positions);
    float *wanted = sample_on_gpu(plain, filter, positions);
    size_t channels = info_of(desc_of(blocks).format).channels;
    size_t plain_channels = info_of(desc_of(plain).format).channels;
    size_t differences = 0;
    for (size_t i = 0; i < CORPUS_TEXELS; i++)
        differences += digest_of(got + i * channels, channels) !=
                       digest_of(wanted + i * plain_channels, channels);
    free(positions);
    free(got);
    free(wanted);
    return differences;
}

START_TEST(blocks_sample_as_their_decoded_texels_do)
{
    texsurf_format format = (texsurf_format)_i;
    unsigned long long seed = (unsigned long long)time(NULL);
    rng rng = {seed};
    texsurf_image *blocks = create_corpus(format, seed);
    texsurf_image *plain =
        converted(blocks, txs_block_plain_format(format), TEXSURF_DECODING_HARDWARE);
    size_t nearest = count_differences(blocks, plain, TEXSURF_FILTER_NEAREST, &rng);
    size_t linear = count_differences(blocks, plain, TEXSURF_FILTER_LINEAR, &rng);
    ck_assert_msg(nearest + linear == 0, "%s, seed %llu: %zu nearest and %zu linear samples differ",
                  texsurf_format_get_name(format), seed, nearest, linear);
    texsurf_image_release(blocks);
    texsurf_image_release(plain);
}
END_TEST

START_TEST(the_recording_is_this_gpus)
{
    texsurf_format format = (texsurf_format)_i;
    texsurf_image *blocks = create_corpus(format, RECORDED_SEED);
    position *centres = create_positions(&(rng){0}, 0);
    float *samples = sample_on_gpu(blocks, TEXSURF_FILTER_NEAREST, centres);
    uint64_t digest = digest_of(samples, (size_t)CORPUS_TEXELS * info_of(format).channels);
    free(samples);
    free(centres);
    texsurf_image_release(blocks);
    ck_assert_msg(digest == recorded_digest(format), "%s gives 0x%016" PRIX64,
                  texsurf_format_get_name(format), digest);
}
END_TEST

SUITE("blocks")
{
    tcase_add_loop_test(tests, blocks_sample_as_their_decoded_texels_do, TEXSURF_FORMAT_BC1,
                        LAST_FORMAT + 1);
    for (int format = TEXSURF_FORMAT_BC1; format <= LAST_FORMAT; format++) {
        if (recorded_digest((texsurf_format)format))
            tcase_add_loop_test(tests, the_recording_is_this_gpus, format, format + 1);
    }
}
