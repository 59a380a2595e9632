#include "core/verdicts/tally.h"

#include <stdio.h>

enum {
    SHOWN_OF_A_KIND = 10
};

static bool all_are_stricter(const texsurf_report *report)
{
    for (size_t i = 0; i < texsurf_report_get_count(report); i++) {
        texsurf_rule_info info;
        texsurf_rule_get_info(texsurf_report_get_entry(report, i)->rule, &info, sizeof info);
        if (info.source != TEXSURF_RULE_SOURCE_STRICTER)
            return false;
    }
    return true;
}

/* Enough to see the pattern. For the rest, look at trial_make(index) in a debugger. */
static void show(uint32_t index, const trial *trial, const texsurf_report *report)
{
    printf("trial %u, a %s: the driver %s\n", index, trial_kind_name(trial->kind),
           texsurf_report_get_count(report) ? "accepts" : "refuses what we accept");
    for (int i = 0; i < 2 && trial->subjects[i].kind; i++) {
        const subject *subject = &trial->subjects[i];
        const CUDA_ARRAY3D_DESCRIPTOR *desc = &subject->desc;
        printf("  storage of kind %u: %zux%zux%zu, format 0x%x x %u, flags 0x%x, level %u of %u\n",
               subject->kind, desc->Width, desc->Height, desc->Depth, desc->Format,
               desc->NumChannels, desc->Flags, subject->level, subject->levels);
    }
    for (size_t i = 0; i < texsurf_report_get_count(report); i++)
        printf("  %s\n", texsurf_report_get_entry(report, i)->message);
}

void tally_add(tally *tally, const texsurf_profile *profile, uint32_t index, const trial *trial,
               const uint64_t handles[2], bool driver_accepts)
{
    texsurf_report *report;
    ASSERT_OK(texsurf_report_create(&report, &err));
    outcome outcome = DISAGREE;
    if (trial_check(profile, trial, handles, report) == TEXSURF_OK)
        outcome = driver_accepts ? BOTH_ACCEPT : DISAGREE;
    else if (!driver_accepts)
        outcome = BOTH_REFUSE;
    else if (all_are_stricter(report))
        outcome = STRICTER;

    if (++tally->counts[trial->kind][outcome] <= SHOWN_OF_A_KIND && outcome == DISAGREE)
        show(index, trial, report);
    texsurf_report_release(report);
}

uint32_t tally_total(const tally *tally, outcome outcome)
{
    uint32_t total = 0;
    for (trial_kind kind = 0; kind < TRIAL_KINDS; kind++)
        total += tally->counts[kind][outcome];
    return total;
}

static void print_row(const char *name, const uint32_t counts[OUTCOMES])
{
    printf("%-16s", name);
    for (outcome outcome = 0; outcome < OUTCOMES; outcome++)
        printf("%12u", counts[outcome]);
    printf("\n");
}

void tally_assert(const tally *tally)
{
    uint32_t totals[OUTCOMES];
    for (outcome outcome = 0; outcome < OUTCOMES; outcome++)
        totals[outcome] = tally_total(tally, outcome);
    printf("%-16s%12s%12s%12s%12s%12s\n", "", "both accept", "both refuse", "stricter", "disagree",
           "no verdict");
    for (trial_kind kind = 0; kind < TRIAL_KINDS; kind++)
        print_row(trial_kind_name(kind), tally->counts[kind]);
    print_row("all", totals);
    fflush(stdout);

    ck_assert_uint_eq(totals[DISAGREE], 0);
    ck_assert_uint_le(totals[NO_VERDICT], TRIAL_COUNT / 100);
    for (trial_kind kind = 0; kind < TRIAL_KINDS; kind++)
        ck_assert_msg(tally->counts[kind][BOTH_ACCEPT] >= 500 &&
                          tally->counts[kind][BOTH_REFUSE] >= 500,
                      "too few trials of a %s fall on one side", trial_kind_name(kind));
}
