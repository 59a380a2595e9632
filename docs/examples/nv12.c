/*
 * Read a video frame where the decoder left it. NV12 is one allocation with one pitch: rows of
 * luma, then half as many rows of chroma pairs. Each plane becomes a texture, with no copy.
 */
#include "example.h"

enum {
    WIDTH = 854,
    HEIGHT = 480,
    PITCH = 1024, /* As decoders pad it, which also aligns the second plane. */
    ROWS = HEIGHT * 3 / 2
};

static uint8_t frame[ROWS][PITCH];
static float rgb[HEIGHT][WIDTH][3];

static void convert(texsurf_context *context, uint64_t address)
{
    texsurf_texture *luma;
    texsurf_texture *chroma;
    must(texsurf_texture_create_pitched(context,
                                        TEXSURF_PITCHED_DESC(.format = TEXSURF_FORMAT_R8,
                                                             .device = address, .width = WIDTH,
                                                             .height = HEIGHT, .pitch = PITCH),
                                        NULL, &luma, &err));
    must(texsurf_texture_create_pitched(
        context,
        TEXSURF_PITCHED_DESC(.format = TEXSURF_FORMAT_RG8, .device = address,
                             .offset = PITCH * HEIGHT, .width = WIDTH / 2, .height = HEIGHT / 2,
                             .pitch = PITCH),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR), &chroma, &err));

    texsurf_buffer *out;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = sizeof rgb), &out, &err));
    texsurf_kernel *kernel = load_kernel(context, "nv12.ptx", "to_rgb");
    texsurf_arg args[] = {texsurf_arg_texture(luma), texsurf_arg_texture(chroma),
                          texsurf_arg_u32(WIDTH), texsurf_arg_u32(HEIGHT), texsurf_arg_buffer(out)};
    must(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {WIDTH, HEIGHT}), args,
                               COUNT_OF(args), NULL, &err));
    must(texsurf_buffer_read(out, 0, rgb, sizeof rgb, NULL, &err));

    texsurf_kernel_release(kernel);
    texsurf_buffer_release(out);
    texsurf_texture_release(chroma);
    texsurf_texture_release(luma);
}

static int clamp(int value, int count)
{
    return value < 0 ? 0 : value < count ? value : count - 1;
}

/* Three parts of the nearer row and one of the other, each between the two nearest columns. */
static double chroma_at(int x, int y, int channel)
{
    const uint8_t *near = frame[HEIGHT + y / 2] + channel;
    const uint8_t *far = frame[HEIGHT + clamp(y / 2 + (y % 2 ? 1 : -1), HEIGHT / 2)] + channel;
    int left = x / 2 * 2;
    int right = clamp((x + 1) / 2, WIDTH / 2) * 2;
    return ((3 * (near[left] + near[right]) + far[left] + far[right]) / 8.0 - 128) / 224;
}

static void check_pixel(int x, int y)
{
    double light = (frame[y][x] - 16) / 219.0;
    double cb = chroma_at(x, y, 0);
    double cr = chroma_at(x, y, 1);
    expect_near("red", rgb[y][x][0], light + 1.5748 * cr, 1e-4);
    expect_near("green", rgb[y][x][1], light - 0.1873 * cb - 0.4681 * cr, 1e-4);
    expect_near("blue", rgb[y][x][2], light + 1.8556 * cb, 1e-4);
}

int main(void)
{
    texsurf_context *context = open_gpu();
    texsurf_buffer *decoded;
    fill_with_noise(frame, sizeof frame);
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = sizeof frame), &decoded, &err));
    must(texsurf_buffer_write(decoded, 0, frame, sizeof frame, NULL, &err));

    convert(context, texsurf_buffer_get_address(decoded));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            check_pixel(x, y);
    printf("all %dx%d pixels are right\n", WIDTH, HEIGHT);

    texsurf_buffer_release(decoded);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
