/* Textures that the library's kernels read an array through. They live on it, for graphs' sake. */
#ifndef TXS_CUDA_RESOURCE_KEPT_TEXTURE_H
#define TXS_CUDA_RESOURCE_KEPT_TEXTURE_H

#include "cuda/resource/resources.h"

/* The texture for a plan of one whole level, made on first use. The context must be current. */
texsurf_status txs_array_get_texture(texsurf_array *array, const txs_texture_plan *plan,
                                     CUtexObject *out, texsurf_error *err);

/*
 * Samplers differ without end, by their borders. If the array has no room to keep this one, and no
 * graph needs it, give a texture for the caller to release after its work; else NULL.
 */
texsurf_status txs_array_make_passing_texture(texsurf_array *array, const txs_texture_plan *plan,
                                              CUstream stream, texsurf_texture **out,
                                              texsurf_error *err);

/* For an idle array that is reused: if it can keep no more textures, destroy those that it has. */
void txs_array_make_room_for_textures(texsurf_array *array);

/* Both leave the array with no textures. The second, for an array's dispose, calls no driver. */
void txs_array_destroy_textures(texsurf_array *array);
void txs_array_free_textures(texsurf_array *array);

#endif
