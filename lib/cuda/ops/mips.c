/* Building an array's mips, by the launches that mips_plan.c chooses. */
#include "core/check/meaning.h"
#include "core/model/region.h"
#include "cuda/ops/levels.h"
#include "cuda/ops/mips_plan.h"
#include "cuda/resource/tiled.h"

#include <stdlib.h>

/* A buffer of their own lets a borrowed array end with no wait, which freeing memory would need. */
static texsurf_status allocate_relays(texsurf_array *array, texsurf_error *err)
{
    texsurf_buffer *relays;
    texsurf_buffer *none = NULL;
    TXS_TRY(texsurf_buffer_create(array->base.context,
                                  TEXSURF_BUFFER_DESC(.size = txs_mips_relay_bytes(&array->desc)),
                                  &relays, err));
    if (atomic_compare_exchange_strong(&array->relays, &none, relays))
        txs_object_set_parent(&array->base, &relays->base);
    txs_object_release_unused(relays);
    return TEXSURF_OK;
}

/*
 * Only work on the same texels shares a relay, and the caller orders that. So its first use can
 * zero it on its own stream, and each launch leaves it ready for the next.
 */
static texsurf_status prepare_relay(texsurf_array *array, txs_mips_plan *plan, CUstream stream,
                                    texsurf_error *err)
{
    txs_mips_job *job = &plan->job;
    if (!atomic_load(&array->relays))
        TXS_TRY(allocate_relays(array, err));
    job->relay += atomic_load(&array->relays)->address;

    _Atomic uint32_t *zeroed = &array->zeroed_relays[plan->relay_level];
    uint32_t count = array->desc.shape == TEXSURF_SHAPE_3D ? 1 : plan->launch.grid[2];
    uint32_t slices = UINT32_MAX >> (32 - count) << job->first_slice;
    if ((atomic_load(zeroed) & slices) == slices || txs_rehearsal_of(stream))
        return TEXSURF_OK;

    bool capturing;
    TXS_TRY(txs_is_capturing(stream, &capturing, err));
    TXS_TRY(txs_driver_status(
        txs_cu.memset_async(job->relay, 0, (size_t)count * job->relay_stride, stream),
        "prepare to build mips", err));
    /* A graph may never run. */
    if (!capturing)
        atomic_fetch_or(zeroed, slices);
    return TEXSURF_OK;
}

static bool plans_alike(const texsurf_mips *a, const texsurf_mips *b)
{
    return a->from_level == b->from_level && a->levels == b->levels && a->layer == b->layer &&
           a->layers == b->layers && a->reduction == b->reduction;
}

/* A kept plan never changes, so readers need no lock. */
static void find_plan(texsurf_array *array, const texsurf_mips *range, uint32_t level,
                      txs_mips_plan *plan)
{
    txs_mips_plan *kept = atomic_load(&array->mip_plans[level]);
    if (kept && plans_alike(&kept->range, range)) {
        *plan = *kept;
        return;
    }
    txs_mips_plan_launch(&array->desc, range, level, plan);
    txs_mips_plan *copy = kept ? NULL : malloc(sizeof *copy);
    if (!copy)
        return;
    *copy = *plan;
    if (!atomic_compare_exchange_strong(&array->mip_plans[level], &kept, copy))
        free(copy);
}

static texsurf_status generate(texsurf_array *array, const texsurf_mips *range, CUstream stream,
                               texsurf_error *err)
{
    for (uint32_t level = range->from_level; level < range->from_level + range->levels;) {
        txs_mips_plan plan;
        find_plan(array, range, level, &plan);
        plan.launch.choices[TXS_MIPS_HAS_DOTS] = txs_capability(array->base.context) >= 61;
        for (unsigned i = 0; i < plan.job.step_count; i++) {
            level = plan.levels[i];
            TXS_TRY(txs_array_get_surface(array, level, &plan.job.surfaces[i], err));
        }
        if (plan.relay_level)
            TXS_TRY(prepare_relay(array, &plan, stream, err));
        TXS_TRY(txs_builtin_run(array->base.context, &plan.launch, &plan.job, stream, err));
    }
    return TEXSURF_OK;
}

texsurf_status texsurf_array_generate_mips(texsurf_array *array, const texsurf_mips *mips,
                                           struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(array, err);
    texsurf_mips range;
    TXS_TRY(txs_mips_resolve(&array->desc, mips, &range, err));
    TXS_TRY(txs_check_mips_meaning(&array->desc, &range, err));
    if (range.levels == 0)
        return TEXSURF_OK;
    TXS_TRY(txs_array_check_surface(array, range.from_level, err));
    TXS_TRY(txs_array_check_level_writes(array, range.from_level + 1, range.levels, range.layer,
                                         range.layers, stream, err));

    /* No GPU so far allows a longer side in a mipmapped array. */
    if (array->desc.width > TXS_MIPS_MAX_SIDE || array->desc.height > TXS_MIPS_MAX_SIDE)
        return txs_fail(
            err, TEXSURF_E_UNSUPPORTED,
            "the array is %ux%u; mips are built up to %d texels a side: use a host image",
            array->desc.width, array->desc.height, TXS_MIPS_MAX_SIDE);

    txs_scope scope;
    TXS_TRY(txs_enter_stream(array->base.context, stream, &scope, err));
    txs_level_plan plan = txs_plan_levels(&array->desc, &range);
    texsurf_status status = plan.reduces ? txs_launch_reductions(&plan, array, stream, err)
                                         : generate(array, &range, stream, err);
    if (status == TEXSURF_OK && range.alpha_coverage > 0)
        status = txs_launch_coverage(&plan, array, stream, err);
    txs_leave(&scope);
    return status;
}
