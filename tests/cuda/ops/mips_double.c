/* The jobs of the kernels that build mips, for random arrays and ranges. */
#include "cuda/sent.h"
#include "jobs.h"

#include <stdio.h>

static uint32_t shrunk(uint32_t size, uint32_t levels)
{
    return size >> levels ? size >> levels : 1;
}

/* Two texels of an even size weigh 1 each; the weights of three of an odd size add up to it. */
static void assert_divisor(const txs_mips_divisor *divisor, const unsigned size[3], unsigned level)
{
    uint64_t total = 1;
    for (int axis = 0; axis < 3; axis++)
        total *= shrunk(size[axis], level) % 2 ? shrunk(size[axis], level) : 2;
    ck_assert_uint_eq(divisor->total, total);

    const uint64_t quotients[] = {1, 255, 65535, (1 << 24) - 1};
    for (size_t i = 0; i < 2 * COUNT_OF(quotients); i++) {
        uint64_t dividend = quotients[i / 2] * total + i % 2 * (total - 1);
        uint64_t found =
            (uint64_t)(uint32_t)(dividend >> divisor->shift) * divisor->reciprocal >> 32;
        ck_assert_uint_le(quotients[i / 2] - found, 1);
    }
}

/* The texels along an axis of the job's level `level` that a tile of its last level depends on. */
static unsigned tile_reach(const txs_mips_job *job, int axis, unsigned level)
{
    unsigned reach = job->tile[axis];
    for (unsigned k = job->levels; k-- > level;) {
        unsigned size = shrunk(job->size[axis], k);
        reach = 2 * reach + size % 2 < size ? 2 * reach + size % 2 : size;
    }
    return reach;
}

static void assert_tile_fits(const double_launch *launch, const txs_mips_job *job, unsigned bytes)
{
    if (strcmp(launch->kernel, "mips_general") == 0)
        ck_assert_uint_le(tile_reach(job, 0, 1) * tile_reach(job, 1, 1) * tile_reach(job, 2, 1),
                          TXS_MIPS_GENERAL_TEXELS);
    if (strcmp(launch->kernel, "mips_odd_planes") != 0)
        return;
    ck_assert_uint_le(tile_reach(job, 0, 0), TXS_MIPS_ODD_WIDTH(bytes));
    ck_assert_uint_le(tile_reach(job, 1, 0), TXS_MIPS_ODD_HEIGHT(bytes));
    ck_assert(launch->grid[0] == 1 || (job->tile[0] << job->levels) * bytes % 16 == 0);
}

/* The blocks cover the level with none to spare, and the kernel can do such a job. */
static void assert_covers(const double_launch *launch, const txs_mips_job *job, unsigned bytes,
                          unsigned slices)
{
    bool volume = job->access == TXS_ACCESS_VOLUME;
    bool even = strstr(launch->kernel, "even");
    unsigned run = bytes < 4 ? 16 / bytes : 4;
    const unsigned read[2][3] = {{16 * run, 64}, {4 * run, 16, 16}};
    const unsigned blocks[3][3] = {{256, 1, 1}, {16, 16, 1}, {4, 8, 8}};
    ck_assert(memcmp(launch->block, blocks[even ? 1 + volume : 0], sizeof launch->block) == 0);

    for (int axis = 0; axis < 2 + volume; axis++) {
        unsigned size = even ? job->size[axis] : shrunk(job->size[axis], job->levels);
        unsigned tile = even ? read[volume][axis] : job->tile[axis];
        ck_assert_uint_gt(tile, 0);
        ck_assert_uint_eq(launch->grid[axis], (size + tile - 1) / tile);
        if (even)
            ck_assert_uint_eq(size % (1U << job->levels), 0);
    }
    if (!volume)
        ck_assert_uint_eq(launch->grid[2], slices);
    if (even) {
        ck_assert_str_eq(launch->kernel, volume ? "mips_even_volume" : "mips_even_planes");
        ck_assert_uint_eq(job->size[0] % run, 0);
        ck_assert_uint_le(job->levels, volume ? 4 : 6);
    } else if (volume || job->reduction != TXS_MIPS_MEAN) {
        ck_assert_str_eq(launch->kernel, "mips_general");
    }
}

static void assert_module_reads(unsigned index, texsurf_format format)
{
    texsurf_format_info info = info_of(format);
    const char *name = texsurf_format_get_name(format);
    const char *kind = strstr(name, "snorm") || strstr(name, "sint") ? "sint"
                       : strchr(name, 'f')                           ? "real"
                       : strstr(name, "srgb")                        ? "srgb"
                       : strstr(name, "10a2")                        ? "packed"
                                                                     : "uint";
    char module[64];
    snprintf(module, sizeof module, "mips/mips-%s-%u-%u.ptx", kind,
             info.channel_bits ? info.channel_bits : 8, info.channels);
    assert_module(index, module);
}

static void assert_builds(texsurf_array *array, const texsurf_mips *mips)
{
    static const unsigned reductions[] = {[TEXSURF_REDUCTION_MEAN] = TXS_MIPS_MEAN,
                                          [TEXSURF_REDUCTION_MINIMUM] = TXS_MIPS_MINIMUM,
                                          [TEXSURF_REDUCTION_MAXIMUM] = TXS_MIPS_MAXIMUM};
    texsurf_array_desc desc;
    texsurf_array_get_desc(array, &desc, sizeof desc);
    unsigned faces = desc.shape >= TEXSURF_SHAPE_CUBE ? 6 : 1;
    double_start_log();
    ASSERT_OK(texsurf_array_generate_mips(array, mips, stream, &err));

    uint32_t level = mips->from_level;
    for (unsigned i = 0; i < sent->launches; i++) {
        const txs_mips_job *got = JOB(txs_mips_job, i, sent->launch[i].kernel);
        const txs_mips_job *want = &(txs_mips_job){
            .size = {shrunk(desc.width, level), shrunk(desc.height, level),
                     shrunk(desc.depth, level)},
            .access = access_of_shape[desc.shape],
            .first_slice = mips->layer * faces,
            .reduction = reductions[mips->reduction],
            .snorm = strstr(texsurf_format_get_name(desc.format), "snorm") != NULL,
        };
        ASSERT_FIELD(size);
        ASSERT_FIELD(access);
        ASSERT_FIELD(first_slice);
        ASSERT_FIELD(counter);
        ASSERT_FIELD(reduction);
        ASSERT_FIELD(snorm);
        ck_assert(got->levels >= 1 && got->levels <= TXS_MIPS_MAX_LEVELS);
        for (unsigned k = 0; k <= got->levels; k++)
            surface_on(got->surfaces[k], array, level + k);
        for (unsigned k = 0; k < got->levels; k++)
            assert_divisor(&got->divisors[k], want->size, k);
        assert_covers(&sent->launch[i], got, info_of(desc.format).block_bytes,
                      faces * (mips->layers ? mips->layers : desc.layers - mips->layer));
        assert_tile_fits(&sent->launch[i], got, info_of(desc.format).block_bytes);
        assert_module_reads(i, desc.format);
        level += got->levels;
    }
    ck_assert_uint_eq(level, mips->levels ? mips->from_level + mips->levels : desc.levels - 1);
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

START_TEST(common_sizes_get_their_own_kernels)
{
    assert_builds(ARRAY(2D, RGBA8, 1024, 512, .levels = 7), TEXSURF_MIPS(.from_level = 0));
    ck_assert_uint_eq(JOB(txs_mips_job, 0, "mips_even_planes")->levels, 6);
    assert_builds(ARRAY(3D, R32F, 64, 64, 64, .levels = 5), TEXSURF_MIPS(.from_level = 0));
    ck_assert_uint_eq(JOB(txs_mips_job, 0, "mips_even_volume")->levels, 4);

    assert_builds(ARRAY(2D, R8, 1001, 701, .levels = 3), TEXSURF_MIPS(.from_level = 0));
    assert_builds(ARRAY(3D, R8, 151, 131, 111, .levels = 5), TEXSURF_MIPS(.from_level = 0));

    /* A block reads 128x64 texels, less a rim of 1001 % 16 and 701 % 16, for a sixteenth. */
    assert_builds(ARRAY(2D, RGBA8, 1001, 701, .levels = 5), TEXSURF_MIPS(.from_level = 0));
    const txs_mips_job *job = JOB(txs_mips_job, 0, "mips_odd_planes");
    ck_assert_uint_eq(job->levels, 4);
    ck_assert_mem_eq(job->tile, ((unsigned[]){7, 3, 0}), sizeof job->tile);
}
END_TEST

SUITE("mips-jobs")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, the_jobs_write_each_level_of_the_range_once, 1, LAST_SHAPE + 1);
    tcase_add_test(tests, common_sizes_get_their_own_kernels);
}
