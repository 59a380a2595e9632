/* The corpus on the GPU: each kernel copies its texels, and each wrong binding is refused. */
#include "core/ptx/corpus.h"
#include "subject.h"

#include "cuda/runtime/context.h"
#include "support/driver.h"

#include <stdio.h>

static float texels[CELLS];
static const float zeros[CELLS];

static subject make_offer(texsurf_context *context, offer what, const float *content)
{
    return make_subject(context, what.shape,
                        what.kind == INTEGERS ? TEXSURF_FORMAT_R32_UINT : TEXSURF_FORMAT_R32F,
                        content);
}

static texsurf_arg argument_for(const subject *made, offer what)
{
    return what.kind == SURFACE ? texsurf_arg_surface(made->surface)
                                : texsurf_arg_texture(made->texture);
}

/* The launch, and the texels that it leaves wrong. `home` has the source. */
static texsurf_status launch(texsurf_kernel *kernel, const corpus_case *test, mistake binding,
                             texsurf_context *home, unsigned *wrong_texels)
{
    subject from = make_offer(home, binding.source, texels);
    subject to = make_offer(gpu, binding.target, zeros);
    texsurf_arg source = argument_for(&from, binding.source);
    texsurf_buffer *cell = make_buffer(&source.value, sizeof source.value);
    packed given;
    pack_arguments(
        test, source,
        argument_for(binding.rule == TEXSURF_RULE_ARG_ALIAS ? &from : &to, binding.target),
        texsurf_arg_buffer(cell), &given);

    err = (texsurf_error){.message = "accepted"};
    texsurf_status status = texsurf_kernel_launch(
        kernel, TEXSURF_LAUNCH(.grid = {1, to.rows, to.slices}, .block = {EDGE}), given.args,
        given.count, NULL, &err);
    float copied[CELLS];
    read_subject(&to, copied);
    *wrong_texels = 0;
    for (uint32_t i = 0; i < CELLS; i++)
        *wrong_texels += has_cell(&to, i) && copied[i] != (status == TEXSURF_OK ? texels[i] : 0);

    texsurf_buffer_release(cell);
    release_subject(&to);
    release_subject(&from);
    return status;
}

static bool goes_as_expected(const build *made, texsurf_kernel *kernel, const corpus_case *test,
                             mistake binding, texsurf_context *home)
{
    unsigned wrong_texels;
    texsurf_status status = launch(kernel, test, binding, home, &wrong_texels);
    bool right = wrong_texels == 0 && (binding.rule ? err.rule == binding.rule : !status);
    if (!right)
        fprintf(stderr, "%s, %s: expected %s; %s; %u wrong texels\n", made->name, test->kernel,
                binding.rule ? texsurf_rule_get_id(binding.rule) : "a copy", err.message,
                wrong_texels);
    return right;
}

static unsigned count_surprises(const build *made, texsurf_context *elsewhere, unsigned *kernels)
{
    texsurf_module *module;
    ASSERT_OK(texsurf_module_create(gpu,
                                    TEXSURF_MODULE_DESC(.program = made->program, .data = made->ptx,
                                                        .size = made->ptx ? strlen(made->ptx) : 0),
                                    &module, &err));
    unsigned surprises = 0;
    for (const corpus_case *test = corpus; test->file; test++) {
        if (strcmp(test->file, made->file) != 0)
            continue;
        texsurf_kernel *kernel = take_kernel(texsurf_module_retain(module), test->kernel);
        mistake right = {test->source, target_of(test), 0};
        surprises += !goes_as_expected(made, kernel, test, right, gpu);

        mistake mistakes[MAX_MISTAKES];
        for (size_t i = list_mistakes(test, mistakes); i > 0; i--)
            surprises += !goes_as_expected(made, kernel, test, mistakes[i - 1], gpu);
        right.rule = TEXSURF_RULE_OBJECT_CONTEXT;
        if (test->packing == PLAIN)
            surprises += !goes_as_expected(made, kernel, test, right, elsewhere);
        texsurf_kernel_release(kernel);
        ++*kernels;
    }
    texsurf_module_release(module);
    return surprises;
}

/* For recursion and calls through pointers the driver allows 1 KiB, which clang -O0 outgrows. */
static void enlarge_the_stack(void)
{
    txs_scope scope;
    ASSERT_OK(txs_enter(gpu, &scope, &err));
    ASSERT_DRIVER(cuCtxSetLimit, CU_LIMIT_STACK_SIZE, 4096);
    txs_leave(&scope);
}

START_TEST(right_bindings_copy_and_wrong_ones_are_refused)
{
    rng random = {1};
    for (uint32_t i = 0; i < CELLS; i++)
        texels[i] = (float)random_real(&random, 1, 1000);
    if (getenv("TEXSURF_TEST_PTX"))
        enlarge_the_stack();
    texsurf_context *elsewhere;
    ASSERT_OK(texsurf_context_create(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE),
                                     &elsewhere, &err));

    unsigned surprises = 0;
    unsigned kernels = 0;
    build made;
    for (size_t i = 0; make_build(i, gpu_architecture(), &made); i++) {
        surprises += count_surprises(&made, elsewhere, &kernels);
        free_build(&made);
    }
    texsurf_context_release(elsewhere);
    printf("%u builds of kernels ran\n", kernels);
    ck_assert_uint_eq(surprises, 0);
    ck_assert_uint_ge(kernels, 30);
}
END_TEST

SUITE("corpus")
{
    tcase_add_test(tests, right_bindings_copy_and_wrong_ones_are_refused);
}
