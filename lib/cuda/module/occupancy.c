#include "cuda/module/occupancy.h"

#include "core/base/abi.h"

#include <string.h>

enum {
    DEFAULT_SHARED_BYTES = 48 << 10,
    PORTABLE_CLUSTER_BLOCKS = 8,
};

static uint64_t volume_of(const uint32_t size[3])
{
    return (uint64_t)size[0] * size[1] * size[2];
}

CUlaunchConfig txs_launch_config(const texsurf_launch *launch, CUstream stream,
                                 CUlaunchAttribute attributes[TXS_LAUNCH_ATTRIBUTES])
{
    const uint32_t *grid = launch->grid;
    const uint32_t *block = launch->block;
    const uint32_t *cluster = launch->cluster;
    CUlaunchConfig config = {
        grid[0], grid[1],    grid[2], block[0], block[1], block[2], launch->shared_bytes,
        stream,  attributes, 0};
    if (cluster[0])
        attributes[config.numAttrs++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                .value.clusterDim = {cluster[0], cluster[1], cluster[2]}};
    if (launch->flags & TEXSURF_LAUNCH_COOPERATIVE)
        attributes[config.numAttrs++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    return config;
}

/* The cap goes to its highest at once, so that threads cannot lower it under one another. */
static texsurf_status allow_shared(texsurf_kernel *kernel, uint32_t bytes, texsurf_error *err)
{
    const txs_launch_target *target = &kernel->target;
    if (bytes + target->static_shared_bytes <= DEFAULT_SHARED_BYTES ||
        atomic_load(&kernel->has_all_shared))
        return TEXSURF_OK;

    uint64_t most = target->profile->limits[TEXSURF_LIMIT_SHARED_BYTES];
    CUresult result =
        txs_cu.func_set_attribute(kernel->handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  (int)(most - target->static_shared_bytes));
    TXS_TRY(txs_driver_status(result, "allow the kernel more shared memory", err));
    atomic_store(&kernel->has_all_shared, true);
    return TEXSURF_OK;
}

static texsurf_status lift_caps(texsurf_kernel *kernel, const texsurf_launch *launch,
                                texsurf_error *err)
{
    TXS_TRY(allow_shared(kernel, launch->shared_bytes, err));
    if (volume_of(launch->cluster) <= PORTABLE_CLUSTER_BLOCKS ||
        atomic_load(&kernel->has_large_clusters))
        return TEXSURF_OK;
    CUresult result = txs_cu.func_set_attribute(
        kernel->handle, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    TXS_TRY(txs_driver_status(result, "allow the kernel larger clusters", err));
    atomic_store(&kernel->has_large_clusters, true);
    return TEXSURF_OK;
}

static texsurf_status measure(texsurf_kernel *kernel, const texsurf_launch *launch,
                              texsurf_occupancy *out, texsurf_error *err)
{
    const char *action = "work out the kernel's occupancy";
    int blocks = 0;
    int multiprocessors = 0;
    TXS_TRY(txs_driver_status(txs_cu.count_resident_blocks(&blocks, kernel->handle,
                                                           (int)volume_of(launch->block),
                                                           launch->shared_bytes),
                              action, err));
    TXS_TRY(txs_driver_status(txs_cu.device_get_attribute(&multiprocessors,
                                                          CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                                                          kernel->base.context->device),
                              action, err));
    memcpy(out->block, launch->block, sizeof out->block);
    out->blocks_per_multiprocessor = (uint32_t)blocks;
    out->multiprocessors = (uint32_t)multiprocessors;
    out->resident_blocks = (uint32_t)(blocks * multiprocessors);
    if (!launch->cluster[0])
        return TEXSURF_OK;

    int clusters = 0;
    CUlaunchAttribute attributes[TXS_LAUNCH_ATTRIBUTES];
    CUlaunchConfig config = txs_launch_config(launch, NULL, attributes);
    config.numAttrs = 1;
    CUresult result = txs_cu.count_resident_clusters(&clusters, kernel->handle, &config);
    out->resident_blocks = (uint32_t)clusters * (uint32_t)volume_of(launch->cluster);
    return result == CUDA_ERROR_INVALID_CLUSTER_SIZE ? TEXSURF_OK
                                                     : txs_driver_status(result, action, err);
}

texsurf_status txs_check_residency(txs_checker *checker, texsurf_kernel *kernel,
                                   const texsurf_launch *launch)
{
    const uint32_t *cluster = launch->cluster;
    bool cooperative = launch->flags & TEXSURF_LAUNCH_COOPERATIVE;
    texsurf_error failure;
    texsurf_occupancy room = {0};
    if (lift_caps(kernel, launch, &failure) != TEXSURF_OK ||
        ((cluster[0] || cooperative) && measure(kernel, launch, &room, &failure) != TEXSURF_OK))
        return txs_checker_add(checker, &failure);

    const char *name = kernel->target.signature->plain_name;
    if (cluster[0] && room.resident_blocks == 0)
        return txs_refuse(checker, TEXSURF_RULE_LAUNCH_CLUSTER,
                          "cluster is %ux%ux%u; this device cannot hold so many blocks of %s "
                          "together: use a smaller cluster, or less shared memory",
                          cluster[0], cluster[1], cluster[2], name);
    if (cooperative && volume_of(launch->grid) > room.resident_blocks)
        return txs_refuse(checker, TEXSURF_RULE_LAUNCH_COOPERATIVE,
                          "the grid has %" PRIu64 " blocks; this device holds %u of %s at once: "
                          "launch no more, and let each thread loop",
                          volume_of(launch->grid), room.resident_blocks, name);
    return TEXSURF_OK;
}

/* A launch that names no size stands for one cluster, or one block. */
static void give_a_size(const texsurf_signature *signature, uint32_t threads,
                        texsurf_launch *launch)
{
    if (launch->extent[0])
        return;
    if (!launch->block[0] && !signature->required_block[0])
        launch->block[0] = threads;
    const uint32_t *cluster = launch->cluster[0] ? launch->cluster : signature->clustering.required;
    for (int axis = 0; axis < 3; axis++)
        launch->grid[axis] = TXS_MAX(cluster[axis], 1);
}

static texsurf_status find_occupancy(texsurf_kernel *kernel, texsurf_launch launch,
                                     texsurf_occupancy *out, texsurf_error *err)
{
    /* The first check is for the shared memory, which the choice of a block depends on. */
    const txs_launch_target *target = &kernel->target;
    txs_checker checker = {.err = err};
    texsurf_launch any = launch;
    texsurf_launch resolved;
    give_a_size(target->signature, 1, &any);
    TXS_TRY(txs_check_launch_shape(&checker, target, &any, &resolved));
    TXS_TRY(lift_caps(kernel, &resolved, err));

    int least_grid;
    int threads = 0;
    TXS_TRY(txs_driver_status(
        txs_cu.find_best_block(&least_grid, &threads, kernel->handle, NULL, launch.shared_bytes, 0),
        "choose a block", err));
    out->best_threads = (uint32_t)threads;
    give_a_size(target->signature, out->best_threads, &launch);
    TXS_TRY(txs_check_launch_shape(&checker, target, &launch, &resolved));
    return measure(kernel, &resolved, out, err);
}

texsurf_status texsurf_kernel_get_occupancy(texsurf_kernel *kernel, const texsurf_launch *launch,
                                            texsurf_occupancy *occupancy, size_t size,
                                            texsurf_error *err)
{
    TXS_REQUIRE(kernel, err);
    TXS_REQUIRE(occupancy, err);
    texsurf_launch given;
    TXS_TRY(TXS_STRUCT_READ(&given, launch, err));
    txs_scope scope;
    TXS_TRY(txs_enter(kernel->base.context, &scope, err));
    texsurf_occupancy ours = {0};
    texsurf_status status = find_occupancy(kernel, given, &ours, err);
    txs_leave(&scope);
    if (status == TEXSURF_OK)
        txs_struct_write(occupancy, size, &ours, sizeof ours);
    return status;
}
