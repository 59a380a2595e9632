/*
 * Textures as arguments. A texture is a 64-bit handle, so one kernel takes any of them, directly
 * or from a table in device memory. Nothing is ever bound.
 */
#include "example.h"

enum {
    WIDTH = 100,
    TEXTURES = 64
};

/* Small whole numbers, whose sums are exact in a float. */
static int texel(int texture, int x)
{
    return (texture + 1) * (x + 3) % 251;
}

static texsurf_texture *create_texture(texsurf_context *context, int index)
{
    float texels[WIDTH];
    for (int x = 0; x < WIDTH; x++)
        texels[x] = (float)texel(index, x);

    texsurf_array *array;
    texsurf_texture *texture;
    must(texsurf_array_create(context,
                              TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D,
                                                 .format = TEXSURF_FORMAT_R32F, .width = WIDTH),
                              &array, &err));
    must(texsurf_array_write(array, NULL, TEXSURF_SOURCE(.host = texels, .size = sizeof texels),
                             NULL, &err));
    must(texsurf_texture_create(array, NULL, NULL, &texture, &err));
    texsurf_array_release(array); /* The texture keeps it alive. */
    return texture;
}

/* A table holds no references: keep its textures until the last launch is queued. */
static texsurf_buffer *create_table(texsurf_context *context, texsurf_texture *const *textures)
{
    uint64_t handles[TEXTURES];
    for (int i = 0; i < TEXTURES; i++)
        handles[i] = texsurf_texture_get_handle(textures[i]);

    texsurf_buffer *table;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = sizeof handles), &table, &err));
    must(texsurf_buffer_write(table, 0, handles, sizeof handles, NULL, &err));
    return table;
}

static void check_sums(texsurf_buffer *out, int texture, int count)
{
    float sums[WIDTH];
    must(texsurf_buffer_read(out, 0, sums, sizeof sums, NULL, &err));
    for (int x = 0; x < WIDTH; x++) {
        int expected = texel(texture, x);
        for (int i = 0; i < count; i++)
            expected += texel(i, x);
        expect_near("a sum", sums[x], expected, 0);
    }
    printf("texture %d and %d from the table: %g at the origin\n", texture, count, sums[0]);
}

int main(void)
{
    texsurf_context *context = open_gpu();
    texsurf_kernel *sum = load_kernel(context, "texture-arguments.ptx", "sum");
    texsurf_texture *textures[TEXTURES];
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = create_texture(context, i);
    texsurf_buffer *table = create_table(context, textures);
    texsurf_buffer *out;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = WIDTH * sizeof(float)), &out,
                               &err));

    /* Three textures on their own, then one with the whole table. */
    const struct {
        int texture, count;
    } launches[] = {{0, 0}, {1, 0}, {42, 0}, {7, TEXTURES}};
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        texsurf_arg args[] = {texsurf_arg_texture(textures[launches[i].texture]),
                              texsurf_arg_buffer(table), texsurf_arg_i32(launches[i].count),
                              texsurf_arg_u32(WIDTH), texsurf_arg_buffer(out)};
        must(texsurf_kernel_launch(sum, TEXSURF_LAUNCH(.extent = {WIDTH}), args, COUNT_OF(args),
                                   NULL, &err));
        check_sums(out, launches[i].texture, launches[i].count);
    }

    texsurf_buffer_release(out);
    texsurf_buffer_release(table);
    for (int i = 0; i < TEXTURES; i++)
        texsurf_texture_release(textures[i]);
    texsurf_kernel_release(sum);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
