/*
 * One 3D array as both surface and texture. It is uploaded slice by slice, a kernel changes it in
 * place through the surface, and the texture and a download both show the change.
 */
#include "example.h"

enum {
    SIZE = 256
};

static float voxels[SIZE][SIZE][SIZE];

static void upload(texsurf_array *array, float value)
{
    static float slice[SIZE][SIZE];
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            slice[y][x] = value;

    for (uint32_t z = 0; z < SIZE; z++)
        must(texsurf_array_write(array, TEXSURF_REGION(.z = z, .depth = 1),
                                 TEXSURF_SOURCE(.host = slice, .size = sizeof slice), NULL, &err));
}

static void launch_on_voxels(texsurf_context *context, const char *name, texsurf_arg first,
                             texsurf_arg second)
{
    texsurf_kernel *kernel = load_kernel(context, "volume.ptx", name);
    texsurf_arg args[] = {first, second, texsurf_arg_u32(SIZE)};
    must(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {SIZE, SIZE, SIZE}), args,
                               COUNT_OF(args), NULL, &err));
    texsurf_kernel_release(kernel);
}

static void check_and_clear_voxels(const char *what, float expected)
{
    for (int z = 0; z < SIZE; z++)
        for (int y = 0; y < SIZE; y++)
            for (int x = 0; x < SIZE; x++)
                expect_near(what, voxels[z][y][x], expected, 0);
    printf("%s is %g\n", what, voxels[0][0][0]);
    memset(voxels, 0, sizeof voxels);
}

int main(void)
{
    texsurf_context *context = open_gpu();
    texsurf_array *array;
    texsurf_surface *surface;
    texsurf_texture *texture;
    texsurf_buffer *out;
    must(texsurf_array_create(context,
                              TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D,
                                                 .format = TEXSURF_FORMAT_R32F, .width = SIZE,
                                                 .height = SIZE, .depth = SIZE),
                              &array, &err));
    must(texsurf_surface_create(array, 0, &surface, &err));
    must(texsurf_texture_create(array, NULL, NULL, &texture, &err));
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = sizeof voxels), &out, &err));

    upload(array, 5.444F);
    launch_on_voxels(context, "add", texsurf_arg_surface(surface), texsurf_arg_f32(5));

    /* Textures and surfaces see what earlier launches wrote, but not what their own writes. */
    launch_on_voxels(context, "fetch", texsurf_arg_texture(texture), texsurf_arg_buffer(out));
    must(texsurf_buffer_read(out, 0, voxels, sizeof voxels, NULL, &err));
    check_and_clear_voxels("a fetched voxel", 5.444F + 5);

    must(texsurf_array_read(array, NULL, TEXSURF_TARGET(.host = voxels, .size = sizeof voxels),
                            NULL, &err));
    check_and_clear_voxels("a downloaded voxel", 5.444F + 5);

    texsurf_buffer_release(out);
    texsurf_texture_release(texture);
    texsurf_surface_release(surface);
    texsurf_array_release(array);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
