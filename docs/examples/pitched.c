/*
 * Write to memory that a texture reads. A texture on pitched memory is no copy: what one launch
 * stores through a pointer, the next one samples.
 */
#include "example.h"

enum {
    WIDTH = 10,
    HEIGHT = 3
};

/* Samples each row in steps of half a texel, from the first texel's centre. */
static void sample_rows(texsurf_texture *texture, float samples[HEIGHT][WIDTH])
{
    texsurf_context *context = texsurf_texture_get_context(texture);
    size_t size = sizeof(float[HEIGHT][WIDTH]);
    texsurf_buffer *out;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = size), &out, &err));

    texsurf_kernel *kernel = load_kernel(context, "pitched.ptx", "sample_halves");
    texsurf_arg args[] = {texsurf_arg_texture(texture), texsurf_arg_buffer(out)};
    must(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.grid = {HEIGHT}, .block = {WIDTH}), args,
                               COUNT_OF(args), NULL, &err));
    must(texsurf_buffer_read(out, 0, samples, size, NULL, &err));
    texsurf_kernel_release(kernel);
    texsurf_buffer_release(out);
}

/* Row y must hold slope * x + rise * y. */
static void check_rows(texsurf_texture *texture, double slope, double rise)
{
    float samples[HEIGHT][WIDTH];
    sample_rows(texture, samples);
    for (int y = 0; y < HEIGHT; y++)
        for (int i = 0; i < WIDTH; i++) {
            expect_near("a sample", samples[y][i], slope * i / 2 + rise * y, 0);
            printf("%g%c", samples[y][i], i == WIDTH - 1 ? '\n' : ' ');
        }
}

static void upload(texsurf_context *context, texsurf_buffer *buffer)
{
    float texels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            texels[y][x] = (float)x;

    /* The source's rows are tight, and the buffer knows its own pitch. */
    must(texsurf_memory_copy(
        context, TEXSURF_TARGET(.buffer = buffer),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = WIDTH, .height = HEIGHT),
        TEXSURF_SOURCE(.host = texels, .size = sizeof texels), NULL, &err));
}

static void rewrite(texsurf_context *context, texsurf_buffer *buffer)
{
    texsurf_buffer_desc desc;
    texsurf_buffer_get_desc(buffer, &desc, sizeof desc);

    texsurf_kernel *kernel = load_kernel(context, "pitched.ptx", "rewrite");
    texsurf_arg args[] = {texsurf_arg_buffer(buffer), texsurf_arg_u32(desc.pitch)};
    must(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.grid = {HEIGHT}, .block = {WIDTH}), args,
                               COUNT_OF(args), NULL, &err));
    texsurf_kernel_release(kernel);
}

int main(void)
{
    texsurf_context *context = open_gpu();
    texsurf_buffer *buffer;
    texsurf_texture *texture;
    must(texsurf_buffer_create(context,
                               TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED,
                                                   .format = TEXSURF_FORMAT_R32F, .width = WIDTH,
                                                   .height = HEIGHT),
                               &buffer, &err));
    must(texsurf_texture_create_pitched(context, TEXSURF_PITCHED_DESC(.buffer = buffer),
                                        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR), &texture,
                                        &err));

    upload(context, buffer);
    check_rows(texture, 1, 0); /* 0, 0.5, ... 4.5 */

    rewrite(context, buffer);
    check_rows(texture, 3, 100);

    texsurf_texture_release(texture);
    texsurf_buffer_release(buffer);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
