/* The checks' verdicts on the corpus, with handles that spell out what they stand for. */
#include "core/ptx/corpus.h"
#include "cuda/module/module.h"

#include <stdio.h>

static texsurf_arg make_handle(offer what, uint64_t level)
{
    return texsurf_arg_handle(level << 16 | (uint64_t)what.kind << 8 | what.shape);
}

static void describe_handle(uint64_t handle, bool likely_texture, txs_binding *binding)
{
    static const txs_binding_class classes[] = {[FLOATS] = TXS_CLASS_FLOAT_TEXTURE,
                                                [INTEGERS] = TXS_CLASS_INTEGER_TEXTURE,
                                                [SURFACE] = TXS_CLASS_SURFACE};
    (void)likely_texture;
    *binding = (txs_binding){.kind = classes[handle >> 8 & 0xFF],
                             .shape = handle & 0xFF,
                             .level_count = 1,
                             .levels = {handle >> 16}};
}

/* Whether the checks give the rule, which may be none. */
static bool gives(const build *made, const texsurf_signature *signature, const corpus_case *test,
                  mistake binding)
{
    packed given;
    pack_arguments(test, make_handle(binding.source, 1),
                   make_handle(binding.target, binding.rule == TEXSURF_RULE_ARG_ALIAS ? 1 : 2),
                   texsurf_arg_pointer(512), &given);
    txs_launch_target target =
        txs_make_launch_target(texsurf_profile_get_builtin(), signature, NULL);
    target.describe_handle = describe_handle;
    err = (texsurf_error){.message = "accepted"};
    txs_check_arguments(&(txs_checker){.err = &err}, &target, given.args, given.count, 0);

    bool right = err.rule == binding.rule && (!err.rule || strstr(err.message, "PTX line"));
    if (!right)
        fprintf(stderr, "%s, %s: expected %s; %s\n", made->name, test->kernel,
                binding.rule ? texsurf_rule_get_id(binding.rule) : "a pass", err.message);
    return right;
}

static unsigned count_wrong_verdicts(const build *made, unsigned *kernels)
{
    const char *text = made->program ? texsurf_program_get_ptx(made->program, NULL) : made->ptx;
    texsurf_ptx *ptx;
    ASSERT_OK(texsurf_ptx_read(text, strlen(text), &ptx, &err));

    unsigned wrong = 0;
    for (const corpus_case *test = corpus; test->file; test++) {
        if (strcmp(test->file, made->file) != 0)
            continue;
        const texsurf_signature *signature;
        ASSERT_OK(texsurf_ptx_find_signature(ptx, test->kernel, &signature, &err));
        wrong += !gives(made, signature, test, (mistake){test->source, target_of(test), 0});
        mistake mistakes[MAX_MISTAKES];
        for (size_t i = list_mistakes(test, mistakes); i > 0; i--)
            wrong += !gives(made, signature, test, mistakes[i - 1]);
        ++*kernels;
    }
    texsurf_ptx_release(ptx);
    return wrong;
}

START_TEST(right_bindings_pass_and_wrong_ones_are_refused)
{
    unsigned wrong = 0;
    unsigned kernels = 0;
    build made;
    for (size_t i = 0; make_build(i, 90, &made); i++) {
        wrong += count_wrong_verdicts(&made, &kernels);
        free_build(&made);
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_ge(kernels, 30);
}
END_TEST

SUITE("verdicts")
{
    tcase_add_test(tests, right_bindings_pass_and_wrong_ones_are_refused);
}
