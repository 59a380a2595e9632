/* The rules for frames of video, and the arrays that their planes are. */
#ifndef TXS_CORE_CHECK_FRAME_H
#define TXS_CORE_CHECK_FRAME_H

#include "core/check/checks.h"
#include "core/model/video.h"

/*
 * Spell out a caller's defaults, setting TEXSURF_ARRAY_SURFACE where it can be. With a NULL profile
 * it checks by the rules that hold on any device.
 */
texsurf_status txs_check_frame(txs_checker *checker, const texsurf_profile *profile,
                               const texsurf_frame_desc *desc, texsurf_frame_desc *out);

/* These take what txs_check_frame gave. */
texsurf_array_desc txs_frame_plane(const texsurf_frame_desc *frame, uint32_t plane);
texsurf_driver_array txs_frame_driver_array(const texsurf_frame_desc *frame);

#endif
