/* Strided memory, against a walk over every byte that it names. */
#include "core/model/span.h"
#include "support/test.h"

enum {
    SIZE = 4096,
    ROUNDS = 5000
};

static const char memory[SIZE];

typedef struct walk {
    int64_t low;
    int64_t high;
    bool overlaps;
} walk;

/* Axis 0 is the channel. No stride may be 0. */
static walk walk_bytes(const uint32_t counts[4], const int64_t strides[4], int64_t offset)
{
    bool taken[4 * SIZE] = {0};
    walk found = {INT64_MAX, INT64_MIN, false};
    for (uint32_t index = 0; index < counts[0] * counts[1] * counts[2] * counts[3]; index++) {
        int64_t at = offset;
        for (uint32_t axis = 0, rest = index; axis < 4; rest /= counts[axis++])
            at += rest % counts[axis] * strides[axis];
        found.low = at < found.low ? at : found.low;
        found.high = at + 2 > found.high ? at + 2 : found.high;
        for (int64_t byte = at; byte < at + 2; byte++) {
            found.overlaps |= taken[byte + SIZE];
            taken[byte + SIZE] = true;
        }
    }
    return found;
}

/* The axes in any order, each padded or flipped or not, as a tensor library may lay them out. */
static void pick_nested(rng *rng, const uint32_t counts[4], int64_t strides[4])
{
    memset(strides, 0, 4 * sizeof *strides);
    for (int64_t step = 2, left = 4; left > 0;) {
        uint32_t axis = random_between(rng, 0, 3);
        if (strides[axis])
            continue;
        step += random_between(rng, 0, 1);
        strides[axis] = random_between(rng, 0, 3) ? step : -step;
        step *= counts[axis];
        left--;
    }
}

static texsurf_status lay(const uint32_t counts[4], const int64_t strides[4], int64_t offset,
                          int64_t size, txs_span *span)
{
    txs_texels texels = txs_texels_of_format(TEXSURF_FORMAT_RGBA16, counts + 1);
    return txs_span_resolve_host(
        TEXSURF_SOURCE(.channels = counts[0], .host = memory, .size = (uint64_t)size,
                       .offset = (uint64_t)offset, .stride_channel = strides[0],
                       .stride_x = strides[1], .stride_y = strides[2], .stride_z = strides[3]),
        "source", &texels, span, &err);
}

static void pick_counts(rng *rng, uint32_t counts[4])
{
    for (int axis = 0; axis < 4; axis++)
        counts[axis] = random_between(rng, 1, 4);
}

START_TEST(any_nesting_fits_exactly_its_bytes)
{
    rng rng = {5};
    for (int i = 0; i < ROUNDS; i++) {
        uint32_t counts[4];
        int64_t strides[4];
        pick_counts(&rng, counts);
        pick_nested(&rng, counts, strides);
        walk found = walk_bytes(counts, strides, 0);
        int64_t size = found.high - found.low;

        txs_span span;
        ASSERT_OK(lay(counts, strides, -found.low, size, &span));
        ck_assert(span.low == (uintptr_t)memory && span.high == span.low + (uint64_t)size);
        int64_t last = -found.low;
        for (int axis = 1; axis < 4; axis++)
            last += strides[axis] * (counts[axis] - 1);
        ck_assert_uint_eq(txs_span_at(&span, counts[1] - 1, counts[2] - 1, counts[3] - 1),
                          (uintptr_t)(memory + last));

        ASSERT_RULE(lay(counts, strides, -found.low, size - 1, &span), MEMORY_BOUNDS);
        if (found.low < 0)
            ASSERT_RULE(lay(counts, strides, -found.low - 1, size, &span), MEMORY_BOUNDS);
    }
}
END_TEST

START_TEST(no_overlap_is_accepted)
{
    rng rng = {6};
    int overlapping = 0;
    for (int i = 0; i < ROUNDS; i++) {
        uint32_t counts[4];
        int64_t strides[4];
        pick_counts(&rng, counts);
        pick_nested(&rng, counts, strides);
        strides[random_between(&rng, 0, 3)] = random_between(&rng, 1, 40);
        walk found = walk_bytes(counts, strides, 0);
        txs_span span;
        if (found.overlaps)
            ASSERT_RULE(lay(counts, strides, -found.low, SIZE, &span), STRIDE_OVERLAP);
        overlapping += found.overlaps;
    }
    ck_assert_int_gt(overlapping, ROUNDS / 10);
}
END_TEST

static txs_span span;

static texsurf_status lay_floats(uint32_t width, uint32_t height, uint32_t depth,
                                 const texsurf_source *source)
{
    txs_texels texels =
        txs_texels_of_format(TEXSURF_FORMAT_R32F, (uint32_t[]){width, height, depth});
    return txs_span_resolve_host(source, "source", &texels, &span, &err);
}

#define FLOATS(width, height, depth, ...)                                                          \
    lay_floats(width, height, depth, TEXSURF_SOURCE(.host = memory, .size = SIZE, __VA_ARGS__))

START_TEST(zero_strides_are_tight)
{
    ASSERT_OK(FLOATS(3, 2, 2, .channels = 3));
    ck_assert(span.stride[0] == 12 && span.stride[1] == 36 && span.stride[2] == 72);
    ASSERT_OK(FLOATS(3, 2, 2, .stride_y = 64));
    ck_assert_int_eq(span.stride[2], 128);
}
END_TEST

START_TEST(stride_of_an_axis_of_one)
{
    ASSERT_OK(FLOATS(2, 1, 2, .stride_y = 4));
    ck_assert_int_eq(span.stride[2], 8);
    ASSERT_OK(FLOATS(2, 1, 2, .stride_y = -12345, .stride_z = 8));
    ASSERT_OK(FLOATS(2, 2, 1, .stride_z = 3));
}
END_TEST

START_TEST(any_stride_will_do_on_an_axis_of_one)
{
    const int64_t wild[] = {INT64_MIN, -INT64_MAX, -1, 1, INT64_C(1) << 40, INT64_MAX};
    rng rng = {7};
    for (int i = 0; i < ROUNDS; i++) {
        uint32_t counts[4];
        int64_t strides[4];
        pick_counts(&rng, counts);
        pick_nested(&rng, counts, strides);
        walk found = walk_bytes(counts, strides, 0);
        txs_span tame;
        ASSERT_OK(lay(counts, strides, -found.low, SIZE, &tame));

        for (int axis = 0; axis < 4; axis++) {
            if (counts[axis] == 1)
                strides[axis] = wild[random_between(&rng, 0, COUNT_OF(wild) - 1)];
        }
        ASSERT_OK(lay(counts, strides, -found.low, SIZE, &span));
        ck_assert(span.low == tame.low && span.high == tame.high);
        ck_assert_int_eq(span.stride_channel, tame.stride_channel);
        ck_assert_mem_eq(span.stride, tame.stride, sizeof span.stride);
    }
}
END_TEST

START_TEST(the_pitch_of_one_row_leads_to_the_next_layer)
{
    ASSERT_OK(FLOATS(2, 1, 2, .stride_y = 64));
    ck_assert_int_eq(span.stride[2], 64);
    ASSERT_OK(FLOATS(2, 1, 1, .stride_y = INT64_MIN));
    ASSERT_RULE(FLOATS(2, 1, 2, .stride_y = INT64_MIN), SIZE_OVERFLOW);
}
END_TEST

START_TEST(a_pitch_in_elements_is_refused)
{
    ASSERT_RULE(FLOATS(16, 4, 1, .stride_y = 16), STRIDE_OVERLAP);
    ASSERT_SAYS("pitch");
    ASSERT_RULE(FLOATS(16, 4, 1, .stride_y = 63), STRIDE_OVERLAP);
    ASSERT_OK(FLOATS(16, 4, 1, .stride_y = 64));
}
END_TEST

START_TEST(nothing_overflows)
{
    ASSERT_RULE(FLOATS(2, 3, 1, .stride_y = INT64_MAX), SIZE_OVERFLOW);
    ASSERT_RULE(FLOATS(2, 2, 1, .stride_y = INT64_MIN), SIZE_OVERFLOW);
    ASSERT_RULE(FLOATS(2, 2, 1, .offset = UINT64_MAX - 8), SIZE_OVERFLOW);
    ASSERT_RULE(FLOATS(UINT32_MAX, UINT32_MAX, UINT32_MAX, .offset = 0), SIZE_OVERFLOW);
}
END_TEST

START_TEST(memory_is_of_one_kind)
{
    ASSERT_RULE(FLOATS(1, 1, 1, .device = 512), MEMORY_KIND);
    ASSERT_RULE(lay_floats(1, 1, 1, TEXSURF_SOURCE(.size = 4)), MEMORY_KIND);
    ASSERT_RULE(lay_floats(1, 1, 1, TEXSURF_SOURCE(.device = 512)), MEMORY_KIND);
    ASSERT_RULE(lay_floats(1, 1, 1, TEXSURF_SOURCE(.host = memory)), MEMORY_BOUNDS);
    ASSERT_RULE(lay_floats(1, 1, 1, NULL), NULL_ARG);
    ASSERT_RULE(FLOATS(1, 1, 1, .channels = 5), MEMORY_CHANNELS);
}
END_TEST

SUITE("span")
{
    tcase_add_test(tests, any_nesting_fits_exactly_its_bytes);
    tcase_add_test(tests, no_overlap_is_accepted);
    tcase_add_test(tests, zero_strides_are_tight);
    tcase_add_test(tests, stride_of_an_axis_of_one);
    tcase_add_test(tests, any_stride_will_do_on_an_axis_of_one);
    tcase_add_test(tests, the_pitch_of_one_row_leads_to_the_next_layer);
    tcase_add_test(tests, a_pitch_in_elements_is_refused);
    tcase_add_test(tests, nothing_overflows);
    tcase_add_test(tests, memory_is_of_one_kind);
}
