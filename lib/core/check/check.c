/* The public checks of our own descriptors. */
#include "core/check/texture.h"

texsurf_status texsurf_check_array(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                   texsurf_report *report, texsurf_error *err)
{
    texsurf_array_desc array;
    return txs_check_array(&(txs_checker){.err = err, .report = report},
                           txs_profile_or_builtin(profile), desc, &array);
}

/* Whether the array is described well enough for what is built on it to be checked too. */
static bool check_base(txs_checker *checker, const texsurf_profile *profile,
                       const texsurf_array_desc *desc, texsurf_array_desc *array)
{
    txs_check_array(checker, profile, desc, array);
    return txs_shape_of(array->shape)->name && txs_format_of(array->format)->name;
}

texsurf_status texsurf_check_texture(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                     const texsurf_sampler *sampler, const texsurf_view *view,
                                     texsurf_report *report, texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    profile = txs_profile_or_builtin(profile);
    texsurf_array_desc array;
    txs_texture_plan plan;
    if (check_base(&checker, profile, desc, &array))
        txs_check_texture(&checker, profile, &array, sampler, view, &plan);
    return checker.status;
}

texsurf_status texsurf_check_surface(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                     uint32_t level, texsurf_report *report, texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    texsurf_array_desc array;
    if (!check_base(&checker, txs_profile_or_builtin(profile), desc, &array))
        return checker.status;
    /* If the flag was asked for and cannot be had, that has been said. */
    if (array.flags & TEXSURF_ARRAY_SURFACE)
        txs_check_level(&checker, &array, "level", level);
    else
        txs_check_surface(&checker, &array, level);
    return checker.status;
}

static bool read_desc(txs_checker *checker, void *ours, size_t our_size, const void *desc)
{
    if (!desc)
        txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "desc is NULL");
    return desc && txs_checker_read(checker, ours, our_size, desc, "desc");
}

static const txs_buffer_facts *look_into(const texsurf_buffer *buffer, txs_buffer_facts *facts)
{
    if (!buffer)
        return NULL;
    texsurf_buffer_get_desc(buffer, &facts->desc, sizeof facts->desc);
    facts->address = texsurf_buffer_get_address(buffer);
    return facts;
}

texsurf_status texsurf_check_pitched(const texsurf_profile *profile,
                                     const texsurf_pitched_desc *desc,
                                     const texsurf_sampler *sampler, texsurf_report *report,
                                     texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    texsurf_pitched_desc given;
    if (!read_desc(&checker, &given, sizeof given, desc))
        return checker.status;

    txs_buffer_facts facts;
    txs_texture_memory memory;
    txs_texture_plan plan;
    TXS_TRY(txs_pitched_memory(&checker, &given, look_into(given.buffer, &facts), &memory));
    return txs_check_pitched(&checker, txs_profile_or_builtin(profile), &memory, sampler, &plan);
}

texsurf_status texsurf_check_linear(const texsurf_profile *profile, const texsurf_linear_desc *desc,
                                    texsurf_report *report, texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    texsurf_linear_desc given;
    if (!read_desc(&checker, &given, sizeof given, desc))
        return checker.status;

    txs_buffer_facts facts;
    txs_texture_memory memory;
    txs_texture_plan plan;
    TXS_TRY(txs_linear_memory(&checker, &given, look_into(given.buffer, &facts), &memory));
    return txs_check_linear(&checker, txs_profile_or_builtin(profile), &memory, &plan);
}
