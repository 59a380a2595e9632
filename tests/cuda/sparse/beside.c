/* Pools and mappings beside a kernel that runs until it is let go, and beside a capture. */
#include "cuda/sparse/tiled.h"
#include "support/driver.h"

/* A call that waits for the kernel returns after this, and the test then fails. */
static const uint64_t PATIENCE_NANOSECONDS = 5000000000;

typedef struct scene {
    texsurf_context *context; /* It never stalls. */
    texsurf_stream *owners[3];
    CUstream ours, busy, captured;
    texsurf_kernel *hold;
    texsurf_buffer *pinned; /* The gate, and then texels. */
    volatile uint32_t *words;
} scene;

static scene open_scene(void)
{
    scene made = {.context =
                      make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL))};
    CUstream *handles[] = {&made.ours, &made.busy, &made.captured};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        made.owners[i] = make_stream(made.context, true);
        *handles[i] = texsurf_stream_get_handle(made.owners[i]);
    }
    made.hold = load_probe(gpu, "hold");
    made.pinned = make_buffer(made.context, TEXSURF_BUFFER_PINNED, 16);
    made.words = memset(texsurf_buffer_get_host(made.pinned), 0, 16);
    ASSERT_OK(texsurf_context_push(gpu, &err));
    ASSERT_OK(probe_launch(made.hold, 1, texsurf_arg_buffer(made.pinned),
                           texsurf_arg_u64(PATIENCE_NANOSECONDS), made.busy));
    return made;
}

static void close_scene(scene *made)
{
    ASSERT_OK(texsurf_context_pop(gpu, &err));
    for (size_t i = 0; i < COUNT_OF(made->owners); i++)
        texsurf_stream_release(made->owners[i]);
    texsurf_kernel_release(made->hold);
    texsurf_buffer_release(made->pinned);
    texsurf_context_release(made->context);
}

/* A capture forbids the question, unless this thread's mode is relaxed. */
static bool is_busy(CUstream stream)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    ASSERT_DRIVER(cuThreadExchangeStreamCaptureMode, &mode);
    CUresult result = DRIVER(cuStreamQuery)(stream);
    ASSERT_DRIVER(cuThreadExchangeStreamCaptureMode, &mode);
    return result == CUDA_ERROR_NOT_READY;
}

#define WITHOUT_WAIT(call)                                                                         \
    do {                                                                                           \
        ASSERT_OK(call);                                                                           \
        ck_assert_msg(is_busy(at.busy), "%s waited", #call);                                       \
    } while (0)

#define CORNER TEXSURF_REGION(.width = 1, .height = 1)
#define WORD(index) .buffer = at.pinned, .offset = sizeof(uint32_t) * (index)

START_TEST(nothing_waits_or_ruins_a_capture)
{
    scene at = open_scene();
    ASSERT_DRIVER(cuStreamBeginCapture, at.captured, CU_STREAM_CAPTURE_MODE_GLOBAL);
    for (int round = 0; round < 3; round++) {
        texsurf_array *array;
        texsurf_tile_pool *pool;
        WITHOUT_WAIT(texsurf_array_create_backed(at.context, DESC(2D, R32_UINT, 512, 512),
                                                 (texsurf_backing)(1 + _i % 2), &array, &err));
        WITHOUT_WAIT(texsurf_tile_pool_create(
            at.context, TEXSURF_TILE_POOL_DESC(.tiles = 16, .on_host = _i > 1), &pool, &err));
        ASSERT_RULE(texsurf_array_map(array, NULL, pool, 0, at.captured, &err), CAPTURE_MAPPING);
        WITHOUT_WAIT(texsurf_array_map(array, NULL, pool, 0, at.ours, &err));
        WITHOUT_WAIT(texsurf_array_map(array, NULL, pool, 16, at.ours, &err));
        WITHOUT_WAIT(texsurf_array_write(array, CORNER, TEXSURF_SOURCE(WORD(1)), at.ours, &err));
        if (round == 1 && texsurf_array_get_backing(array) == TEXSURF_BACKING_SPARSE)
            WITHOUT_WAIT(texsurf_array_unmap(array, NULL, at.ours, &err));
        WITHOUT_WAIT(texsurf_tile_pool_release_after(pool, at.ours, &err));
        WITHOUT_WAIT(texsurf_array_release_after(array, at.ours, &err));
        WITHOUT_WAIT(texsurf_stream_synchronize(at.context, at.ours, &err));
        WITHOUT_WAIT(texsurf_context_poll(at.context, &err));
        ck_assert_uint_eq(retired_objects(at.context), 1);
    }
    CUgraph graph;
    ASSERT_DRIVER(cuStreamEndCapture, at.captured, &graph);
    ASSERT_DRIVER(cuGraphDestroy, graph);
    at.words[0] = 1;
    close_scene(&at);
}
END_TEST

/* The pool is given back while all this still waits behind the kernel. */
START_TEST(mappings_keep_stream_order)
{
    scene at = open_scene();
    texsurf_array *array =
        make_backed(at.context, DESC(2D, R32_UINT, 128, 128), TEXSURF_BACKING_SPARSE);
    texsurf_tile_pool *pool = make_pool(at.context, 1);
    at.words[1] = at.words[3] = 77;
    WITHOUT_WAIT(texsurf_array_map(array, NULL, pool, 3, at.busy, &err));
    WITHOUT_WAIT(texsurf_array_write(array, CORNER, TEXSURF_SOURCE(WORD(1)), at.busy, &err));
    WITHOUT_WAIT(texsurf_array_unmap(array, NULL, at.busy, &err));
    WITHOUT_WAIT(texsurf_array_read(array, CORNER, TEXSURF_TARGET(WORD(3)), at.busy, &err));
    WITHOUT_WAIT(texsurf_array_map(array, NULL, pool, 3, at.busy, &err));
    WITHOUT_WAIT(texsurf_array_read(array, CORNER, TEXSURF_TARGET(WORD(2)), at.busy, &err));
    WITHOUT_WAIT(texsurf_tile_pool_release_after(pool, at.ours, &err));
    WITHOUT_WAIT(texsurf_stream_synchronize(at.context, at.ours, &err));
    WITHOUT_WAIT(texsurf_context_poll(at.context, &err));
    at.words[0] = 1;
    ASSERT_OK(texsurf_stream_synchronize(at.context, at.busy, &err));
    ck_assert_uint_eq(at.words[3], 0);
    ck_assert_uint_eq(at.words[2], 77);
    texsurf_array_release(array);
    close_scene(&at);
}
END_TEST

SUITE("beside")
{
    tcase_add_loop_test(tests, nothing_waits_or_ruins_a_capture, 0, 4);
    tcase_add_test(tests, mappings_keep_stream_order);
}
