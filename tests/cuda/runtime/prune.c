/* Code goes only where no thread can reach it. */
#include "cuda/runtime/prune.h"
#include "cuda/sent.h"

#include <stdio.h>

/* These lines leave %p1 true, false or unknown. */
static const struct {
    const char *lines;
    int truth;
} conditions[] = {
    {"mov.u32 %r1,5;\nand.b32 %r2,%r1,4;\nsetp.ne.s32 %p1,%r2,0;\n", 1},
    {"mov.u32 %r1,5;\nshr.u32 %r2,%r1,1;\nshl.b32 %r3,%r2,2;\nsetp.eq.s32 %p1,%r3,8;\n", 1},
    {"mov.u32 %r1,2;\nadd.s32 %r2,%r1,-3;\nsetp.lt.u32 %p1,%r2,2;\n", 0},
    {"mov.u32 %r1,1;\nsub.s32 %r2,%r1,2;\nsetp.lt.s32 %p1,%r2,0;\n", 1},
    {"mov.u32 %r1,-1;\nsetp.gt.s32 %p1,%r1,2;\n", 0},
    {"mov.pred %p2,0;\nselp.b32 %r1,7,3,%p2;\nsetp.gt.u32 %p1,%r1,3;\n", 0},
    {"mov.pred %p2,1;\nnot.pred %p1,%p2;\n", 0},
    {"mov.pred %p2,0;\nand.pred %p1,%p3,%p2;\n", 0},
    {"mov.pred %p2,-1;\nor.pred %p1,%p3,%p2;\n", 1},
    {"mov.pred %p2,-1;\nand.pred %p1,%p3,%p2;\n", -1},
    {"mov.u32 %r1,%tid.x;\nsetp.eq.s32 %p1,%r1,0;\n", -1},
    {"mov.u32 %r1,0;\nsetp.eq.s32 %p1,%r1,0;\nadd.s32 %r1,%r1,1;\n", -1},
    {"mov.u32 %r1,0;\n@%p2 mov.u32 %r1,1;\nsetp.eq.s32 %p1,%r1,0;\n", -1},
    {"mov.u32 %r1,0;\nld.v2.u32 {%r2,%r1},[%rd1];\nsetp.eq.s32 %p1,%r1,0;\n", -1},
    {"mov.u32 %r1,0;\n{.reg .b32 t;mov.b32 t,1;mov.b32 %r1,t;}\nsetp.eq.s32 %p1,%r1,0;\n", -1},
    {"mov.pred %p1,0;\nshfl.sync.up.b32 %r1|%p1,%r2,1,0,-1;\n", -1},
    {"mov.u32 %r1,0;\nsetp.eq.s32 %p1,%r1,%rd1;\n", -1},
};

START_TEST(a_branch_goes_only_if_its_condition_is_known)
{
    static const char *const left[] = {
        "@%p1 bra $L__BB3_1;\n#no\nbra $end;\n$L__BB3_1:\n#yes\n",
        "#no\nbra $end;\n",
        "bra $L__BB3_1;\n$L__BB3_1:\n#yes\n",
    };
    char got[512], want[512];
    snprintf(got, sizeof got, "{\n%s%s$end:\n}\n", conditions[_i].lines, left[0]);
    snprintf(want, sizeof want, "{\n%s%s$end:\n}\n", conditions[_i].lines,
             left[1 + conditions[_i].truth]);
    txs_prune(got);
    ck_assert_str_eq(got, want);
}
END_TEST

START_TEST(jumps_back_and_tables_of_jumps_reach_their_labels)
{
#define REACHED                                                                                    \
    "bra.uni $L__BB0_2;\n$L__BB0_1:\nret;\n$L__BB0_2:\n$L_brx_0: "                                 \
    ".branchtargets\n$L__BB0_1,\n$L__BB0_2;\nbrx.idx %r1,$L_brx_0;\nret;\n"
    char piece[] = "{\n" REACHED "$L__BB0_3:\n{\nLOOP:\nbra LOOP;\n}\nbra.uni $L__BB0_3;\n}\n";
    txs_prune(piece);
    ck_assert_str_eq(piece, "{\n" REACHED "}\n");
}
END_TEST

SUITE("prune")
{
    tcase_add_loop_test(tests, a_branch_goes_only_if_its_condition_is_known, 0,
                        COUNT_OF(conditions));
    tcase_add_test(tests, jumps_back_and_tables_of_jumps_reach_their_labels);
}
