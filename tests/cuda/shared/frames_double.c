/* Frames on the double: what the driver is asked for, and how long a frame and its planes live. */
#include "cuda/guest/host.h"
#include "cuda/runtime/lifetime/handles.h"

#define SMALL_FRAME(name)                                                                          \
    TEXSURF_FRAME_DESC(.format = TEXSURF_VIDEO_##name, .width = 64, .height = 48)

static host busy;

static void set_up(void)
{
    busy = open_host(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL));
}

static void tear_down(void)
{
    close_host(&busy);
    assert_books_closed();
}

static texsurf_frame *create(const texsurf_frame_desc *desc)
{
    texsurf_frame *frame;
    ASSERT_OK(texsurf_frame_create(busy.context, desc, &frame, &err));
    return frame;
}

START_TEST(the_driver_gets_one_video_array)
{
    const double_log *sent = double_start_log();
    texsurf_frame *frame =
        create(TEXSURF_FRAME_DESC(.format = TEXSURF_VIDEO_P210, .width = 64, .height = 48,
                                  .shape = TEXSURF_SHAPE_2D_LAYERED, .layers = 3));
    const CUDA_ARRAY3D_DESCRIPTOR *got = &sent->array[0].desc;
    ck_assert_uint_eq(sent->arrays, 1);
    ck_assert(got->Width == 64 && got->Height == 48 && got->Depth == 3 && got->NumChannels == 3);
    ck_assert_uint_eq(got->Format, 0xa3);
    ck_assert_uint_eq(got->Flags, 0x100 | CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST);
    ck_assert_ptr_eq(texsurf_frame_get_handle(frame), sent->array[0].handle);

    CUarray chroma;
    cuArrayGetPlane(&chroma, texsurf_frame_get_handle(frame), 1);
    ck_assert_ptr_eq(texsurf_array_get_handle(texsurf_frame_get_plane(frame, 1), 0), chroma);
    ck_assert_ptr_null(texsurf_frame_get_plane(frame, 2));
    ck_assert_ptr_null(texsurf_frame_get_plane(frame, 3));
    texsurf_frame_release(frame);
}
END_TEST

START_TEST(a_loan_lasts_as_long_as_any_plane)
{
    unsigned returns = 0;
    texsurf_frame *owner = create(SMALL_FRAME(YUV444P));
    texsurf_frame *frame;
    texsurf_texture *texture;
    texsurf_frame_desc made, read_back;
    ASSERT_OK(texsurf_frame_wrap(busy.context, texsurf_frame_get_handle(owner),
                                 TEXSURF_LOAN(.done = count_call, .user = &returns), &frame, &err));
    texsurf_frame_get_desc(owner, &made, sizeof made);
    texsurf_frame_get_desc(frame, &read_back, sizeof read_back);
    ck_assert_mem_eq(&made, &read_back, sizeof made);

    ASSERT_OK(texsurf_texture_create(texsurf_frame_get_plane(frame, (uint32_t)_i), NULL, NULL,
                                     &texture, &err));
    ASSERT_OK(texsurf_frame_release_after(texsurf_frame_retain(frame), busy.ours, &err));
    ASSERT_OK(texsurf_frame_release_after(frame, busy.ours, &err));
    catch_up(&busy, busy.ours);
    ck_assert_uint_eq(returns, 0);
    ASSERT_OK(texsurf_texture_release_after(texture, busy.ours, &err));
    catch_up(&busy, busy.ours);
    ck_assert_uint_eq(returns, 1);
    texsurf_frame_release(owner);
}
END_TEST

START_TEST(idle_frames_are_reused_with_no_wait)
{
    start_long_kernel(&busy);
    start_capture(&busy);
    unsigned before = double_calls("cuArray3DCreate_v2");
    for (int round = 0; round < 20; round++) {
        texsurf_frame *frame = create(round % 2 ? SMALL_FRAME(NV12) : SMALL_FRAME(P010));
        texsurf_array *luma = texsurf_frame_get_plane(frame, 0);
        ck_assert(!double_is_busy(texsurf_array_get_handle(luma, 0)));
        ASSERT_OK(texsurf_array_write(luma, NULL, TEXSURF_SOURCE(.buffer = busy.memory), busy.ours,
                                      &err));
        ASSERT_OK(texsurf_frame_release_after(frame, busy.ours, &err));
        if (round % 4 == 3)
            catch_up(&busy, busy.ours);
    }
    ck_assert_uint_eq(double_calls("cuArray3DCreate_v2") - before, 4);
    assert_undisturbed(&busy);
}
END_TEST

/* Beside a kernel that never ends, the driver would run out of handles and then wait. */
START_TEST(a_steady_loop_stops_making_textures)
{
    unsigned made = 0;
    for (int round = 0; round < 1200; round++) {
        made = round == 1100 ? double_calls("cuTexObjectCreate") : made;
        texsurf_frame *frame = create(SMALL_FRAME(NV12));
        texsurf_texture *chroma;
        ASSERT_OK(
            texsurf_texture_create(texsurf_frame_get_plane(frame, 1), NULL, NULL, &chroma, &err));
        ASSERT_OK(texsurf_texture_release_after(chroma, busy.ours, &err));
        ASSERT_OK(texsurf_frame_release_after(frame, busy.ours, &err));
        catch_up(&busy, busy.ours);
    }
    ck_assert_uint_eq(double_calls("cuTexObjectCreate"), made);
}
END_TEST

/* A decoder may destroy its array as soon as the loan ends. */
START_TEST(idle_textures_end_with_a_borrowed_frame)
{
    texsurf_frame *owner = create(SMALL_FRAME(NV12));
    texsurf_frame *frame;
    ASSERT_OK(
        texsurf_frame_wrap(busy.context, texsurf_frame_get_handle(owner), NULL, &frame, &err));
    unsigned before = double_handles();
    for (unsigned round = 0; round < TXS_HANDLES_BEFORE_REUSE + 4; round++) {
        texsurf_texture *texture;
        ASSERT_OK(texsurf_texture_create(texsurf_frame_get_plane(frame, round % 2), NULL, NULL,
                                         &texture, &err));
        ASSERT_OK(texsurf_texture_release_after(texture, busy.ours, &err));
        catch_up(&busy, busy.ours);
    }
    unsigned with_idle = double_handles();
    ck_assert_uint_gt(with_idle, before);
    ASSERT_OK(texsurf_frame_release_after(frame, busy.ours, &err));
    catch_up(&busy, busy.ours);
    ck_assert_uint_eq(double_handles(), with_idle - 2);
    texsurf_frame_release(owner);
}
END_TEST

START_TEST(only_planar_video_is_wrapped_as_a_frame)
{
    static const struct {
        CUDA_ARRAY3D_DESCRIPTOR desc;
        texsurf_rule rule;
    } rows[] = {
        {{8, 8, 0, CU_AD_FORMAT_FLOAT, 1, 0}, TEXSURF_RULE_FORMAT},
        {{8, 8, 0, (CUarray_format)0xa5, 4, 0x100}, TEXSURF_RULE_VIDEO_PACKED},
        {{8, 8, 0, CU_AD_FORMAT_NV12, 3, 0x100 | CUDA_ARRAY3D_SPARSE}, TEXSURF_RULE_ARRAY_FLAGS},
    };
    CUarray handle;
    texsurf_frame *frame;
    cuArray3DCreate(&handle, &rows[_i].desc);
    ck_assert_int_ne(texsurf_frame_wrap(busy.context, handle, NULL, &frame, &err), TEXSURF_OK);
    ck_assert_uint_eq(err.rule, rows[_i].rule);
    cuArrayDestroy(handle);
}
END_TEST

SUITE("frames")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_driver_gets_one_video_array);
    tcase_add_loop_test(tests, a_loan_lasts_as_long_as_any_plane, 0, 3);
    tcase_add_test(tests, idle_frames_are_reused_with_no_wait);
    tcase_add_test(tests, a_steady_loop_stops_making_textures);
    tcase_add_test(tests, idle_textures_end_with_a_borrowed_frame);
    tcase_add_loop_test(tests, only_planar_video_is_wrapped_as_a_frame, 0, 3);
}
