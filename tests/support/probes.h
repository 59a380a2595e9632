/* Small kernels for the tests of lifetimes and faults, and textures for them to read. */
#ifndef TESTS_SUPPORT_PROBES_H
#define TESTS_SUPPORT_PROBES_H

#include "support/test.h"

/*
 * PTX that any driver takes:
 *
 *   hold(const unsigned *gate, u64 nanoseconds)   spins until *gate is set or the time is up
 *   peek(texture, unsigned *out)                  out[x] = texel (x, 0), for each thread
 *   peek_table(const texture *table, unsigned *out)   out[i] = texel (0, 0) of table[i]
 *
 * and a variable of 64 bytes, `scratch`. The textures are 2D and r32-uint.
 */
extern const char probes_ptx[];

texsurf_status probe_load(texsurf_context *context, const char *name, texsurf_kernel **out);

/* One block of so many threads, with two arguments. */
texsurf_status probe_launch(texsurf_kernel *kernel, uint32_t threads, texsurf_arg first,
                            texsurf_arg second, struct CUstream_st *stream);

enum {
    PROBE_EDGE = 64,
    PROBE_TEXELS = PROBE_EDGE * PROBE_EDGE,
    PROBE_BYTES = PROBE_TEXELS * 4,
};

#define PROBE_ARRAY_DESC(...)                                                                      \
    TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R32_UINT,               \
                       .width = PROBE_EDGE, .height = PROBE_EDGE, __VA_ARGS__)

/* The call fails with this status, and says why. */
#define ASSERT_FAILS(call, expected, cause)                                                        \
    do {                                                                                           \
        err = (texsurf_error){0};                                                                  \
        texsurf_status status_ = (call);                                                           \
        ck_assert_msg(status_ == (expected), "%s gave %s: %s", #call,                              \
                      texsurf_status_get_name(status_), err.message);                              \
        ASSERT_SAYS(cause);                                                                        \
    } while (0)

/* All that follow assert that they succeed. */

texsurf_context *make_context(const texsurf_context_desc *desc);
texsurf_stream *make_stream(texsurf_context *context, bool non_blocking);
texsurf_buffer *make_buffer(texsurf_context *context, texsurf_buffer_kind kind, uint64_t size);
texsurf_kernel *load_probe(texsurf_context *context, const char *name);
uint32_t retired_objects(texsurf_context *context);

/* Texel i, in the order of memory, holds first + i. */
texsurf_array *counting_array(texsurf_context *context, uint32_t first);
texsurf_texture *counting_texture(texsurf_context *context, uint32_t first);

void assert_counts(const uint32_t *values, size_t count, uint32_t first);

/* Fork a child, whose calls must fail as forked, and which releases its copies of the two. */
void assert_child_is_refused(texsurf_context *context, texsurf_texture *texture);

/* A loan's callback, which adds one to the unsigned that it is given. */
void count_call(void *counter);

#endif
