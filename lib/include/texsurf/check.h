/**
 * @file
 * The checks that every call makes, on their own. They are pure: no driver, any profile.
 *
 * Each returns the status of the first broken rule, describes that one in `err`, and appends all
 * of them to `report`. A NULL profile is the built-in one.
 */
#ifndef TEXSURF_CHECK_H
#define TEXSURF_CHECK_H

#include <texsurf/texture.h>

TEXSURF_BEGIN_DECLS

/** Check as texsurf_array_create() does. */
TEXSURF_API texsurf_status texsurf_check_array(const texsurf_profile *profile,
                                               const texsurf_array_desc *desc,
                                               texsurf_report *report, texsurf_error *err);

/** Check an array, and a texture on it as texsurf_texture_create() does. */
TEXSURF_API texsurf_status texsurf_check_texture(const texsurf_profile *profile,
                                                 const texsurf_array_desc *desc,
                                                 const texsurf_sampler *sampler,
                                                 const texsurf_view *view, texsurf_report *report,
                                                 texsurf_error *err);

/** Check an array, and a surface on it as texsurf_surface_create() does. */
TEXSURF_API texsurf_status texsurf_check_surface(const texsurf_profile *profile,
                                                 const texsurf_array_desc *desc, uint32_t level,
                                                 texsurf_report *report, texsurf_error *err);

/** Check as texsurf_texture_create_pitched() does, taking `device` on trust. */
TEXSURF_API texsurf_status texsurf_check_pitched(const texsurf_profile *profile,
                                                 const texsurf_pitched_desc *desc,
                                                 const texsurf_sampler *sampler,
                                                 texsurf_report *report, texsurf_error *err);

/** Check as texsurf_texture_create_linear() does, taking `device` on trust. */
TEXSURF_API texsurf_status texsurf_check_linear(const texsurf_profile *profile,
                                                const texsurf_linear_desc *desc,
                                                texsurf_report *report, texsurf_error *err);

TEXSURF_END_DECLS

#endif
