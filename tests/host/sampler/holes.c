/* The twin on a sparse array, and the tiles that a fetch needs. */
#include "cuda/sparse/tiled.h"

#include <texsurf/tile_finder.h>

#include <math.h>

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
    const fetches *asked = &made->asked;
    float z = shape == TEXSURF_SHAPE_3D ? row[2] : 0;
    unsigned layer = shape == TEXSURF_SHAPE_2D_LAYERED ? (unsigned)row[2] : 0;
    if (asked->batch.fetch == TEXSURF_FETCH_GATHER) {
        texsurf_find_gather_tiles(finder, row[0], row[1], &needed);
    } else if (asked->batch.fetch == TEXSURF_FETCH_GRADIENT) {
        size_t axes = shape == TEXSURF_SHAPE_3D ? 3 : 2;
        float along[2][3] = {0};
        for (size_t i = 0; i < 2; i++)
            memcpy(along[i], row + asked->columns - (2 - i) * axes, axes * sizeof *row);
        texsurf_find_gradient_tiles(finder, row[0], row[1], z, layer, along[0], along[1], &needed);
    } else {
        texsurf_find_sample_tiles(finder, row[0], row[1], z, layer,
                                  asked->sampler.mip_filter ? row[asked->columns - 1] : 0, &needed);
    }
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
    ck_assert_mem_eq(finder.reserved, (unsigned[3]){0}, 3 * sizeof(unsigned));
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

/* Two sides of any slant and ratio, about as long as suits some level. A few are absurd. */
static void draw_gradients(rng *rng, const subject *made, float *row)
{
    static const float odd[] = {0, NAN, INFINITY, -1e30F, 1e-40F, 7e4F};
    const double size[] = {made->tiling.width, made->tiling.height, made->tiling.depth};
    size_t axes = made->tiling.shape == TEXSURF_SHAPE_3D ? 3 : 2;
    float *along = row + made->asked.columns - 2 * axes;
    double length = exp2(random_real(rng, -1, 7) - made->asked.sampler.lod_bias);
    double skew = random_real(rng, -1, 1), spread = exp2(random_real(rng, -6, 0));
    for (size_t axis = 0; axis < axes; axis++) {
        double side = length / (made->asked.sampler.normalized ? size[axis] : 1);
        along[axis] = (float)(side * random_real(rng, -1, 1));
        along[axes + axis] = (float)(skew * along[axis] + spread * side * random_real(rng, -1, 1));
    }
    if (random_between(rng, 0, 19) == 0)
        along[random_between(rng, 0, 2 * (uint32_t)axes - 1)] =
            odd[random_between(rng, 0, COUNT_OF(odd) - 1)];
}

static bool is_resident(const subject *made, float *row)
{
    fetches one = made->asked;
    one.rows = row;
    one.batch.count = 1;
    uint32_t *told = predict(made->image, &one);
    bool resident = told[one.results - 1];
    free(told);
    return resident;
}

/* With no others resident, the fetch is; and most of them are needed. */
START_TEST(the_tiles_found_for_gradients_are_enough)
{
    unsigned found = 0, needless = 0;
    rng rng = {(uint64_t)_i};
    subject made = make_subject(_i);
    for (int seed = _i; made.asked.batch.fetch != TEXSURF_FETCH_GRADIENT;) {
        release_subject(&made);
        made = make_subject(seed += 4 * LAST_FORMAT);
    }
    if (made.asked.sampler.mip_filter)
        made.asked.sampler.max_anisotropy = _i % 3 ? 2 * random_between(&rng, 1, 8) : 0;
    texsurf_tile_finder finder;
    ASSERT_OK(texsurf_tile_finder_init(&made.tiling, &made.asked.sampler, &made.asked.view, &finder,
                                       &err));
    for (size_t i = 0; i < ROWS; i++) {
        float *row = &made.asked.rows[i * made.asked.columns];
        draw_gradients(&rng, &made, row);
        texsurf_needed_tiles needed = find_tiles(&made, &finder, row);
        memset(made.resident, 0, made.tiling.tiles);
        for (unsigned k = 0; k < needed.count; k++) {
            uint32_t tile = texsurf_needed_tile(&needed, k);
            ck_assert(tile < made.tiling.tiles && made.resident[tile]++ == 0);
        }
        ck_assert_msg(is_resident(&made, row), "row %zu needs another tile", i);
        for (unsigned k = 0; k < needed.listed; k++, found++) {
            made.resident[needed.tiles[k]] = 0;
            needless += is_resident(&made, row);
            made.resident[needed.tiles[k]] = 1;
        }
    }
    ck_assert_uint_le(needless, 3 + found / (made.asked.sampler.max_anisotropy ? 2 : 6));
    release_subject(&made);
}
END_TEST

/* Its level is in doubt by the whole anisotropy, and it wraps across each level's thin last tile.
 */
START_TEST(the_longest_list_of_tiles_has_room)
{
    const uint32_t size = 16384 + 64;
    texsurf_tiling tiling;
    texsurf_tile_finder finder;
    ASSERT_OK(texsurf_tiling_from_desc(NULL, DESC(2D, R32F, size, size, .levels = 8),
                                       TEXSURF_BACKING_SPARSE, &tiling, sizeof tiling, &err));
    ASSERT_OK(texsurf_tile_finder_init(
        &tiling,
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .mip_filter = TEXSURF_MIP_FILTER_LINEAR,
                        .address = TEXSURF_ADDRESS_WRAP, .normalized = 1, .max_anisotropy = 16,
                        .lod_bias = -12),
        NULL, &finder, &err));
    const float at = 1 - 32.0F / (float)size, side = 0x1p17F / (float)size;
    texsurf_needed_tiles needed;
    texsurf_find_gradient_tiles(&finder, at, at, 0, 0, (float[]){side, 0, 0}, (float[]){0, side, 0},
                                &needed);
    ck_assert_uint_eq(needed.count, 1 + 6 * 9);
    ck_assert_uint_le(needed.listed, COUNT_OF(needed.tiles));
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
    tcase_add_loop_test(tests, the_tiles_found_for_gradients_are_enough, 0, 4 * LAST_FORMAT);
    tcase_add_test(tests, the_longest_list_of_tiles_has_room);
    tcase_add_test(tests, a_texel_without_weight_may_be_a_hole);
    tcase_add_test(tests, what_no_sparse_array_could_be_is_refused);
}
