#include "cuda/resource/kept_texture.h"

#include "cuda/resource/sampler.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEPT = 32
};

/* The list only grows, at its head, so readers need no lock. A race may add one texture twice. */
struct txs_kept_texture {
    struct txs_kept_texture *next;
    uint32_t level;
    CUDA_TEXTURE_DESC sampler;
    CUtexObject handle;
};

static struct txs_kept_texture *find(texsurf_array *array, const txs_texture_plan *plan,
                                     unsigned *passed)
{
    CUDA_TEXTURE_DESC sampler = txs_sampler_to_driver(plan);
    struct txs_kept_texture *kept = atomic_load(&array->textures);
    for (*passed = 0; kept; kept = kept->next, ++*passed) {
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a border is its bits. */
        if (kept->level == plan->view.level && !memcmp(&kept->sampler, &sampler, sizeof sampler))
            break;
    }
    return kept;
}

texsurf_status txs_array_make_passing_texture(texsurf_array *array, const txs_texture_plan *plan,
                                              CUstream stream, texsurf_texture **out,
                                              texsurf_error *err)
{
    *out = NULL;
    unsigned kept;
    if (find(array, plan, &kept) || kept < MOST_KEPT)
        return TEXSURF_OK;
    bool capturing;
    TXS_TRY(txs_is_capturing(stream, &capturing, err));
    return capturing ? TEXSURF_OK : txs_texture_create_planned(array, plan, out, err);
}

texsurf_status txs_array_get_texture(texsurf_array *array, const txs_texture_plan *plan,
                                     CUtexObject *out, texsurf_error *err)
{
    struct txs_kept_texture *kept = find(array, plan, &(unsigned){0});
    if (kept) {
        *out = kept->handle;
        return TEXSURF_OK;
    }

    kept = malloc(sizeof *kept);
    if (!kept)
        return txs_fail_nomem(err, sizeof *kept);
    *kept = (struct txs_kept_texture){.level = plan->view.level,
                                      .sampler = txs_sampler_to_driver(plan)};
    txs_handle_desc desc = txs_texture_on_array(array, plan);
    texsurf_status status =
        txs_handle_obtain(&array->base.context->idle_handles, &desc, &kept->handle, err);
    if (status != TEXSURF_OK) {
        free(kept);
        return status;
    }
    while (!atomic_compare_exchange_weak(&array->textures, &kept->next, kept))
        continue;
    *out = kept->handle;
    return TEXSURF_OK;
}

void txs_array_destroy_textures(texsurf_array *array)
{
    for (struct txs_kept_texture *kept = atomic_load(&array->textures); kept; kept = kept->next)
        txs_cu.tex_destroy(kept->handle);
    txs_array_free_textures(&array->base);
}

void txs_array_free_textures(txs_object *array)
{
    struct txs_kept_texture *kept = atomic_exchange(&((texsurf_array *)array)->textures, NULL);
    while (kept) {
        struct txs_kept_texture *next = kept->next;
        free(kept);
        kept = next;
    }
}

void txs_array_make_room_for_textures(texsurf_array *array)
{
    unsigned count = 0;
    for (struct txs_kept_texture *kept = atomic_load(&array->textures); kept; kept = kept->next)
        count++;
    if (count >= MOST_KEPT)
        txs_array_destroy_textures(array);
}
