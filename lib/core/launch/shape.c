#include "core/base/abi.h"
#include "core/base/arithmetic.h"
#include "core/launch/launch.h"

#include <string.h>

enum {
    KNOWN_FLAGS = TEXSURF_LAUNCH_UNCHECKED | TEXSURF_LAUNCH_ALLOW_ALIASING | TEXSURF_LAUNCH_STRICT |
                  TEXSURF_LAUNCH_COOPERATIVE,
    CHOSEN_THREADS = 256,
    /* No GPU so far takes more. Whether one takes more than 8 is for its driver to say. */
    MOST_CLUSTER_BLOCKS = 16,
};

static bool is_set(const uint32_t size[3])
{
    return (size[0] | size[1] | size[2]) != 0;
}

/* Spell out the second and third axes of a size that was given. */
static texsurf_status complete(txs_checker *checker, const char *field, uint32_t size[3])
{
    if (size[0] == 0)
        return txs_refuse(checker, TEXSURF_RULE_LAUNCH_SHAPE,
                          "%s is 0x%ux%u; its first axis needs at least 1", field, size[1],
                          size[2]);
    size[1] += size[1] == 0;
    size[2] += size[2] == 0;
    return TEXSURF_OK;
}

/* Double an edge, if the extent calls for it and the block has room. */
static uint32_t widen(uint32_t edge, uint32_t extent, uint64_t limit, uint64_t *room)
{
    if (edge >= extent || 2 * (uint64_t)edge > limit || *room < 2)
        return edge;
    *room /= 2;
    return 2 * edge;
}

/* As near to a square or a cube as the extent allows, which suits the way that arrays are tiled. */
static void choose_block(const txs_launch_target *target, uint64_t max_threads,
                         const uint32_t extent[3], uint32_t block[3])
{
    const uint64_t *limits = &target->profile->limits[TEXSURF_LIMIT_BLOCK_X];
    uint64_t room = TXS_MIN(max_threads, CHOSEN_THREADS);
    block[0] = block[1] = block[2] = 1;
    /* The grid's second and third axes are short, so a long extent there is served first. */
    for (int axis = 2; axis > 0; axis--) {
        uint64_t blocks = target->profile->limits[TEXSURF_LIMIT_GRID_X + axis];
        for (; extent[axis] > blocks * block[axis] && 2 * block[axis] <= limits[axis] && room > 1;
             room /= 2)
            block[axis] *= 2;
    }
    uint32_t x = 1;
    uint32_t y = block[1];
    uint32_t z = block[2];
    for (uint64_t before = 0; room != before;) {
        before = room;
        x = widen(x, extent[0], limits[0], &room);
        y = widen(y, extent[1], limits[1], &room);
        z = widen(z, extent[2], limits[2], &room);
    }
    memcpy(block, (uint32_t[]){x, y, z}, 3 * sizeof *block);
}

static void check_axes(txs_checker *checker, texsurf_rule rule, const char *field,
                       const uint32_t size[3], const uint64_t limits[3], const char *remedy)
{
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] > limits[axis])
            txs_refuse(checker, rule, "%s[%d] is %u; this device allows %" PRIu64 ": %s", field,
                       axis, size[axis], limits[axis], remedy);
    }
}

static void check_block(txs_checker *checker, const txs_launch_target *target, uint64_t max_threads,
                        const uint32_t block[3])
{
    const texsurf_signature *signature = target->signature;
    const uint32_t *required = signature->required_block;
    uint64_t plane = (uint64_t)block[0] * block[1];
    if (is_set(required) && memcmp(block, required, sizeof signature->required_block) != 0)
        txs_refuse(checker, TEXSURF_RULE_LAUNCH_BLOCK,
                   "block is %ux%ux%u; %s requires %ux%ux%u: use that, or leave it at 0", block[0],
                   block[1], block[2], signature->plain_name, required[0], required[1],
                   required[2]);
    else if (plane > max_threads || plane * block[2] > max_threads)
        txs_refuse(checker, TEXSURF_RULE_LAUNCH_BLOCK,
                   "block is %ux%ux%u; %s can have %" PRIu64 " threads in one: use a smaller block",
                   block[0], block[1], block[2], signature->plain_name, max_threads);
    else
        check_axes(checker, TEXSURF_RULE_LAUNCH_BLOCK, "block", block,
                   &target->profile->limits[TEXSURF_LIMIT_BLOCK_X], "use the other axes");
}

static texsurf_status resolve(txs_checker *checker, const txs_launch_target *target,
                              uint64_t max_threads, texsurf_launch *launch)
{
    bool by_extent = is_set(launch->extent);
    if (by_extent == is_set(launch->grid))
        return txs_refuse(checker, TEXSURF_RULE_LAUNCH_SHAPE, "%s: set one of them",
                          by_extent ? "extent and grid are both set" : "extent and grid are 0");
    TXS_TRY(complete(checker, by_extent ? "extent" : "grid",
                     by_extent ? launch->extent : launch->grid));

    if (!is_set(launch->block))
        memcpy(launch->block, target->signature->required_block, sizeof launch->block);
    if (is_set(launch->block))
        TXS_TRY(complete(checker, "block", launch->block));
    else if (by_extent)
        choose_block(target, max_threads, launch->extent, launch->block);
    else
        return txs_refuse(checker, TEXSURF_RULE_LAUNCH_SHAPE,
                          "block is 0 beside a grid: set it, or give an extent instead");

    for (int axis = 0; axis < 3 && by_extent; axis++)
        launch->grid[axis] = (uint32_t)txs_divide_up(launch->extent[axis], launch->block[axis]);
    return TEXSURF_OK;
}

static texsurf_status resolve_cluster(txs_checker *checker, const txs_launch_target *target,
                                      texsurf_launch *launch)
{
    const txs_clustering *asks = &target->signature->clustering;
    const char *name = target->signature->plain_name;
    const uint32_t *required = asks->required;
    uint32_t *cluster = launch->cluster;
    if (!is_set(cluster))
        memcpy(cluster, required, sizeof launch->cluster);
    if (!is_set(cluster))
        return asks->is_needed ? txs_refuse(checker, TEXSURF_RULE_LAUNCH_CLUSTER,
                                            "cluster is 0; %s runs only in clusters: set one", name)
                               : TEXSURF_OK;
    TXS_TRY(complete(checker, "cluster", cluster));

    const uint64_t *limits = target->profile->limits;
    if (limits[TEXSURF_LIMIT_COMPUTE_MAJOR] < TXS_FIRST_MAJOR_WITH_CLUSTERS)
        return txs_refuse(checker, TEXSURF_RULE_LAUNCH_CLUSTER,
                          "cluster is set; this device has compute capability %" PRIu64
                          ", and clusters need %d: leave it at 0",
                          limits[TEXSURF_LIMIT_COMPUTE_MAJOR], TXS_FIRST_MAJOR_WITH_CLUSTERS);
    if (is_set(required) && memcmp(cluster, required, sizeof launch->cluster) != 0)
        return txs_refuse(checker, TEXSURF_RULE_LAUNCH_CLUSTER,
                          "cluster is %ux%ux%u; %s requires %ux%ux%u: use that, or leave it at 0",
                          cluster[0], cluster[1], cluster[2], name, required[0], required[1],
                          required[2]);
    uint32_t most = TXS_MIN(asks->max_blocks ? asks->max_blocks : UINT32_MAX, MOST_CLUSTER_BLOCKS);
    uint64_t plane = (uint64_t)cluster[0] * cluster[1];
    if (plane > most || plane * cluster[2] > most)
        return txs_refuse(
            checker, TEXSURF_RULE_LAUNCH_CLUSTER,
            "cluster is %ux%ux%u; %s can have %u blocks in one: use a smaller cluster", cluster[0],
            cluster[1], cluster[2], name, most);

    for (int axis = 0; axis < 3; axis++) {
        uint64_t whole = txs_divide_up(launch->grid[axis], cluster[axis]) * cluster[axis];
        if (is_set(launch->extent))
            launch->grid[axis] = (uint32_t)TXS_MIN(whole, UINT32_MAX);
        else if (whole != launch->grid[axis])
            txs_refuse(checker, TEXSURF_RULE_LAUNCH_CLUSTER,
                       "grid[%d] is %u; a cluster has %u blocks on that axis: use %" PRIu64
                       ", or give an extent",
                       axis, launch->grid[axis], cluster[axis], whole);
    }
    return TEXSURF_OK;
}

texsurf_status txs_check_launch_shape(txs_checker *checker, const txs_launch_target *target,
                                      const texsurf_launch *launch, texsurf_launch *out)
{
    texsurf_error failure;
    if (TXS_STRUCT_READ(out, launch, &failure) != TEXSURF_OK)
        return txs_checker_add(checker, &failure);
    if (out->flags & ~(uint32_t)KNOWN_FLAGS)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "flags is 0x%X; the TEXSURF_LAUNCH_ bits are 0x%X", out->flags, KNOWN_FLAGS);
    if (out->flags & TEXSURF_LAUNCH_UNCHECKED && out->flags & TEXSURF_LAUNCH_STRICT)
        txs_refuse(checker, TEXSURF_RULE_CONFLICTING_FIELDS,
                   "flags asks for a launch both strict and unchecked: keep one");

    const uint64_t *limits = target->profile->limits;
    uint64_t max_threads = limits[TEXSURF_LIMIT_BLOCK_THREADS];
    if (target->max_threads > 0 && target->max_threads < max_threads)
        max_threads = target->max_threads;
    TXS_TRY(resolve(checker, target, max_threads, out));
    check_block(checker, target, max_threads, out->block);
    resolve_cluster(checker, target, out);
    check_axes(checker, TEXSURF_RULE_LAUNCH_GRID, "grid", out->grid, &limits[TEXSURF_LIMIT_GRID_X],
               "use larger blocks, or let each thread loop");

    if ((uint64_t)out->shared_bytes + target->static_shared_bytes >
        limits[TEXSURF_LIMIT_SHARED_BYTES])
        txs_refuse(checker, TEXSURF_RULE_LAUNCH_SHARED,
                   "shared_bytes is %u, beside %u static bytes; this device gives a block %" PRIu64
                   " in all: ask for less",
                   out->shared_bytes, target->static_shared_bytes,
                   limits[TEXSURF_LIMIT_SHARED_BYTES]);
    return checker->status;
}
