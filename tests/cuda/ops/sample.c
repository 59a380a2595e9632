#include "host/sampler/known.h"
#include "support/gpu.h"

texsurf_status sample_image(const texsurf_image *image, const texsurf_sampler *sampler,
                            const texsurf_view *view, const texsurf_batch *batch,
                            const texsurf_source *coords, const texsurf_target *results)
{
    texsurf_array *array;
    texsurf_texture *texture;
    ASSERT_OK(texsurf_array_create_from_image(gpu, image, NULL, &array, &err));
    texsurf_status status = texsurf_texture_create(array, sampler, view, &texture, &err);
    if (status == TEXSURF_OK)
        status = texsurf_texture_sample(texture, batch, coords, results, NULL, &err);
    texsurf_texture_release(texture);
    texsurf_array_release(array);
    return status;
}
