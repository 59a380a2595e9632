/* Loading kernels ahead of their work, and what is refused until then. */
#include "cuda/guest/host.h"

enum {
    SIDE = 1024,
    BYTES = SIDE * SIDE * 4
};

typedef struct scene {
    host host;
    texsurf_array *chain;
    texsurf_array *small;
    texsurf_buffer *texels;
    texsurf_kernel *peek;
    unsigned char *pageable;
} scene;

static scene open_scene(void)
{
    scene made = {open_host(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL)),
                  .pageable = calloc(1, BYTES)};
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA8,
                            .width = SIDE, .height = SIDE, .levels = TEXSURF_LEVELS_ALL);
    ASSERT_OK(texsurf_array_create(made.host.context, &desc, &made.chain, &err));
    desc.width = desc.height = 100;
    ASSERT_OK(texsurf_array_create(made.host.context, &desc, &made.small, &err));
    made.texels = make_buffer(made.host.context, TEXSURF_BUFFER_DEVICE, BYTES);
    return made;
}

static void close_scene(scene *scene)
{
    free(scene->pageable);
    texsurf_kernel_release(scene->peek);
    texsurf_buffer_release(scene->texels);
    texsurf_array_release(scene->small);
    texsurf_array_release(scene->chain);
    close_host(&scene->host);
}

static texsurf_status do_one(scene *scene, int kind, CUstream stream)
{
    const texsurf_extent *extent =
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RGBA8, .width = 50, .height = 50);
    switch (kind) {
    case 0:
        return texsurf_array_write(scene->chain, NULL, TEXSURF_SOURCE(.buffer = scene->texels),
                                   stream, &err);
    case 1:
        return texsurf_buffer_clear(scene->texels, 0, 1, BYTES, stream, &err);
    case 2:
        return texsurf_array_write(
            scene->chain, NULL,
            TEXSURF_SOURCE(.host = scene->pageable, .size = BYTES, .channels = 3), stream, &err);
    case 3:
        return texsurf_array_generate_mips(scene->chain, NULL, stream, &err);
    case 4:
        return texsurf_array_generate_mips(scene->small, NULL, stream, &err);
    case 5:
        return texsurf_array_clear(scene->small, NULL, NULL, stream, &err);
    default:
        return texsurf_array_resample_to_memory(
            TEXSURF_TARGET(.host = scene->pageable, .size = BYTES), extent, scene->small, NULL,
            NULL, stream, &err);
    }
}

enum {
    KINDS_WITHOUT_KERNELS = 2,
    KINDS = 7
};

static texsurf_status do_all(void *user, CUstream stream, texsurf_error *failure)
{
    (void)failure;
    scene *scene = user;
    if (!scene->peek)
        scene->peek = load_probe(scene->host.context, "peek");
    for (int kind = 0; kind < KINDS; kind++)
        ASSERT_OK(do_one(scene, kind, stream));
    return probe_launch(scene->peek, 1, texsurf_arg_handle(0), texsurf_arg_pointer(0), stream);
}

START_TEST(what_needs_a_load_is_refused_unless_the_driver_can_do_it)
{
    scene scene = open_scene();
    start_long_kernel(&scene.host);
    for (int kind = 0; kind < KINDS_WITHOUT_KERNELS; kind++)
        ASSERT_OK(do_one(&scene, kind, scene.host.ours));
    for (int kind = KINDS_WITHOUT_KERNELS; kind < KINDS; kind++) {
        ASSERT_RULE(do_one(&scene, kind, scene.host.ours), WOULD_STALL);
        ASSERT_SAYS("texsurf_context_preload");
    }
    ASSERT_RULE(probe_load(scene.host.context, "peek", &scene.peek), WOULD_STALL);
    assert_undisturbed(&scene.host);
    close_scene(&scene);
}
END_TEST

START_TEST(a_preload_moves_nothing_and_loads_once)
{
    scene scene = open_scene();
    const double_log *sent = double_start_log();
    memset(scene.pageable, 7, BYTES);
    for (int i = 0; i < 2; i++)
        ASSERT_OK(texsurf_context_preload(scene.host.context, do_all, &scene, &err));
    ck_assert(sent->launches == 0 && sent->copies == 0 && scene.pageable[0] == 7);
    ck_assert_uint_eq(double_calls("cuModuleLoadDataEx"), 2); /* The caller's, and ours. */

    start_long_kernel(&scene.host);
    start_capture(&scene.host);
    ASSERT_OK(do_all(&scene, scene.host.ours, &err));
    ck_assert_uint_gt(sent->launches, KINDS);
    assert_undisturbed(&scene.host);

    /* The joined text is PTX, in which each kernel has a name of its own. */
    texsurf_ptx *ptx;
    ASSERT_OK(texsurf_ptx_read(sent->launch[0].ptx, strlen(sent->launch[0].ptx), &ptx, &err));
    ck_assert_ptr_nonnull(texsurf_ptx_get_signature(ptx, KINDS - 2));
    texsurf_ptx_release(ptx);
    close_scene(&scene);
}
END_TEST

static texsurf_status fail_late(void *user, CUstream stream, texsurf_error *failure)
{
    scene *scene = user;
    ASSERT_OK(do_one(scene, 3, stream));
    return texsurf_array_clear(scene->small, TEXSURF_REGION(.x = 100), NULL, stream, failure);
}

START_TEST(work_that_fails_loads_nothing)
{
    scene scene = open_scene();
    ASSERT_RULE(texsurf_context_preload(scene.host.context, fail_late, &scene, &err),
                REGION_BOUNDS);
    ck_assert_uint_eq(double_calls("cuModuleLoadDataEx"), 0);
    close_scene(&scene);
}
END_TEST

SUITE("preload")
{
    tcase_add_checked_fixture(tests, NULL, assert_books_closed);
    tcase_add_test(tests, what_needs_a_load_is_refused_unless_the_driver_can_do_it);
    tcase_add_test(tests, a_preload_moves_nothing_and_loads_once);
    tcase_add_test(tests, work_that_fails_loads_nothing);
}
