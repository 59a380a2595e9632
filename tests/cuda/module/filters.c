/* The device header's filters, against sums of the basis functions in double. */
#include "subject.h"

#include <math.h>
#include <stdio.h>

enum {
    POINTS = 500,
    LAYER = 2,
    CHANNELS = 2
};

/* What the kernel gives for a point. The gradients have three rows each. */
enum {
    TEXEL,
    EXACT,
    CUBIC,
    FAST_CUBIC,
    EXACT_GRADIENT,
    CUBIC_GRADIENT = EXACT_GRADIENT + 3,
    RESULTS = CUBIC_GRADIENT + 3
};

static const char source[] =
    "#include <texsurf/device.cuh>\n"
    "using namespace texsurf;\n"
    "template <class Texture, class... At>\n"
    "__device__ void work(Texture in, float2 *out, At... at) {\n"
    "    gradient<float2> a = in.exact_gradient(at...), b = in.cubic_gradient(at...);\n"
    "    const float2 all[] = {in.texel(int(floorf(at))...), in.exact(at...), in.cubic(at...),\n"
    "                          in.fast_cubic(at...), a.x, a.y, a.z, b.x, b.y, b.z};\n"
    "    for (int i = 0; i < 10; i++) out[10 * blockIdx.x + i] = all[i];\n"
    "}\n"
    "#define KERNEL(type, kind, ...) extern \"C\" __global__ void \\\n"
    "    type##_##kind(type<float2, coordinates::kind> in, const float3 *points, float2 *out) \\\n"
    "    { float3 p = points[blockIdx.x]; work(in, out, __VA_ARGS__); }\n"
    "#define BOTH(type, ...) KERNEL(type, texels, __VA_ARGS__) KERNEL(type, normalized, "
    "__VA_ARGS__)\n"
    "BOTH(texture_1d, p.x) BOTH(texture_2d, p.x, p.y) BOTH(texture_3d, p.x, p.y, p.z)\n"
    "BOTH(texture_1d_layered, p.x, 2) BOTH(texture_2d_layered, p.x, p.y, 2)\n";

static const struct {
    const char *type;
    texsurf_shape shape;
    int axes;
    uint32_t size[3];
    uint32_t layers;
} shapes[] = {
    {"texture_1d", TEXSURF_SHAPE_1D, 1, {37, 1, 1}, 1},
    {"texture_2d", TEXSURF_SHAPE_2D, 2, {13, 7, 1}, 1},
    {"texture_3d", TEXSURF_SHAPE_3D, 3, {7, 5, 6}, 1},
    {"texture_1d_layered", TEXSURF_SHAPE_1D_LAYERED, 1, {11, 1, 1}, 4},
    {"texture_2d_layered", TEXSURF_SHAPE_2D_LAYERED, 2, {5, 9, 1}, 4},
};

typedef struct field {
    int axes;
    const uint32_t *size;
    bool wraps;
    const float *texels; /* Of the layer. */
} field;

typedef double basis(double distance);

static double box(double d)
{
    return d >= -0.5 && d < 0.5;
}

static double tent(double d)
{
    return fmax(0, 1 - fabs(d));
}

static double spline(double d)
{
    return (pow(fmax(0, 2 - fabs(d)), 3) - 4 * pow(tent(d), 3)) / 6;
}

static double reconstruct(const field *of, basis *weigh, const double at[3], int channel)
{
    double sum = 0;
    for (int tap = 0; tap < (int)pow(5, of->axes); tap++) {
        double weight = 1;
        int offset = 0;
        for (int axis = of->axes - 1, rest = tap; axis >= 0; axis--, rest /= 5) {
            int size = (int)of->size[axis];
            int i = (int)floor(at[axis]) + rest % 5 - 2;
            weight *= weigh(at[axis] - (i + 0.5));
            offset = offset * size +
                     (of->wraps ? (i % size + size) % size : (int)fmin(fmax(i, 0), size - 1));
        }
        sum += weight * of->texels[offset * CHANNELS + channel];
    }
    return sum;
}

static double expect(const field *of, int result, const float point[3], int channel)
{
    double at[3] = {point[0], point[1], point[2]};
    if (result < EXACT_GRADIENT)
        return reconstruct(of,
                           result == TEXEL   ? box
                           : result == EXACT ? tent
                                             : spline,
                           at, channel);

    const double step = 1e-7;
    basis *weigh = result < CUBIC_GRADIENT ? tent : spline;
    double here = reconstruct(of, weigh, at, channel);
    at[(result - EXACT_GRADIENT) % 3] += step;
    return (reconstruct(of, weigh, at, channel) - here) / step;
}

static texsurf_module *module;

static void set_up(void)
{
    module = compile_module(source);
}

static void tear_down(void)
{
    texsurf_module_release(module);
}

static void run(const char *name, const texsurf_image *image, bool wraps, const void *points,
                void *results)
{
    texsurf_kernel *kernel = take_kernel(texsurf_module_retain(module), name);
    texsurf_buffer *in = make_buffer(points, sizeof(float[POINTS][3]));
    texsurf_buffer *out = make_buffer(NULL, sizeof(float[POINTS][RESULTS][CHANNELS]));
    texsurf_array *array;
    texsurf_texture *texture;
    ASSERT_OK(texsurf_array_create_from_image(gpu, image, NULL, &array, &err));
    ASSERT_OK(texsurf_texture_create(
        array,
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .normalized = wraps,
                        .address = wraps ? TEXSURF_ADDRESS_WRAP : TEXSURF_ADDRESS_CLAMP),
        NULL, &texture, &err));
    ASSERT_OK(texsurf_kernel_launch(
        kernel, TEXSURF_LAUNCH(.grid = {POINTS}, .block = {1}),
        ARGS(texsurf_arg_texture(texture), texsurf_arg_buffer(in), texsurf_arg_buffer(out)), NULL,
        &err));
    ASSERT_OK(
        texsurf_buffer_read(out, 0, results, sizeof(float[POINTS][RESULTS][CHANNELS]), NULL, &err));
    texsurf_texture_release(texture);
    texsurf_array_release(array);
    texsurf_buffer_release(out);
    texsurf_buffer_release(in);
    texsurf_kernel_release(kernel);
}

START_TEST(filters_match_their_definitions)
{
    static float points[POINTS][3];
    static float results[POINTS][RESULTS][CHANNELS];
    const uint32_t *size = shapes[_i / 2].size;
    field of = {shapes[_i / 2].axes, size, .wraps = _i % 2};
    texsurf_image *image;
    ASSERT_OK(texsurf_image_create(
        TEXSURF_ARRAY_DESC(.shape = shapes[_i / 2].shape, .format = TEXSURF_FORMAT_RG32F,
                           .width = size[0], .height = size[1], .depth = size[2],
                           .layers = shapes[_i / 2].layers),
        &image, &err));
    rng random = {(uint64_t)_i};
    float *texels = texsurf_image_get_data(image, 0);
    for (size_t i = 0; i < texsurf_image_get_size(image) / sizeof *texels; i++)
        texels[i] = (float)random_real(&random, 0, 1);
    of.texels = texels + (shapes[_i / 2].layers > 1 ? LAYER * size[0] * size[1] * CHANNELS : 0);
    for (int i = 0; i < POINTS * 3; i++)
        points[i / 3][i % 3] = (float)random_real(&random, -3, size[i % 3] + 3);

    char name[64];
    snprintf(name, sizeof name, "%s_%s", shapes[_i / 2].type, of.wraps ? "normalized" : "texels");
    run(name, image, of.wraps, points, results);
    for (int result = 0; result < RESULTS; result++) {
        double worst = 0;
        for (int i = 0; i < POINTS * CHANNELS; i++) {
            double error = fabs(results[i / CHANNELS][result][i % CHANNELS] -
                                expect(&of, result, points[i / CHANNELS], i % CHANNELS));
            worst = error <= worst ? worst : error;
        }
        ck_assert_msg(worst <= (result == FAST_CUBIC ? 1e-2 : 1e-6), "%s, result %d: off by %g",
                      name, result, worst);
    }
    texsurf_image_release(image);
}
END_TEST

SUITE("filters")
{
    tcase_add_unchecked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, filters_match_their_definitions, 0, 2 * COUNT_OF(shapes));
}
