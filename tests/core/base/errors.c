/* Errors, reports, and the table of rules. */
#include "core/base/fail.h"
#include "support/test.h"

static bool is_sentence(const char *text)
{
    return text && strlen(text) > 8 && text[strlen(text) - 1] == '.' && !strpbrk(text, "\n|");
}

START_TEST(every_rule_is_whole_and_unique)
{
    static const texsurf_rule rows[] = {
#define TEXSURF_RULE_ROW(name, number, id, status, source, reason, remedy) number,
#include <texsurf/rules.def>
#undef TEXSURF_RULE_ROW
    };
    texsurf_rule rule = TEXSURF_RULE_NONE;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rule = texsurf_rule_next(rule);
        ck_assert_uint_eq(rule, rows[i]);
        texsurf_rule_info info;
        texsurf_rule_get_info(rule, &info, sizeof info);
        ck_assert_msg(is_sentence(info.reason) && is_sentence(info.remedy), "%s", info.id);
        ck_assert(info.status != TEXSURF_OK && texsurf_status_get_name(info.status));
        for (size_t j = 0; j < i; j++) {
            if (strcmp(texsurf_rule_get_id(rows[j]), info.id) == 0)
                ck_abort_msg("two rules are %s, or have its number", info.id);
        }
    }
    ck_assert_uint_eq(texsurf_rule_next(rule), TEXSURF_RULE_NONE);
    ck_assert_ptr_null(texsurf_rule_get_id(TEXSURF_RULE_NONE));
    ck_assert_ptr_null(texsurf_rule_get_id(UINT32_MAX));
}
END_TEST

START_TEST(an_id_is_its_constant_in_lower_case)
{
    static const char *const rows[][2] = {
#define TEXSURF_RULE_ROW(name, number, id, status, source, reason, remedy) {#name, id},
#include <texsurf/rules.def>
#undef TEXSURF_RULE_ROW
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char id[64] = "";
        for (size_t at = 0; rows[i][0][at]; at++)
            id[at] = (char)(rows[i][0][at] == '_' ? '-' : rows[i][0][at] | 0x20);
        ck_assert_str_eq(rows[i][1], id);
    }
}
END_TEST

START_TEST(every_status_has_a_name)
{
    for (texsurf_status status = TEXSURF_OK; status <= TEXSURF_E_CANCELLED; status++)
        ck_assert_ptr_nonnull(texsurf_status_get_name(status));
    ck_assert_ptr_null(texsurf_status_get_name(UINT32_MAX));
    ck_assert_uint_eq(sizeof(texsurf_error), 1024);
}
END_TEST

START_TEST(a_long_message_keeps_its_rule)
{
    char name[3000] = "";
    memset(name, 'x', sizeof name - 1);
    texsurf_shape shape;
    ASSERT_RULE(texsurf_shape_from_name(name, &shape, &err), SHAPE);
    ck_assert_str_eq(err.message + sizeof err.message - sizeof "x [shape]", "x [shape]");
    ck_assert_uint_eq(texsurf_shape_from_name(name, &shape, NULL), TEXSURF_E_INVALID);
}
END_TEST

START_TEST(a_report_keeps_everything_in_order)
{
    texsurf_report *report;
    ASSERT_OK(texsurf_report_create(&report, &err));
    ASSERT_OK(txs_note(report, &err, "note"));
    txs_checker checker = {.err = &err, .report = report};
    for (int i = 1; i < 40; i++) {
        txs_refuse(&checker, TEXSURF_RULE_FORMAT, "%d", i);
        ASSERT_OK(texsurf_report_add_log(report, "ab", NULL));
    }
    ck_assert_str_eq(err.message, "1 [format]");
    ck_assert_uint_eq(texsurf_report_get_entry(report, 0)->status, TEXSURF_OK);
    for (size_t i = 1; i < 40; i++)
        ck_assert_uint_eq(strtoul(texsurf_report_get_entry(report, i)->message, NULL, 10), i);
    ck_assert_ptr_null(texsurf_report_get_entry(report, 40));
    ck_assert_uint_eq(strlen(texsurf_report_get_log(report)), 2 * 39);

    /* Its own entries move as it grows. */
    for (int i = 0; i < 100; i++)
        ASSERT_OK(texsurf_report_add_entry(report, texsurf_report_get_entry(report, 0), &err));
    ck_assert_str_eq(texsurf_report_get_entry(report, 139)->message, "note");

    texsurf_report_clear(report);
    ck_assert_uint_eq(texsurf_report_get_count(report), 0);
    ck_assert_str_eq(texsurf_report_get_log(report), "");
    texsurf_report_release(report);
}
END_TEST

START_TEST(a_null_report_is_fine)
{
    ASSERT_OK(txs_note(NULL, &err, "note"));
    ASSERT_OK(texsurf_report_add_log(NULL, "text", &err));
    ck_assert_uint_eq(texsurf_report_get_count(NULL), 0);
    ck_assert_str_eq(texsurf_report_get_log(NULL), "");
    texsurf_report_release(NULL);
}
END_TEST

SUITE("errors")
{
    tcase_add_test(tests, every_rule_is_whole_and_unique);
    tcase_add_test(tests, an_id_is_its_constant_in_lower_case);
    tcase_add_test(tests, every_status_has_a_name);
    tcase_add_test(tests, a_long_message_keeps_its_rule);
    tcase_add_test(tests, a_report_keeps_everything_in_order);
    tcase_add_test(tests, a_null_report_is_fine);
}
