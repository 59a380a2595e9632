/* The checks of a launch. They allocate nothing, and are fast where all is well. */
#ifndef TXS_CORE_LAUNCH_LAUNCH_H
#define TXS_CORE_LAUNCH_LAUNCH_H

#include "core/model/profile.h"
#include "core/ptx/signature.h"

#include <texsurf/launch.h>

enum {
    TXS_FIRST_MAJOR_WITH_CLUSTERS = 9
};

typedef enum txs_arg_kind {
    TXS_ARG_INTEGER = 1,
    TXS_ARG_FLOAT,
    TXS_ARG_POINTER,
    TXS_ARG_BYTES,    /* At `object`. Every other kind's bytes are the first `size` of `value`. */
    TXS_ARG_STAND_IN, /* From here on, `object` is never NULL. */
    TXS_ARG_TEXTURE,
    TXS_ARG_SURFACE,
    TXS_ARG_BUFFER,
    TXS_ARG_KIND_END,
} txs_arg_kind;

static inline const void *txs_arg_get_bytes(const texsurf_arg *arg)
{
    return arg->kind == TXS_ARG_BYTES ? arg->object : &arg->value;
}

typedef struct txs_launch_target txs_launch_target;

/* A kernel on a device, as far as the checks care. */
struct txs_launch_target {
    const texsurf_profile *profile;
    const texsurf_signature *signature;
    uint32_t max_threads; /* What its registers and launch bounds allow; 0 is the device's limit. */
    uint32_t static_shared_bytes;
    /* Only the layer that owns textures, surfaces and buffers can look into them. */
    const struct texsurf_context *context;
    void (*check_object)(txs_checker *checker, const txs_launch_target *target,
                         const texsurf_arg *arg, size_t index);
    void (*describe_object)(const texsurf_arg *arg, txs_binding *binding);
    /* Leaves the binding as it is if it cannot tell what the handle is. May be NULL. */
    void (*describe_handle)(uint64_t handle, bool likely_texture, txs_binding *binding);
};

/* Fill in a caller's launch with grid and block spelled out. */
texsurf_status txs_check_launch_shape(txs_checker *checker, const txs_launch_target *target,
                                      const texsurf_launch *launch, texsurf_launch *out);

texsurf_status txs_check_arguments(txs_checker *checker, const txs_launch_target *target,
                                   const texsurf_arg *args, size_t count, uint32_t flags);

#endif
