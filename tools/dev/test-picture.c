/*
 * Writes a picture in which a bad mip chain is plain to see: rings that grow ever finer, which
 * alias, over a sweep of colour, which darkens if it is not averaged as light.
 */
#include <texsurf/file.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Halving these gives odd sizes on the way down. */
enum {
    WIDTH = 600,
    HEIGHT = 400
};

static uint8_t to_byte(double value)
{
    return (uint8_t)lround(255 * value);
}

static void paint(uint8_t *texel, int x, int y)
{
    double radius = hypot(x + 0.5 - WIDTH / 2.0, y + 0.5 - HEIGHT / 2.0);
    double ring = (1 + cos(radius * radius / HEIGHT)) / 2;
    double across = (double)x / WIDTH;
    texel[0] = to_byte(ring * (1 + across) / 2);
    texel[1] = to_byte(ring * y / HEIGHT + (1 - ring) / 4);
    texel[2] = to_byte(1 - across * ring);
    texel[3] = to_byte(1);
}

static texsurf_status write_picture(const char *path, texsurf_error *err)
{
    texsurf_image *image;
    texsurf_status status = texsurf_image_create(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA8,
                           .width = WIDTH, .height = HEIGHT),
        &image, err);
    if (status != TEXSURF_OK)
        return status;

    uint8_t(*texels)[WIDTH][4] = texsurf_image_get_data(image, 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            paint(texels[y][x], x, y);

    status = texsurf_file_save(image, path, NULL, err);
    texsurf_image_release(image);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: test-picture OUT\n", stderr);
        return 2;
    }
    texsurf_error err;
    if (write_picture(argv[1], &err) == TEXSURF_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "test-picture: %s\n", err.message);
    return EXIT_FAILURE;
}
