/* Work is captured in the strictest mode, in a new context where everything is a first use. */
#include "cuda/copy/layouts.h"

#include "cuda/runtime/driver.h"
#include "support/driver.h"
#include "support/tensor.h"

static texsurf_context *context;
static texsurf_stream *owner;
static CUstream stream;
static CUgraphExec instance;

static void set_up(void)
{
    ASSERT_OK(texsurf_context_create(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE),
                                     &context, &err));
    ASSERT_OK(texsurf_stream_create(context, NULL, &owner, &err));
    stream = texsurf_stream_get_handle(owner);
    ck_assert_int_eq(txs_cu.ctx_push(texsurf_context_get_handle(context)), CUDA_SUCCESS);
}

static void tear_down(void)
{
    CUcontext popped;
    DRIVER(cuGraphExecDestroy)(instance);
    txs_cu.ctx_pop(&popped);
    texsurf_stream_release(owner);
    texsurf_context_release(context);
}

static void begin_capture(void)
{
    ck_assert_int_eq(DRIVER(cuStreamBeginCapture)(stream, CU_STREAM_CAPTURE_MODE_GLOBAL),
                     CUDA_SUCCESS);
}

static void end_capture(void)
{
    CUgraph captured;
    ck_assert_int_eq(DRIVER(cuStreamEndCapture)(stream, &captured), CUDA_SUCCESS);
    ck_assert_int_eq(DRIVER(cuGraphInstantiateWithFlags)(&instance, captured, 0), CUDA_SUCCESS);
    DRIVER(cuGraphDestroy)(captured);
}

static void replay(void)
{
    ck_assert_int_eq(DRIVER(cuGraphLaunch)(instance, stream), CUDA_SUCCESS);
    ASSERT_OK(texsurf_stream_synchronize(context, stream, &err));
}

START_TEST(write_clear_mips_and_sample)
{
    enum {
        WIDTH = 1024,
        HEIGHT = 300,
        BYTES = WIDTH * HEIGHT * 4
    };
    rng rng = {1};
    twins twins = random_twins(
        &rng, context,
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA8_UINT,
                           .width = WIDTH, .height = HEIGHT, .levels = TEXSURF_LEVELS_ALL));
    texsurf_buffer *texels;
    texsurf_buffer *rows;
    texsurf_texture *last;
    ASSERT_OK(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = BYTES), &texels, &err));
    ASSERT_OK(texsurf_buffer_create(
        context, TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PINNED, .size = 24), &rows, &err));
    ASSERT_OK(texsurf_texture_create(twins.array, NULL, TEXSURF_VIEW(.level = 10), &last, &err));
    uint32_t *row = memset(texsurf_buffer_get_host(rows), 0, 24);
    const texsurf_region *corner = TEXSURF_REGION(.x = 501, .y = 99);
    const double colour[] = {9, 99, 199, 255};

    begin_capture();
    ASSERT_OK(
        texsurf_array_write(twins.array, NULL, TEXSURF_SOURCE(.buffer = texels), stream, &err));
    ASSERT_OK(texsurf_array_clear(twins.array, corner, colour, stream, &err));
    ASSERT_OK(texsurf_array_generate_mips(twins.array, NULL, stream, &err));
    ASSERT_OK(texsurf_texture_sample(last, TEXSURF_BATCH(.count = 1),
                                     TEXSURF_SOURCE(.buffer = rows),
                                     TEXSURF_TARGET(.buffer = rows, .offset = 8), stream, &err));
    end_capture();
    assert_alike(&twins, "a capture, which runs nothing");

    for (int round = 0; round < 2; round++) {
        void *first = texsurf_image_get_data(twins.image, 0);
        random_fill(&rng, first, BYTES);
        ASSERT_OK(texsurf_buffer_write(texels, 0, first, BYTES, stream, &err));
        replay();
        ASSERT_OK(texsurf_image_clear(twins.image, corner, colour, &err));
        ASSERT_OK(texsurf_image_generate_mips(twins.image, NULL, &err));
        assert_alike(&twins, "a replay");
        for (int channel = 0; channel < 4; channel++)
            ck_assert_uint_eq(row[2 + channel], texel_at(twins.image, 10, 0, 0, 0)[channel]);
    }
    texsurf_texture_release(last);
    texsurf_buffer_release(rows);
    texsurf_buffer_release(texels);
    release_twins(&twins);
}
END_TEST

/* The spline passes through the texels, so scaling it to the same size gives them back. */
START_TEST(prefilter_and_resample)
{
    rng rng = {3};
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_R8, .width = 33,
                            .height = 20, .depth = 9);
    twins source = random_twins(&rng, context, &desc);
    twins target = random_twins(&rng, context, &desc);
    const texsurf_sampler *cubic = TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC);
    texsurf_array *coefficients;
    desc.format = TEXSURF_FORMAT_R32F;
    ASSERT_OK(texsurf_array_create(context, &desc, &coefficients, &err));

    float pageable;
    begin_capture();
    ASSERT_OK(texsurf_array_prefilter(coefficients, source.array, cubic, NULL, stream, &err));
    ASSERT_RULE(
        texsurf_array_resample_to_memory(TEXSURF_TARGET(.host = &pageable, .size = sizeof pageable),
                                         TEXSURF_EXTENT(.format = desc.format, .width = 1),
                                         coefficients, cubic, NULL, stream, &err),
        CAPTURE_PAGEABLE);
    ASSERT_OK(texsurf_array_resample(target.array, NULL, coefficients, cubic, NULL, stream, &err));
    end_capture();
    assert_alike(&target, "a capture, which runs nothing");

    for (int round = 0; round < 2; round++) {
        random_fill(&rng, texsurf_image_get_data(target.image, 0),
                    texsurf_image_get_size(target.image));
        ASSERT_OK(texsurf_array_write_image(source.array, target.image, stream, &err));
        replay();
        assert_alike(&target, "a replay");
    }
    texsurf_array_release(coefficients);
    release_twins(&target);
    release_twins(&source);
}
END_TEST

static texsurf_kernel *compile_adder(void)
{
    static const char source[] =
        "extern \"C\" __global__ void add(cudaTextureObject_t in, cudaSurfaceObject_t out, int n)\n"
        "{\n"
        "    int x = threadIdx.x, y = blockIdx.x;\n"
        "    surf2Dwrite(tex2D<unsigned>(in, x, y) + n, out, 4 * x, y);\n"
        "}\n";
    texsurf_module *module;
    texsurf_kernel *kernel;
    ASSERT_OK(
        texsurf_module_compile(context, TEXSURF_PROGRAM_DESC(.source = source), &module, &err));
    ASSERT_OK(texsurf_module_get_kernel(module, "add", &kernel, &err));
    texsurf_module_release(module);
    return kernel;
}

/* The launch has what makes it call the driver: a bare handle, and much shared memory. */
START_TEST(a_tensor_a_launch_and_an_array_copy)
{
    enum {
        SIZE = 512,
        ADDED = 77
    };
    rng rng = {4};
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R32_UINT,
                           .width = SIZE, .height = SIZE);
    twins in = random_twins(&rng, context, desc);
    twins out = random_twins(&rng, context, desc);
    texsurf_kernel *kernel = compile_adder();
    texsurf_buffer *columns;
    texsurf_texture *texture;
    texsurf_surface *surface;
    static uint32_t values[SIZE][SIZE];
    ASSERT_OK(
        texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = sizeof values), &columns, &err));
    ASSERT_OK(texsurf_texture_create(in.array, NULL, NULL, &texture, &err));
    ASSERT_OK(texsurf_surface_create(out.array, 0, &surface, &err));
    const txs_dl_tensor *tensor =
        TENSOR(texsurf_buffer_get_address(columns), CUDA, UINT, 32, SHAPE(SIZE, SIZE));
    const texsurf_launch *launch =
        TEXSURF_LAUNCH(.grid = {SIZE}, .block = {SIZE}, .shared_bytes = 50 << 10);
    texsurf_arg args[] = {texsurf_arg_handle(texsurf_texture_get_handle(texture)),
                          texsurf_arg_surface(surface), texsurf_arg_i32(ADDED)};

    begin_capture();
    ASSERT_OK(texsurf_array_write_dlpack(
        in.array, NULL, TEXSURF_DLPACK(.tensor = tensor, .axes = "xy"), stream, &err));
    ASSERT_RULE(texsurf_kernel_launch(kernel, launch, args, 2, stream, &err), ARG_COUNT);
    ASSERT_OK(texsurf_kernel_launch(kernel, launch, args, 3, stream, &err));
    ASSERT_OK(texsurf_array_copy(in.array, NULL, out.array, NULL, stream, &err));
    end_capture();
    assert_alike(&out, "a capture, which runs nothing");

    for (int round = 0; round < 2; round++) {
        random_fill(&rng, values, sizeof values);
        ASSERT_OK(texsurf_buffer_write(columns, 0, values, sizeof values, stream, &err));
        replay();
        uint32_t *expected = texsurf_image_get_data(in.image, 0);
        for (int i = 0; i < SIZE * SIZE; i++)
            expected[i] = values[i % SIZE][i / SIZE] + ADDED;
        assert_alike(&in, "a replay");
    }
    texsurf_surface_release(surface);
    texsurf_texture_release(texture);
    texsurf_buffer_release(columns);
    texsurf_kernel_release(kernel);
    release_twins(&out);
    release_twins(&in);
}
END_TEST

/* Blocks have no surface, so scrambled ones go through temporary memory within the graph. */
START_TEST(a_staged_copy_and_one_that_cannot_be_captured)
{
    rng rng = {2};
    twins twins =
        random_twins(&rng, context,
                     TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_BC3,
                                        .width = 40, .height = 28));
    const uint32_t count[] = {10, 7, 1};
    memory device = random_memory(&rng, context, TEXSURF_FORMAT_BC3, count, DEVICE, SCRAMBLED);
    memory pageable = random_memory(&rng, context, TEXSURF_FORMAT_BC3, count, PAGEABLE, TIGHT);

    begin_capture();
    ASSERT_RULE(texsurf_array_write(twins.array, NULL, &pageable.source, stream, &err),
                CAPTURE_PAGEABLE);
    ASSERT_OK(texsurf_array_write(twins.array, NULL, &device.source, stream, &err));
    end_capture();
    replay();
    replay();

    FOR_EACH_PLACE (at, count)
        model_write(texel_at(twins.image, 0, at[0], at[1], 0), TEXSURF_FORMAT_BC3, &device, at);
    assert_alike(&twins, "a replay");
    release_memory(&device);
    release_memory(&pageable);
    release_twins(&twins);
}
END_TEST

SUITE("graphs")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, write_clear_mips_and_sample);
    tcase_add_test(tests, prefilter_and_resample);
    tcase_add_test(tests, a_tensor_a_launch_and_an_array_copy);
    tcase_add_test(tests, a_staged_copy_and_one_that_cannot_be_captured);
}
