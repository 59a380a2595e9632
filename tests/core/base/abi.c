/* Structs from callers that were built against an older or a newer header. */
#include "core/base/abi.h"
#include "support/test.h"

enum {
    OUR_WORDS = 8,
    MOST_WORDS = 16
};

/* Exactly as long as it says, so that a sanitizer sees any access beyond. */
static uint32_t *callers_struct(uint32_t words)
{
    uint32_t *theirs = calloc(words, sizeof *theirs);
    ck_assert_ptr_nonnull(theirs);
    theirs[0] = words * sizeof *theirs;
    for (uint32_t i = 1; i < words && i < OUR_WORDS; i++)
        theirs[i] = 100 + i;
    return theirs;
}

START_TEST(reading_fills_up_with_zeros)
{
    uint32_t words = (uint32_t)_i;
    uint32_t *theirs = callers_struct(words);
    uint32_t ours[OUR_WORDS];
    memset(ours, 0xFF, sizeof ours);
    ASSERT_OK(txs_struct_read(ours, sizeof ours, theirs, "desc", &err));
    ck_assert_uint_eq(ours[0], sizeof ours);
    for (uint32_t i = 1; i < OUR_WORDS; i++)
        ck_assert_uint_eq(ours[i], i < words ? 100 + i : 0);

    if (words > OUR_WORDS) {
        theirs[words - 1] = 1U << 31;
        ASSERT_RULE(txs_struct_read(ours, sizeof ours, theirs, "desc", &err), STRUCT_TAIL);
    }
    free(theirs);
}
END_TEST

START_TEST(writing_stays_within_their_size)
{
    uint32_t words = (uint32_t)_i;
    uint32_t *ours = callers_struct(OUR_WORDS);
    uint32_t theirs[MOST_WORDS + 1];
    memset(theirs, 0xFF, sizeof theirs);
    txs_struct_write(theirs, words * sizeof *theirs, ours, OUR_WORDS * sizeof *ours);
    ck_assert_uint_eq(theirs[0], words * sizeof *theirs);
    for (uint32_t i = 1; i < words; i++)
        ck_assert_uint_eq(theirs[i], i < OUR_WORDS ? 100 + i : 0);
    ck_assert_uint_eq(theirs[words], UINT32_MAX);
    free(ours);
}
END_TEST

START_TEST(unlikely_sizes_are_refused)
{
    const uint32_t sizes[] = {0, sizeof(void *), 33, 0xCDCDCDCC};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint32_t ours[OUR_WORDS];
        ASSERT_RULE(txs_struct_read(ours, sizeof ours, &sizes[i], "desc", &err), STRUCT_SIZE);
        ASSERT_SAYS("desc.struct_size");
    }
}
END_TEST

SUITE("abi")
{
    tcase_add_loop_test(tests, reading_fills_up_with_zeros, 3, MOST_WORDS);
    tcase_add_loop_test(tests, writing_stays_within_their_size, 1, MOST_WORDS);
    tcase_add_test(tests, unlikely_sizes_are_refused);
}
