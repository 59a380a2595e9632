/* Devices and drivers that lack memory pools, or cannot load the library's kernels. */
#include "cuda/sent.h"

enum {
    EDGE = 1024,
    TEXELS = EDGE * EDGE
};

static const struct refusal {
    const char *pose;
    CUresult result;
    texsurf_status status;
    const char *remedy;
} refusals[] = {
    {"", CUDA_ERROR_UNSUPPORTED_PTX_VERSION, TEXSURF_E_OLD_DRIVER, "upgrade the driver"},
    {"", CUDA_ERROR_JIT_COMPILATION_DISABLED, TEXSURF_E_UNSUPPORTED, "unset CUDA_DISABLE_PTX_JIT"},
    {"", CUDA_ERROR_JIT_COMPILER_NOT_FOUND, TEXSURF_E_UNSUPPORTED, "libnvidia-ptxjitcompiler"},
    {"kepler", CUDA_SUCCESS, TEXSURF_E_UNSUPPORTED, "and the GPU has 3.0"},
};

/* The double runs no kernels, so whatever arrives went by the driver. */
static void assert_holds(texsurf_array *array, const unsigned char *want, size_t period)
{
    static unsigned char got[4 * TEXELS];
    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.host = got, .size = sizeof got),
                                 stream, &err));
    for (size_t at = 0; at < sizeof got; at += period) {
        if (memcmp(got + at, want, period) != 0)
            ck_abort_msg("the texels differ from byte %zu on", at);
    }
}

/* Each of four calls is in turn the one that finds out. */
START_TEST(copies_go_on_without_kernels)
{
    const struct refusal *refusal = &refusals[_i / 4];
    setenv("DRIVER_DOUBLE", refusal->pose, 1);
    texsurf_context *lesser = make_context(NULL);
    double_plan((double_fault){refusal->result, "cuModuleLoadDataEx", .lasting = true});
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(lesser,
                                   TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                      .format = TEXSURF_FORMAT_RGBA8, .width = EDGE,
                                                      .height = EDGE, .levels = 2),
                                   &array, &err));
    rng rng = {(uint64_t)_i};
    unsigned char *bytes = random_bytes(&rng, 4 * TEXELS);
    unsigned char *opaque = random_bytes(&rng, 4 * TEXELS);
    for (size_t i = 0; i < 4 * TEXELS; i++)
        opaque[i] = i % 4 == 3 ? 0xFF : bytes[i / 4 * 3 + i % 4];
    texsurf_buffer *buffer = new_buffer(TEXSURF_BUFFER_DESC(.size = 4 * TEXELS));
    ASSERT_OK(texsurf_buffer_write(buffer, 0, bytes, 4 * TEXELS, stream, &err));

    const texsurf_source *sources[] = {
        TEXSURF_SOURCE(.buffer = buffer), TEXSURF_SOURCE(.buffer = buffer, .channels = 3),
        TEXSURF_SOURCE(.host = bytes, .size = 3 * TEXELS, .channels = 3)};
    for (int call = _i % 4; call < 4; call++) {
        err = (texsurf_error){0};
        ASSERT_OK(call < 3
                      ? texsurf_array_write(array, NULL, sources[call], stream, &err)
                      : texsurf_array_clear(array, NULL, (double[]){0, 0.2, 0.4, 1}, stream, &err));
        ck_assert_str_eq(err.message, "");
        if (call < 3)
            assert_holds(array, call ? opaque : bytes, 4 * TEXELS);
    }
    assert_holds(array, (const unsigned char[]){0, 51, 102, 255}, 4);
    ASSERT_FAILS(texsurf_array_generate_mips(array, NULL, stream, &err), refusal->status,
                 refusal->remedy);

    cuCtxPushCurrent(texsurf_context_get_handle(context));
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    ASSERT_OK(texsurf_array_clear(array, NULL, NULL, stream, &err));
    ck_assert_int_eq(cuStreamEndCapture(stream, &(CUgraph){0}), CUDA_SUCCESS);
    cuCtxPopCurrent(NULL);
    free(bytes);
    free(opaque);
    texsurf_array_release(array);
    texsurf_context_release(lesser);
}
END_TEST

/* Such blocks pass through memory with the columns before them, which the clear must spare. */
START_TEST(far_blocks_are_cleared_without_kernels)
{
    enum {
        BLOCK = 16,
        COLUMNS = 4100,
        FIRST = 4097,
        ROWS = 4
    };
    static unsigned char want[ROWS][COLUMNS][BLOCK], got[sizeof want];
    double_plan(
        (double_fault){CUDA_ERROR_JIT_COMPILATION_DISABLED, "cuModuleLoadDataEx", .lasting = true});
    texsurf_array *array = ARRAY(2D_LAYERED, BC7, 4 * COLUMNS, 8, .layers = 2, .levels = 2);
    random_fill(&(rng){1}, want, sizeof want);
    ASSERT_OK(texsurf_array_write(array, NULL, TEXSURF_SOURCE(.host = want, .size = sizeof want),
                                  stream, &err));
    ASSERT_OK(texsurf_array_clear(array, TEXSURF_REGION(.x = 4 * FIRST), NULL, stream, &err));
    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.host = got, .size = sizeof got),
                                 stream, &err));
    for (int row = 0; row < ROWS; row++)
        memset(want[row][FIRST], 0, (COLUMNS - FIRST) * BLOCK);
    ck_assert(memcmp(got, want, sizeof want) == 0);
}
END_TEST

START_TEST(temporary_memory_needs_no_pool)
{
    setenv("DRIVER_DOUBLE", "poolless", 1);
    texsurf_array *blocks = ARRAY(2D, BC1, 8, 8);
    texsurf_array *array = ARRAY(2D, R32F, 8, 8);
    texsurf_texture *texture = new_texture(array, NULL, NULL);
    float values[4] = {0};
    const texsurf_target *target = TEXSURF_TARGET(.host = values, .size = sizeof values);
    ASSERT_OK(texsurf_texture_sample(texture, TEXSURF_BATCH(.count = 1),
                                     TEXSURF_SOURCE(.host = values, .size = 8), target, stream,
                                     &err));
    ASSERT_OK(texsurf_array_resample_to_memory(
        target, TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 2, .height = 2), array, NULL,
        NULL, stream, &err));
    ASSERT_OK(texsurf_array_clear(blocks, NULL, NULL, stream, &err));
    ck_assert_uint_eq(sent->launches, 3);
    ck_assert_uint_eq(double_calls("cuMemAlloc_v2"), 4);
    ck_assert_uint_eq(double_calls("cuMemFree_v2"), 4);

    cuCtxPushCurrent(texsurf_context_get_handle(context));
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    ASSERT_OK(texsurf_array_clear(blocks, NULL, NULL, stream, &err));
    CUgraph graph;
    ck_assert_int_eq(cuStreamEndCapture(stream, &graph), CUDA_SUCCESS);
    cuGraphDestroy(graph);
    cuCtxPopCurrent(NULL);
}
END_TEST

SUITE("lesser-devices")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, copies_go_on_without_kernels, 0, 4 * COUNT_OF(refusals));
    tcase_add_test(tests, far_blocks_are_cleared_without_kernels);
    tcase_add_test(tests, temporary_memory_needs_no_pool);
}
