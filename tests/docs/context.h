/* The names that the manual's fragments take for granted. */
#include <texsurf/file.h>
#include <texsurf/texsurf.h>

#include <cuda.h>
#include <stdio.h>

extern texsurf_error err;
extern texsurf_report *report;
extern texsurf_context *context;
extern CUstream stream;
extern texsurf_image *image, *halves, *picture;
extern texsurf_array *array, *other_array, *luma, *chroma;
extern texsurf_buffer *buffer;
extern texsurf_texture *texture;
extern texsurf_surface *surface;
extern texsurf_module *module;
extern texsurf_kernel *kernel;
extern const texsurf_launch *launch;
extern const texsurf_arg *args;

extern const struct DLTensor *tensor;
extern CUarray handle;
extern CUdeviceptr address, frame, small;
extern void *pixels;
extern size_t size;
extern int64_t pitch, width, height;
