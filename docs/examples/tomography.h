/* What the two tomography examples share: options, a phantom, a clock, a check and a picture. */
#ifndef TOMOGRAPHY_H
#define TOMOGRAPHY_H

#include "example.h"

#include <texsurf/convert.h>
#include <texsurf/file.h>

#include <stdbool.h>
#include <time.h>

/* The kernels count on these too. */
enum {
    FILTERED_ROWS = 8, /* By one block of the ramp filter. */
    TILE = 16          /* A block of a backprojection has 16x16 threads. */
};

typedef struct options {
    bool full;
    const char *picture;
} options;

static inline options read_options(int argc, char **argv, const char *picture)
{
    options chosen = {.picture = picture};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--full") == 0) {
            chosen.full = true;
        } else if (strcmp(argv[i], "-o") == 0 && i + 1 < argc) {
            chosen.picture = argv[++i];
        } else {
            fprintf(stderr, "usage: %s [--full] [-o PICTURE.png]\n", argv[0]);
            exit(2);
        }
    }
    return chosen;
}

/* Densities add up where ellipsoids overlap. */
typedef struct ellipsoid {
    float centre[3];
    float radii[3];
    float density;
} ellipsoid;

/* A head of sorts, in a volume that runs from -1 to 1. No two axes of it are alike. */
static const ellipsoid unit_phantom[] = {
    {{0, 0, 0}, {0.72F, 0.9F, 0.8F}, 1},
    {{0, 0.01F, 0}, {0.66F, 0.83F, 0.73F}, -0.6F},
    {{-0.25F, 0.05F, 0}, {0.14F, 0.36F, 0.3F}, -0.3F},
    {{0.27F, 0.1F, 0.1F}, {0.12F, 0.25F, 0.35F}, -0.3F},
    {{0.05F, -0.48F, -0.1F}, {0.22F, 0.2F, 0.3F}, 0.25F},
    {{-0.1F, 0.62F, 0}, {0.07F, 0.07F, 0.12F}, 0.4F},
    {{0.12F, 0.6F, 0}, {0.035F, 0.035F, 0.1F}, 0.4F},
};

enum {
    ELLIPSOIDS = COUNT_OF(unit_phantom)
};

/* The phantom in voxels, measured from the centre of a volume. */
typedef struct phantom {
    ellipsoid parts[ELLIPSOIDS];
    int size[3];
} phantom;

static inline phantom make_phantom(int side, int slices)
{
    phantom made = {.size = {side, side, slices}};
    for (int i = 0; i < ELLIPSOIDS; i++) {
        made.parts[i] = unit_phantom[i];
        for (int axis = 0; axis < 3; axis++) {
            made.parts[i].centre[axis] *= (float)made.size[axis] / 2;
            made.parts[i].radii[axis] *= (float)made.size[axis] / 2;
        }
    }
    return made;
}

static inline double density_at(const phantom *phantom, const int voxel[3])
{
    double density = 0;
    for (const ellipsoid *part = phantom->parts; part < phantom->parts + ELLIPSOIDS; part++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            double from_centre = voxel[axis] + 0.5 - phantom->size[axis] / 2.0 - part->centre[axis];
            square += from_centre * from_centre / (part->radii[axis] * part->radii[axis]);
        }
        density += square < 1 ? part->density : 0;
    }
    return density;
}

/* A detector of finite pixels blurs edges, so only voxels inside an even part are judged. */
static inline bool is_judged(const phantom *phantom, const int voxel[3])
{
    double density = density_at(phantom, voxel);
    for (int side = 0; side < 6 && density > 0; side++) {
        int near[3] = {voxel[0], voxel[1], voxel[2]};
        near[side / 2] += side % 2 ? 3 : -3;
        if (density_at(phantom, near) != density)
            return false;
    }
    return density > 0;
}

/* The root of the mean square error, over a sample of voxels from all of the volume. */
static inline double error_of(const float *voxels, const phantom *phantom)
{
    size_t side = (size_t)phantom->size[0];
    size_t count = side * side * (size_t)phantom->size[2];
    double sum = 0;
    double judged = 0;
    for (size_t i = 0; i < count; i += count / 1000000 | 1) {
        int voxel[3] = {(int)(i % side), (int)(i / side % side), (int)(i / side / side)};
        if (is_judged(phantom, voxel)) {
            double error = voxels[i] - density_at(phantom, voxel);
            sum += error * error;
            judged++;
        }
    }
    return sqrt(sum / judged);
}

static inline texsurf_image *create_volume(const phantom *phantom)
{
    texsurf_image *volume;
    const int *size = phantom->size;
    must(texsurf_image_create(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_R32F,
                           .width = (uint32_t)size[0], .height = (uint32_t)size[1],
                           .depth = (uint32_t)size[2]),
        &volume, &err));
    return volume;
}

/* Saves the middle slice, and fails if the volume is not the phantom. */
static inline void check_and_show(const texsurf_image *volume, const phantom *phantom,
                                  double tolerance, const char *path)
{
    uint32_t side = (uint32_t)phantom->size[0];
    float *voxels = texsurf_image_get_data(volume, 0);
    size_t area = (size_t)side * side;
    texsurf_image *slice;
    texsurf_image *picture;
    must(texsurf_image_wrap(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R32F, .width = side,
                           .height = side),
        voxels + area * (size_t)(phantom->size[2] / 2), area * sizeof *voxels, NULL, &slice, &err));
    must(texsurf_image_convert(slice, TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_R8), NULL,
                               &picture, &err));
    must(texsurf_file_save(picture, path, NULL, &err));
    texsurf_image_release(picture);
    texsurf_image_release(slice);

    double error = error_of(voxels, phantom);
    printf("error: %.5f of the greatest density\npicture: %s\n", error, path);
    expect_near("the error", error, 0, tolerance);
}

static inline texsurf_buffer *create_buffer(texsurf_context *context, const void *data, size_t size)
{
    texsurf_buffer *buffer;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = size), &buffer, &err));
    if (data)
        must(texsurf_buffer_write(buffer, 0, data, size, NULL, &err));
    return buffer;
}

/* The cosine and sine of each of so many angles, spread evenly over an arc. */
static inline texsurf_buffer *create_directions(texsurf_context *context, int count, double arc)
{
    float directions[1024][2];
    for (int i = 0; i < count; i++) {
        directions[i][0] = (float)cos(arc * i / count);
        directions[i][1] = (float)sin(arc * i / count);
    }
    return create_buffer(context, directions, (size_t)count * sizeof directions[0]);
}

static inline double milliseconds_when_idle(texsurf_context *context)
{
    struct timespec now;
    must(texsurf_context_synchronize(context, &err));
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Runs a step once to warm up, and prints the mean time of three more. */
static inline void run_timed(texsurf_context *context, const char *name, void (*step)(void))
{
    step();
    double start = milliseconds_when_idle(context);
    for (int round = 0; round < 3; round++)
        step();
    printf("%s: %.3f ms\n", name, (milliseconds_when_idle(context) - start) / 3);
}

#endif
