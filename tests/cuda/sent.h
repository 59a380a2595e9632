/* For tests of what the library sends to the driver, which the double keeps in its log. */
#ifndef TESTS_CUDA_SENT_H
#define TESTS_CUDA_SENT_H

#include "cuda/runtime/audit.h"
#include "jobs.h"
#include "support/texels.h"

/* Each test has these anew. */
extern texsurf_context *context;
extern CUstream stream;
extern const double_log *sent;

/* Gives them to a suite's tests, and checks the double's books after each. */
void add_sent_fixture(TCase *tests);

/* Each empties the log once it has made its object, which lasts until the test ends. */
texsurf_array *new_array(const texsurf_array_desc *desc);
texsurf_texture *new_texture(texsurf_array *array, const texsurf_sampler *sampler,
                             const texsurf_view *view);
texsurf_buffer *new_buffer(const texsurf_buffer_desc *desc);
uint64_t new_memory(uint64_t bytes); /* On the device, at a multiple of 512. */

/* ARRAY(2D, RGBA8, 64, 32, .levels = 2) */
#define ARRAY(shape_name, format_name, ...)                                                        \
    new_array(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_##shape_name,                              \
                                 .format = TEXSURF_FORMAT_##format_name, .width = __VA_ARGS__))

/* A field has the same bits in the structs that `got` and `want` point to. */
#define ASSERT_FIELD(field)                                                                        \
    assert_bits(&got->field, &want->field, sizeof got->field, #field, __FILE__, __LINE__)
void assert_bits(const void *got, const void *want, size_t size, const char *name, const char *file,
                 int line);

/* The job of a launch, which must be of that kernel, on the test's stream, and of that type. */
#define JOB(type, index, kernel) ((const type *)job_of(index, kernel, sizeof(type)))
const void *job_of(unsigned index, const char *kernel, size_t size);

#define ASSERT_SHAPE(index, ...) assert_shape(index, (const unsigned[2][3]){__VA_ARGS__})
void assert_shape(unsigned index, const unsigned grid_and_block[2][3]);

/* The launch's kernel was assembled with these choices, in the order of its job's header. */
#define CHOICES(...) ((const unsigned[TXS_MAX_CHOICES]){__VA_ARGS__})
void assert_made_for(unsigned index, const unsigned choices[TXS_MAX_CHOICES]);

/* The live texture or surface that a job names. */
double_object object_of(uint64_t handle);

/* Asserts that the handle is a surface on that level, and returns it. */
uint64_t surface_on(uint64_t handle, const texsurf_array *array, uint32_t level);

void assert_sampler(const CUDA_TEXTURE_DESC *got, const CUDA_TEXTURE_DESC *want);

/* How kernels reach a surface of each shape: a TXS_ACCESS_ value. */
extern const unsigned access_of_shape[LAST_SHAPE + 1];

#endif
