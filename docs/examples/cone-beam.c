/*
 * Cone-beam reconstruction by the method of Feldkamp, Davis and Kress. Each view is a layer of a
 * texture, and batches of views are added to a 3D surface, as they might come from a scanner.
 *
 * It reconstructs 128^3 voxels from 256 views of 192x192; with --full, 512^3 from 512 of 768x768.
 */
#include "tomography.h"

enum {
    BATCH_VIEWS = 128
};

static struct {
    int side, pixels, views;
    float distance; /* From the source to the axis. */
    texsurf_buffer *directions;
    texsurf_buffer *projections; /* View, row, column. */
    texsurf_surface *to_filtered;
    texsurf_texture *filtered;
    texsurf_array *volume;
    texsurf_surface *to_volume;
    texsurf_kernel *filter, *backproject;
} scan;

/* This stands for the scanner. */
static void project(texsurf_context *context, const phantom *phantom)
{
    uint32_t pixels = (uint32_t)scan.pixels;
    scan.projections =
        create_buffer(context, NULL, sizeof(float) * pixels * pixels * (size_t)scan.views);
    texsurf_buffer *parts = create_buffer(context, phantom->parts, sizeof phantom->parts);
    texsurf_kernel *kernel = load_kernel(context, "cone-beam.ptx", "project");
    texsurf_arg args[] = {texsurf_arg_buffer(parts),           texsurf_arg_i32(ELLIPSOIDS),
                          texsurf_arg_buffer(scan.directions), texsurf_arg_i32(scan.pixels),
                          texsurf_arg_i32(scan.views),         texsurf_arg_f32(scan.distance),
                          texsurf_arg_buffer(scan.projections)};
    must(texsurf_kernel_launch(kernel,
                               TEXSURF_LAUNCH(.extent = {pixels, pixels, (uint32_t)scan.views}),
                               args, COUNT_OF(args), NULL, &err));
    texsurf_kernel_release(kernel);
    texsurf_buffer_release(parts);
}

static void create_filtered(texsurf_context *context)
{
    texsurf_array *array;
    must(texsurf_array_create(
        context,
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_R32F,
                           .width = (uint32_t)scan.pixels, .height = (uint32_t)scan.pixels,
                           .layers = (uint32_t)scan.views),
        &array, &err));
    must(texsurf_surface_create(array, 0, &scan.to_filtered, &err));
    must(texsurf_texture_create(
        array, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = TEXSURF_ADDRESS_BORDER),
        NULL, &scan.filtered, &err));
    texsurf_array_release(array);
}

static void filter(void)
{
    texsurf_arg args[] = {texsurf_arg_buffer(scan.projections), texsurf_arg_i32(scan.pixels),
                          texsurf_arg_f32(scan.distance), texsurf_arg_surface(scan.to_filtered)};
    must(texsurf_kernel_launch(
        scan.filter,
        TEXSURF_LAUNCH(.grid = {(uint32_t)scan.pixels / FILTERED_ROWS, (uint32_t)scan.views},
                       .block = {256}),
        args, COUNT_OF(args), NULL, &err));
}

static void backproject(void)
{
    uint32_t tiles = (uint32_t)scan.side / TILE;
    must(texsurf_array_clear(scan.volume, NULL, NULL, NULL, &err));
    for (int first = 0; first < scan.views; first += BATCH_VIEWS) {
        texsurf_arg args[] = {texsurf_arg_texture(scan.filtered),
                              texsurf_arg_buffer(scan.directions),
                              texsurf_arg_i32(first),
                              texsurf_arg_i32(first + BATCH_VIEWS),
                              texsurf_arg_i32(scan.views),
                              texsurf_arg_i32(scan.pixels),
                              texsurf_arg_f32(scan.distance),
                              texsurf_arg_surface(scan.to_volume)};
        must(texsurf_kernel_launch(
            scan.backproject, TEXSURF_LAUNCH(.grid = {tiles, tiles, tiles}, .block = {TILE * TILE}),
            args, COUNT_OF(args), NULL, &err));
    }
}

int main(int argc, char **argv)
{
    options chosen = read_options(argc, argv, "cone-beam.png");
    scan.side = chosen.full ? 512 : 128;
    scan.views = chosen.full ? 512 : 256;
    scan.pixels = scan.side * 3 / 2;
    scan.distance = 2 * (float)scan.side;
    phantom phantom = make_phantom(scan.side, scan.side);

    texsurf_context *context = open_gpu();
    texsurf_image *volume = create_volume(&phantom);
    texsurf_array_desc desc;
    texsurf_image_get_desc(volume, &desc, sizeof desc);
    must(texsurf_array_create(context, &desc, &scan.volume, &err));
    must(texsurf_surface_create(scan.volume, 0, &scan.to_volume, &err));
    scan.directions = create_directions(context, scan.views, 2 * acos(-1));
    scan.filter = load_kernel(context, "cone-beam.ptx", "filter");
    scan.backproject = load_kernel(context, "cone-beam.ptx", "backproject");
    create_filtered(context);

    project(context, &phantom);
    run_timed(context, "filter", filter);
    run_timed(context, "backprojection", backproject);
    must(texsurf_array_read_image(scan.volume, volume, NULL, &err));
    /* The full size has one view for each voxel across, which is few enough to leave streaks. */
    check_and_show(volume, &phantom, chosen.full ? 0.025 : 0.008, chosen.picture);

    texsurf_image_release(volume);
    texsurf_kernel_release(scan.backproject);
    texsurf_kernel_release(scan.filter);
    texsurf_texture_release(scan.filtered);
    texsurf_surface_release(scan.to_filtered);
    texsurf_surface_release(scan.to_volume);
    texsurf_array_release(scan.volume);
    texsurf_buffer_release(scan.projections);
    texsurf_buffer_release(scan.directions);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
