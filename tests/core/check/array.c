/* Arrays and surfaces against profiles. */
#include "core/model/profile.h"
#include "support/test.h"

#define LIMIT(name) TEXSURF_LIMIT_##name
#define CHECK(...) texsurf_check_array(profile, TEXSURF_ARRAY_DESC(__VA_ARGS__), NULL, &err)

static texsurf_profile *profile;

static void copy_builtin(void)
{
    ASSERT_OK(texsurf_profile_create(NULL, &profile, &err));
}

static void release_profile(void)
{
    texsurf_profile_release(profile);
}

typedef enum field {
    WIDTH,
    HEIGHT,
    DEPTH,
    LAYERS,
    FACES
} field;

enum {
    SURFACE = TEXSURF_ARRAY_SURFACE,
    GATHER = TEXSURF_ARRAY_GATHER,
    MIPMAPPED = TEXSURF_ARRAY_MIPMAPPED
};

/* The tables that cuda.h gives for cuArray3DCreate and cuMipmappedArrayCreate. */
static const struct bound {
    texsurf_limit limit;
    texsurf_shape shape;
    field field;
    uint32_t flags;
} bounds[] = {
#define BOUND(use, shape, field, flags)                                                            \
    {                                                                                              \
        LIMIT(use##_##shape##_##field), TEXSURF_SHAPE_##shape, field, flags                        \
    }
#define BOTH(shape, field) BOUND(TEXTURE, shape, field, 0), BOUND(SURFACE, shape, field, SURFACE)
    {LIMIT(TEXTURE_1D_MIPMAPPED_WIDTH), TEXSURF_SHAPE_1D, WIDTH, MIPMAPPED},
    {LIMIT(TEXTURE_2D_MIPMAPPED_WIDTH), TEXSURF_SHAPE_2D, WIDTH, MIPMAPPED},
    {LIMIT(TEXTURE_2D_MIPMAPPED_HEIGHT), TEXSURF_SHAPE_2D, HEIGHT, MIPMAPPED},
    {LIMIT(TEXTURE_2D_GATHER_WIDTH), TEXSURF_SHAPE_2D, WIDTH, GATHER},
    {LIMIT(TEXTURE_2D_GATHER_HEIGHT), TEXSURF_SHAPE_2D, HEIGHT, GATHER},
    BOTH(1D, WIDTH),
    BOTH(2D, WIDTH),
    BOTH(2D, HEIGHT),
    BOTH(3D, WIDTH),
    BOTH(3D, HEIGHT),
    BOTH(3D, DEPTH),
    BOTH(1D_LAYERED, WIDTH),
    BOTH(1D_LAYERED, LAYERS),
    BOTH(2D_LAYERED, WIDTH),
    BOTH(2D_LAYERED, HEIGHT),
    BOTH(2D_LAYERED, LAYERS),
    BOTH(CUBE, WIDTH),
    BOTH(CUBE_LAYERED, WIDTH),
    BOTH(CUBE_LAYERED, FACES),
};

static texsurf_rule rule_of(const struct bound *bound)
{
    if (bound->flags == SURFACE)
        return TEXSURF_RULE_SURFACE_LIMIT;
    if (bound->flags == GATHER)
        return TEXSURF_RULE_GATHER_LIMIT;
    return bound->field >= LAYERS ? TEXSURF_RULE_LAYER_LIMIT : TEXSURF_RULE_SIZE_LIMIT;
}

static texsurf_status check_at(const struct bound *bound, texsurf_format format, uint32_t size)
{
    uint32_t sizes[] = {1, bound->shape < TEXSURF_SHAPE_CUBE, 1, 1};
    sizes[bound->field == FACES ? LAYERS : bound->field] = size;
    return CHECK(.shape = bound->shape, .format = format, .width = sizes[WIDTH],
                 .height = sizes[HEIGHT], .depth = sizes[DEPTH], .layers = sizes[LAYERS],
                 .flags = bound->flags);
}

/* The limit is the profile's, and counts texels whatever their size. */
START_TEST(every_limit_holds_on_both_sides)
{
    static const char *const said[] = {"width is 101", "height is 101", "depth is 101",
                                       "layers is 101", "layers is 101"};
    const struct bound *bound = &bounds[_i];
    profile->limits[LIMIT(TEXTURE_3D_ALTERNATE_WIDTH)] = 0;
    profile->limits[bound->limit] = bound->field == FACES ? 605 : 100;
    for (texsurf_format format = 1; format < TEXSURF_FORMAT_BC1; format++) {
        ASSERT_OK(check_at(bound, format, 100));
        ck_assert_uint_eq(check_at(bound, format, 101), TEXSURF_E_INVALID);
        ck_assert_uint_eq(err.rule, rule_of(bound));
        ASSERT_SAYS(said[bound->field]);
        ASSERT_SAYS("allows 100 ");
    }
}
END_TEST

#define VOLUME(x, y, z, ...)                                                                       \
    CHECK(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_R32F, .width = (x), .height = (y),   \
          .depth = (z), __VA_ARGS__)

START_TEST(the_axis_beyond_its_limit_is_named)
{
    ASSERT_RULE(VOLUME(1, 16385, 1), SIZE_LIMIT);
    ASSERT_SAYS("height is 16385; this device allows 16384");
    ASSERT_OK(VOLUME(1, 16384, 1));
}
END_TEST

START_TEST(a_volume_fits_either_box_whole)
{
    ASSERT_OK(VOLUME(8192, 8192, 32768));
    ASSERT_RULE(VOLUME(8193, 8, 16385), SIZE_LIMIT);
    ASSERT_RULE(VOLUME(8, 8193, 16385), SIZE_LIMIT);
    ASSERT_RULE(VOLUME(8, 8, 32769), SIZE_LIMIT);
    ASSERT_RULE(VOLUME(8, 8, 32768, .flags = SURFACE), SURFACE_LIMIT);
}
END_TEST

START_TEST(limits_count_texels)
{
    ASSERT_OK(CHECK(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_R32F, .width = 8193,
                    .height = 4, .layers = 2, .flags = SURFACE));
    profile->limits[LIMIT(SURFACE_2D_LAYERED_WIDTH)] = 16384;
    ASSERT_OK(CHECK(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_R32F, .width = 7500,
                    .height = 7500, .layers = 2, .flags = SURFACE));
}
END_TEST

START_TEST(surfaces_are_allowed_wherever_they_can_be)
{
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .width = 32768,
                                                  .format = TEXSURF_FORMAT_R8, .levels = 3);
    ASSERT_OK(texsurf_check_surface(NULL, &desc, 2, NULL, &err));
    ASSERT_RULE(texsurf_check_surface(NULL, &desc, 3, NULL, &err), LEVEL_RANGE);

    desc.width++;
    desc.levels = 1;
    ASSERT_OK(texsurf_check_array(NULL, &desc, NULL, &err));
    ASSERT_RULE(texsurf_check_surface(NULL, &desc, 0, NULL, &err), SURFACE_FLAG);
}
END_TEST

START_TEST(what_each_shape_and_format_can_have)
{
    texsurf_shape shape = (texsurf_shape)_i;
    bool line = shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED;
    for (texsurf_format format = 1; format <= LAST_FORMAT; format++) {
        texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .width = 1,
                                                      .height = 1, .depth = 1);
        if (format < TEXSURF_FORMAT_BC1)
            ASSERT_OK(texsurf_check_surface(NULL, &desc, 0, NULL, &err));
        else if (line)
            ASSERT_RULE(texsurf_check_array(NULL, &desc, NULL, &err), BLOCK_SHAPE);
        else
            ASSERT_RULE(texsurf_check_surface(NULL, &desc, 0, NULL, &err), SURFACE_FORMAT);
    }
#define GATHERED                                                                                   \
    CHECK(.shape = shape, .format = TEXSURF_FORMAT_R8, .width = 1, .height = 1, .depth = 1,        \
          .flags = GATHER)
    if (shape == TEXSURF_SHAPE_2D)
        ASSERT_OK(GATHERED);
    else
        ASSERT_RULE(GATHERED, GATHER_SHAPE);
}
END_TEST

START_TEST(an_old_driver_lacks_rgb10a2)
{
    profile->limits[LIMIT(HAS_RGB10A2)] = 0;
    ASSERT_RULE(CHECK(.shape = TEXSURF_SHAPE_1D, .format = TEXSURF_FORMAT_RGB10A2, .width = 4),
                FORMAT_DEVICE);
    ck_assert_uint_eq(err.status, TEXSURF_E_UNSUPPORTED);
}
END_TEST

START_TEST(every_broken_rule_is_listed)
{
    const texsurf_rule expected[] = {TEXSURF_RULE_LEVEL_COUNT, TEXSURF_RULE_SIZE_LIMIT,
                                     TEXSURF_RULE_GATHER_SHAPE, TEXSURF_RULE_ADDRESS_NORMALIZED,
                                     TEXSURF_RULE_FILTER_TEXTURE};
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_R8_UINT,
                           .width = 20000, .height = 1, .depth = 1, .levels = 20, .flags = GATHER);
    const texsurf_sampler *sampler =
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC, .address = TEXSURF_ADDRESS_WRAP);
    texsurf_report *report;
    ASSERT_OK(texsurf_report_create(&report, &err));
    ASSERT_RULE(texsurf_check_texture(NULL, desc, sampler, NULL, report, &err), LEVEL_COUNT);
    ck_assert_uint_eq(texsurf_report_get_count(report), COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_uint_eq(texsurf_report_get_entry(report, i)->rule, expected[i]);
    texsurf_report_release(report);
}
END_TEST

SUITE("check_array")
{
    tcase_add_checked_fixture(tests, copy_builtin, release_profile);
    tcase_add_loop_test(tests, every_limit_holds_on_both_sides, 0, COUNT_OF(bounds));
    tcase_add_test(tests, the_axis_beyond_its_limit_is_named);
    tcase_add_test(tests, a_volume_fits_either_box_whole);
    tcase_add_test(tests, limits_count_texels);
    tcase_add_test(tests, surfaces_are_allowed_wherever_they_can_be);
    tcase_add_loop_test(tests, what_each_shape_and_format_can_have, 1, LAST_SHAPE + 1);
    tcase_add_test(tests, an_old_driver_lacks_rgb10a2);
    tcase_add_test(tests, every_broken_rule_is_listed);
}
