#include "cuda/resource/kept_texture.h"

#include <stdlib.h>

enum {
    MOST_KEPT = 32
};

/* The list only grows, at its head, so readers need no lock. A race may add one texture twice. */
struct txs_kept_texture {
    struct txs_kept_texture *next;
    txs_handle_desc desc;
    CUtexObject handle;
};

static struct txs_kept_texture *find(texsurf_array *array, const txs_handle_desc *desc,
                                     unsigned *passed)
{
    struct txs_kept_texture *kept = atomic_load(&array->textures);
    for (*passed = 0; kept && !txs_handle_descs_are_equal(&kept->desc, desc); kept = kept->next)
        ++*passed;
    return kept;
}

texsurf_status txs_array_make_passing_texture(texsurf_array *array, const txs_texture_plan *plan,
                                              CUstream stream, texsurf_texture **out,
                                              texsurf_error *err)
{
    *out = NULL;
    unsigned kept;
    txs_handle_desc desc = txs_texture_on_array(array, plan);
    if (find(array, &desc, &kept) || kept < MOST_KEPT)
        return TEXSURF_OK;
    bool capturing;
    TXS_TRY(txs_is_capturing(stream, &capturing, err));
    return capturing ? TEXSURF_OK : txs_texture_create_planned(array, plan, out, err);
}

texsurf_status txs_array_get_texture(texsurf_array *array, const txs_texture_plan *plan,
                                     CUtexObject *out, texsurf_error *err)
{
    txs_handle_desc desc = txs_texture_on_array(array, plan);
    struct txs_kept_texture *kept = find(array, &desc, &(unsigned){0});
    if (kept) {
        *out = kept->handle;
        return TEXSURF_OK;
    }

    kept = malloc(sizeof *kept);
    if (!kept)
        return txs_fail_nomem(err, sizeof *kept);
    *kept = (struct txs_kept_texture){.desc = desc};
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
    txs_array_free_textures(array);
}

void txs_array_free_textures(texsurf_array *array)
{
    struct txs_kept_texture *kept = atomic_exchange(&array->textures, NULL);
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
