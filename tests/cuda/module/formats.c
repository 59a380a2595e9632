/*
 * The device header's surfaces in every format. Stores are held against the host's packing, and
 * loads against the texture unit.
 */
#include "subject.h"

#include <math.h>
#include <stdio.h>

enum {
    WIDTH = 301,
    LAST_PLAIN = TEXSURF_FORMAT_RGB10A2,
};

static const char templates[] =
    "#include <texsurf/device.cuh>\n"
    "using namespace texsurf;\n"
    "template <class F> using wide = typename channels<typename F::value>::wide;\n"
    "template <class F> __global__ void store(surface_2d<F> out, const wide<F> *in, int first) {\n"
    "    out.store(first + int(blockIdx.x), 0, channels<typename "
    "F::value>::narrow(in[blockIdx.x]));\n"
    "}\n"
    "template <class F> __global__ void load(surface_2d<F> in, texture_2d<typename F::value> "
    "unit,\n"
    "                                        wide<F> *out) {\n"
    "    int x = blockIdx.x;\n"
    "    out[2 * x] = channels<typename F::value>::widen(in.load(x, 0));\n"
    "    out[2 * x + 1] = channels<typename F::value>::widen(unit.texel(x, 0));\n"
    "}\n";

typedef union channel {
    float real;
    int32_t sint;
    uint32_t uint;
} channel;

static char names[LAST_PLAIN + 1][2][32];
static texsurf_module *module;

static void set_up(void)
{
    const char *instances[2 * LAST_PLAIN + 1] = {0};
    for (uint32_t i = 0; i < 2 * LAST_PLAIN; i++) {
        char *name = names[i / 2 + 1][i % 2];
        snprintf(name, sizeof names[0][0], "%s<%s>", i % 2 ? "load" : "store",
                 texsurf_format_get_name(i / 2 + 1));
        if (strchr(name, '-'))
            *strchr(name, '-') = '_';
        instances[i] = name;
    }
    ASSERT_OK(texsurf_module_compile(
        gpu, TEXSURF_PROGRAM_DESC(.source = templates, .instances = instances), &module, &err));
}

static void tear_down(void)
{
    texsurf_module_release(module);
}

/* A row of texels on the GPU, and what it should hold. */
typedef struct row {
    texsurf_format format;
    texsurf_image *expected;
    texsurf_array *array;
    texsurf_surface *surface;
} row;

static row make_row(texsurf_format format, uint32_t width)
{
    row made = {.format = format};
    ASSERT_OK(texsurf_image_create(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = format,
                                                      .width = width, .height = 1),
                                   &made.expected, &err));
    random_fill(&(rng){format}, texsurf_image_get_data(made.expected, 0),
                texsurf_image_get_size(made.expected));
    ASSERT_OK(texsurf_array_create_from_image(gpu, made.expected, NULL, &made.array, &err));
    ASSERT_OK(texsurf_surface_create(made.array, 0, &made.surface, &err));
    return made;
}

static void store(const row *into, int32_t first, const channel *values, uint32_t count)
{
    texsurf_kernel *kernel = take_kernel(texsurf_module_retain(module), names[into->format][0]);
    texsurf_buffer *buffer = make_buffer(values, count * sizeof(channel[4]));
    ASSERT_OK(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.grid = {count}, .block = {1}),
                                    ARGS(texsurf_arg_surface(into->surface),
                                         texsurf_arg_buffer(buffer), texsurf_arg_i32(first)),
                                    NULL, &err));
    texsurf_buffer_release(buffer);
    texsurf_kernel_release(kernel);
}

static void assert_holds_and_release(row *made)
{
    unsigned char bytes[WIDTH * 16];
    size_t size = texsurf_image_get_size(made->expected);
    ASSERT_OK(texsurf_array_read(made->array, NULL, TEXSURF_TARGET(.host = bytes, .size = size),
                                 NULL, &err));
    ck_assert_msg(memcmp(bytes, texsurf_image_get_data(made->expected, 0), size) == 0,
                  "wrong bits in %s", texsurf_format_get_name(made->format));
    texsurf_surface_release(made->surface);
    texsurf_array_release(made->array);
    texsurf_image_release(made->expected);
}

START_TEST(four_floats_become_one_texel)
{
    row made = make_row(TEXSURF_FORMAT_RGBA8, 4);
    store(&made, 0, (channel[]){{1}, {0}, {0}, {1}}, 1);
    memcpy(texsurf_image_get_data(made.expected, 0), (uint8_t[]){255, 0, 0, 255}, 4);
    assert_holds_and_release(&made);
}
END_TEST

START_TEST(x_counts_texels)
{
    row made = make_row(TEXSURF_FORMAT_R32F, 8);
    store(&made, 4, (channel[4]){{7}}, 1);
    ((float *)texsurf_image_get_data(made.expected, 0))[4] = 7;
    assert_holds_and_release(&made);
}
END_TEST

START_TEST(an_x_whose_bytes_overflow_stays_outside)
{
    const int32_t far[] = {-1, 8, (1 << 28) + 1, 1 << 30, INT32_MIN, INT32_MAX};
    row made = make_row(TEXSURF_FORMAT_RGBA32F, 8);
    for (size_t i = 0; i < COUNT_OF(far); i++)
        store(&made, far[i], (channel[4]){{7}}, 1);
    assert_holds_and_release(&made);
}
END_TEST

static double value_of(channel bits, texsurf_number number)
{
    if (number == TEXSURF_NUMBER_UINT)
        return bits.uint;
    return number == TEXSURF_NUMBER_SINT ? (double)bits.sint : (double)bits.real;
}

/* Many lie outside the format's range. */
static channel random_channel(rng *random, texsurf_number number)
{
    int32_t bits = (int32_t)random_u64(random) >> random_between(random, 0, 31);
    if (number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT)
        return (channel){.sint = bits};
    double real = random_real(random, -1.2, 1.2);
    return (channel){(float)(number == TEXSURF_NUMBER_FLOAT ? real * bits / 65536 : real)};
}

static void check_loads(const row *from, const texsurf_format_info *info)
{
    static channel pairs[WIDTH][2][4];
    texsurf_kernel *kernel = take_kernel(texsurf_module_retain(module), names[from->format][1]);
    texsurf_buffer *buffer = make_buffer(NULL, sizeof pairs);
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(from->array, NULL, NULL, &texture, &err));
    ASSERT_OK(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.grid = {WIDTH}, .block = {1}),
                                    ARGS(texsurf_arg_surface(from->surface),
                                         texsurf_arg_texture(texture), texsurf_arg_buffer(buffer)),
                                    NULL, &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 0, pairs, sizeof pairs, NULL, &err));

    /* The unit takes narrow channels through 16 bits, and sRGB through a coarse table. */
    bool is_normalized = info->number <= TEXSURF_NUMBER_SNORM;
    double tolerance = info->srgb ? 4e-3 : is_normalized ? 4e-5 : 0;
    for (uint32_t i = 0; i < WIDTH * 4; i++) {
        double loaded = value_of(pairs[i / 4][0][i % 4], info->number);
        double fetched = value_of(pairs[i / 4][1][i % 4], info->number);
        if (loaded != fetched && !(fabs(loaded - fetched) <= tolerance))
            ck_abort_msg("%s: loaded %.9g, fetched %.9g", texsurf_format_get_name(from->format),
                         loaded, fetched);
    }
    texsurf_texture_release(texture);
    texsurf_buffer_release(buffer);
    texsurf_kernel_release(kernel);
}

START_TEST(every_format_converts_both_ways)
{
    static channel values[WIDTH + 2][4];
    texsurf_format_info info;
    texsurf_format_get_info((texsurf_format)_i, &info, sizeof info);
    row made = make_row((texsurf_format)_i, WIDTH);
    rng random = {(uint64_t)_i};
    for (uint32_t x = 0; x < COUNT_OF(values); x++) {
        double colour[4];
        for (int c = 0; c < 4; c++) {
            values[x][c] = random_channel(&random, info.number);
            colour[c] = value_of(values[x][c], info.number);
        }
        if (x >= 1 && x <= WIDTH)
            ASSERT_OK(texsurf_image_clear(made.expected, TEXSURF_REGION(.x = x - 1, .width = 1),
                                          colour, &err));
    }
    /* The first and the last fall outside. */
    store(&made, -1, values[0], COUNT_OF(values));
    check_loads(&made, &info);
    assert_holds_and_release(&made);
}
END_TEST

SUITE("formats")
{
    tcase_add_unchecked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, four_floats_become_one_texel);
    tcase_add_test(tests, x_counts_texels);
    tcase_add_test(tests, an_x_whose_bytes_overflow_stays_outside);
    tcase_add_loop_test(tests, every_format_converts_both_ways, 1, LAST_PLAIN + 1);
}
