/* Regions, against a walk over every texel that they name. */
#include "core/model/region.h"
#include "core/model/small_desc.h"

enum {
    MOST = 9,
    MOST_SLICES = 4 * 6,
    ROUNDS = 4000
};

/* Which texels, or blocks, of a level are meant. */
typedef struct marks {
    bool at[MOST_SLICES][MOST][MOST];
} marks;

static void pick_range(rng *rng, uint32_t size, uint32_t *origin, uint32_t *count)
{
    uint32_t slack = random_between(rng, 0, 15) == 0;
    *origin = random_between(rng, 0, 1) ? random_between(rng, 0, size - 1 + slack) : 0;
    *count = random_between(rng, 0, size - *origin + slack);
}

static texsurf_region pick_region(rng *rng, const texsurf_array_desc *desc)
{
    texsurf_region region = *TEXSURF_REGION(.level = random_between(rng, 0, desc->levels > 1));
    texsurf_level_info level = txs_desc_level(desc, region.level);
    pick_range(rng, level.width, &region.x, &region.width);
    pick_range(rng, level.height, &region.y, &region.height);
    pick_range(rng, level.depth, &region.z, &region.depth);
    pick_range(rng, level.layers, &region.layer, &region.layers);
    pick_range(rng, level.faces, &region.face, &region.faces);
    return region;
}

static bool within(uint32_t at, uint32_t origin, uint32_t count)
{
    return at >= origin && (count == 0 || at - origin < count);
}

/* Whether a range lies within an axis and cuts no block. */
static bool sound(uint32_t origin, uint32_t count, uint32_t size, uint32_t edge)
{
    for (uint32_t at = 0; at < size; at++) {
        if (within(at, origin, count) != within(at - at % edge, origin, count))
            return false;
    }
    return origin < size && origin + count <= size;
}

static bool mark_region(const texsurf_array_desc *desc, const texsurf_region *region, marks *out)
{
    texsurf_level_info level = txs_desc_level(desc, region->level);
    uint32_t edge = txs_format_of(desc->format)->block_edge;
    *out = (marks){0};
    for (uint32_t slice = 0; slice < level.depth * level.layers * level.faces; slice++) {
        if (!within(slice % level.depth, region->z, region->depth) ||
            !within(slice % level.faces, region->face, region->faces) ||
            !within(slice / level.faces / level.depth, region->layer, region->layers))
            continue;
        for (uint32_t y = 0; y < level.height; y++) {
            for (uint32_t x = 0; x < level.width; x++)
                out->at[slice][y / edge][x / edge] |=
                    within(x, region->x, region->width) && within(y, region->y, region->height);
        }
    }
    return sound(region->x, region->width, level.width, edge) &&
           sound(region->y, region->height, level.height, edge) &&
           sound(region->z, region->depth, level.depth, 1) &&
           sound(region->layer, region->layers, level.layers, 1) &&
           sound(region->face, region->faces, level.faces, 1);
}

static marks mark_box(const txs_box *box)
{
    marks out = {0};
    for (uint32_t i = 0; i < box->count[2]; i++) {
        for (uint32_t y = 0; y < box->count[1]; y++) {
            for (uint32_t x = 0; x < box->count[0]; x++)
                out.at[txs_box_slice(box, i)][box->origin[1] + y][box->origin[0] + x] = true;
        }
    }
    return out;
}

START_TEST(a_box_holds_the_texels_of_its_region)
{
    rng rng = {3};
    int accepted = 0;
    for (int i = 0; i < ROUNDS; i++) {
        texsurf_array_desc desc =
            small_desc(&rng, i % 3 ? TEXSURF_FORMAT_R8 : TEXSURF_FORMAT_BC1, MOST);
        texsurf_region region = pick_region(&rng, &desc);
        marks expected;
        txs_box box;
        bool valid = mark_region(&desc, &region, &expected);
        ck_assert_int_eq(txs_region_resolve(&desc, &region, &box, &err) == TEXSURF_OK, valid);
        if (valid) {
            marks got = mark_box(&box);
            ck_assert(memcmp(&got, &expected, sizeof got) == 0);
        }
        accepted += valid;
    }
    ck_assert(accepted > ROUNDS / 4 && accepted < ROUNDS);
}
END_TEST

static bool share_a_texel(const txs_box *a, const txs_box *b)
{
    marks first = mark_box(a);
    marks second = mark_box(b);
    for (size_t i = 0; i < sizeof first; i++) {
        if (((const char *)&first)[i] && ((const char *)&second)[i])
            return a->level == b->level;
    }
    return false;
}

START_TEST(a_copy_overlaps_when_a_texel_is_shared)
{
    rng rng = {4};
    int seen[2] = {0};
    for (int i = 0; i < 2 * ROUNDS; i++) {
        texsurf_array_desc desc = small_desc(&rng, TEXSURF_FORMAT_R8, MOST);
        texsurf_region from = pick_region(&rng, &desc);
        texsurf_region to = pick_region(&rng, &desc);
        to.width = to.height = to.depth = to.layers = to.faces = 0;
        txs_box target;
        txs_box source;
        if (txs_region_resolve_copy(&desc, &to, &desc, &from, false, &target, &source, &err))
            continue;
        ck_assert(memcmp(target.count, source.count, sizeof target.count) == 0);
        bool shared = share_a_texel(&target, &source);
        texsurf_status status =
            txs_region_resolve_copy(&desc, &to, &desc, &from, true, &target, &source, &err);
        ck_assert(shared ? status && err.rule == TEXSURF_RULE_COPY_OVERLAP : !status);
        seen[shared]++;
    }
    ck_assert(seen[false] > 100 && seen[true] > 100);
}
END_TEST

static texsurf_array_desc plane(texsurf_format format, uint32_t width, uint32_t height)
{
    return *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = format, .width = width,
                               .height = height, .depth = 1, .layers = 1, .levels = 3);
}

START_TEST(copies_need_equal_texels_and_extents)
{
    texsurf_array_desc blocks = plane(TEXSURF_FORMAT_BC1, 10, 6);
    texsurf_array_desc texels = plane(TEXSURF_FORMAT_RG32_UINT, 3, 2);
    texsurf_array_desc narrow = plane(TEXSURF_FORMAT_R32F, 3, 2);
    txs_box to;
    txs_box from;
    ASSERT_OK(txs_region_resolve_copy(&blocks, NULL, &texels, NULL, false, &to, &from, &err));
    ck_assert(to.count[0] == 3 && to.count[1] == 2);
    ASSERT_RULE(txs_region_resolve_copy(&narrow, NULL, &texels, NULL, false, &to, &from, &err),
                COPY_FORMAT);
    ASSERT_RULE(txs_region_resolve_copy(&texels, TEXSURF_REGION(.width = 2), &blocks, NULL, false,
                                        &to, &from, &err),
                COPY_EXTENT);
}
END_TEST

START_TEST(refusals_name_their_rule)
{
    texsurf_array_desc desc = plane(TEXSURF_FORMAT_BC1, 10, 6);
    txs_box box;
    ASSERT_RULE(txs_region_resolve(&desc, TEXSURF_REGION(.x = 4, .width = UINT32_MAX), &box, &err),
                REGION_BOUNDS);
    ASSERT_RULE(txs_region_resolve(&desc, TEXSURF_REGION(.x = 2), &box, &err), REGION_BLOCKS);
    ASSERT_RULE(txs_region_resolve(&desc, TEXSURF_REGION(.layer = 1), &box, &err), LAYER_RANGE);
    ASSERT_RULE(txs_region_resolve(&desc, TEXSURF_REGION(.level = 3), &box, &err), LEVEL_RANGE);
}
END_TEST

START_TEST(ranges_of_mips)
{
    texsurf_array_desc desc = plane(TEXSURF_FORMAT_R8, 10, 6);
    texsurf_mips mips;
    ASSERT_OK(txs_mips_resolve(&desc, NULL, &mips, &err));
    ck_assert(mips.levels == 2 && mips.layers == 1);
    ASSERT_OK(txs_mips_resolve(&desc, TEXSURF_MIPS(.from_level = 2), &mips, &err));
    ck_assert_uint_eq(mips.levels, 0);
    ASSERT_RULE(txs_mips_resolve(&desc, TEXSURF_MIPS(.from_level = 3), &mips, &err), LEVEL_RANGE);
    ASSERT_RULE(txs_mips_resolve(&desc, TEXSURF_MIPS(.levels = 3), &mips, &err), LEVEL_RANGE);
    ASSERT_RULE(txs_mips_resolve(&desc, TEXSURF_MIPS(.layers = 2), &mips, &err), LAYER_RANGE);
    desc.format = TEXSURF_FORMAT_BC1;
    ASSERT_RULE(txs_mips_resolve(&desc, NULL, &mips, &err), MIPS_FORMAT);
}
END_TEST

SUITE("region")
{
    tcase_add_test(tests, a_box_holds_the_texels_of_its_region);
    tcase_add_test(tests, a_copy_overlaps_when_a_texel_is_shared);
    tcase_add_test(tests, copies_need_equal_texels_and_extents);
    tcase_add_test(tests, refusals_name_their_rule);
    tcase_add_test(tests, ranges_of_mips);
}
