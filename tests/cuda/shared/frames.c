/* Frames of video on a GPU: their planes, and the device header's colours. */
#include "cuda/shared/colour.h"
#include "support/driver.h"
#include "support/gpu.h"
#include "support/probes.h"
#include "support/texels.h"

enum {
    PLANAR_FORMATS = TEXSURF_VIDEO_YUV444P10MSB,
    WIDTH = 322,
    HEIGHT = 46,
};

static texsurf_array_desc desc_of_plane(const texsurf_frame *frame, uint32_t plane)
{
    texsurf_array_desc desc;
    texsurf_array_get_desc(texsurf_frame_get_plane(frame, plane), &desc, sizeof desc);
    return desc;
}

static void assert_holds(texsurf_array *plane, const texsurf_image *expected)
{
    texsurf_image *got;
    ASSERT_OK(texsurf_image_create_from_array(plane, NULL, &got, &err));
    ck_assert(same_texels(got, expected));
    texsurf_image_release(got);
}

/* Our kernels read it through a texture, and write it through a surface. */
static void turn_round(texsurf_array *plane, texsurf_image **image)
{
    texsurf_array_desc desc = desc_of(*image);
    const double matrix[] = {-1, 0, desc.width, 0, -1, desc.height};
    const texsurf_resampling *turn =
        TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = COUNT_OF(matrix));
    texsurf_array *other;
    texsurf_image *turned = copy_of(*image);
    ASSERT_OK(texsurf_array_create(gpu, &desc, &other, &err));
    ASSERT_OK(texsurf_array_copy(other, NULL, plane, NULL, NULL, &err));
    assert_holds(other, *image);
    ASSERT_OK(texsurf_image_resample(turned, NULL, *image, NULL, turn, &err));
    ASSERT_OK(texsurf_array_resample(plane, NULL, other, NULL, turn, NULL, &err));
    assert_holds(plane, turned);
    ASSERT_OK(texsurf_array_resample(other, NULL, plane, NULL, turn, NULL, &err));
    assert_holds(other, *image);
    texsurf_array_release(other);
    texsurf_image_release(*image);
    *image = turned;
}

START_TEST(planes_are_ordinary_arrays)
{
    bool layered = _i >= PLANAR_FORMATS;
    texsurf_frame *frame, *wrapped;
    ASSERT_OK(texsurf_frame_create(
        gpu,
        TEXSURF_FRAME_DESC(.format = (texsurf_video_format)(_i % PLANAR_FORMATS + 1),
                           .width = WIDTH, .height = HEIGHT, .layers = layered ? 3 : 0,
                           .shape = layered ? TEXSURF_SHAPE_2D_LAYERED : 0),
        &frame, &err));
    ASSERT_OK(texsurf_frame_wrap(gpu, texsurf_frame_get_handle(frame), NULL, &wrapped, &err));

    rng rng = {(uint64_t)_i};
    texsurf_image *images[3] = {0};
    uint32_t planes = 0;
    for (texsurf_array *plane; (plane = texsurf_frame_get_plane(frame, planes)); planes++) {
        texsurf_array_desc desc = desc_of_plane(frame, planes);
        texsurf_array_desc read_back = desc_of_plane(wrapped, planes);
        ck_assert_mem_eq(&desc, &read_back, sizeof desc);
        images[planes] = random_image(&rng, &desc);
        ASSERT_OK(texsurf_array_write_image(plane, images[planes], NULL, &err));
        turn_round(plane, &images[planes]);
    }
    /* No plane has written over another. */
    ck_assert_uint_ge(planes, 2);
    for (uint32_t plane = 0; plane < planes; plane++) {
        assert_holds(texsurf_frame_get_plane(wrapped, plane), images[plane]);
        texsurf_image_release(images[plane]);
    }
    texsurf_frame_release(wrapped);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
    texsurf_frame_release(frame);
}
END_TEST

static const char source[] =
    "#include <texsurf/device.cuh>\n"
    "using namespace texsurf;\n"
    "template <class Y, class C> __global__ void encode(surface_2d<Y> luma, surface_2d<C> chroma,\n"
    "                                                   const float4 *rgb, video_coding coding) {\n"
    "    int x = threadIdx.x, y = blockIdx.x;\n"
    "    ycbcr pixel = coding.from_rgb(rgb[y * blockDim.x + x]);\n"
    "    luma.store(x, y, pixel.luma);\n"
    "    if (x % 2 == 0 && y % 2 == 0)\n"
    "        chroma.store(x / 2, y / 2, pixel.chroma);\n"
    "}\n"
    "__global__ void decode(texture_2d<float> luma, texture_2d<float2> chroma, float4 *rgb,\n"
    "                       video_coding coding) {\n"
    "    int x = threadIdx.x, y = blockIdx.x;\n"
    "    rgb[y * blockDim.x + x] = coding.to_rgb({luma.texel(x, y), chroma.texel(x / 2, y / 2)});\n"
    "}\n";

static void launch(texsurf_module *module, const char *name, const texsurf_arg args[4])
{
    texsurf_kernel *kernel;
    ASSERT_OK(texsurf_module_get_kernel(module, name, &kernel, &err));
    ASSERT_OK(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.grid = {HEIGHT}, .block = {WIDTH}),
                                    args, 4, NULL, &err));
    texsurf_kernel_release(kernel);
}

static double code_at(const texsurf_image *plane, uint32_t x, uint32_t y, uint32_t channel,
                      int bits)
{
    double stored = stored_number(desc_of(plane).format, texel_at(plane, 0, x, y, 0), channel);
    return bits == 8 ? stored : stored / (1 << (16 - bits));
}

static float given[HEIGHT][WIDTH][4], decoded[HEIGHT][WIDTH][4];

static void encode_as(const int32_t coding[3], const float rgb[4], double codes[3])
{
    encode_colour(coding[0], coding[1], coding[2], (double[]){rgb[0], rgb[1], rgb[2]}, codes);
}

static void assert_pixel(texsurf_image *const planes[2], const int32_t coding[3], uint32_t x,
                         uint32_t y)
{
    int bits = coding[2];
    double slack = ldexp(4e-7, bits);
    const double stored[] = {code_at(planes[0], x, y, 0, bits),
                             code_at(planes[1], x / 2, y / 2, 0, bits),
                             code_at(planes[1], x / 2, y / 2, 1, bits)};
    double wanted[3], implied[3];
    encode_as(coding, given[y][x], wanted);
    encode_as(coding, decoded[y][x], implied);
    for (int i = 0; i < 3; i++) {
        bool is_stored = i == 0 || (x % 2 == 0 && y % 2 == 0);
        if (stored[i] != floor(stored[i]) || fabs(implied[i] - stored[i]) > slack ||
            (is_stored && fabs(wanted[i] - stored[i]) > 0.5 + slack))
            ck_abort_msg("coding %d %d %d, channel %d: stored %g for %g, decoded as %g", coding[0],
                         coding[1], bits, i, stored[i], wanted[i], implied[i]);
    }
}

START_TEST(colours_follow_the_standards)
{
    texsurf_module *module;
    const char *const encoders[] = {"encode<r8, rg8>", "encode<r16, rg16>", NULL};
    ASSERT_OK(texsurf_module_compile(
        gpu, TEXSURF_PROGRAM_DESC(.source = source, .instances = encoders), &module, &err));
    rng rng = {7};
    for (size_t i = 0; i < sizeof given / sizeof(float); i++)
        given[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] = (float)random_real(&rng, 0, 1);
    texsurf_buffer *rgb = make_buffer(gpu, TEXSURF_BUFFER_DEVICE, sizeof given);

    for (int32_t run = 0; run < 3 * 2 * 3; run++) {
        texsurf_video_format format = TEXSURF_VIDEO_NV12 + (uint32_t)run / 6;
        const int32_t coding[] = {run % 3, run / 3 % 2, (int32_t[]){8, 10, 16}[run / 6]};
        texsurf_frame *frame;
        texsurf_surface *surfaces[2];
        texsurf_texture *textures[2];
        texsurf_image *planes[2];
        ASSERT_OK(texsurf_frame_create(
            gpu, TEXSURF_FRAME_DESC(.format = format, .width = WIDTH, .height = HEIGHT), &frame,
            &err));
        for (uint32_t i = 0; i < 2; i++) {
            texsurf_array *plane = texsurf_frame_get_plane(frame, i);
            ASSERT_OK(texsurf_surface_create(plane, 0, &surfaces[i], &err));
            ASSERT_OK(texsurf_texture_create(plane, NULL, NULL, &textures[i], &err));
        }
        ASSERT_OK(texsurf_buffer_write(rgb, 0, given, sizeof given, NULL, &err));
        launch(module, encoders[coding[2] > 8],
               (texsurf_arg[]){texsurf_arg_surface(surfaces[0]), texsurf_arg_surface(surfaces[1]),
                               texsurf_arg_buffer(rgb), texsurf_arg_bytes(coding, sizeof coding)});
        launch(module, "decode",
               (texsurf_arg[]){texsurf_arg_texture(textures[0]), texsurf_arg_texture(textures[1]),
                               texsurf_arg_buffer(rgb), texsurf_arg_bytes(coding, sizeof coding)});
        ASSERT_OK(texsurf_buffer_read(rgb, 0, decoded, sizeof decoded, NULL, &err));
        for (uint32_t i = 0; i < 2; i++)
            ASSERT_OK(texsurf_image_create_from_array(texsurf_frame_get_plane(frame, i), NULL,
                                                      &planes[i], &err));
        for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
            assert_pixel(planes, coding, i % WIDTH, i / WIDTH);
        texsurf_frame_release(frame);
        for (uint32_t i = 0; i < 2; i++) {
            texsurf_surface_release(surfaces[i]);
            texsurf_texture_release(textures[i]);
            texsurf_image_release(planes[i]);
        }
    }
    texsurf_buffer_release(rgb);
    texsurf_module_release(module);
}
END_TEST

SUITE("frames")
{
    tcase_add_loop_test(tests, planes_are_ordinary_arrays, 0, 2 * PLANAR_FORMATS);
    tcase_add_test(tests, colours_follow_the_standards);
}
