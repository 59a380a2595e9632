/*
 * Host images alone, with no GPU: write RGB pixels into an RGBA image, build its mips, and sample
 * it. Arrays have the same calls, which give the same results.
 */
#include "example.h"

enum {
    SIZE = 64,
    LAST_LEVEL = 6
};

static uint8_t pixels[SIZE][SIZE][3];

static double to_light(double srgb)
{
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

static double to_srgb(double light)
{
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

/* The mean light of one channel over a square of pixels. */
static double mean_light(int left, int top, int size, int channel)
{
    double sum = 0;
    for (int y = top; y < top + size; y++)
        for (int x = left; x < left + size; x++)
            sum += to_light(pixels[y][x][channel] / 255.0);
    return sum / (size * size);
}

/* An sRGB format is averaged as light: black and white give 188, not 128. */
static void check_level_1(const texsurf_image *image)
{
    uint8_t half[SIZE / 2][SIZE / 2][3];
    must(texsurf_image_read(image, TEXSURF_REGION(.level = 1),
                            TEXSURF_TARGET(.host = half, .size = sizeof half, .channels = 3),
                            &err));
    for (int y = 0; y < SIZE / 2; y++)
        for (int x = 0; x < SIZE / 2; x++)
            for (int c = 0; c < 3; c++)
                expect_near("a texel of level 1", half[y][x][c],
                            255 * to_srgb(mean_light(2 * x, 2 * y, 2, c)), 0.501);
}

/* A sample is light too, and the last level holds that of the whole picture. */
static void check_last_level(const texsurf_image *image)
{
    float row[] = {0.5F, 0.5F, LAST_LEVEL}; /* x, y, level of detail */
    float rgba[4];
    must(texsurf_image_sample(
        image, TEXSURF_SAMPLER(.mip_filter = TEXSURF_MIP_FILTER_NEAREST, .normalized = 1), NULL,
        TEXSURF_BATCH(.count = 1), TEXSURF_SOURCE(.host = row, .size = sizeof row),
        TEXSURF_TARGET(.host = rgba, .size = sizeof rgba), &err));
    for (int c = 0; c < 3; c++) /* Each level was rounded to 8 bits on the way. */
        expect_near("the mean light", rgba[c], mean_light(0, 0, SIZE, c), 0.01);
    expect_near("the added alpha", rgba[3], 1, 0);
    printf("mean light: %.3f %.3f %.3f\n", rgba[0], rgba[1], rgba[2]);
}

int main(void)
{
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            pixels[y][x][0] = (x + y) % 2 ? 255 : 0;
            pixels[y][x][1] = (uint8_t)(4 * x);
            pixels[y][x][2] = (uint8_t)(37 * x * y);
        }

    texsurf_image *image;
    must(texsurf_image_create(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                 .format = TEXSURF_FORMAT_RGBA8_SRGB, .width = SIZE,
                                                 .height = SIZE, .levels = TEXSURF_LEVELS_ALL),
                              &image, &err));
    must(texsurf_image_write(
        image, NULL, TEXSURF_SOURCE(.host = pixels, .size = sizeof pixels, .channels = 3), &err));
    must(texsurf_image_generate_mips(image, NULL, &err));

    check_level_1(image);
    check_last_level(image);

    texsurf_image_release(image);
    return EXIT_SUCCESS;
}
