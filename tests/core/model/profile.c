/* Profiles. */
#include "core/model/profile.h"
#include "support/test.h"

START_TEST(limits_have_no_gaps_and_no_name_twice)
{
    for (texsurf_limit limit = 1; limit < TXS_LIMIT_END; limit++) {
        const char *name = texsurf_limit_get_name(limit);
        ck_assert_ptr_nonnull(name);
        for (texsurf_limit other = 1; other < limit; other++)
            ck_assert_str_ne(texsurf_limit_get_name(other), name);
    }
    ck_assert_ptr_null(texsurf_limit_get_name(TEXSURF_LIMIT_NONE));
    ck_assert_ptr_null(texsurf_limit_get_name(TXS_LIMIT_END));
    ck_assert_uint_eq(texsurf_profile_get_limit(texsurf_profile_get_builtin(), UINT32_MAX), 0);
}
END_TEST

START_TEST(a_copy_changes_alone)
{
    texsurf_profile *first;
    texsurf_profile *second;
    ASSERT_OK(texsurf_profile_create(NULL, &first, &err));
    for (texsurf_limit limit = 1; limit < TXS_LIMIT_END; limit++)
        ASSERT_OK(texsurf_profile_set_limit(first, limit, UINT64_C(1) << limit % 64, &err));
    ASSERT_OK(texsurf_profile_create(first, &second, &err));
    texsurf_profile_release(first);

    for (texsurf_limit limit = 1; limit < TXS_LIMIT_END; limit++)
        ck_assert_uint_eq(texsurf_profile_get_limit(second, limit), UINT64_C(1) << limit % 64);
    ck_assert_uint_eq(
        texsurf_profile_get_limit(texsurf_profile_get_builtin(), TEXSURF_LIMIT_BASE_ALIGNMENT),
        512);
    texsurf_profile_release(second);
}
END_TEST

START_TEST(values_are_checked)
{
    texsurf_profile *profile;
    ASSERT_OK(texsurf_profile_create(NULL, &profile, &err));
    ASSERT_RULE(texsurf_profile_set_limit(profile, TEXSURF_LIMIT_PITCH_ALIGNMENT, 0, &err),
                PROFILE_VALUE);
    ASSERT_RULE(texsurf_profile_set_limit(profile, TEXSURF_LIMIT_BASE_ALIGNMENT, 48, &err),
                PROFILE_VALUE);
    ASSERT_RULE(texsurf_profile_set_limit(profile, TXS_LIMIT_END, 1, &err), UNKNOWN_VALUE);

    char name[400] = "";
    memset(name, 'n', sizeof name - 1);
    texsurf_profile_set_name(profile, name);
    ck_assert_uint_eq(strlen(texsurf_profile_get_name(profile)), 255);
    texsurf_profile_release(profile);
}
END_TEST

SUITE("profile")
{
    tcase_add_test(tests, limits_have_no_gaps_and_no_name_twice);
    tcase_add_test(tests, a_copy_changes_alone);
    tcase_add_test(tests, values_are_checked);
}
