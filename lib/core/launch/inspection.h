/* What the checks on arguments share: naming one, and objecting to it unless the caller waived
 * that. */
#ifndef TXS_CORE_LAUNCH_INSPECTION_H
#define TXS_CORE_LAUNCH_INSPECTION_H

#include "core/launch/launch.h"

typedef struct txs_inspection {
    txs_checker *checker;
    const txs_launch_target *target;
    const texsurf_arg *args;
    uint32_t flags;
    bool has_doubts; /* What is allowed but seldom meant is looked for too. */
} txs_inspection;

/* Text that is returned by value, to be used within one expression. */
typedef struct txs_words {
    char text[256];
} txs_words;

txs_words txs_name_argument(const txs_inspection *in, size_t index, uint32_t offset);

/* Bits of texsurf_arg::reserved. Those above say which rules are waived; all others stay zero. */
enum {
    TXS_WAIVER_BAD = 1 << 16, /* The rule is not one that can be waived. */
    TXS_WAIVERS = 0xFF << 17
};

bool txs_arg_waives(const texsurf_arg *arg, texsurf_rule rule);

/* Refuse an argument in a strict launch, and otherwise note it. A waiver silences both. */
TXS_PRINTF(4)
void txs_doubt(const txs_inspection *in, size_t index, texsurf_rule rule, const char *format, ...);

texsurf_status txs_read_stand_in(const texsurf_arg *arg, txs_binding *binding, texsurf_error *err);

/* Check arguments that are sound in themselves against what the kernel does with them. */
void txs_check_handles(const txs_inspection *in);

#endif
