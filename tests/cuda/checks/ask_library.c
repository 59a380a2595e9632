#include "cuda/checks/ask.h"
#include "support/gpu.h"

static texsurf_status create_on_array(const trial *trial, texsurf_texture **texture)
{
    texsurf_array *array;
    texsurf_surface *surface = NULL;
    texsurf_status status = texsurf_array_create(gpu, &trial->array, &array, &err);
    if (status == TEXSURF_OK && trial->kind == OWN_TEXTURE)
        status = texsurf_texture_create(array, &trial->sampler, &trial->view, texture, &err);
    if (status == TEXSURF_OK && trial->kind == OWN_SURFACE)
        status = texsurf_surface_create(array, trial->view.level, &surface, &err);
    texsurf_surface_release(surface);
    texsurf_array_release(array);
    return status;
}

answer ask_library(const trial *trial)
{
    texsurf_texture *texture = NULL;
    texsurf_status status;
    if (trial->kind == OWN_PITCHED)
        status =
            texsurf_texture_create_pitched(gpu, &trial->pitched, &trial->sampler, &texture, &err);
    else if (trial->kind == OWN_LINEAR)
        status = texsurf_texture_create_linear(gpu, &trial->linear, &texture, &err);
    else
        status = create_on_array(trial, &texture);
    texsurf_texture_release(texture);

    if (status == TEXSURF_E_DEVICE_NOMEM)
        return UNANSWERED;
    return status == TEXSURF_OK ? ACCEPTED : REFUSED;
}
