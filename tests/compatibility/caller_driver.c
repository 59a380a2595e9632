/* Objects on a GPU. The driver double runs no kernels, so only copies have results to print. */
#include "caller.h"

#include <dlfcn.h>

static texsurf_context *context;
static struct CUstream_st *queue;

static texsurf_array *use_array(void)
{
    texsurf_image *image = create_random_image(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA8, .width = 16,
                           .height = 8, .levels = 3));
    texsurf_array *array;
    CALL(array_create_from_image, context, image, queue, &array);
    texsurf_image_release(image);
    CALL(array_copy, array, TEXSURF_REGION(.x = 8, .y = 4), array, TEXSURF_REGION(.level = 1),
         queue);
    CALL(image_create_from_array, array, queue, &image);
    print_image("array", image);
    texsurf_image_release(image);

    CALL(array_clear, array, TEXSURF_REGION(.level = 2), (double[]){1, 0, 0, 1}, queue);
    CALL(array_generate_mips, array, TEXSURF_MIPS(.reduction = TEXSURF_REDUCTION_MAXIMUM), queue);
    CALL(array_resample, array, TEXSURF_REGION(.level = 1), array,
         TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR), TEXSURF_RESAMPLING(.level = 0), queue);

    texsurf_array *floats;
    CALL(array_create, context,
         TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA32F, .width = 8,
                            .height = 4, .flags = TEXSURF_ARRAY_GATHER),
         &floats);
    CALL(array_prefilter, floats, array, NULL, TEXSURF_PREFILTERING(.source_level = 1), queue);
    texsurf_array_release(floats);

    texsurf_surface *surface;
    texsurf_array_desc *desc = BLANK(texsurf_array_desc);
    CALL(surface_create, array, 1, &surface);
    texsurf_surface_get_desc(surface, desc, sizeof *desc);
    print_desc("surface", desc);
    texsurf_surface_release(surface);
    return array;
}

static texsurf_buffer *use_buffer(void)
{
    texsurf_buffer *buffer;
    texsurf_buffer_desc *desc =
        TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED, .format = TEXSURF_FORMAT_R8, .width = 9,
                            .height = 3, .pitch = 512);
    CALL(buffer_create, context, desc, &buffer);
    texsurf_buffer_get_desc(buffer, desc, sizeof *desc);
    printf("buffer: %" PRIu64 " bytes, pitch %u\n", desc->size, desc->pitch);

    uint8_t rows[3][9], last_row[9];
    fill_at_random(rows, sizeof rows);
    CALL(memory_copy, context, TEXSURF_TARGET(.buffer = buffer),
         TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R8, .width = 9, .height = 3),
         TEXSURF_SOURCE(.host = rows, .size = sizeof rows), queue);
    CALL(buffer_read, buffer, 1024, last_row, sizeof last_row, queue);
    print_bytes("last row", last_row, sizeof last_row);
    REFUSE(buffer_clear, buffer, desc->size, 0, 1, queue);

    texsurf_texture *pitched, *linear;
    CALL(texture_create_pitched, context, TEXSURF_PITCHED_DESC(.buffer = buffer), NULL, &pitched);
    CALL(texture_create_linear, context,
         TEXSURF_LINEAR_DESC(.format = TEXSURF_FORMAT_R32F, .buffer = buffer), &linear);
    printf("resources: %u and %u\n", texsurf_texture_get_resource(pitched),
           texsurf_texture_get_resource(linear));
    texsurf_texture_release(pitched);
    texsurf_texture_release(linear);
    return buffer;
}

static void use_kernel(texsurf_texture *texture, texsurf_buffer *buffer)
{
    texsurf_module *module;
    texsurf_kernel *kernel;
    texsurf_buffer *table;
    CALL(module_create, context,
         TEXSURF_MODULE_DESC(.data = kernel_ptx, .size = strlen(kernel_ptx)), &module);
    CALL(module_get_kernel, module, "fetch", &kernel);
    REFUSE(module_get_global, module, "absent", &table);
    texsurf_module_release(module);

    texsurf_arg args[] = {texsurf_arg_texture(texture), texsurf_arg_buffer_at(buffer, 4),
                          texsurf_arg_f32(0.5F)};
    /* The second launch takes the shortcut for one that repeats the last. */
    for (int i = 0; i < 2; i++)
        CALL(kernel_launch, kernel,
             TEXSURF_LAUNCH(.extent = {40, 30}, .flags = TEXSURF_LAUNCH_ALLOW_ALIASING), args, 3,
             queue);
    args[0] = args[1];
    REFUSE(kernel_check, kernel, TEXSURF_LAUNCH(.grid = {1}, .block = {32}), args, 3, NULL);
    texsurf_kernel_release(kernel);
}

static void use_texture(texsurf_array *array, texsurf_buffer *buffer, int *loans_ended)
{
    texsurf_array *borrowed;
    texsurf_texture *texture;
    CALL(array_wrap_mipmapped, context, texsurf_array_get_mipmapped_handle(array),
         TEXSURF_FORMAT_RGBA8_SRGB, TEXSURF_LOAN(.done = count_call, .user = loans_ended),
         &borrowed);
    texsurf_sampler *sampler = TEXSURF_SAMPLER(.normalized = 1, .address_y = TEXSURF_ADDRESS_WRAP);
    CALL(texture_create, borrowed, sampler, TEXSURF_VIEW(.level = 1), &texture);
    texsurf_array_release(borrowed);

    texsurf_array_desc *desc = BLANK(texsurf_array_desc);
    texsurf_texture_get_desc(texture, desc, sizeof *desc);
    texsurf_texture_get_sampler(texture, sampler, sizeof *sampler);
    print_desc("texture", desc);
    printf("addresses: %u and %u\n", sampler->address_x, sampler->address_y);

    CALL(texture_sample, texture, TEXSURF_BATCH(.count = 1), TEXSURF_SOURCE(.buffer = buffer),
         TEXSURF_TARGET(.buffer = buffer, .offset = 512), queue);
    use_kernel(texture, buffer);
    texsurf_texture_release(texture);
}

static void print_books(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    const char *(*get_mistake)(void) = (const char *(*)(void))dlsym(driver, "double_mistake");
    unsigned (*count_handles)(void) = (unsigned (*)(void))dlsym(driver, "double_handles");
    printf("driver: %u handles left, mistake: %s\n", count_handles(),
           get_mistake() ? get_mistake() : "none");
}

void use_driver(void)
{
    texsurf_stream *stream;
    CALL(context_create, TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE), &context);
    CALL(stream_create, context, TEXSURF_STREAM_DESC(.non_blocking = 1, .priority = -1), &stream);
    queue = texsurf_stream_get_handle(stream);

    int loans_ended = 0;
    texsurf_array *array = use_array();
    texsurf_buffer *buffer = use_buffer();
    use_texture(array, buffer, &loans_ended);
    CALL(stream_wait, context, NULL, context, queue);
    CALL(context_collect, context);

    texsurf_memory_usage *usage = BLANK(texsurf_memory_usage);
    CALL(context_get_usage, context, usage, sizeof *usage);
    printf("collected: %d loans ended, %u objects left, %" PRIu64 " bytes in all\n", loans_ended,
           usage->retired_objects, usage->total_bytes);

    texsurf_context_release(context);
    texsurf_array_release(array);
    texsurf_buffer_release(buffer);
    texsurf_stream_release(stream);
    print_books();
}
