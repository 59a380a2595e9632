#include "host/sampler/known.h"

texsurf_status sample_image(const texsurf_image *image, const texsurf_sampler *sampler,
                            const texsurf_view *view, const texsurf_batch *batch,
                            const texsurf_source *coords, const texsurf_target *results)
{
    return texsurf_image_sample(image, sampler, view, batch, coords, results, &err);
}
