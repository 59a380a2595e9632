/*
 * Wild sizes under a profile with no limits, so that only the arithmetic stands in their way. What
 * is accepted is measured again in floating point, which cannot wrap.
 */
#include "core/check/checks.h"
#include "core/verdicts/trial.h"

enum {
    ROUNDS = 20000
};

static const long double address_space = 0x1p64L;

static texsurf_profile boundless;

static void lift_limits(void)
{
    for (texsurf_limit limit = 1; limit < TXS_LIMIT_END; limit++)
        boundless.limits[limit] = UINT64_MAX;
    boundless.limits[TEXSURF_LIMIT_BASE_ALIGNMENT] = 1;
    boundless.limits[TEXSURF_LIMIT_PITCH_ALIGNMENT] = 1;
}

/* A power of two up to 2^bits, or its neighbour. Small ones are as likely as all the rest. */
static uint64_t wild(rng *rng, uint32_t bits)
{
    uint32_t shift = random_between(rng, 0, random_between(rng, 0, 1) ? bits : 2);
    return (shift < 64 ? UINT64_C(1) << shift : 0) + random_between(rng, 0, 2) - (shift > 0);
}

START_TEST(the_bytes_of_an_array)
{
    rng rng = {1};
    int accepted = 0;
    for (int i = 0; i < ROUNDS; i++) {
        texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(.shape = random_between(&rng, 1, LAST_SHAPE),
                                                      .levels = TEXSURF_LEVELS_ALL);
        const txs_shape *shape = txs_shape_of(desc.shape);
        desc.format = random_between(&rng, 1, LAST_FORMAT);
        desc.width = (uint32_t)wild(&rng, 32);
        desc.height = shape->axes > 1 && shape->faces == 1 ? (uint32_t)wild(&rng, 32) : 0;
        desc.depth = shape->axes > 2 ? (uint32_t)wild(&rng, 32) : 0;
        desc.layers = shape->layered ? (uint32_t)wild(&rng, 32) : 0;
        const texsurf_array_desc given = desc;
        if (txs_check_array(&(txs_checker){0}, &boundless, &given, &desc) != TEXSURF_OK)
            continue;

        const txs_format *format = txs_format_of(desc.format);
        long double bytes = 0;
        for (uint32_t level = 0; level < desc.levels; level++) {
            texsurf_array_desc one = txs_desc_of_level(&desc, level);
            bytes += (long double)txs_format_blocks(format, one.width) *
                     txs_format_blocks(format, one.height) * one.depth * one.layers * shape->faces *
                     format->block_bytes;
        }
        if (bytes >= address_space / 2 || bytes != (long double)txs_desc_bytes(&desc))
            ck_abort_msg("round %d: %Lg bytes", i, bytes);
        accepted++;
    }
    ck_assert(accepted > ROUNDS / 4 && accepted < ROUNDS);
}
END_TEST

START_TEST(the_end_of_a_pitched_texture)
{
    rng rng = {2};
    int accepted = 0;
    for (int i = 0; i < ROUNDS; i++) {
        texsurf_pitched_desc desc = *TEXSURF_PITCHED_DESC(.format = TEXSURF_FORMAT_RGBA32F);
        desc.device = wild(&rng, 64);
        desc.offset = wild(&rng, 64);
        desc.width = (uint32_t)wild(&rng, 32);
        desc.height = (uint32_t)wild(&rng, 32);
        desc.pitch = wild(&rng, 64) | 1;
        long double row = 16.0L * desc.width;
        long double end = (desc.height - 1.0L) * desc.pitch + row + desc.device + desc.offset;
        bool sound =
            desc.device && desc.width && desc.height && desc.pitch >= row && end < address_space;
        if (sound != (texsurf_check_pitched(&boundless, &desc, NULL, NULL, NULL) == TEXSURF_OK))
            ck_abort_msg("round %d: the end is at %Lg", i, end);
        accepted += sound;
    }
    ck_assert_int_gt(accepted, ROUNDS / 10);
}
END_TEST

START_TEST(the_end_of_a_raw_copy)
{
    rng rng = {3};
    int accepted = 0;
    for (int i = 0; i < ROUNDS; i++) {
        CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                              .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                              .dstArray = (CUarray)&copy};
        size_t *fields[] = {&copy.srcXInBytes, &copy.srcY,  &copy.srcZ,     &copy.WidthInBytes,
                            &copy.Height,      &copy.Depth, &copy.srcPitch, &copy.srcHeight};
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            *fields[field] = wild(&rng, 64) | 1;
        copy.srcDevice = wild(&rng, 64) | 1;

        long double row = (long double)copy.srcXInBytes + copy.WidthInBytes;
        long double rows = (long double)copy.srcY + copy.Height;
        long double slice = (long double)copy.srcZ + copy.Depth - 1;
        long double end =
            (slice * copy.srcHeight + rows - 1) * copy.srcPitch + row + copy.srcDevice;
        bool sound = row <= copy.srcPitch && rows <= copy.srcHeight && end < address_space;
        if (sound !=
            !texsurf_check_raw_copy(&boundless, &copy, sizeof copy, NULL, NULL, NULL, NULL))
            ck_abort_msg("round %d: the end is at %Lg", i, end);
        accepted += sound;
    }
    ck_assert_int_gt(accepted, ROUNDS / 100);
}
END_TEST

/* For the sanitizers above all: any word of any descriptor may hold anything. */
START_TEST(scrambled_descriptors_get_an_answer)
{
    rng rng = {4};
    for (int i = 0; i < 5 * ROUNDS; i++) {
        trial trial;
        trial_make(random_between(&rng, 0, TRIAL_COUNT - 1), &trial);
        trial_bind(&trial, PRETEND_HANDLES);
        for (uint32_t left = random_between(&rng, 1, 40); left > 0; left--) {
            uint32_t word = (uint32_t)wild(&rng, 32);
            uint32_t at = random_between(&rng, 1, sizeof trial / sizeof word - 1);
            memcpy((char *)&trial + at * sizeof word, &word, sizeof word);
        }
        /* What the caller vouches for. */
        memset(&trial.flat, i & 1, sizeof trial.flat);
        memset(&trial.has_view, i >> 1 & 1, sizeof trial.has_view);
        trial.pitched.buffer = trial.linear.buffer = NULL;
        trial.array.struct_size = sizeof trial.array;
        trial.sampler.struct_size = sizeof trial.sampler;
        trial.view.struct_size = sizeof trial.view;
        trial.pitched.struct_size = sizeof trial.pitched;
        trial.linear.struct_size = sizeof trial.linear;

        err.rule = TEXSURF_RULE_NONE;
        texsurf_status status =
            trial_check(i & 4 ? &boundless : NULL, &trial, PRETEND_HANDLES, NULL);
        if (status != TEXSURF_OK && (!err.rule || strstr(err.message, "(null)")))
            ck_abort_msg("round %d: %s", i, err.message);
    }
}
END_TEST

SUITE("overflow")
{
    tcase_add_checked_fixture(tests, lift_limits, NULL);
    tcase_add_test(tests, the_bytes_of_an_array);
    tcase_add_test(tests, the_end_of_a_pitched_texture);
    tcase_add_test(tests, the_end_of_a_raw_copy);
    tcase_add_test(tests, scrambled_descriptors_get_an_answer);
}
