/* The shape of a launch, its kinds of argument, and aliasing between levels. */
#include "subject.h"

static const char source[] =
    "#define KERNEL extern \"C\" __global__ void\n"
    "#include <texsurf/device.cuh>\n"
    "KERNEL visit(unsigned *cells, int3 size) {\n"
    "    int3 at = texsurf::thread_position();\n"
    "    if (at.x < size.x && at.y < size.y && at.z < size.z)\n"
    "        atomicAdd(&cells[(at.z * size.y + at.y) * size.x + at.x], 1);\n"
    "}\n"
    "KERNEL __launch_bounds__(48) bounded(unsigned *threads) {\n"
    "    *threads = blockDim.x * blockDim.y * blockDim.z;\n"
    "}\n"
    "KERNEL reverse(unsigned *words, unsigned count) {\n"
    "    __shared__ unsigned first[256];\n"
    "    extern __shared__ unsigned kept[];\n"
    "    first[threadIdx.x] = threadIdx.x;\n"
    "    for (unsigned i = threadIdx.x; i < count; i += 256) kept[i] = words[i];\n"
    "    __syncthreads();\n"
    "    for (unsigned i = first[255 - threadIdx.x]; i < count; i += 256)\n"
    "        words[i] = kept[count - 1 - i];\n"
    "}\n"
    "struct mixed { char c; double d; short s[3]; };\n"
    "KERNEL total(double *out, char c, long long l, float f, mixed m, unsigned u, double d) {\n"
    "    *out = c + l + double(f) + m.c + m.d + m.s[2] + u + d;\n"
    "}\n"
    "KERNEL shrink(cudaTextureObject_t in, cudaSurfaceObject_t out) {\n"
    "    surf2Dwrite(tex2DLod<float>(in, 0.5f, 0.5f, 0), out, 0, 0);\n"
    "}\n";

static texsurf_module *module;

static void set_up(void)
{
    module = compile_module(source);
}

static void tear_down(void)
{
    texsurf_module_release(module);
}

static texsurf_kernel *find(const char *name)
{
    return take_kernel(texsurf_module_retain(module), name);
}

START_TEST(an_extent_is_covered_once)
{
    texsurf_kernel *visit = find("visit");
    rng random = {2};
    for (int round = 0; round < 60; round++) {
        texsurf_launch launch = *TEXSURF_LAUNCH();
        for (int axis = 0; axis < 3; axis++) {
            launch.extent[axis] = random_between(&random, 1, round >> axis & 1 ? 70 : 2);
            launch.block[axis] = round % 3 ? 0 : random_between(&random, 1, 10);
        }
        const uint32_t *size = launch.extent;
        size_t count = (size_t)size[0] * size[1] * size[2];
        uint32_t *cells = calloc(count, sizeof *cells);
        texsurf_buffer *buffer = make_buffer(NULL, count * sizeof *cells);
        ASSERT_OK(texsurf_kernel_launch(
            visit, &launch,
            ARGS(texsurf_arg_buffer(buffer), texsurf_arg_bytes(size, sizeof launch.extent)), NULL,
            &err));
        ASSERT_OK(texsurf_buffer_read(buffer, 0, cells, count * sizeof *cells, NULL, &err));
        size_t once = 0;
        for (size_t i = 0; i < count; i++)
            once += cells[i] == 1;
        ck_assert_uint_eq(once, count);
        texsurf_buffer_release(buffer);
        free(cells);
    }
    texsurf_kernel_release(visit);
}
END_TEST

START_TEST(a_block_keeps_within_the_launch_bounds)
{
    texsurf_kernel *bounded = find("bounded");
    texsurf_buffer *buffer = make_buffer(NULL, sizeof(uint32_t));
    texsurf_arg arg = texsurf_arg_buffer(buffer);
    uint32_t threads;
    ASSERT_RULE(texsurf_kernel_launch(bounded, TEXSURF_LAUNCH(.grid = {1}, .block = {7, 7}), &arg,
                                      1, NULL, &err),
                LAUNCH_BLOCK);
    ASSERT_OK(
        texsurf_kernel_launch(bounded, TEXSURF_LAUNCH(.extent = {99, 99}), &arg, 1, NULL, &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 0, &threads, sizeof threads, NULL, &err));
    ck_assert_uint_eq(threads, 32);
    texsurf_buffer_release(buffer);
    texsurf_kernel_release(bounded);
}
END_TEST

START_TEST(all_shared_memory_can_be_had)
{
    const uint64_t limit =
        texsurf_profile_get_limit(texsurf_context_get_profile(gpu), TEXSURF_LIMIT_SHARED_BYTES);
    const uint32_t bytes = _i ? (uint32_t)limit - 1024 : 48 << 10;
    const uint32_t count = bytes / sizeof(uint32_t);
    uint32_t *words = random_bytes(&(rng){3}, bytes);
    uint32_t *reversed = malloc(bytes);
    texsurf_kernel *reverse = find("reverse");
    texsurf_buffer *buffer = make_buffer(words, bytes);
    texsurf_arg args[] = {texsurf_arg_buffer(buffer), texsurf_arg_u32(count)};

    texsurf_launch *launch = TEXSURF_LAUNCH(.grid = {1}, .block = {256}, .shared_bytes = bytes);
    ASSERT_OK(texsurf_kernel_launch(reverse, launch, args, 2, NULL, &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 0, reversed, bytes, NULL, &err));
    for (uint32_t i = 0; i < count; i++)
        reversed[i] ^= words[count - 1 - i];
    memset(words, 0, bytes);
    ck_assert_mem_eq(reversed, words, bytes);

    launch->shared_bytes = (uint32_t)limit - 1023;
    ASSERT_RULE(texsurf_kernel_launch(reverse, launch, args, 2, NULL, &err), LAUNCH_SHARED);
    texsurf_buffer_release(buffer);
    texsurf_kernel_release(reverse);
    free(reversed);
    free(words);
}
END_TEST

START_TEST(arguments_of_every_kind_arrive)
{
    const struct {
        char c;
        double d;
        short s[3];
    } mixed = {5, 0.125, {0, 0, -300}};
    const char c = 9;
    texsurf_kernel *total = find("total");
    texsurf_buffer *buffer = make_buffer(NULL, 2 * sizeof(double));
    texsurf_arg args[] = {texsurf_arg_buffer_at(buffer, sizeof(double)),
                          texsurf_arg_bytes(&c, 1),
                          texsurf_arg_i64(-(1LL << 40)),
                          texsurf_arg_f32(0.5F),
                          texsurf_arg_bytes(&mixed, sizeof mixed),
                          texsurf_arg_u32(4000000000U),
                          texsurf_arg_f64(0.25)};
    const texsurf_launch *one = TEXSURF_LAUNCH(.extent = {1});
    double sums[2];
    ASSERT_OK(texsurf_kernel_launch(total, one, args, COUNT_OF(args), NULL, &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 0, sums, sizeof sums, NULL, &err));
    ck_assert_double_eq(sums[0], 0);
    ck_assert_double_eq(sums[1], 9 - 0x1p40 + 0.5 + 5 + 0.125 - 300 + 4e9 + 0.25);

    args[0] = texsurf_arg_buffer_at(buffer, sizeof sums + 1);
    ASSERT_RULE(texsurf_kernel_launch(total, one, args, COUNT_OF(args), NULL, &err), ARG_OFFSET);
    args[0] = texsurf_arg_stand_in(TEXSURF_STAND_IN(.kind = TEXSURF_STAND_IN_BUFFER));
    ASSERT_RULE(texsurf_kernel_launch(total, one, args, COUNT_OF(args), NULL, &err), ARG_KIND);
    texsurf_buffer_release(buffer);
    texsurf_kernel_release(total);
}
END_TEST

/* Textures on a chain of four levels, and the levels that each can read. */
static const struct {
    texsurf_mip_filter mip_filter;
    uint32_t level;
    uint32_t levels;
    float min_lod;
    float max_lod;
    uint32_t shown;
} chains[] = {
    {.shown = 0x1},
    {.level = 2, .shown = 0x4},
    {TEXSURF_MIP_FILTER_LINEAR, .shown = 0xF},
    {TEXSURF_MIP_FILTER_LINEAR, .level = 1, .levels = 2, .shown = 0x6},
    {TEXSURF_MIP_FILTER_LINEAR, .max_lod = 1, .shown = 0x3},
    {TEXSURF_MIP_FILTER_LINEAR, .min_lod = 1.5F, .max_lod = 1.5F, .shown = 0x6},
};

static bool refuses_alias(texsurf_kernel *kernel, texsurf_arg in, texsurf_arg out, uint32_t flags)
{
    texsurf_status status = texsurf_kernel_launch(
        kernel, TEXSURF_LAUNCH(.extent = {1}, .flags = flags), ARGS(in, out), NULL, &err);
    ck_assert_msg(status == TEXSURF_OK || err.rule == TEXSURF_RULE_ARG_ALIAS, "%s", err.message);
    return status != TEXSURF_OK;
}

START_TEST(only_a_level_that_is_shown_is_an_alias)
{
    texsurf_kernel *shrink = find("shrink");
    texsurf_array *array;
    texsurf_texture *texture;
    ASSERT_OK(texsurf_array_create(gpu,
                                   TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                      .format = TEXSURF_FORMAT_R32F, .width = 8,
                                                      .height = 8, .levels = 4),
                                   &array, &err));
    ASSERT_OK(texsurf_texture_create(
        array,
        TEXSURF_SAMPLER(.mip_filter = chains[_i].mip_filter, .normalized = 1,
                        .min_lod = chains[_i].min_lod, .max_lod = chains[_i].max_lod),
        TEXSURF_VIEW(.level = chains[_i].level, .levels = chains[_i].levels), &texture, &err));

    for (uint32_t level = 0; level < 4; level++) {
        texsurf_surface *surface;
        ASSERT_OK(texsurf_surface_create(array, level, &surface, &err));
        texsurf_arg in = texsurf_arg_texture(texture);
        texsurf_arg out = texsurf_arg_surface(surface);
        bool shown = chains[_i].shown >> level & 1;
        ck_assert_int_eq(refuses_alias(shrink, in, out, 0), shown);
        ck_assert_int_eq(refuses_alias(shrink,
                                       texsurf_arg_handle(texsurf_texture_get_handle(texture)),
                                       texsurf_arg_handle(texsurf_surface_get_handle(surface)), 0),
                         shown);
        ck_assert(!refuses_alias(shrink, in, out, TEXSURF_LAUNCH_ALLOW_ALIASING));
        ck_assert(!refuses_alias(shrink, in, out, TEXSURF_LAUNCH_UNCHECKED));
        texsurf_surface_release(surface);
    }
    texsurf_texture_release(texture);
    texsurf_array_release(array);
    texsurf_kernel_release(shrink);
}
END_TEST

/* After a collect, the new texture is likely to get the old one's address and handle. */
START_TEST(a_launch_like_the_last_is_still_checked)
{
    static const float texels[CELLS];
    texsurf_kernel *shrink = find("shrink");
    const texsurf_launch *one = TEXSURF_LAUNCH(.extent = {1});
    subject out = make_subject(gpu, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, texels);
    for (int round = 0; round < 6; round++) {
        bool right = round % 2 == 0;
        subject in = make_subject(gpu, TEXSURF_SHAPE_2D,
                                  right ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_R32_UINT, texels);
        texsurf_arg args[] = {texsurf_arg_texture(in.texture), texsurf_arg_surface(out.surface)};
        for (int repeat = 0; repeat < 2; repeat++)
            ck_assert_int_eq(texsurf_kernel_launch(shrink, one, args, 2, NULL, &err) == TEXSURF_OK,
                             right);
        ASSERT_RULE(texsurf_kernel_launch(shrink, one, args, 1, NULL, &err), ARG_COUNT);
        args[0] = texsurf_arg_texture(out.texture);
        ASSERT_RULE(texsurf_kernel_launch(shrink, one, args, 2, NULL, &err), ARG_ALIAS);
        release_subject(&in);
        ASSERT_OK(texsurf_context_collect(gpu, &err));
    }
    release_subject(&out);
    texsurf_kernel_release(shrink);
}
END_TEST

SUITE("launches")
{
    tcase_add_unchecked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_extent_is_covered_once);
    tcase_add_test(tests, a_block_keeps_within_the_launch_bounds);
    tcase_add_loop_test(tests, all_shared_memory_can_be_had, 0, 2);
    tcase_add_test(tests, a_launch_like_the_last_is_still_checked);
    tcase_add_test(tests, arguments_of_every_kind_arrive);
    tcase_add_loop_test(tests, only_a_level_that_is_shown_is_an_alias, 0, COUNT_OF(chains));
}
