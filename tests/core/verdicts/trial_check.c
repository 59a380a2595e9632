/* Putting a trial to the public check of its kind. */
#include "core/verdicts/trial.h"

static texsurf_storage storage_of(const subject *subject, uint64_t handle)
{
    return *TEXSURF_STORAGE(.kind = subject->kind, .desc = &subject->desc,
                            .desc_size = sizeof subject->desc, .levels = subject->levels,
                            .level = subject->level, .base = handle, .size = ARENA_BYTES);
}

static texsurf_status check_raw_array(const texsurf_profile *profile, const trial *trial,
                                      texsurf_report *report)
{
    const subject *array = &trial->subjects[0];
    CUDA_ARRAY_DESCRIPTOR flat = flat_array(&array->desc);
    if (trial->flat)
        return texsurf_check_raw_array(profile, &flat, sizeof flat, report, &err);
    if (array->kind == TEXSURF_STORAGE_ARRAY)
        return texsurf_check_raw_array(profile, &array->desc, sizeof array->desc, report, &err);
    return texsurf_check_raw_mipmapped(profile, &array->desc, sizeof array->desc, array->levels,
                                       report, &err);
}

texsurf_status trial_check(const texsurf_profile *profile, const trial *trial,
                           const uint64_t handles[2], texsurf_report *report)
{
    texsurf_storage first = storage_of(&trial->subjects[0], handles[0]);
    texsurf_storage second = storage_of(&trial->subjects[1], handles[1]);
    CUDA_MEMCPY2D flat = flat_copy(&trial->copy);
    switch (trial->kind) {
    case RAW_ARRAY:
        return check_raw_array(profile, trial, report);
    case RAW_TEXTURE:
        return texsurf_check_raw_texture(profile, &trial->resource, sizeof trial->resource,
                                         &trial->texture, sizeof trial->texture,
                                         trial->has_view ? &trial->resource_view : NULL,
                                         sizeof trial->resource_view, &first, report, &err);
    case RAW_SURFACE:
        return texsurf_check_raw_surface(profile, &trial->resource, sizeof trial->resource, &first,
                                         report, &err);
    case RAW_COPY:
        return texsurf_check_raw_copy(profile, trial->flat ? (const void *)&flat : &trial->copy,
                                      trial->flat ? sizeof flat : sizeof trial->copy, &second,
                                      &first, report, &err);
    case OWN_ARRAY:
        return texsurf_check_array(profile, &trial->array, report, &err);
    case OWN_TEXTURE:
        return texsurf_check_texture(profile, &trial->array, &trial->sampler, &trial->view, report,
                                     &err);
    case OWN_SURFACE:
        return texsurf_check_surface(profile, &trial->array, trial->view.level, report, &err);
    case OWN_PITCHED:
        return texsurf_check_pitched(profile, &trial->pitched, &trial->sampler, report, &err);
    default:
        return texsurf_check_linear(profile, &trial->linear, report, &err);
    }
}
