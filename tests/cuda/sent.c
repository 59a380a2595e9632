#include "cuda/sent.h"

#include "cuda/runtime/assemble.h"

enum {
    MOST_OBJECTS = 256
};

texsurf_context *context;
CUstream stream;
const double_log *sent;

const unsigned access_of_shape[] = {
    [TEXSURF_SHAPE_1D] = TXS_ACCESS_LINE,
    [TEXSURF_SHAPE_2D] = TXS_ACCESS_PLANE,
    [TEXSURF_SHAPE_3D] = TXS_ACCESS_VOLUME,
    [TEXSURF_SHAPE_1D_LAYERED] = TXS_ACCESS_LINE_LAYERS,
    [TEXSURF_SHAPE_2D_LAYERED] = TXS_ACCESS_PLANE_LAYERS,
    [TEXSURF_SHAPE_CUBE] = TXS_ACCESS_PLANE_LAYERS,
    [TEXSURF_SHAPE_CUBE_LAYERED] = TXS_ACCESS_PLANE_LAYERS,
};

static texsurf_stream *stream_owner;
static struct made {
    texsurf_array *array;
    texsurf_texture *texture;
    texsurf_buffer *buffer;
} made[MOST_OBJECTS];
static size_t made_count;

static void set_up(void)
{
    context = make_context(NULL);
    stream_owner = make_stream(context, true);
    stream = texsurf_stream_get_handle(stream_owner);
    sent = double_start_log();
}

static void tear_down(void)
{
    while (made_count > 0) {
        const struct made *last = &made[--made_count];
        texsurf_array_release(last->array);
        texsurf_texture_release(last->texture);
        texsurf_buffer_release(last->buffer);
    }
    texsurf_stream_release(stream_owner);
    texsurf_context_release(context);
    assert_books_closed();
}

void add_sent_fixture(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
}

static void keep(struct made object)
{
    ck_assert_uint_lt(made_count, MOST_OBJECTS);
    made[made_count++] = object;
    double_start_log();
}

texsurf_array *new_array(const texsurf_array_desc *desc)
{
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(context, desc, &array, &err));
    keep((struct made){.array = array});
    return array;
}

texsurf_texture *new_texture(texsurf_array *array, const texsurf_sampler *sampler,
                             const texsurf_view *view)
{
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(array, sampler, view, &texture, &err));
    keep((struct made){.texture = texture});
    return texture;
}

texsurf_buffer *new_buffer(const texsurf_buffer_desc *desc)
{
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(context, desc, &buffer, &err));
    keep((struct made){.buffer = buffer});
    return buffer;
}

uint64_t new_memory(uint64_t bytes)
{
    return texsurf_buffer_get_address(new_buffer(TEXSURF_BUFFER_DESC(.size = bytes)));
}

void assert_bits(const void *got, const void *want, size_t size, const char *name, const char *file,
                 int line)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t words[2] = {0};
        size_t bytes = size - at < sizeof *words ? size - at : sizeof *words;
        memcpy(&words[0], (const char *)got + at, bytes);
        memcpy(&words[1], (const char *)want + at, bytes);
        if (words[0] != words[1])
            ck_abort_msg("%s:%d: %s has 0x%x at byte %zu, not 0x%x", file, line, name, words[0], at,
                         words[1]);
    }
}

const void *job_of(unsigned index, const char *kernel, size_t size)
{
    ck_assert_uint_lt(index, sent->launches);
    const double_launch *launch = &sent->launch[index];
    ck_assert_str_eq(launch->kernel, kernel);
    ck_assert_ptr_eq(launch->stream, stream);
    ck_assert_uint_eq(launch->job_bytes, size);
    return launch->job;
}

void assert_shape(unsigned index, const unsigned grid_and_block[2][3])
{
    for (int axis = 0; axis < 3; axis++) {
        ck_assert_uint_eq(sent->launch[index].grid[axis], grid_and_block[0][axis]);
        ck_assert_uint_eq(sent->launch[index].block[axis], grid_and_block[1][axis]);
    }
}

void assert_made_for(unsigned index, const unsigned choices[TXS_MAX_CHOICES])
{
    txs_builtin kernel = {.kernel = sent->launch[index].kernel};
    memcpy(kernel.choices, choices, sizeof kernel.choices);
    char *ptx;
    ASSERT_OK(txs_assemble(&kernel, &ptx, &err));
    ck_assert_msg(strcmp(ptx, sent->launch[index].ptx) == 0, "launch %u has other choices", index);
    free(ptx);
}

double_object object_of(uint64_t handle)
{
    double_object object = double_find_object(texsurf_context_get_handle(context), handle);
    ck_assert_msg(object.handle, "no texture or surface has the handle %#lx",
                  (unsigned long)handle);
    return object;
}

uint64_t surface_on(uint64_t handle, const texsurf_array *array, uint32_t level)
{
    CUDA_RESOURCE_DESC resource;
    cuCtxPushCurrent(texsurf_context_get_handle(context));
    ck_assert_int_eq(cuSurfObjectGetResourceDesc(&resource, handle), CUDA_SUCCESS);
    cuCtxPopCurrent(NULL);
    ck_assert_ptr_eq(resource.res.array.hArray, texsurf_array_get_handle(array, level));
    return handle;
}

void assert_sampler(const CUDA_TEXTURE_DESC *got, const CUDA_TEXTURE_DESC *want)
{
    ASSERT_FIELD(addressMode);
    ASSERT_FIELD(filterMode);
    ASSERT_FIELD(flags);
    ASSERT_FIELD(maxAnisotropy);
    ASSERT_FIELD(mipmapFilterMode);
    ASSERT_FIELD(mipmapLevelBias);
    ASSERT_FIELD(minMipmapLevelClamp);
    ASSERT_FIELD(maxMipmapLevelClamp);
    ASSERT_FIELD(borderColor);
    ASSERT_FIELD(reserved);
}
