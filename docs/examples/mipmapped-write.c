/*
 * Write to a mipmapped array. A surface covers one level, so each level gets its own; one texture
 * then sees them all, and blends between them.
 */
#include "example.h"

enum {
    SIZE = 1024,
    LEVELS = 3
};

static float samples[SIZE][SIZE];

static void write_levels(texsurf_context *context, texsurf_array *array)
{
    texsurf_kernel *fill = load_kernel(context, "mipmapped-write.ptx", "fill");
    for (uint32_t level = 0; level < LEVELS; level++) {
        uint32_t size = SIZE >> level;
        texsurf_surface *surface;
        must(texsurf_surface_create(array, level, &surface, &err));

        texsurf_arg args[] = {texsurf_arg_surface(surface), texsurf_arg_u32(size),
                              texsurf_arg_u32(level)};
        must(texsurf_kernel_launch(fill, TEXSURF_LAUNCH(.extent = {size, size}), args,
                                   COUNT_OF(args), NULL, &err));
        texsurf_surface_release(surface); /* Safe while the kernel still runs. */
    }
    texsurf_kernel_release(fill);
}

/* What `fill` stored in `level`, under texel (x, y) of level 0. r16 samples from 0 to 1. */
static double stored(int x, int y, int level)
{
    return (37 * (x >> level) + 101 * (y >> level) + 20000 * level) % 65536 / 65535.0;
}

static void check_samples(float lod)
{
    int level = (int)lod;
    double blend = lod - floorf(lod);
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            double expected = (1 - blend) * stored(x, y, level) + blend * stored(x, y, level + 1);
            expect_near("a sample", samples[y][x], expected, 0.51 / 65535); /* It has 16 bits. */
        }
    printf("level of detail %.2f: %.5f at the origin\n", lod, samples[0][0]);
}

static void read_levels(texsurf_context *context, texsurf_array *array)
{
    texsurf_texture *texture;
    must(texsurf_texture_create(
        array, TEXSURF_SAMPLER(.mip_filter = TEXSURF_MIP_FILTER_LINEAR, .normalized = 1), NULL,
        &texture, &err));
    texsurf_buffer *out;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = sizeof samples), &out, &err));
    texsurf_kernel *sample = load_kernel(context, "mipmapped-write.ptx", "sample");

    const float lods[] = {0, 0.25F, 0.5F, 1, 1.75F, 2};
    for (size_t i = 0; i < COUNT_OF(lods); i++) {
        texsurf_arg args[] = {texsurf_arg_texture(texture), texsurf_arg_f32(lods[i]),
                              texsurf_arg_u32(SIZE), texsurf_arg_buffer(out)};
        must(texsurf_kernel_launch(sample, TEXSURF_LAUNCH(.extent = {SIZE, SIZE}), args,
                                   COUNT_OF(args), NULL, &err));
        must(texsurf_buffer_read(out, 0, samples, sizeof samples, NULL, &err));
        check_samples(lods[i]);
    }

    texsurf_kernel_release(sample);
    texsurf_buffer_release(out);
    texsurf_texture_release(texture);
}

int main(void)
{
    texsurf_context *context = open_gpu();
    texsurf_array *array;
    must(texsurf_array_create(context,
                              TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                 .format = TEXSURF_FORMAT_R16, .width = SIZE,
                                                 .height = SIZE, .levels = LEVELS),
                              &array, &err));

    write_levels(context, array);
    read_levels(context, array);

    texsurf_array_release(array);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
