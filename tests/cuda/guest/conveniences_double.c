/* The current context for raw calls, small arguments, and regions whose counts are exact. */
#include "cuda/guest/host.h"

START_TEST(pushes_nest_and_pops_must_match)
{
    texsurf_context *outer = make_context(NULL);
    texsurf_context *inner = make_context(TEXSURF_CONTEXT_DESC(.device = 1));
    ASSERT_OK(texsurf_context_push(outer, &err));
    ASSERT_OK(texsurf_context_push(inner, &err));
    ASSERT_RULE(texsurf_context_pop(outer, &err), CONTEXT_STACK);
    ck_assert_ptr_eq(current_context(), texsurf_context_get_handle(inner));
    ASSERT_OK(texsurf_context_pop(inner, &err));
    ck_assert_ptr_eq(current_context(), texsurf_context_get_handle(outer));
    ASSERT_OK(texsurf_context_pop(outer, &err));
    ASSERT_RULE(texsurf_context_pop(outer, &err), CONTEXT_STACK);
    texsurf_context_release(inner);
    texsurf_context_release(outer);
}
END_TEST

START_TEST(small_numbers_reach_the_driver_in_their_own_size)
{
    const struct {
        texsurf_arg arg;
        const char *kernel;
        unsigned char bytes[2];
    } cases[] = {
        {texsurf_arg_bool(256), "one", {1}},
        {texsurf_arg_i8(-2), "one", {0xFE}},
        {texsurf_arg_u8(200), "one", {200}},
        {texsurf_arg_i16(-300), "two", {0xD4, 0xFE}},
        {texsurf_arg_u16(0xABCD), "two", {0xCD, 0xAB}},
        {texsurf_arg_f16(-1.5F), "two", {0, 0xBE}},
    };
    static const char ptx[] = ".version 8.0\n.target sm_52\n.address_size 64\n"
                              ".entry one(.param .u8 a) { ret; }\n"
                              ".entry two(.param .b16 a) { ret; }\n";
    texsurf_context *context = make_context(NULL);
    texsurf_module *module;
    ASSERT_OK(texsurf_module_load(context, ptx, sizeof ptx, &module, &err));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        texsurf_kernel *kernel;
        const texsurf_launch *launch =
            TEXSURF_LAUNCH(.extent = {1}, .flags = TEXSURF_LAUNCH_STRICT);
        const double_log *sent = double_start_log();
        ASSERT_OK(texsurf_module_get_kernel(module, cases[i].kernel, &kernel, &err));
        ASSERT_OK(texsurf_kernel_launch(kernel, launch, &cases[i].arg, 1, NULL, &err));
        ck_assert_mem_eq(sent->launch[0].job, cases[i].bytes, 2);
        ASSERT_RULE(texsurf_kernel_launch(kernel, launch, ARGS(texsurf_arg_u32(1)), NULL, &err),
                    ARG_SIZE);
        texsurf_kernel_release(kernel);
    }
    texsurf_module_release(module);
    texsurf_context_release(context);
}
END_TEST

#define EXACT(...) TEXSURF_REGION(.flags = TEXSURF_REGION_EXACT, __VA_ARGS__)

START_TEST(an_empty_exact_region_is_left_alone)
{
    texsurf_context *context = make_context(NULL);
    texsurf_array *array = counting_array(context, 0);
    texsurf_array *other = counting_array(context, 1);
    texsurf_image *image;
    texsurf_image *other_image;
    ASSERT_OK(texsurf_image_create_from_array(array, NULL, &image, &err));
    ASSERT_OK(texsurf_image_create_from_array(other, NULL, &other_image, &err));

    const texsurf_region *empty[] = {EXACT(.x = 3, .height = 2),
                                     EXACT(.y = PROBE_EDGE, .width = 2)};
    const double value[4] = {9};
    const double_log *sent = double_start_log();
    for (size_t i = 0; i < COUNT_OF(empty); i++) {
        ASSERT_OK(texsurf_array_clear(array, empty[i], value, NULL, &err));
        ASSERT_OK(texsurf_array_write(array, empty[i], NULL, NULL, &err));
        ASSERT_OK(texsurf_array_read_dlpack(array, empty[i], NULL, NULL, &err));
        ASSERT_OK(texsurf_array_copy(array, NULL, array, empty[i], NULL, &err));
        ASSERT_OK(texsurf_array_resample(array, empty[i], other, NULL, NULL, NULL, &err));
        ASSERT_RULE(texsurf_array_copy(array, empty[i], other, NULL, NULL, &err), COPY_EXTENT);
        ASSERT_OK(texsurf_image_clear(image, empty[i], value, &err));
        ASSERT_OK(texsurf_image_write(image, empty[i], NULL, &err));
        ASSERT_OK(texsurf_image_copy(image, NULL, other_image, empty[i], &err));
        ASSERT_OK(texsurf_image_resample(image, empty[i], other_image, NULL, NULL, &err));
    }
    ck_assert(sent->copies == 0 && sent->launches == 0);
    const uint32_t *texels = texsurf_image_get_data(image, 0);
    assert_counts(texels, PROBE_TEXELS, 0);

    ASSERT_RULE(texsurf_image_clear(image, EXACT(.x = PROBE_EDGE + 1), value, &err), REGION_BOUNDS);
    ASSERT_RULE(texsurf_image_clear(image, EXACT(.height = 99), value, &err), REGION_BOUNDS);
    ASSERT_RULE(texsurf_image_clear(image, TEXSURF_REGION(.flags = 2), value, &err), UNKNOWN_VALUE);
    /* Axes that the shape lacks need no count. */
    ASSERT_OK(texsurf_image_clear(image, EXACT(.x = 1, .width = 1, .height = 1), value, &err));
    ck_assert(texels[0] == 0 && texels[1] == 9 && texels[2] == 2);

    texsurf_image_release(other_image);
    texsurf_image_release(image);
    texsurf_array_release(other);
    texsurf_array_release(array);
    texsurf_context_release(context);
}
END_TEST

SUITE("conveniences")
{
    tcase_add_checked_fixture(tests, NULL, assert_books_closed);
    tcase_add_test(tests, pushes_nest_and_pops_must_match);
    tcase_add_test(tests, small_numbers_reach_the_driver_in_their_own_size);
    tcase_add_test(tests, an_empty_exact_region_is_left_alone);
}
