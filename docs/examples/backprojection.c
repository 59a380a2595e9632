/*
 * A 1D layered texture filled from device memory. Each layer is the projection of a disc at one
 * angle; the texture unit interpolates along a layer, and never between two.
 */
#include "example.h"

enum {
    ANGLES = 180,
    BINS = 384, /* Wider than the image's diagonal. */
    SIZE = 256
};

static float projections[ANGLES][BINS];

/* Where a point, measured from the image's centre, falls on the detector. */
static double detector_position(double x, double y, int angle)
{
    double radians = acos(-1) * angle / ANGLES;
    return x * cos(radians) + y * sin(radians) + BINS / 2.0;
}

/* The disc is off centre, so that no two layers are alike. */
static void project_disc(double x, double y, double radius)
{
    for (int angle = 0; angle < ANGLES; angle++)
        for (int bin = 0; bin < BINS; bin++) {
            double distance = bin + 0.5 - detector_position(x, y, angle);
            double chord = 2 * sqrt(fmax(0, radius * radius - distance * distance));
            projections[angle][bin] = (float)chord;
        }
}

static texsurf_texture *create_texture(texsurf_context *context)
{
    /* This stands for device memory that an earlier step of a pipeline has filled. */
    texsurf_buffer *buffer;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = sizeof projections), &buffer,
                               &err));
    must(texsurf_buffer_write(buffer, 0, projections, sizeof projections, NULL, &err));

    texsurf_array *array;
    texsurf_texture *texture;
    must(texsurf_array_create(context,
                              TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D_LAYERED,
                                                 .format = TEXSURF_FORMAT_R32F, .width = BINS,
                                                 .layers = ANGLES),
                              &array, &err));
    must(texsurf_array_write(array, NULL, TEXSURF_SOURCE(.buffer = buffer), NULL, &err));
    must(texsurf_texture_create(array, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR), NULL,
                                &texture, &err));
    texsurf_array_release(array);
    texsurf_buffer_release(buffer);
    return texture;
}

static void check_layer(texsurf_texture *texture, int angle)
{
    float rows[BINS][2]; /* x, layer */
    float samples[BINS];
    for (int bin = 0; bin < BINS; bin++) {
        rows[bin][0] = (float)bin + 0.5F;
        rows[bin][1] = (float)angle;
    }
    must(texsurf_texture_sample(
        texture, TEXSURF_BATCH(.count = BINS), TEXSURF_SOURCE(.host = rows, .size = sizeof rows),
        TEXSURF_TARGET(.host = samples, .size = sizeof samples), NULL, &err));
    for (int bin = 0; bin < BINS; bin++)
        expect_near("a bin", samples[bin], projections[angle][bin], 0);
}

static void check_pixel(float pixel, int x, int y)
{
    double sum = 0;
    double steps = 0;
    for (int angle = 0; angle < ANGLES; angle++) {
        double at = detector_position(x + 0.5 - SIZE / 2.0, y + 0.5 - SIZE / 2.0, angle) - 0.5;
        const float *bins = &projections[angle][(int)at];
        double step = (double)bins[1] - bins[0];
        sum += bins[0] + (at - floor(at)) * step;
        steps += fabs(step);
    }
    /* The texture unit rounds each weight to a 256th, and the kernel sums in floats. */
    expect_near("a pixel", pixel, sum / ANGLES, steps / ANGLES / 512 + 0.001);
}

int main(void)
{
    texsurf_context *context = open_gpu();
    project_disc(30, -20, 60);
    texsurf_texture *texture = create_texture(context);
    for (int angle = 0; angle < ANGLES; angle++)
        check_layer(texture, angle);

    static float image[SIZE][SIZE];
    texsurf_buffer *out;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = sizeof image), &out, &err));
    texsurf_kernel *kernel = load_kernel(context, "backprojection.ptx", "backproject");
    texsurf_arg args[] = {texsurf_arg_texture(texture), texsurf_arg_i32(ANGLES),
                          texsurf_arg_i32(BINS), texsurf_arg_i32(SIZE), texsurf_arg_buffer(out)};
    must(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {SIZE, SIZE}), args, COUNT_OF(args),
                               NULL, &err));
    must(texsurf_buffer_read(out, 0, image, sizeof image, NULL, &err));

    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            check_pixel(image[y][x], x, y);
    printf("%g at the disc's centre, %g in a corner\n", image[SIZE / 2 - 20][SIZE / 2 + 30],
           image[0][0]);

    texsurf_kernel_release(kernel);
    texsurf_buffer_release(out);
    texsurf_texture_release(texture);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
