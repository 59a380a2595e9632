/* Kernels on sparse arrays: fetches against the twin, the device header, and the library's own. */
#include "cuda/sparse/tiled.h"

#include <texsurf/tile_finder.h>

#include <stdio.h>

enum {
    ROWS = 4000
};

/* An array with random texels and holes, and the image of what it was filled with. */
typedef struct holed {
    texsurf_array_desc desc;
    texsurf_array *array;
    texsurf_tiling tiling;
    texsurf_image *image;
    uint8_t *resident;
} holed;

static holed make_filled(rng *rng, texsurf_array_desc desc)
{
    holed made = {desc, .array = make_backed(gpu, &desc, TEXSURF_BACKING_SPARSE)};
    made.tiling = tiling_of(made.array);
    made.image = random_image(rng, &desc);
    texsurf_tile_pool *pool = make_pool(gpu, made.tiling.tiles);
    ASSERT_OK(texsurf_array_map(made.array, NULL, pool, 0, NULL, &err));
    ASSERT_OK(texsurf_array_write_image(made.array, made.image, NULL, &err));
    texsurf_tile_pool_release(pool);
    return made;
}

static holed make_holed(rng *rng, texsurf_array_desc desc)
{
    holed made = make_filled(rng, desc);
    made.resident = random_residency(rng, &made.tiling);
    for (uint32_t tile = 0; tile < made.tiling.tiles; tile++)
        ASSERT_OK(texsurf_array_unmap_tiles(made.array, &tile, !made.resident[tile], NULL, &err));
    return made;
}

static void release_holed(holed *made)
{
    texsurf_array_release(made->array);
    texsurf_image_release(made->image);
    free(made->resident);
}

static void explain(const holed *made, const fetches *asked, size_t row, const uint32_t *found)
{
    texsurf_report *report;
    ASSERT_OK(texsurf_report_create(&report, &err));
    ASSERT_OK(texsurf_image_explain_sample(made->image, &asked->sampler, &asked->view,
                                           &asked->batch, &asked->rows[row * asked->columns],
                                           report, &err));
    printf("The GPU gives 0x%08x and residency %u, where:\n%.2000s\n", found[0],
           found[asked->results - 1], texsurf_report_get_log(report));
    texsurf_report_release(report);
}

START_TEST(the_twin_predicts_values_and_residency)
{
    rng rng = {(uint64_t)_i};
    holed made = make_holed(&rng, random_sparse_desc(&rng, (texsurf_format)(_i % LAST_FORMAT + 1)));
    fetches asked = random_fetches(&rng, &made.desc, &made.tiling, ROWS);
    asked.batch.resident = made.resident;
    asked.batch.tile_count = made.tiling.tiles;
    uint32_t *expected = predict(made.image, &asked);

    texsurf_texture *texture;
    static uint32_t found[ROWS * 5];
    ASSERT_OK(texsurf_texture_create(made.array, &asked.sampler, &asked.view, &texture, &err));
    ASSERT_OK(texsurf_texture_sample(
        texture, &asked.batch,
        TEXSURF_SOURCE(.host = asked.rows, .size = sizeof(float) * ROWS * asked.columns),
        TEXSURF_TARGET(.host = found, .size = sizeof found), NULL, &err));
    unsigned wrong_values = 0;
    unsigned wrong_residency[2] = {0};
    for (size_t row = 0, last = asked.results - 1; row < ROWS; row++) {
        const uint32_t *ours = &expected[row * asked.results];
        const uint32_t *theirs = &found[row * asked.results];
        if (memcmp(ours, theirs, asked.results * sizeof *ours) == 0)
            continue;
        if (wrong_values + wrong_residency[0] + wrong_residency[1] == 0)
            explain(&made, &asked, row, theirs);
        wrong_values += memcmp(ours, theirs, last * sizeof *ours) != 0;
        wrong_residency[theirs[last] != 0] += ours[last] != theirs[last];
    }
    char name[128];
    ck_assert_msg(wrong_values + wrong_residency[0] + wrong_residency[1] == 0,
                  "%s, fetch %u: %u values differ; the GPU alone finds %u holes, the twin %u",
                  texsurf_array_desc_to_text(&made.desc, name, sizeof name), asked.batch.fetch,
                  wrong_values, wrong_residency[0], wrong_residency[1]);
    texsurf_texture_release(texture);
    release_holed(&made);
    free(asked.rows);
    free(expected);
}
END_TEST

#ifdef TEXSURF_BUILD_NVRTC
static const char asking_source[] =
    "#include <texsurf/device.cuh>\n"
    "extern \"C\" __global__ void ask(texsurf::texture_3d<float> volume,\n"
    "    texsurf_tile_finder finder, const float4 *rows, unsigned char *wanted, float2 *out)\n"
    "{\n"
    "    int i = texsurf::thread_position().x;\n"
    "    float4 at = rows[i];\n"
    "    auto want = [&](unsigned tile) { wanted[tile] = 1; };\n"
    "    float side = exp2f(at.w) / 300;\n"
    "    texsurf::raw::vector dx = {side, side / 2, 0}, dy = {0, -side, side};\n"
    "    texsurf::fetched<float> got = i % 2\n"
    "        ? volume.try_sample_gradient(at.x, at.y, at.z, dx, dy)\n"
    "        : volume.try_sample_level(at.x, at.y, at.z, at.w);\n"
    "    out[i] = {got.value, got.resident ? 1.0F : 0.0F};\n"
    "    if (!got.resident && i % 2)\n"
    "        volume.for_each_tile(finder, at.x, at.y, at.z, dx, dy, want);\n"
    "    else if (!got.resident)\n"
    "        volume.for_each_tile(finder, at.x, at.y, at.z, at.w, want);\n"
    "}\n";

START_TEST(a_kernel_gets_what_it_asks_for)
{
    enum {
        THREADS = 64
    };
    rng rng = {(uint64_t)_i};
    holed made = make_filled(&rng, *DESC(3D, R32F, 300, 260, 100, .levels = TEXSURF_LEVELS_ALL));
    ASSERT_OK(texsurf_array_unmap(made.array, NULL, NULL, &err));
    fetches asked = {0};
    while (asked.columns != 4) {
        free(asked.rows);
        asked = random_fetches(&rng, &made.desc, &made.tiling, THREADS);
    }
    texsurf_texture *texture;
    texsurf_tile_finder finder;
    texsurf_module *module;
    texsurf_kernel *kernel;
    ASSERT_OK(texsurf_texture_create(made.array, &asked.sampler, &asked.view, &texture, &err));
    ASSERT_OK(texsurf_texture_get_tile_finder(texture, &finder, &err));
    ASSERT_OK(
        texsurf_module_compile(gpu, TEXSURF_PROGRAM_DESC(.source = asking_source), &module, &err));
    ASSERT_OK(texsurf_module_get_kernel(module, "ask", &kernel, &err));

    struct shared {
        float rows[THREADS][4];
        float out[THREADS][2];
        uint8_t wanted[2048];
    };
    texsurf_buffer *buffer = make_buffer(gpu, TEXSURF_BUFFER_PINNED, sizeof(struct shared));
    struct shared *shared = memset(texsurf_buffer_get_host(buffer), 0, sizeof *shared);
    memcpy(shared->rows, asked.rows, sizeof shared->rows);
    texsurf_tile_pool *pool = make_pool(gpu, made.tiling.tiles);
    uint32_t mapped = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t tile = 0; tile < made.tiling.tiles; tile++) {
            ASSERT_OK(texsurf_array_map_tiles(made.array, &tile, shared->wanted[tile], pool, &tile,
                                              NULL, &err));
            mapped += shared->wanted[tile];
        }
        ASSERT_OK(texsurf_kernel_launch(
            kernel, TEXSURF_LAUNCH(.grid = {1}, .block = {THREADS}),
            ARGS(texsurf_arg_texture(texture), texsurf_arg_bytes(&finder, sizeof finder),
                 texsurf_arg_buffer(buffer),
                 texsurf_arg_buffer_at(buffer, offsetof(struct shared, wanted)),
                 texsurf_arg_buffer_at(buffer, offsetof(struct shared, out))),
            NULL, &err));
        ASSERT_OK(texsurf_stream_synchronize(gpu, NULL, &err));
    }
    ck_assert(mapped > 0 && mapped < made.tiling.tiles / 2);
    for (size_t i = 0; i < THREADS; i++)
        ck_assert_msg(shared->out[i][1] == 1, "row %zu still meets a hole", i);

    texsurf_tile_pool_release(pool);
    texsurf_buffer_release(buffer);
    texsurf_kernel_release(kernel);
    texsurf_module_release(module);
    texsurf_texture_release(texture);
    release_holed(&made);
    free(asked.rows);
}
END_TEST
#endif

START_TEST(tiles_are_written_from_a_stack)
{
    rng rng = {(uint64_t)_i};
    holed made =
        make_filled(&rng, random_sparse_desc(&rng, (texsurf_format)(_i % LAST_FORMAT + 1)));
    uint32_t count = first_tail_tile(&made.tiling);
    uint32_t *tiles = calloc(count + 1, sizeof *tiles);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_between(&rng, 0, i);
        tiles[i] = tiles[other];
        tiles[other] = i;
    }
    uint64_t bytes = (count + 1ULL) * TEXSURF_TILE_BYTES;
    texsurf_buffer *stack = make_buffer(gpu, TEXSURF_BUFFER_PINNED, bytes);
    char *texels = texsurf_buffer_get_host(stack);
    random_fill(&rng, texels, bytes);
    ASSERT_OK(texsurf_array_write_tiles(made.array, tiles, count, TEXSURF_SOURCE(.buffer = stack),
                                        NULL, &err));

    texsurf_format_info format = info_of(made.desc.format);
    int64_t row_bytes = made.tiling.tile_width / format.block_edge * format.block_bytes;
    for (size_t i = 0; i < count; i++) {
        texsurf_region region = region_of_tile(&made.tiling, tiles[i]);
        ASSERT_OK(texsurf_image_write(
            made.image, &region,
            TEXSURF_SOURCE(.host = texels + i * TEXSURF_TILE_BYTES, .size = TEXSURF_TILE_BYTES,
                           .stride_y = row_bytes,
                           .stride_z = TEXSURF_TILE_BYTES / made.tiling.tile_depth),
            &err));
    }
    assert_holds(made.array, made.image);
    texsurf_buffer_release(stack);
    release_holed(&made);
    free(tiles);
}
END_TEST

/* Widths of whole tiles, less up to 63 bytes, which is as ragged as surfaces allow. */
START_TEST(mips_reach_the_tail)
{
    rng rng = {(uint64_t)_i};
    const texsurf_array_desc *descs[] = {
        DESC(2D, RGBA8, 512, 300, .levels = 10),
        DESC(2D, RGBA8, 497, 515, .levels = 10),
        DESC(2D_LAYERED, R8, 450, 513, .layers = 1, .levels = 10),
        DESC(2D_LAYERED, R8, 1000, 700, .layers = 3, .levels = 2),
        DESC(2D_LAYERED, RGBA16, 300, 50, .layers = 2, .levels = 9),
        DESC(3D, RGBA8, 113, 70, 40, .levels = 7),
        DESC(3D, R8, 130, 70, 65, .levels = 8),
    };
    holed made = make_filled(&rng, *descs[_i]);
    ASSERT_OK(texsurf_array_generate_mips(made.array, NULL, NULL, &err));
    ASSERT_OK(texsurf_image_generate_mips(made.image, NULL, &err));
    assert_holds(made.array, made.image);
    release_holed(&made);
}
END_TEST

/* Most of these arrays have no surfaces, so the work takes other ways. */
START_TEST(work_on_the_device_reaches_every_level)
{
    rng rng = {(uint64_t)_i};
    static const texsurf_format formats[] = {TEXSURF_FORMAT_RGBA8, TEXSURF_FORMAT_R8,
                                             TEXSURF_FORMAT_RGBA32F};
    holed made = make_filled(&rng, random_sparse_desc(&rng, formats[_i % 3]));
    texsurf_image *other = random_image(&rng, &made.desc);
    texsurf_array *dense;
    ASSERT_OK(texsurf_array_create_from_image(gpu, other, NULL, &dense, &err));
    const double colour[4] = {0.2, 0.4, 0.6, 1};
    for (uint32_t level = 0; level < made.desc.levels; level++) {
        const texsurf_region *half =
            TEXSURF_REGION(.level = level, .y = level_of(other, level).height / 2);
        const texsurf_region *part =
            TEXSURF_REGION(.level = level, .x = level_of(other, level).width / 3);
        ASSERT_OK(texsurf_array_clear(made.array, part, colour, NULL, &err));
        ASSERT_OK(texsurf_image_clear(made.image, part, colour, &err));
        ASSERT_OK(texsurf_array_copy(made.array, half, dense, half, NULL, &err));
        ASSERT_OK(texsurf_image_copy(made.image, half, other, half, &err));
        ASSERT_OK(texsurf_array_copy(dense, part, made.array, part, NULL, &err));
        ASSERT_OK(texsurf_image_copy(other, part, made.image, part, &err));
    }
    assert_holds(made.array, made.image);
    assert_holds(dense, other);

    ASSERT_OK(texsurf_array_resample(dense, NULL, made.array, NULL, NULL, NULL, &err));
    ASSERT_OK(texsurf_array_clear(made.array, NULL, NULL, NULL, &err));
    ASSERT_OK(texsurf_array_resample(made.array, NULL, dense, NULL, NULL, NULL, &err));
    assert_holds(made.array, made.image);
    texsurf_array_release(dense);
    texsurf_image_release(other);
    release_holed(&made);
}
END_TEST

SUITE("kernels")
{
    tcase_add_loop_test(tests, the_twin_predicts_values_and_residency, 0, 4 * LAST_FORMAT);
#ifdef TEXSURF_BUILD_NVRTC
    tcase_add_loop_test(tests, a_kernel_gets_what_it_asks_for, 0, 3);
#endif
    tcase_add_loop_test(tests, tiles_are_written_from_a_stack, 0, LAST_FORMAT);
    tcase_add_loop_test(tests, mips_reach_the_tail, 0, 7);
    tcase_add_loop_test(tests, work_on_the_device_reaches_every_level, 0, 18);
}
