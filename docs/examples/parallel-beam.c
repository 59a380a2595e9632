/*
 * Filtered backprojection of parallel beams, from a layered texture. A layer holds the filtered
 * sinograms of two slices in its two channels, so that each fetch updates two voxels.
 *
 * It reconstructs 32 slices of 256x256 from 384 angles; with --full, 64 of 1024x1024 from 1024.
 */
#include "tomography.h"

static struct {
    int side, angles, slices;
    texsurf_buffer *directions;
    texsurf_buffer *sinograms; /* Slice, angle, bin. */
    texsurf_surface *to_filtered;
    texsurf_texture *filtered;
    texsurf_buffer *volume;
    texsurf_kernel *filter, *backproject;
} scan;

/* This stands for the scanner. */
static void project(texsurf_context *context, const phantom *phantom)
{
    texsurf_buffer *parts = create_buffer(context, phantom->parts, sizeof phantom->parts);
    texsurf_kernel *kernel = load_kernel(context, "parallel-beam.ptx", "project");
    texsurf_arg args[] = {texsurf_arg_buffer(parts),           texsurf_arg_i32(ELLIPSOIDS),
                          texsurf_arg_buffer(scan.directions), texsurf_arg_i32(scan.side),
                          texsurf_arg_i32(scan.angles),        texsurf_arg_i32(scan.slices),
                          texsurf_arg_buffer(scan.sinograms)};
    must(texsurf_kernel_launch(kernel,
                               TEXSURF_LAUNCH(.extent = {(uint32_t)scan.side, (uint32_t)scan.angles,
                                                         (uint32_t)scan.slices}),
                               args, COUNT_OF(args), NULL, &err));
    texsurf_kernel_release(kernel);
    texsurf_buffer_release(parts);
}

static void create_filtered(texsurf_context *context)
{
    texsurf_array *array;
    must(texsurf_array_create(
        context,
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_RG32F,
                           .width = (uint32_t)scan.side, .height = (uint32_t)scan.angles,
                           .layers = (uint32_t)scan.slices / 2),
        &array, &err));
    must(texsurf_surface_create(array, 0, &scan.to_filtered, &err));
    must(texsurf_texture_create(
        array, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = TEXSURF_ADDRESS_BORDER),
        NULL, &scan.filtered, &err));
    texsurf_array_release(array);
}

static void filter(void)
{
    texsurf_arg args[] = {texsurf_arg_buffer(scan.sinograms), texsurf_arg_i32(scan.side),
                          texsurf_arg_i32(scan.angles), texsurf_arg_surface(scan.to_filtered)};
    must(texsurf_kernel_launch(
        scan.filter,
        TEXSURF_LAUNCH(.grid = {(uint32_t)scan.angles, (uint32_t)scan.slices / FILTERED_ROWS},
                       .block = {256}),
        args, COUNT_OF(args), NULL, &err));
}

static void backproject(void)
{
    uint32_t tiles = (uint32_t)scan.side / TILE;
    texsurf_arg args[] = {texsurf_arg_texture(scan.filtered), texsurf_arg_buffer(scan.directions),
                          texsurf_arg_i32(scan.side), texsurf_arg_i32(scan.angles),
                          texsurf_arg_buffer(scan.volume)};
    must(texsurf_kernel_launch(
        scan.backproject,
        TEXSURF_LAUNCH(.grid = {tiles, tiles, (uint32_t)scan.slices / FILTERED_ROWS},
                       .block = {TILE * TILE}),
        args, COUNT_OF(args), NULL, &err));
}

int main(int argc, char **argv)
{
    options chosen = read_options(argc, argv, "parallel-beam.png");
    scan.side = chosen.full ? 1024 : 256;
    scan.angles = chosen.full ? 1024 : 384;
    scan.slices = chosen.full ? 64 : 32;
    phantom phantom = make_phantom(scan.side, scan.slices);

    texsurf_context *context = open_gpu();
    texsurf_image *volume = create_volume(&phantom);
    uint64_t bytes = texsurf_image_get_size(volume);
    scan.volume = create_buffer(context, NULL, bytes);
    scan.sinograms = create_buffer(context, NULL, bytes / (size_t)scan.side * (size_t)scan.angles);
    scan.directions = create_directions(context, scan.angles, acos(-1));
    scan.filter = load_kernel(context, "parallel-beam.ptx", "filter");
    scan.backproject = load_kernel(context, "parallel-beam.ptx", "backproject");
    create_filtered(context);

    project(context, &phantom);
    run_timed(context, "filter", filter);
    run_timed(context, "backprojection", backproject);
    must(texsurf_buffer_read(scan.volume, 0, texsurf_image_get_data(volume, 0), bytes, NULL, &err));
    check_and_show(volume, &phantom, 0.005, chosen.picture);

    texsurf_image_release(volume);
    texsurf_kernel_release(scan.backproject);
    texsurf_kernel_release(scan.filter);
    texsurf_texture_release(scan.filtered);
    texsurf_surface_release(scan.to_filtered);
    texsurf_buffer_release(scan.volume);
    texsurf_buffer_release(scan.sinograms);
    texsurf_buffer_release(scan.directions);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
