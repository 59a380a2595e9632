/* What the tests of kernels run on: a small array of any shape, or memory, with its objects. */
#ifndef TESTS_GPU_KERNELS_SUBJECT_H
#define TESTS_GPU_KERNELS_SUBJECT_H

#include "support/gpu.h"

enum {
    EDGE = 8,
    SLICES = 12, /* Two cubes. */
    CELLS = EDGE * EDGE * SLICES,
    /* As shapes: 0 is linear memory, and this is pitched. */
    PITCHED = LAST_SHAPE + 1
};

typedef struct subject {
    uint32_t rows;
    uint32_t slices;
    texsurf_array *array; /* NULL on memory, as the surface is. */
    texsurf_texture *texture;
    texsurf_surface *surface;
} subject;

/* Texels have 32 bits, and lie as in a volume of CELLS, whatever the shape. */
subject make_subject(texsurf_context *context, uint32_t shape, texsurf_format format,
                     const float texels[CELLS]);
void read_subject(const subject *made, float texels[CELLS]);
void release_subject(subject *made);

/* Whether the subject has that one of the CELLS. */
bool has_cell(const subject *made, uint32_t cell);

/* This releases the module. */
texsurf_kernel *take_kernel(texsurf_module *module, const char *name);

texsurf_kernel *load_kernel(const char *ptx, const char *name);
texsurf_module *compile_module(const char *source);

/* `data` may be NULL for zeros. */
texsurf_buffer *make_buffer(const void *data, size_t size);

uint32_t gpu_architecture(void);

#endif
