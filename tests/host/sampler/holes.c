/* The twin on a sparse array, and the tiles that a fetch needs. */
#include "cuda/sparse/tiled.h"

#include <texsurf/tile_finder.h>

enum {
    ROWS = 300
};

typedef struct subject {
    texsurf_image *image;
    texsurf_tiling tiling;
    uint8_t *resident;
    fetches asked;
} subject;

static subject make_subject(int seed)
{
    rng rng = {(uint64_t)seed};
    texsurf_array_desc desc = random_sparse_desc(&rng, (texsurf_format)(seed % LAST_FORMAT + 1));
    subject made = {.image = random_image(&rng, &desc)};
    ASSERT_OK(texsurf_tiling_from_desc(NULL, &desc, TEXSURF_BACKING_SPARSE, &made.tiling,
                                       sizeof made.tiling, &err));
    made.resident = random_residency(&rng, &made.tiling);
    made.asked = random_fetches(&rng, &desc, &made.tiling, ROWS);
    made.asked.batch.resident = made.resident;
    made.asked.batch.tile_count = made.tiling.tiles;
    return made;
}

static void release_subject(subject *made)
{
    texsurf_image_release(made->image);
    free(made->resident);
    free(made->asked.rows);
}

START_TEST(holes_count_as_zero_bits)
{
    subject made = make_subject(_i);
    uint32_t *sparse = predict(made.image, &made.asked);
    made.asked.batch.resident = NULL;
    uint32_t *whole = predict(made.image, &made.asked);
    clear_holes(made.image, &made.tiling, made.resident);
    uint32_t *cleared = predict(made.image, &made.asked);

    size_t last = made.asked.results - 1;
    for (size_t at = 0; at < ROWS * (last + 1); at += last + 1) {
        ck_assert_mem_eq(&sparse[at], &cleared[at], last * sizeof *sparse);
        ck_assert_uint_eq(whole[at + last], 1);
        if (sparse[at + last])
            ck_assert_mem_eq(&sparse[at], &whole[at], last * sizeof *sparse);
    }
    free(sparse);
    free(whole);
    free(cleared);
    release_subject(&made);
}
END_TEST

static texsurf_needed_tiles find_tiles(const subject *made, const texsurf_tile_finder *finder,
                                       const float *row)
{
    texsurf_shape shape = made->tiling.shape;
    texsurf_needed_tiles needed;
    if (made->asked.batch.fetch == TEXSURF_FETCH_GATHER)
        texsurf_find_gather_tiles(finder, row[0], row[1], &needed);
    else
        texsurf_find_sample_tiles(finder, row[0], row[1], shape == TEXSURF_SHAPE_3D ? row[2] : 0,
                                  shape == TEXSURF_SHAPE_2D_LAYERED ? (unsigned)row[2] : 0,
                                  made->asked.sampler.mip_filter ? row[made->asked.columns - 1] : 0,
                                  &needed);
    return needed;
}

/* The tiles that are found are enough. Hardly any is one too many. */
START_TEST(a_fetch_needs_the_tiles_that_are_found)
{
    subject made = make_subject(_i);
    for (int seed = _i; made.asked.batch.fetch == TEXSURF_FETCH_GRADIENT;) {
        release_subject(&made);
        made = make_subject(seed += 2 * LAST_FORMAT);
    }
    texsurf_tile_finder finder;
    memset(&finder, 0xFF, sizeof finder);
    ASSERT_OK(texsurf_tile_finder_init(&made.tiling, &made.asked.sampler, &made.asked.view, &finder,
                                       &err));
    ck_assert_mem_eq(finder.reserved, (unsigned[8]){0}, 8 * sizeof(unsigned));
    uint32_t *told = predict(made.image, &made.asked);
    unsigned needless = 0;
    for (size_t i = 0; i < ROWS; i++) {
        texsurf_needed_tiles needed =
            find_tiles(&made, &finder, &made.asked.rows[i * made.asked.columns]);
        bool all_resident = true;
        for (unsigned k = 0; k < needed.count; k++) {
            ck_assert_uint_lt(texsurf_needed_tile(&needed, k), made.tiling.tiles);
            ck_assert(k == 0 || texsurf_needed_tile(&needed, k) != texsurf_needed_tile(&needed, 0));
            all_resident &= made.resident[texsurf_needed_tile(&needed, k)] != 0;
        }
        bool resident = told[(i + 1) * made.asked.results - 1];
        ck_assert(resident || !all_resident);
        needless += resident && !all_resident;
    }
    ck_assert_uint_le(needless, ROWS / 10);
    free(told);
    release_subject(&made);
}
END_TEST

/* As a GPU gave them, beside a hole from texel 128 on. The last weight is rounded to nothing. */
START_TEST(a_texel_without_weight_may_be_a_hole)
{
    texsurf_image *image = random_image(&(rng){1}, DESC(2D, R32F, 256, 128));
    float rows[] = {127.5F + 1.0F / 1024, 9, 127.5F + 1.0F / 256, 9, 257, 9, 127.5F + 3.0F / 256,
                    128.5F - 1.0F / 256};
    fetches asked = {
        *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = TEXSURF_ADDRESS_BORDER),
        *TEXSURF_VIEW(0),
        *TEXSURF_BATCH(.count = 4, .report_residency = 1, .tile_count = 2,
                       .resident = (uint8_t[]){1, 0}),
        .columns = 2,
        .results = 2,
        .rows = rows};
    uint32_t *told = predict(image, &asked);
    ck_assert(told[1] == 1 && told[3] == 0 && told[5] == 1 && told[7] == 1);
    free(told);
    texsurf_image_release(image);
}
END_TEST

static texsurf_status sample_nothing(const texsurf_array_desc *desc, const texsurf_batch *batch)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_image_create(desc, &image, &err));
    texsurf_status status = texsurf_image_sample(image, NULL, NULL, batch, NULL, NULL, &err);
    texsurf_image_release(image);
    return status;
}

START_TEST(what_no_sparse_array_could_be_is_refused)
{
    const uint8_t *half = (uint8_t[]){1, 0, 1};
    ASSERT_RULE(sample_nothing(DESC(CUBE, R8, 8), TEXSURF_BATCH(.report_residency = 1)),
                SPARSE_SHAPE);
    ASSERT_RULE(
        sample_nothing(DESC(2D, R8, 512, 256), TEXSURF_BATCH(.resident = half, .tile_count = 3)),
        TILE_RANGE);
    ASSERT_RULE(
        sample_nothing(DESC(2D, R8, 1024, 128), TEXSURF_BATCH(.resident = half, .tile_count = 2)),
        NOT_MODELLED);
}
END_TEST

SUITE("holes")
{
    tcase_add_loop_test(tests, holes_count_as_zero_bits, 0, LAST_FORMAT);
    tcase_add_loop_test(tests, a_fetch_needs_the_tiles_that_are_found, 0, 2 * LAST_FORMAT);
    tcase_add_test(tests, a_texel_without_weight_may_be_a_hole);
    tcase_add_test(tests, what_no_sparse_array_could_be_is_refused);
}
