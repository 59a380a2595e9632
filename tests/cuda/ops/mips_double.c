/* The jobs of the kernels that build mips, for random arrays and ranges. */
#include "core/model/region.h"
#include "cuda/ops/mips_plan.h"
#include "cuda/runtime/assemble.h"
#include "cuda/sent.h"

#include <math.h>
#include <stdlib.h>

static unsigned size_at(const texsurf_array_desc *desc, unsigned level, unsigned axis)
{
    unsigned size = (axis == 0 ? desc->width : axis == 1 ? desc->height : desc->depth) >> level;
    return size ? size : 1;
}

/* What a step counts along an axis: bytes, rows or slices. */
static unsigned scale_of(const texsurf_array_desc *desc, unsigned axis)
{
    return axis == 0 ? info_of(desc->format).block_bytes : 1;
}

static unsigned tile_bytes(const txs_mips_step *step)
{
    return (unsigned)step->row_pitch * step->extent[1] * step->extent[2];
}

/* Two texels of an even size weigh 1 each; the weights of three of an odd size add up to it. */
static void assert_divisor(const txs_mips_divisor *divisor, const txs_mips_step *above, bool real)
{
    uint64_t total = 1;
    for (int axis = 0; axis < 3; axis++)
        total *= above->size[axis] % 2 ? above->size[axis] : 2;
    ck_assert_uint_eq(divisor->total, total);
    ck_assert(divisor->reciprocal * (long double)total <= 1);
    ck_assert(nextafterf(divisor->reciprocal, 1) * (long double)total > 1);
    if (real) {
        ck_assert((double)divisor->real.high + divisor->real.low == (double)total);
        ck_assert(divisor->real.low <= ldexp((double)total, -23));
        return;
    }
    ck_assert(fabsl(divisor->whole.narrow_reciprocal - 0x1p32L / total) <= 0.5L);
    const uint64_t quotients[] = {1, 255, 65535, (1 << 24) - 1};
    for (size_t i = 0; i < 2 * COUNT_OF(quotients); i++) {
        uint64_t dividend = quotients[i / 2] * total + i % 2 * total / 2;
        uint64_t found =
            (uint64_t)(uint32_t)(dividend >> divisor->whole.shift) * divisor->whole.reciprocal >>
            32;
        ck_assert(found * total <= dividend && 2 * (dividend - found * total) < 3 * total);
    }
}

/* Where a block's tile ends along an axis, in texels. */
static unsigned end_of(const txs_mips_step *step, unsigned axis, unsigned block, unsigned scale)
{
    return TXS_MIN((block * step->share[axis] + step->extent[axis]) / scale, step->size[axis]);
}

/* The blocks cover the level with none to spare, from whole chunks or words on. */
static void assert_covers(const txs_mips_step *step, unsigned axis, unsigned blocks, unsigned scale)
{
    ck_assert(step->share[axis] <= step->extent[axis] && (blocks == 1 || step->share[axis] > 0));
    ck_assert_uint_lt((blocks - 1) * step->share[axis], step->size[axis] * scale);
    ck_assert_uint_eq(end_of(step, axis, blocks - 1, scale), step->size[axis]);
    if (axis == 0)
        ck_assert_uint_eq(step->share[0] % TXS_MAX(step->way == TXS_MIPS_LOAD ? 16 : 4, scale), 0);
}

static void assert_has_footprints(const txs_mips_step *step, unsigned axis, unsigned blocks,
                                  unsigned scale)
{
    const txs_mips_step *above = step - 1;
    unsigned size = above->size[axis];
    ck_assert(size % 2 == 0 || size == 1 || step->way == TXS_MIPS_WEIGH);
    ck_assert_uint_eq(above->share[axis], 2U * step->share[axis]);
    const unsigned some[] = {0, blocks > 1 ? blocks - 2 : 0, blocks - 1};
    for (size_t i = 0; i < COUNT_OF(some); i++) {
        unsigned needed = TXS_MIN(2 * end_of(step, axis, some[i], scale) + size % 2, size);
        ck_assert_uint_ge(end_of(above, axis, some[i], scale), needed);
    }
}

static void assert_items_fill(const txs_mips_step *step, unsigned axes)
{
    const unsigned loads[][3] = {{16, 1, 1}, {16, 4, 1}, {16, 2, 2}};
    const unsigned words[] = {4, axes == 2 ? step->walk : 1U, step->walk};
    const unsigned *covers = step->way == TXS_MIPS_LOAD ? loads[axes - 1] : words;
    /* NOLINTNEXTLINE(clang-analyzer-core.*): a shape has one to three axes. */
    unsigned items = (unsigned)txs_divide_up(step->extent[2], covers[2]);
    for (int axis = 0; axis < 2; axis++) {
        ck_assert_uint_eq(step->across[axis], txs_divide_up(step->extent[axis], covers[axis]));
        ck_assert_uint_eq(step->inverse[axis], UINT32_MAX / step->across[axis]);
        items *= step->across[axis];
    }
    ck_assert_uint_eq(step->items, items);
    ck_assert(step->walk <= step->extent[axes - 1]);
}

/* A tile lies within shared memory, and clear of the one that it is made from. */
static void assert_kept(const txs_mips_plan *plan, unsigned index)
{
    const txs_mips_step *step = &plan->job.steps[index];
    ck_assert(step->row_pitch >= step->extent[0] && (step->row_pitch | step->offset) % 16 == 0);
    ck_assert_uint_eq(step->slice_pitch, (unsigned)step->row_pitch * step->extent[1]);
    ck_assert_uint_le(step->offset + tile_bytes(step) + 32, plan->launch.shared_bytes);
    if (step->way != TXS_MIPS_LOAD && index > plan->job.halvings)
        ck_assert(step->offset >= step[-1].offset + tile_bytes(step - 1) ||
                  step->offset + tile_bytes(step) <= step[-1].offset);
}

static void assert_sound(const texsurf_array_desc *desc, const txs_mips_plan *plan, unsigned level)
{
    const unsigned *choices = plan->launch.choices;
    unsigned axes = txs_shape_of(desc->shape)->axes;
    unsigned threads = plan->launch.block[0];
    unsigned halvings = plan->job.halvings;
    bool relayed = false;
    ck_assert(halvings == 0 || halvings == choices[TXS_MIPS_HALVINGS]);
    ck_assert(plan->job.step_count >= 2 && plan->job.step_count <= TXS_MIPS_MAX_STEPS);
    ck_assert(threads % 32 == 0 && threads <= TXS_MIPS_MAX_THREADS);
    ck_assert_uint_le(plan->launch.shared_bytes + 4096, 48 << 10);
    ck_assert_uint_eq(plan->job.steps[0].way, TXS_MIPS_LOAD);
    ck_assert(choices[TXS_MIPS_RAGGED] || size_at(desc, level, 0) * scale_of(desc, 0) % 16 == 0);
    ck_assert_uint_le(choices[TXS_MIPS_HALVINGS], axes < 3 ? 2 : 1);
    ck_assert_uint_le(scale_of(desc, 0) << choices[TXS_MIPS_HALVINGS], 16);

    for (unsigned i = 0; i < plan->job.step_count; i++) {
        const txs_mips_step *step = &plan->job.steps[i];
        bool loads = step->way == TXS_MIPS_LOAD;
        level += !loads;
        ck_assert_uint_eq(plan->levels[i], level);
        if (loads && i > 0) {
            ck_assert(!relayed && step->items == 0 && step[-1].items <= step->threads);
            ck_assert_uint_eq(plan->job.relay_stride,
                              TXS_MIPS_RELAY_HEAD + TXS_MIPS_RELAY_GROWTH * tile_bytes(step));
            ck_assert(plan->relay_level == level && plan->job.relay_step == i);
            const unsigned *grid = plan->launch.grid;
            ck_assert_uint_le(grid[0] * grid[1] * (axes == 3 ? grid[2] : 1), 1 << 16);
            assert_items_fill(step - 1, axes);
            relayed = true;
        }
        for (unsigned axis = 0; axis < 3; axis++) {
            unsigned blocks = relayed || axis >= axes ? 1 : plan->launch.grid[axis];
            ck_assert_uint_eq(step->size[axis], size_at(desc, level, axis));
            ck_assert(!relayed || step->share[axis] == 0);
            assert_covers(step, axis, blocks, scale_of(desc, axis));
            if (!loads)
                assert_has_footprints(step, axis, blocks, scale_of(desc, axis));
            if (i < halvings && axis < axes)
                ck_assert_uint_eq(step->size[axis] % 2, 0);
        }
        if (i == 0 || (!loads && i > halvings))
            assert_items_fill(step, axes);
        if (i >= halvings)
            assert_kept(plan, i);
        ck_assert(loads || i <= halvings || step->items <= step->threads);
        ck_assert(step->threads > 0 && step->threads % 32 == 0 && step->threads <= threads);
        threads = step->threads;
        if (step->way == TXS_MIPS_WEIGH) {
            ck_assert(choices[TXS_MIPS_WEIGHS]);
            assert_divisor(&plan->job.divisors[i], step - 1,
                           info_of(desc->format).number == TEXSURF_NUMBER_FLOAT);
        }
    }
    ck_assert(relayed == (plan->relay_level > 0) && relayed == (plan->job.relay_step > 0));
}

/* The relay's slices lie within one allocation of device memory. */
static void assert_relay_exists(const txs_mips_job *job, unsigned slices)
{
    CUdeviceptr start;
    size_t size;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                   CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    cuCtxPushCurrent(texsurf_context_get_handle(context));
    ck_assert_int_eq(cuPointerGetAttributes(2, asked, (void *[]){&start, &size}, job->relay),
                     CUDA_SUCCESS);
    cuCtxPopCurrent(&(CUcontext){0});
    ck_assert_uint_le(job->relay + (uint64_t)slices * job->relay_stride, start + size);
    ck_assert_uint_eq(job->relay % 16, 0);
}

/* What the driver got for one launch, in the terms of a plan. */
static txs_mips_plan plan_sent(unsigned index, texsurf_array *array, const texsurf_array_desc *desc,
                               const texsurf_mips *range, unsigned level)
{
    static const char *const kernels[] = {"mips_1d", "mips_2d", "mips_3d"};
    const double_launch *launch = &sent->launch[index];
    txs_mips_plan plan;
    txs_mips_plan_launch(desc, range, level, &plan);
    /* NOLINTNEXTLINE(clang-analyzer-core.*): a shape has one to three axes. */
    plan.job = *JOB(txs_mips_job, index, kernels[txs_shape_of(desc->shape)->axes - 1]);
    memcpy(plan.launch.grid, launch->grid, sizeof launch->grid);
    memcpy(plan.launch.block, launch->block, sizeof launch->block);
    plan.launch.shared_bytes = launch->shared_bytes;
    for (unsigned i = 0; i < plan.job.step_count; i++)
        surface_on(plan.job.surfaces[i], array, plan.levels[i]);

    plan.launch.choices[TXS_MIPS_HAS_DOTS] = 1;
    assert_made_for(index, plan.launch.choices);
    ck_assert(!strchr(launch->ptx, '#'));
    return plan;
}

/* Returns the last launch. */
static txs_mips_plan assert_builds(texsurf_array *array, const texsurf_mips *mips)
{
    texsurf_array_desc desc;
    texsurf_array_get_desc(array, &desc, sizeof desc);
    texsurf_mips range;
    ASSERT_OK(txs_mips_resolve(&desc, mips, &range, &err));
    unsigned faces = txs_shape_of(desc.shape)->faces;
    unsigned slices = faces * (mips->layers ? mips->layers : desc.layers - mips->layer);
    double_start_log();
    ASSERT_OK(texsurf_array_generate_mips(array, mips, stream, &err));

    txs_mips_plan plan = {0};
    uint32_t level = mips->from_level;
    for (unsigned i = 0; i < sent->launches; i++) {
        plan = plan_sent(i, array, &desc, &range, level);
        assert_sound(&desc, &plan, level);
        ck_assert_uint_eq(plan.launch.choices[TXS_MIPS_ACCESS], access_of_shape[desc.shape]);
        ck_assert_uint_eq(plan.job.first_slice, mips->layer * faces);
        ck_assert(desc.shape == TEXSURF_SHAPE_3D || plan.launch.grid[2] == slices);
        if (plan.relay_level)
            assert_relay_exists(&plan.job, slices);
        level = plan.levels[plan.job.step_count - 1];
    }
    ck_assert_uint_eq(level, mips->levels ? mips->from_level + mips->levels : desc.levels - 1);
    return plan;
}

START_TEST(the_jobs_write_each_level_of_the_range_once)
{
    texsurf_shape shape = (texsurf_shape)_i;
    rng rng = {shape};
    for (texsurf_format format = 1; format <= LAST_PLAIN_FORMAT; format++) {
        texsurf_array_desc desc =
            random_desc(&rng, shape, format, shape == TEXSURF_SHAPE_3D ? 20 : 40);
        uint32_t factor = format % 2 ? 8 : 3;
        desc.width *= factor;
        desc.height *= desc.height > 1 || shape >= TEXSURF_SHAPE_CUBE ? factor : 1;
        desc.depth *= desc.depth > 1 ? factor : 1;
        desc.layers = desc.layers > 3 ? 3 : desc.layers;
        desc.levels = TEXSURF_LEVELS_ALL;
        texsurf_array *array = new_array(&desc);
        texsurf_array_get_desc(array, &desc, sizeof desc);

        assert_builds(array, TEXSURF_MIPS(.from_level = 0));
        texsurf_mips mips = *TEXSURF_MIPS(.reduction = format % 3);
        mips.from_level = random_between(&rng, 0, desc.levels - 2);
        mips.levels = random_between(&rng, 0, desc.levels - 1 - mips.from_level);
        mips.layer = random_between(&rng, 0, desc.layers - 1);
        mips.layers = random_between(&rng, 0, desc.layers - mips.layer);
        assert_builds(array, &mips);
    }
}
END_TEST

/* These need no array, so they reach every limit. */
START_TEST(plans_of_any_size_are_sound)
{
    rng rng = {(uint64_t)_i};
    for (int round = 0; round < 60; round++) {
        unsigned size[3] = {1, 1, 1};
        texsurf_shape shape = TEXSURF_SHAPE_1D + (unsigned)_i;
        for (unsigned axis = 0; axis < txs_shape_of(shape)->axes; axis++) {
            size[axis] = 1U << random_between(&rng, axis == 0, axis < 2 ? 15 : 8);
            size[axis] -= round % 3 ? random_between(&rng, 0, (size[axis] - 1) / 2) : 0;
        }
        texsurf_array_desc desc =
            *TEXSURF_ARRAY_DESC(.shape = shape,
                                .format = random_between(&rng, 1, LAST_PLAIN_FORMAT),
                                .width = size[0], .height = size[1], .depth = size[2], .layers = 1,
                                .levels =
                                    32 - (unsigned)__builtin_clz(size[0] | size[1] | size[2]));
        texsurf_mips range;
        ASSERT_OK(txs_mips_resolve(&desc, NULL, &range, &err));
        txs_mips_plan plan;
        for (unsigned level = 0; level < range.levels;
             level = plan.levels[plan.job.step_count - 1]) {
            txs_mips_plan_launch(&desc, &range, level, &plan);
            assert_sound(&desc, &plan, level);
        }
    }
}
END_TEST

START_TEST(each_format_and_reduction_has_its_pieces)
{
#define ROW(format, reduction, arithmetic, coding, flip, shift)                                    \
    {                                                                                              \
        TEXSURF_FORMAT_##format, TEXSURF_REDUCTION_##reduction, TXS_MIPS_##arithmetic,             \
            TXS_MIPS_##coding, flip, shift                                                         \
    }
    static const unsigned rows[][6] = {
        ROW(R8, MEAN, MEAN_8, FLIPPED, 0, 0),
        ROW(RG8_SNORM, MEAN, MEAN_8, SNORM_8, 0x80808080, 1),
        ROW(RG8_SNORM, MINIMUM, MAX_8, FLIPPED, 0x7F7F7F7F, 1),
        ROW(RGBA8_SRGB, MEAN, MEAN_SRGB, FLIPPED, 0, 2),
        ROW(RGBA8_SRGB, MAXIMUM, MAX_8, FLIPPED, 0, 2),
        ROW(R16_SNORM, MEAN, MEAN_16, SNORM_16, 0x80008000, 1),
        ROW(RGBA16_SINT, MEAN, MEAN_16, FLIPPED, 0x80008000, 3),
        ROW(RG16_UINT, MINIMUM, MAX_16, FLIPPED, 0xFFFFFFFF, 2),
        ROW(RGBA32_SINT, MEAN, MEAN_32, FLIPPED, 0x80000000, 4),
        ROW(R32_UINT, MAXIMUM, MAX_32, FLIPPED, 0, 2),
        ROW(RGBA16F, MEAN, MEAN_HALF, FLIPPED, 0, 3),
        ROW(R16F, MAXIMUM, MAX_16, ORDERED_16, 0x80008000, 1),
        ROW(RG32F, MEAN, MEAN_FLOAT, FLIPPED, 0, 3),
        ROW(R32F, MINIMUM, MAX_32, ORDERED_32, 0x7FFFFFFF, 2),
        ROW(RGB10A2, MEAN, MEAN_PACKED, FLIPPED, 0, 2),
        ROW(RGB10A2, MINIMUM, MAX_PACKED, FLIPPED, 0xFFFFFFFF, 2),
    };
#undef ROW
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        texsurf_array *array =
            new_array(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = rows[i][0],
                                         .width = 9, .height = 6, .levels = 2));
        txs_mips_plan plan = assert_builds(array, TEXSURF_MIPS(.reduction = rows[i][1]));
        const unsigned *choices = plan.launch.choices;
        ck_assert_uint_eq(choices[TXS_MIPS_ARITHMETIC], rows[i][2]);
        ck_assert_uint_eq(choices[TXS_MIPS_CODING], rows[i][3]);
        ck_assert_uint_eq(choices[TXS_MIPS_FLIP], rows[i][4]);
        ck_assert_uint_eq(choices[TXS_MIPS_TEXEL_SHIFT], rows[i][5]);
        ck_assert_uint_eq(choices[TXS_MIPS_PART_BYTES], TXS_MIN(1U << rows[i][5], 4));
    }
}
END_TEST

/* A release's PTX is for GPUs that may lack dp2a, and the driver refuses it under that target. */
START_TEST(only_newer_gpus_get_dot_products)
{
    txs_mips_plan plan =
        assert_builds(ARRAY(2D, RGBA8_SRGB, 9, 7, .levels = 2), TEXSURF_MIPS(.from_level = 0));
    txs_builtin kernel = {.kernel = "mips_2d"};
    memcpy(kernel.choices, plan.launch.choices, sizeof kernel.choices);
    kernel.choices[TXS_MIPS_HAS_DOTS] = (unsigned)_i;
    char *ptx;
    ASSERT_OK(txs_assemble(&kernel, &ptx, &err));
    ck_assert(!strchr(ptx, '#'));
    ck_assert_int_eq(strstr(ptx, "dp2a") != NULL, _i);
    ck_assert(!_i || strtol(strstr(ptx, ".target sm_") + strlen(".target sm_"), NULL, 10) >= 61);
    free(ptx);
}
END_TEST

/* 255 * 257 * 65535 is just below 2^32. */
START_TEST(sums_are_narrow_only_where_they_fit)
{
    const texsurf_mips *all = TEXSURF_MIPS(.from_level = 0);
    txs_mips_plan plan = assert_builds(ARRAY(2D, R16, 255, 257, .levels = 2), all);
    ck_assert_uint_eq(plan.launch.choices[TXS_MIPS_NARROW_AXES], 2);
    plan = assert_builds(ARRAY(2D, R16, 514, 514, .levels = 3), all);
    ck_assert_uint_eq(plan.launch.choices[TXS_MIPS_NARROW_AXES], 1);
    plan = assert_builds(ARRAY(3D, R16, 255, 257, 2, .levels = 2), all);
    ck_assert_uint_eq(plan.launch.choices[TXS_MIPS_NARROW_AXES], 2);
}
END_TEST

/* Work on other texels may run at the same time, on another stream or in a graph. */
START_TEST(no_two_layers_levels_or_arrays_share_a_relay)
{
    texsurf_array *arrays[] = {ARRAY(2D_LAYERED, RGBA8, 512, 512, .layers = 2, .levels = 10),
                               ARRAY(2D_LAYERED, RGBA8, 512, 512, .layers = 2, .levels = 10)};
    txs_mips_plan plans[8];
    for (unsigned i = 0; i < COUNT_OF(plans); i++) {
        plans[i] = assert_builds(
            arrays[i / 4], TEXSURF_MIPS(.from_level = i / 2 % 2, .layer = i % 2, .layers = 1));
        ck_assert(plans[i].relay_level);
        const txs_mips_job *job = &plans[i].job;
        for (unsigned k = 0; k < i; k++) {
            const txs_mips_job *other = &plans[k].job;
            bool same_texels = k == (i ^ 2) && job->relay_stride == other->relay_stride;
            ck_assert(same_texels || job->relay >= other->relay + other->relay_stride ||
                      other->relay >= job->relay + job->relay_stride);
        }
    }
}
END_TEST

/* An array keeps its first plan, which must not serve a call that differs in one thing. */
START_TEST(each_call_on_an_array_gets_its_own_plan)
{
    texsurf_array *array = ARRAY(2D_LAYERED, RGBA8, 512, 512, .layers = 3, .levels = 10);
    const texsurf_mips *calls[] = {
        TEXSURF_MIPS(.layers = 2),
        TEXSURF_MIPS(.layers = 1),
        TEXSURF_MIPS(.layers = 2, .layer = 1),
        TEXSURF_MIPS(.layers = 2, .levels = 3),
        TEXSURF_MIPS(.layers = 2, .reduction = TEXSURF_REDUCTION_MAXIMUM),
        TEXSURF_MIPS(.layers = 2),
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_builds(array, calls[i]);
}
END_TEST

START_TEST(a_relay_is_zeroed_before_its_first_run)
{
    texsurf_array *array = ARRAY(2D_LAYERED, RGBA8, 512, 512, .layers = 2, .levels = 10);
    /* Whether it is captured, its layers, and how many times memory has been set by then. */
    static const unsigned calls[][3] = {{1, 1, 1}, {0, 1, 2}, {0, 1, 2}, {1, 1, 2}, {0, 2, 3}};
    unsigned before = double_calls("cuMemsetD8Async");
    cuCtxPushCurrent(texsurf_context_get_handle(context));
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        CUgraph graph;
        if (calls[i][0])
            ck_assert(!cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
        ASSERT_OK(
            texsurf_array_generate_mips(array, TEXSURF_MIPS(.layers = calls[i][1]), stream, &err));
        if (calls[i][0])
            ck_assert(!cuStreamEndCapture(stream, &graph));
        ck_assert_uint_eq(double_calls("cuMemsetD8Async") - before, calls[i][2]);
    }
    cuCtxPopCurrent(&(CUcontext){0});
}
END_TEST

START_TEST(common_sizes_take_one_launch)
{
    const texsurf_mips *all = TEXSURF_MIPS(.from_level = 0);
    txs_mips_plan plan = assert_builds(ARRAY(2D, RGBA8, 1024, 1024, .levels = 11), all);
    ck_assert_uint_eq(sent->launches, 1);
    ck_assert(plan.job.halvings == 2 && !plan.launch.choices[TXS_MIPS_WEIGHS]);
    assert_builds(ARRAY(2D, R8, 1920, 1080, .levels = 11), all);
    ck_assert_uint_eq(sent->launches, 1);
    assert_builds(ARRAY(1D, R32F, 32767, .levels = 15), all);
    ck_assert_uint_eq(sent->launches, 1);
}
END_TEST

START_TEST(the_launches_of_a_call_share_a_kernel)
{
    assert_builds(ARRAY(3D, R8, 300, 400, 500, .levels = 9), TEXSURF_MIPS(.from_level = 0));
    ck_assert_uint_gt(sent->launches, 1);
    for (unsigned i = 1; i < sent->launches; i++)
        ck_assert(strcmp(sent->launch[i].ptx, sent->launch[0].ptx) == 0);
}
END_TEST

SUITE("mips-jobs")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, the_jobs_write_each_level_of_the_range_once, 1, LAST_SHAPE + 1);
    tcase_add_loop_test(tests, plans_of_any_size_are_sound, 0, 3);
    tcase_add_test(tests, each_format_and_reduction_has_its_pieces);
    tcase_add_test(tests, sums_are_narrow_only_where_they_fit);
    tcase_add_loop_test(tests, only_newer_gpus_get_dot_products, 0, 2);
    tcase_add_test(tests, no_two_layers_levels_or_arrays_share_a_relay);
    tcase_add_test(tests, each_call_on_an_array_gets_its_own_plan);
    tcase_add_test(tests, a_relay_is_zeroed_before_its_first_run);
    tcase_add_test(tests, common_sizes_take_one_launch);
    tcase_add_test(tests, the_launches_of_a_call_share_a_kernel);
}
