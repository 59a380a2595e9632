/* The insides of tile pools, and of the sparse and deferred arrays that map them. */
#ifndef TXS_CUDA_RESOURCE_TILED_H
#define TXS_CUDA_RESOURCE_TILED_H

#include "core/model/tiles.h"
#include "cuda/resource/resources.h"

#include <texsurf/sparse.h>

struct texsurf_tile_pool {
    txs_object base;
    texsurf_tile_pool_desc desc;
    CUmemGenericAllocationHandle handle;
};

/* The driver cannot be asked what is mapped, so the array keeps its own books. */
typedef struct txs_tile_table {
    texsurf_tiling tiling;
    pthread_mutex_t lock; /* It guards what follows, and is never held over a driver call. */
    uint32_t resident_count;
    uint8_t resident[]; /* A byte for each tile. */
} txs_tile_table;

/* Enter tiles that were mapped or unmapped in the books. */
void txs_array_note_tiles(texsurf_array *array, uint32_t first, uint32_t count, bool resident);

/* Unmap every tile, of a deferred array too. */
texsurf_status txs_array_unmap_all(texsurf_array *array, CUstream stream, texsurf_error *err);

/* As txs_check_surface, with the reason that a sparse array may have. */
texsurf_status txs_array_check_surface(const texsurf_array *array, uint32_t level,
                                       texsurf_error *err);

/* Refuse a deferred array that has no memory. Any other array passes. */
texsurf_status txs_array_check_mapped(texsurf_array *array, const char *name, texsurf_error *err);

/*
 * The same before work that reads an array, and before work that writes a box of it, where holes
 * are refused too. A rehearsal passes, since its mappings are not made either.
 */
texsurf_status txs_array_check_read(texsurf_array *array, CUstream stream, texsurf_error *err);
texsurf_status txs_array_check_write(texsurf_array *array, const txs_box *box, CUstream stream,
                                     texsurf_error *err);

/* The same for a write to whole levels of some layers, of which 0 runs to the last. */
texsurf_status txs_array_check_level_writes(texsurf_array *array, uint32_t level, uint32_t levels,
                                            uint32_t layer, uint32_t layers, CUstream stream,
                                            texsurf_error *err);

#endif
