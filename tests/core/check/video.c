/* Video formats by name, the rules for frames, and their planes. */
#include "support/test.h"

#include <cuda.h>

#define FRAME(name, ...) TEXSURF_FRAME_DESC(.format = TEXSURF_VIDEO_##name, .width = __VA_ARGS__)
#define CHECK(...) texsurf_check_frame(NULL, FRAME(__VA_ARGS__), NULL, &err)

/* Of a frame of 64x48, as the driver was seen to make them. */
static const char *const planes[][3] = {
    [TEXSURF_VIDEO_NV12] = {"2d 64x48 r8", "2d 32x24 rg8"},
    [TEXSURF_VIDEO_P010] = {"2d 64x48 r16", "2d 32x24 rg16"},
    [TEXSURF_VIDEO_P016] = {"2d 64x48 r16", "2d 32x24 rg16"},
    [TEXSURF_VIDEO_NV16] = {"2d 64x48 r8", "2d 32x48 rg8"},
    [TEXSURF_VIDEO_P210] = {"2d 64x48 r16", "2d 32x48 rg16"},
    [TEXSURF_VIDEO_P216] = {"2d 64x48 r16", "2d 32x48 rg16"},
    [TEXSURF_VIDEO_NV24] = {"2d 64x48 r8", "2d 64x48 rg8"},
    [TEXSURF_VIDEO_P416] = {"2d 64x48 r16", "2d 64x48 rg16"},
    [TEXSURF_VIDEO_YUV444P] = {"2d 64x48 r8", "2d 64x48 r8", "2d 64x48 r8"},
    [TEXSURF_VIDEO_YUV444P10MSB] = {"2d 64x48 r16", "2d 64x48 r16", "2d 64x48 r16"},
};

START_TEST(each_format_has_its_planes)
{
    const texsurf_frame_desc *frame =
        TEXSURF_FRAME_DESC(.format = (texsurf_video_format)_i, .width = 64, .height = 48);
    texsurf_array_desc plane;
    char text[128];
    uint32_t count = 0;
    for (; count < 3 && planes[_i][count]; count++) {
        ASSERT_OK(texsurf_frame_desc_get_plane(frame, count, &plane, sizeof plane, &err));
        ck_assert_str_eq(texsurf_array_desc_to_text(&plane, text, sizeof text), planes[_i][count]);
    }
    ASSERT_RULE(texsurf_frame_desc_get_plane(frame, count, &plane, sizeof plane, &err),
                VIDEO_ACCESS);

    texsurf_driver_array asked;
    ASSERT_OK(texsurf_frame_desc_to_driver(NULL, frame, &asked, sizeof asked, &err));
    CUDA_ARRAY3D_DESCRIPTOR raw = {asked.width,    asked.height,
                                   asked.depth,    (CUarray_format)asked.format,
                                   asked.channels, asked.flags};
    ASSERT_OK(texsurf_check_raw_array(NULL, &raw, sizeof raw, NULL, &err));
}
END_TEST

START_TEST(a_format_goes_by_our_name_and_the_drivers)
{
    texsurf_video_format_info info;
    texsurf_video_format_get_info((texsurf_video_format)_i, &info, sizeof info);
    const char *names[] = {texsurf_video_format_get_name((texsurf_video_format)_i),
                           texsurf_driver_format_get_name(info.driver_format)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        texsurf_video_format found;
        ASSERT_OK(texsurf_video_format_from_name(names[i], &found, &err));
        ck_assert_int_eq(found, _i);
        ASSERT_RULE(texsurf_format_from_name(names[i], &(texsurf_format){0}, &err), FORMAT);
        ASSERT_SAYS("frame of video");
    }
}
END_TEST

/* FFmpeg's yuv444p10 keeps its codes in the low bits, and would come out 64 times too dark. */
START_TEST(other_names_are_known_or_refused)
{
    texsurf_video_format found;
    ASSERT_OK(texsurf_video_format_from_name("p010le", &found, &err));
    ck_assert_uint_eq(found, TEXSURF_VIDEO_P010);
    const char *unknown[] = {"yuv444p10le", "p010be", "nv21", "lenv12", "rgba8", ""};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        ASSERT_RULE(texsurf_video_format_from_name(unknown[i], &found, &err), FORMAT);
    ck_assert_ptr_null(texsurf_video_format_get_name(TEXSURF_VIDEO_Y416 + 1));
}
END_TEST

START_TEST(each_mistake_has_its_rule)
{
    ASSERT_OK(CHECK(NV12, 2, 2));
    ASSERT_OK(CHECK(P010, 1920, 1080, TEXSURF_SHAPE_2D_LAYERED, 4));
    ASSERT_RULE(CHECK(NV12, 1919, 1080), VIDEO_FORMAT);
    ASSERT_RULE(CHECK(YUV444P, 4, 3), VIDEO_FORMAT);
    ASSERT_RULE(CHECK(NV12, 4, 4, TEXSURF_SHAPE_3D), VIDEO_FORMAT);
    ASSERT_RULE(CHECK(NV12, 4, 4, 99), VIDEO_FORMAT);
    ASSERT_RULE(CHECK(NV12, 4, 0), SIZE_ZERO);
    ASSERT_RULE(CHECK(NV12, 4, 4, .layers = 2), UNUSED_AXIS);
    ASSERT_RULE(CHECK(NV12, 4, 4, .flags = TEXSURF_ARRAY_MIPMAPPED), UNKNOWN_VALUE);
    ASSERT_RULE(CHECK(NV12, 131074, 2), SIZE_LIMIT);
    ASSERT_RULE(CHECK(YUY2, 4, 4), VIDEO_PACKED);
    ASSERT_RULE(CHECK(NONE, 4, 4), FORMAT);
    ASSERT_RULE(texsurf_check_frame(NULL, NULL, NULL, &err), NULL_ARG);
}
END_TEST

START_TEST(a_surface_on_packed_video_is_refused)
{
    const CUDA_ARRAY3D_DESCRIPTOR yuy2 = {8, 8, 0, (CUarray_format)0xa5, 4, 0x102};
    const CUDA_RESOURCE_DESC resource = {.res.array.hArray = (CUarray)&yuy2};
    ASSERT_RULE(texsurf_check_raw_surface(NULL, &resource, sizeof resource,
                                          TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_ARRAY,
                                                          .desc = &yuy2, .desc_size = sizeof yuy2),
                                          NULL, &err),
                VIDEO_PACKED);
}
END_TEST

SUITE("video")
{
    tcase_add_loop_test(tests, each_format_has_its_planes, 1, COUNT_OF(planes));
    tcase_add_loop_test(tests, a_format_goes_by_our_name_and_the_drivers, 1,
                        TEXSURF_VIDEO_Y416 + 1);
    tcase_add_test(tests, other_names_are_known_or_refused);
    tcase_add_test(tests, each_mistake_has_its_rule);
    tcase_add_test(tests, a_surface_on_packed_video_is_refused);
}
