/* What the tests of sparse and deferred arrays share, on a GPU and on the driver double. */
#ifndef TESTS_CUDA_SPARSE_TILED_H
#define TESTS_CUDA_SPARSE_TILED_H

#include "support/gpu.h"
#include "support/probes.h"
#include "support/texels.h"

/* DESC(2D, RGBA8, 300, 200, .levels = 2) */
#define DESC(shape_name, format_name, ...)                                                         \
    TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_##shape_name,                                        \
                       .format = TEXSURF_FORMAT_##format_name, .width = __VA_ARGS__)

/* These assert that they succeed. */
texsurf_array *make_backed(texsurf_context *context, const texsurf_array_desc *desc,
                           texsurf_backing backing);
texsurf_tile_pool *make_pool(texsurf_context *context, uint32_t tiles);
texsurf_tiling tiling_of(const texsurf_array *array);
texsurf_region region_of_tile(const texsurf_tiling *tiling, uint32_t tile);
uint32_t holes_in(texsurf_array *array, const texsurf_region *region);
void assert_holds(texsurf_array *array, const texsurf_image *expected);

uint32_t first_tail_tile(const texsurf_tiling *tiling);

/* A shape that can be sparse, of a few tiles that the edges cut. Some are all tail. */
texsurf_array_desc random_sparse_desc(rng *rng, texsurf_format format);

/* A byte for each tile, of which about a third are holes. Tails are whole. The caller frees it. */
uint8_t *random_residency(rng *rng, const texsurf_tiling *tiling);

/* Give the image zero bits in its holes. */
void clear_holes(texsurf_image *image, const texsurf_tiling *tiling, const uint8_t *resident);

/* A sampler and a batch that suit the array, and rows for them that crowd at the tiles' edges. */
typedef struct fetches {
    texsurf_sampler sampler;
    texsurf_view view;
    texsurf_batch batch;
    uint32_t columns;
    uint32_t results; /* With the residency. */
    float *rows;      /* The caller frees them. */
} fetches;

fetches random_fetches(rng *rng, const texsurf_array_desc *desc, const texsurf_tiling *tiling,
                       uint32_t count);

/* What the twin gives for them. The caller frees it. */
uint32_t *predict(const texsurf_image *image, const fetches *fetches);

#endif
