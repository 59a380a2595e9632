/* The rules for sparse and deferred arrays, and the memory that the driver gives them. */
#ifndef TXS_CORE_CHECK_BACKING_H
#define TXS_CORE_CHECK_BACKING_H

#include "core/check/checks.h"
#include "core/model/tiles.h"

/* As txs_check_array, for any backing. */
texsurf_status txs_check_backed_array(txs_checker *checker, const texsurf_profile *profile,
                                      const texsurf_array_desc *desc, texsurf_backing backing,
                                      texsurf_array_desc *out);

/* The driver's fields for what that gave. */
texsurf_driver_array txs_driver_backed_array(const texsurf_array_desc *desc,
                                             texsurf_backing backing);

bool txs_can_have_backing(texsurf_shape shape, texsurf_backing backing);

/* Refuse an array that the driver would lay out or map wrongly. */
void txs_check_backing_layout(txs_checker *checker, const texsurf_array_desc *array,
                              texsurf_backing backing);

/*
 * Refuse surfaces on a sparse array's first levels, if one of them would be wrong. The driver's
 * copies within the device go through surfaces too.
 */
texsurf_status txs_check_sparse_surfaces(txs_checker *checker, const texsurf_array_desc *array,
                                         uint32_t levels);

/* Take a caller's count of all tiles, which may come from a GPU that pads its tails otherwise. */
texsurf_status txs_fit_tails(texsurf_tiling *tiling, const char *field, uint64_t tiles,
                             texsurf_error *err);

/* Refuse a backing that the device lacks. */
void txs_check_backing_exists(txs_checker *checker, const texsurf_profile *profile,
                              texsurf_backing backing);

/* The tiles of a resolved descriptor that can have the backing. False if they are too many. */
bool txs_tiling_of(const texsurf_array_desc *array, texsurf_backing backing, texsurf_tiling *out);

/* Copy a caller's tiling, and refuse one that the library did not fill in. */
texsurf_status txs_tiling_read(texsurf_tiling *ours, const texsurf_tiling *tiling,
                               texsurf_error *err);

#endif
