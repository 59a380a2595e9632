/* The tests of known.c run in two programs, each of which defines this call. */
#ifndef TESTS_SAMPLING_KNOWN_H
#define TESTS_SAMPLING_KNOWN_H

#include "support/test.h"

/* As texsurf_image_sample(), on the CPU or through a texture. A failure is left in `err`. */
texsurf_status sample_image(const texsurf_image *image, const texsurf_sampler *sampler,
                            const texsurf_view *view, const texsurf_batch *batch,
                            const texsurf_source *coords, const texsurf_target *results);

#endif
