/* Draws the manual's pictures, each a row of panels, into a folder. */
#include <texsurf/file.h>
#include <texsurf/resample.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PANEL = 128,
    GAP = 8,
    MOST_PANELS = 8
};

static texsurf_error err;

static void check(texsurf_status status)
{
    if (status == TEXSURF_OK)
        return;
    fprintf(stderr, "manual-pictures: %s\n", err.message);
    exit(EXIT_FAILURE);
}

/* What a scene holds at x and y, which run from 0 to 1. It starts as opaque black. */
typedef void painter(double x, double y, double texel[4]);

static void paint_grey(double value, double texel[4])
{
    texel[0] = texel[1] = texel[2] = value;
}

static void paint_rings(double x, double y, double texel[4])
{
    paint_grey(0.5 + 0.5 * cos(700 * (x * x + y * y)), texel);
}

static void paint_letter(double x, double y, double texel[4])
{
    bool ring = fabs(hypot(x - 0.45, y - 0.45) - 0.27) < 0.06;
    bool tail = x > 0.5 && x < 0.9 && fabs(x - y) < 0.07;
    paint_grey(ring || tail ? 0.15 : 0.85, texel);
}

/* A disc of black and white lines, on the grey that gives as much light. */
static void paint_lines(double x, double y, double texel[4])
{
    paint_grey(hypot(x - 0.5, y - 0.5) < 0.35 ? (int)(y * PANEL) % 2 : 188.0 / 255, texel);
}

static void paint_petals(double x, double y, double texel[4])
{
    bool inside = hypot(x - 0.5, y - 0.5) < 0.28 + 0.17 * cos(7 * atan2(y - 0.5, x - 0.5));
    memcpy(texel, (double[]){inside, 0.85 * inside, 0.2 * inside, inside}, 4 * sizeof *texel);
}

static void paint_grass(double x, double y, double texel[4])
{
    double blade = sin(170 * x + 9 * sin(5 * y + 11 * x)) + 0.35 * sin(23 * x + 3 * y);
    memcpy(texel, (double[]){0.1, 0.5, 0.1, blade > 0.7}, 4 * sizeof *texel);
}

/* A flat wall, with a disc of fine and steep ridges. */
static void paint_ridges(double x, double y, double texel[4])
{
    double tilt = hypot(x - 0.5, y - 0.5) < 0.35 ? sin(x * PANEL * M_PI / 2) * 1.3 : 0;
    memcpy(texel, (double[]){0.5 + sin(tilt) / 2, 0.5, 0.5 + cos(tilt) / 2}, 3 * sizeof *texel);
}

static void paint_globe(double x, double y, double texel[4])
{
    double shade = ((int)(x * 16) + (int)(y * 8)) % 2 ? 1 : 0.7;
    for (int channel = 0; channel < 3; channel++)
        texel[channel] =
            shade * (0.55 + 0.45 * sin(M_PI * y) * cos(2 * M_PI * (x - channel / 3.0)));
}

static texsurf_image *blank(texsurf_shape shape, uint32_t width, uint32_t height, uint32_t levels)
{
    texsurf_image *image;
    check(texsurf_image_create(
        TEXSURF_ARRAY_DESC(shape, TEXSURF_FORMAT_RGBA8, width, height, .levels = levels), &image,
        &err));
    return image;
}

static texsurf_image *scene(painter *paint, uint32_t width, uint32_t height)
{
    texsurf_image *image = blank(TEXSURF_SHAPE_2D, width, height, TEXSURF_LEVELS_ALL);
    uint8_t *bytes = texsurf_image_get_data(image, 0);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            double texel[4] = {0, 0, 0, 1};
            paint((x + 0.5) / width, (y + 0.5) / height, texel);
            for (int channel = 0; channel < 4; channel++)
                *bytes++ = (uint8_t)lround(255 * texel[channel]);
        }
    }
    return image;
}

/* The picture in hand. Its gaps are clear. */
static uint8_t canvas[PANEL][MOST_PANELS * (PANEL + GAP)][4];
static uint32_t used;

/* How a texel looks on the screen. */
typedef void shader(uint8_t texel[4]);

static void over_white(uint8_t texel[4])
{
    for (int channel = 0; channel < 3; channel++)
        texel[channel] = (uint8_t)(255 - (255 - texel[channel]) * texel[3] / 255);
    texel[3] = 255;
}

static void alpha_tested(uint8_t texel[4])
{
    texel[3] = texel[3] < 128 ? 0 : 255;
    over_white(texel);
}

static void by_length(uint8_t texel[4])
{
    double length = hypot(hypot(texel[0] - 127.5, texel[1] - 127.5), texel[2] - 127.5) / 127.5;
    memset(texel, (int)(220 * length), 3);
}

static void add_panel(const texsurf_image *image, uint32_t width, texsurf_filter filter,
                      const texsurf_resampling *resampling, shader *shade)
{
    check(texsurf_image_resample_to_memory(
        TEXSURF_TARGET(.host = canvas[0][used], .size = sizeof canvas - sizeof **canvas * used,
                       .stride_y = sizeof *canvas),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RGBA8, .width = width, .height = PANEL), image,
        TEXSURF_SAMPLER(.filter = filter), resampling, &err));
    for (uint32_t i = 0; i < width * PANEL; i++)
        shade(canvas[i / width][used + i % width]);
    used += width + GAP;
}

static void add_filters(texsurf_image *image)
{
    texsurf_image *coefficients;
    check(texsurf_image_create_coefficients(image, NULL, NULL, &coefficients, &err));
    for (texsurf_filter filter = 0; texsurf_filter_get_name(filter); filter++)
        add_panel(filter == TEXSURF_FILTER_CUBIC ? coefficients : image, PANEL, filter, NULL,
                  over_white);
    texsurf_image_release(coefficients);
    texsurf_image_release(image);
}

/* Level 0, then a smaller level as it is by default, and as it is with these options. */
static void add_mips(painter *paint, uint32_t level, const texsurf_mips *mips, shader *shade)
{
    texsurf_image *chain = scene(paint, PANEL, PANEL);
    for (int panel = 0; panel < 3; panel++) {
        check(texsurf_image_generate_mips(chain, panel == 2 ? mips : NULL, &err));
        add_panel(chain, PANEL, TEXSURF_FILTER_NEAREST,
                  TEXSURF_RESAMPLING(.level = panel ? level : 0), shade);
    }
    texsurf_image_release(chain);
}

static void add_faces(texsurf_image *panorama)
{
    texsurf_image *faces;
    check(texsurf_image_create(TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D_LAYERED, TEXSURF_FORMAT_RGBA8,
                                                  PANEL, PANEL, .layers = 6),
                               &faces, &err));
    check(texsurf_image_resample(
        faces, NULL, panorama, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_AREA),
        TEXSURF_RESAMPLING(.projection = TEXSURF_PROJECTION_TO_CUBE), &err));
    add_panel(panorama, 2 * PANEL, TEXSURF_FILTER_AREA, NULL, over_white);
    for (uint32_t face = 0; face < 6; face += 2)
        add_panel(faces, PANEL, TEXSURF_FILTER_NEAREST, TEXSURF_RESAMPLING(.layer = face),
                  over_white);
    texsurf_image_release(faces);
    texsurf_image_release(panorama);
}

static void save(const char *folder, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    texsurf_image *picture = blank(TEXSURF_SHAPE_2D, used - GAP, PANEL, 1);
    check(texsurf_image_write(
        picture, NULL,
        TEXSURF_SOURCE(.host = canvas, .size = sizeof canvas, .stride_y = sizeof *canvas), &err));
    check(texsurf_file_save(picture, path, TEXSURF_SAVE_OPTIONS(.effort = 9), &err));
    texsurf_image_release(picture);
    memset(canvas, 0, sizeof canvas);
    used = 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: manual-pictures FOLDER\n", stderr);
        return 2;
    }
    add_filters(scene(paint_rings, 5 * PANEL + 30, 5 * PANEL + 30));
    save(argv[1], "shrinking");
    add_filters(scene(paint_letter, 13, 13));
    save(argv[1], "enlarging");
    add_faces(scene(paint_globe, 4 * PANEL, 2 * PANEL));
    save(argv[1], "panorama");
    add_mips(paint_lines, 1, TEXSURF_MIPS(.transfer = TEXSURF_TRANSFER_SRGB), over_white);
    save(argv[1], "light");
    add_mips(paint_petals, 2, TEXSURF_MIPS(.alpha = TEXSURF_ALPHA_WEIGHTED), over_white);
    save(argv[1], "alpha");
    add_mips(paint_grass, 2, TEXSURF_MIPS(.alpha_coverage = 0.5F), alpha_tested);
    save(argv[1], "coverage");
    add_mips(paint_ridges, 2, TEXSURF_MIPS(.reduction = TEXSURF_REDUCTION_NORMAL), by_length);
    save(argv[1], "normals");
    return EXIT_SUCCESS;
}
