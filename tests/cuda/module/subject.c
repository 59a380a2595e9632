#include "subject.h"

#include "cuda/module/jit.h"

enum {
    SLICE_BYTES = sizeof(float[EDGE][EDGE]),
    ALL_BYTES = sizeof(float[CELLS])
};

static texsurf_texture *make_memory_texture(texsurf_context *context, bool pitched,
                                            texsurf_format format, const float *texels)
{
    texsurf_buffer *buffer;
    texsurf_texture *texture;
    ASSERT_OK(
        texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = ALL_BYTES), &buffer, &err));
    ASSERT_OK(texsurf_buffer_write(buffer, 0, texels, ALL_BYTES, NULL, &err));
    if (pitched)
        ASSERT_OK(texsurf_texture_create_pitched(
            context,
            TEXSURF_PITCHED_DESC(.format = format, .buffer = buffer, .width = EDGE, .height = EDGE),
            NULL, &texture, &err));
    else
        ASSERT_OK(texsurf_texture_create_linear(
            context, TEXSURF_LINEAR_DESC(.format = format, .buffer = buffer), &texture, &err));
    texsurf_buffer_release(buffer);
    return texture;
}

subject make_subject(texsurf_context *context, uint32_t shape, texsurf_format format,
                     const float texels[CELLS])
{
    static const uint32_t slices[] = {1, 1, 1, SLICES, SLICES, SLICES, 6, SLICES, 1};
    bool is_line = !shape || shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED;
    subject made = {.rows = is_line ? 1 : EDGE, .slices = slices[shape]};
    if (shape == TEXSURF_SHAPE_NONE || shape == PITCHED) {
        made.texture = make_memory_texture(context, shape == PITCHED, format, texels);
        return made;
    }

    bool is_volume = shape == TEXSURF_SHAPE_3D;
    uint32_t layers = shape >= TEXSURF_SHAPE_CUBE ? made.slices / 6 : made.slices;
    ASSERT_OK(texsurf_array_create(
        context,
        TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .width = EDGE, .height = made.rows,
                           .depth = is_volume ? SLICES : 1, .layers = is_volume ? 1 : layers),
        &made.array, &err));
    ASSERT_OK(texsurf_array_write(
        made.array, NULL,
        TEXSURF_SOURCE(.host = texels, .size = ALL_BYTES, .stride_z = SLICE_BYTES), NULL, &err));
    ASSERT_OK(texsurf_texture_create(made.array, NULL, NULL, &made.texture, &err));
    ASSERT_OK(texsurf_surface_create(made.array, 0, &made.surface, &err));
    return made;
}

void read_subject(const subject *made, float texels[CELLS])
{
    ASSERT_OK(texsurf_array_read(
        made->array, NULL,
        TEXSURF_TARGET(.host = texels, .size = ALL_BYTES, .stride_z = SLICE_BYTES), NULL, &err));
}

void release_subject(subject *made)
{
    texsurf_surface_release(made->surface);
    texsurf_texture_release(made->texture);
    texsurf_array_release(made->array);
}

bool has_cell(const subject *made, uint32_t cell)
{
    return cell / EDGE % EDGE < made->rows && cell / (EDGE * EDGE) < made->slices;
}

texsurf_kernel *take_kernel(texsurf_module *module, const char *name)
{
    texsurf_kernel *kernel;
    ASSERT_OK(texsurf_module_get_kernel(module, name, &kernel, &err));
    texsurf_module_release(module);
    return kernel;
}

texsurf_kernel *load_kernel(const char *ptx, const char *name)
{
    texsurf_module *module;
    ASSERT_OK(texsurf_module_load(gpu, ptx, strlen(ptx), &module, &err));
    return take_kernel(module, name);
}

texsurf_module *compile_module(const char *source)
{
    texsurf_module *module;
    ASSERT_OK(texsurf_module_compile(gpu, TEXSURF_PROGRAM_DESC(.source = source), &module, &err));
    return module;
}

texsurf_buffer *make_buffer(const void *data, size_t size)
{
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(gpu, TEXSURF_BUFFER_DESC(.size = size), &buffer, &err));
    ASSERT_OK(data ? texsurf_buffer_write(buffer, 0, data, size, NULL, &err)
                   : texsurf_buffer_clear(buffer, 0, 0, size, NULL, &err));
    return buffer;
}

uint32_t gpu_architecture(void)
{
    return txs_context_architecture(gpu);
}
