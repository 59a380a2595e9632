/* Textures on pitched and on linear memory. */
#include "core/check/checks.h"
#include "support/test.h"

enum {
    BASE = 1 << 20
};

static texsurf_profile profile;

static void copy_builtin(void)
{
    profile = *texsurf_profile_get_builtin();
}

#define PITCHED(...)                                                                               \
    texsurf_check_pitched(&profile, TEXSURF_PITCHED_DESC(.device = BASE, __VA_ARGS__), NULL, NULL, \
                          &err)
#define FLOATS(...) PITCHED(.format = TEXSURF_FORMAT_R32F, __VA_ARGS__)
#define LINEAR(...)                                                                                \
    texsurf_check_linear(&profile, TEXSURF_LINEAR_DESC(.device = BASE, __VA_ARGS__), NULL, &err)

START_TEST(the_next_good_pitch_is_named)
{
    ASSERT_RULE(FLOATS(.width = 30, .height = 4, .pitch = 120), PITCH_ALIGNMENT);
    ck_assert_str_eq(err.message, "pitch is 120 bytes; this device needs a multiple of 32: use 128 "
                                  "[pitch-alignment]");
    ASSERT_RULE(FLOATS(.width = 30, .height = 4), PITCH_ALIGNMENT);
    ASSERT_OK(FLOATS(.width = 30, .height = 4, .pitch = 128));
}
END_TEST

START_TEST(the_pitch_that_is_named_will_do)
{
    rng rng = {2};
    for (int i = 0; i < 2000; i++) {
        uint32_t alignment = 1U << random_between(&rng, 0, 9);
        profile.limits[TEXSURF_LIMIT_PITCH_ALIGNMENT] = alignment;
        texsurf_format format = random_between(&rng, 1, TEXSURF_FORMAT_RGB10A2);
        uint32_t width = random_between(&rng, 1, 100);
        uint32_t row = width * txs_format_of(format)->block_bytes;
        uint64_t pitch = random_between(&rng, 1, 2 * row);

        bool sound = pitch >= row && pitch % alignment == 0;
        ck_assert(sound == !PITCHED(.format = format, .width = width, .height = 2, .pitch = pitch));
        if (sound)
            continue;
        uint64_t least = pitch > row ? pitch : row;
        pitch = strtoull(strstr(err.message, ": use ") + strlen(": use "), NULL, 10);
        ASSERT_OK(PITCHED(.format = format, .width = width, .height = 2, .pitch = pitch));
        ck_assert_uint_lt(pitch - least, alignment);
    }
}
END_TEST

START_TEST(the_base_is_aligned_as_the_profile_says)
{
    for (uint64_t alignment = 256; alignment <= 1024; alignment *= 2) {
        profile.limits[TEXSURF_LIMIT_BASE_ALIGNMENT] = alignment;
        for (uint64_t offset = 1; offset < alignment; offset *= 2) {
            ASSERT_RULE(FLOATS(.offset = offset, .width = 8, .height = 1), BASE_ALIGNMENT);
            ASSERT_RULE(LINEAR(.offset = offset, .width = 8, .format = TEXSURF_FORMAT_R8),
                        BASE_ALIGNMENT);
        }
        ASSERT_OK(FLOATS(.offset = alignment, .width = 8, .height = 1));
    }
}
END_TEST

START_TEST(pitched_limits_hold_on_both_sides)
{
    ASSERT_OK(FLOATS(.width = 131072, .height = 65000, .pitch = 2097120));
    ASSERT_RULE(FLOATS(.width = 131073, .height = 65000, .pitch = 2097120), SIZE_LIMIT);
    ASSERT_RULE(FLOATS(.width = 131072, .height = 65001, .pitch = 2097120), SIZE_LIMIT);
    ASSERT_RULE(FLOATS(.width = 131072, .height = 65000, .pitch = 2097152), PITCH_LIMIT);
    ASSERT_RULE(FLOATS(.width = 8), MEMORY_EMPTY);
    ASSERT_RULE(PITCHED(.format = TEXSURF_FORMAT_BC1, .width = 4, .height = 4), MEMORY_FORMAT);
}
END_TEST

START_TEST(the_linear_limit_goes_by_the_size_of_a_texel)
{
    for (texsurf_format format = 1; format <= TEXSURF_FORMAT_RGB10A2; format++) {
        uint32_t bytes = txs_format_of(format)->block_bytes;
        uint64_t most = (UINT64_C(1) << 32) / (bytes < 4 ? 4 : bytes);
        ASSERT_OK(LINEAR(.format = format, .width = most));
        ASSERT_RULE(LINEAR(.format = format, .width = most + 1), SIZE_LIMIT);
    }
}
END_TEST

static txs_texture_memory memory;

/* On a buffer of 10x6 floats, whose rows lie 512 bytes apart. */
static texsurf_status on_buffer(const texsurf_pitched_desc *desc)
{
    txs_buffer_facts buffer = {
        *TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED, .size = 6 * 512,
                             .format = TEXSURF_FORMAT_R32F, .width = 10, .height = 6, .pitch = 512),
        BASE,
    };
    txs_checker checker = {.err = &err};
    TXS_TRY(txs_pitched_memory(&checker, desc, &buffer, &memory));
    return txs_check_pitched(&checker, &profile, &memory, NULL, &(txs_texture_plan){0});
}

START_TEST(a_texture_stays_within_its_buffer)
{
    ASSERT_OK(on_buffer(TEXSURF_PITCHED_DESC(.offset = 1024)));
    ck_assert(memory.width == 10 && memory.height == 4 && memory.pitch == 512);
    ASSERT_RULE(on_buffer(TEXSURF_PITCHED_DESC(.offset = 1024, .height = 5)), MEMORY_BOUNDS);
    ASSERT_RULE(on_buffer(TEXSURF_PITCHED_DESC(.offset = 6 * 512)), MEMORY_BOUNDS);
    ASSERT_OK(on_buffer(TEXSURF_PITCHED_DESC(.height = 3, .pitch = 1504)));
    ASSERT_RULE(on_buffer(TEXSURF_PITCHED_DESC(.height = 3, .pitch = 1536)), MEMORY_BOUNDS);
    ASSERT_RULE(on_buffer(TEXSURF_PITCHED_DESC(.device = BASE)), MEMORY_KIND);
}
END_TEST

SUITE("check_memory")
{
    tcase_add_checked_fixture(tests, copy_builtin, NULL);
    tcase_add_test(tests, the_next_good_pitch_is_named);
    tcase_add_test(tests, the_pitch_that_is_named_will_do);
    tcase_add_test(tests, the_base_is_aligned_as_the_profile_says);
    tcase_add_test(tests, pitched_limits_hold_on_both_sides);
    tcase_add_test(tests, the_linear_limit_goes_by_the_size_of_a_texel);
    tcase_add_test(tests, a_texture_stays_within_its_buffer);
}
