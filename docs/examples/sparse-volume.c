/*
 * A picture of a volume of 4096³ voxels, or 64 GiB, in 1 GiB of tiles. A ray that meets a hole
 * names the tiles that it needs. The host loads those in place of old ones, and the ray goes on.
 * A small volume is drawn so too, and must look exactly as it does in a dense array.
 *
 *     sparse-volume [PICTURE]
 */
#include "example.h"

#include <texsurf/file.h>
#include <texsurf/tile_finder.h>

enum {
    CELL = 32,        /* The voxels along a side of one of the outline's. */
    MOST_LOADS = 1024 /* The tiles that are made and written at once. */
};

/* As in sparse-volume.cu. */
typedef struct ray {
    uint32_t step;
    float last_value;
    uint32_t needed_count;
    uint32_t needed[8];
} ray;

typedef struct scene {
    uint32_t size; /* Of the volume. */
    uint32_t side; /* Of the picture. */
    texsurf_array *volume;
    texsurf_tiling tiling;
} scene;

/* Which tile is in which slot of the pool. Both tables count from 1, so that 0 is none. */
typedef struct cache {
    texsurf_tile_pool *pool;
    uint32_t slots;
    uint32_t *slot_of_tile;
    uint32_t *tile_of_slot;
    uint32_t *last_wanted; /* For each slot, the last pass in which a ray named its tile. */
    uint32_t pass, next_slot;
    unsigned loads, evictions;
} cache;

/* What changes between two passes. */
typedef struct changes {
    uint32_t *tiles, *slots, *evicted;
    uint32_t loads, evictions;
} changes;

static texsurf_context *context;
static texsurf_kernel *make_voxels, *make_outline, *cast;

#define LAUNCH(kernel, x, y, z, ...)                                                               \
    must(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {x, y, z}),                        \
                               (texsurf_arg[]){__VA_ARGS__},                                       \
                               COUNT_OF(((texsurf_arg[]){__VA_ARGS__})), NULL, &err))

static uint32_t *new_table(size_t count)
{
    uint32_t *table = calloc(count, sizeof *table);
    if (!table)
        abort();
    return table;
}

static texsurf_buffer *new_buffer(texsurf_buffer_kind kind, uint64_t size)
{
    texsurf_buffer *buffer;
    must(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.kind = kind, .size = size), &buffer,
                               &err));
    if (kind == TEXSURF_BUFFER_PINNED)
        memset(texsurf_buffer_get_host(buffer), 0, size);
    return buffer;
}

static texsurf_array *new_volume(uint32_t size, texsurf_backing backing)
{
    texsurf_array *array;
    must(texsurf_array_create_backed(context,
                                     TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D,
                                                        .format = TEXSURF_FORMAT_R8, .width = size,
                                                        .height = size, .depth = size),
                                     backing, &array, &err));
    return array;
}

/* The voxels of boxes of one size, one after another. A real program would read them here. */
static texsurf_buffer *fetch_boxes(const scene *scene, const uint32_t box[3],
                                   const uint32_t *corners, uint32_t count)
{
    uint64_t corner_bytes = 3 * sizeof *corners * count;
    texsurf_buffer *places = new_buffer(TEXSURF_BUFFER_DEVICE, 3 * sizeof *corners * MOST_LOADS);
    texsurf_buffer *stack =
        new_buffer(TEXSURF_BUFFER_DEVICE, (uint64_t)box[0] * box[1] * box[2] * count);
    must(texsurf_buffer_write(places, 0, corners, corner_bytes, NULL, &err));
    LAUNCH(make_voxels, box[0], box[1] * box[2], count, texsurf_arg_buffer(stack),
           texsurf_arg_buffer(places), texsurf_arg_bytes(box, 3 * sizeof *box),
           texsurf_arg_u32(count), texsurf_arg_f32((float)scene->size));
    must(texsurf_buffer_release_after(places, NULL, &err));
    return stack;
}

static void fill_tiles(const scene *scene, const uint32_t *tiles, uint32_t count)
{
    static uint32_t corners[MOST_LOADS * 3];
    const texsurf_tiling *tiling = &scene->tiling;
    for (size_t i = 0; i < count; i++) {
        texsurf_region at;
        must(texsurf_tiling_get_region(tiling, tiles[i], &at, sizeof at, &err));
        memcpy(&corners[3 * i], (uint32_t[]){at.x, at.y, at.z}, 3 * sizeof *corners);
    }
    texsurf_buffer *stack = fetch_boxes(
        scene, (uint32_t[]){tiling->tile_width, tiling->tile_height, tiling->tile_depth}, corners,
        count);
    must(texsurf_array_write_tiles(scene->volume, tiles, count, TEXSURF_SOURCE(.buffer = stack),
                                   NULL, &err));
    must(texsurf_buffer_release_after(stack, NULL, &err));
}

/* Slots take turns, so the oldest tile goes first. One that is wanted in this pass stays. */
static void make_room(cache *cache, uint32_t tile, changes *changes)
{
    uint32_t slot;
    do
        slot = cache->next_slot++ % cache->slots;
    while (cache->last_wanted[slot] == cache->pass);

    if (cache->tile_of_slot[slot]) {
        changes->evicted[changes->evictions++] = cache->tile_of_slot[slot] - 1;
        cache->slot_of_tile[cache->tile_of_slot[slot] - 1] = 0;
    }
    cache->tile_of_slot[slot] = tile + 1;
    cache->slot_of_tile[tile] = slot + 1;
    changes->tiles[changes->loads] = tile;
    changes->slots[changes->loads++] = slot;
}

/* Serve as many rays as half the pool can, each in full. Returns whether any ray was waiting. */
static int load_tiles(const scene *scene, cache *cache, const ray *rays)
{
    uint32_t *tables = new_table(3 * (size_t)cache->slots);
    changes changes = {tables, tables + cache->slots, .evicted = tables + 2 * (size_t)cache->slots};
    uint32_t wanted = 0;
    cache->pass++;
    for (size_t i = 0; i < (size_t)scene->side * scene->side && wanted < cache->slots / 2; i++) {
        for (const uint32_t *tile = rays[i].needed; tile < rays[i].needed + rays[i].needed_count;
             tile++) {
            if (!cache->slot_of_tile[*tile])
                make_room(cache, *tile, &changes);
            uint32_t *last_wanted = &cache->last_wanted[cache->slot_of_tile[*tile] - 1];
            wanted += *last_wanted != cache->pass;
            *last_wanted = cache->pass;
        }
    }

    must(texsurf_array_unmap_tiles(scene->volume, changes.evicted, changes.evictions, NULL, &err));
    must(texsurf_array_map_tiles(scene->volume, changes.tiles, changes.loads, cache->pool,
                                 changes.slots, NULL, &err));
    for (uint32_t done = 0; done < changes.loads; done += MOST_LOADS)
        fill_tiles(scene, &changes.tiles[done],
                   changes.loads - done < MOST_LOADS ? changes.loads - done : MOST_LOADS);
    cache->loads += changes.loads;
    cache->evictions += changes.evictions;
    free(tables);
    return wanted > 0;
}

static texsurf_texture *new_outline(uint32_t size)
{
    uint32_t cells = size / CELL;
    texsurf_array *array = new_volume(cells, TEXSURF_BACKING_DENSE);
    texsurf_surface *surface;
    texsurf_texture *texture;
    must(texsurf_surface_create(array, 0, &surface, &err));
    must(texsurf_texture_create(array, TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_BORDER), NULL,
                                &texture, &err));
    LAUNCH(make_outline, cells, cells, cells, texsurf_arg_surface(surface), texsurf_arg_u32(CELL),
           texsurf_arg_f32((float)size));
    texsurf_surface_release(surface);
    texsurf_array_release(array);
    return texture;
}

/* A dense volume has no cache, and takes one pass. */
static texsurf_image *draw(const scene *scene, cache *cache)
{
    texsurf_texture *outline = new_outline(scene->size);
    texsurf_texture *texture;
    texsurf_tile_finder finder = {0};
    must(texsurf_texture_create(scene->volume, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR),
                                NULL, &texture, &err));
    if (cache)
        must(texsurf_texture_get_tile_finder(texture, &finder, &err));

    uint64_t pixels = (uint64_t)scene->side * scene->side;
    texsurf_buffer *rays = new_buffer(TEXSURF_BUFFER_PINNED, pixels * sizeof(ray));
    texsurf_buffer *shades = new_buffer(TEXSURF_BUFFER_PINNED, pixels);
    do {
        LAUNCH(cast, scene->side, scene->side, 1, texsurf_arg_texture(texture),
               texsurf_arg_bytes(&finder, sizeof finder), texsurf_arg_texture(outline),
               texsurf_arg_u32(CELL), texsurf_arg_buffer(rays), texsurf_arg_buffer(shades),
               texsurf_arg_u32(scene->side));
        must(texsurf_stream_synchronize(context, NULL, &err));
    } while (cache && load_tiles(scene, cache, texsurf_buffer_get_host(rays)));

    texsurf_image *picture;
    must(texsurf_image_create(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                 .format = TEXSURF_FORMAT_R8, .width = scene->side,
                                                 .height = scene->side),
                              &picture, &err));
    memcpy(texsurf_image_get_data(picture, 0), texsurf_buffer_get_host(shades), pixels);
    texsurf_buffer_release(shades);
    texsurf_buffer_release(rays);
    texsurf_texture_release(texture);
    texsurf_texture_release(outline);
    return picture;
}

static texsurf_image *draw_dense(uint32_t size, uint32_t side)
{
    scene scene = {size, side, .volume = new_volume(size, TEXSURF_BACKING_DENSE)};
    uint32_t slab[3] = {size, size, CELL};
    for (uint32_t z = 0; z < size; z += CELL) {
        texsurf_buffer *voxels = fetch_boxes(&scene, slab, (uint32_t[]){0, 0, z}, 1);
        must(texsurf_array_write(scene.volume, TEXSURF_REGION(.z = z, .depth = CELL),
                                 TEXSURF_SOURCE(.buffer = voxels), NULL, &err));
        must(texsurf_buffer_release_after(voxels, NULL, &err));
    }
    texsurf_image *picture = draw(&scene, NULL);
    texsurf_array_release(scene.volume);
    return picture;
}

static texsurf_image *draw_sparse(uint32_t size, uint32_t side, uint64_t budget)
{
    scene scene = {size, side, .volume = new_volume(size, TEXSURF_BACKING_SPARSE)};
    texsurf_array_get_tiling(scene.volume, &scene.tiling, sizeof scene.tiling);
    cache cache = {.slots = (uint32_t)(budget / TEXSURF_TILE_BYTES),
                   .slot_of_tile = new_table(scene.tiling.tiles)};
    cache.tile_of_slot = new_table(cache.slots);
    cache.last_wanted = new_table(cache.slots);
    must(texsurf_tile_pool_create(context, TEXSURF_TILE_POOL_DESC(.tiles = cache.slots),
                                  &cache.pool, &err));

    texsurf_image *picture = draw(&scene, &cache);
    printf("%u^3 voxels, %u tiles, %u slots: %u loads and %u evictions in %u passes\n", size,
           scene.tiling.tiles, cache.slots, cache.loads, cache.evictions, cache.pass);
    expect_near("whether any tile was evicted", cache.evictions > 0, 1, 0);

    texsurf_tile_pool_release(cache.pool);
    texsurf_array_release(scene.volume);
    free(cache.slot_of_tile);
    free(cache.tile_of_slot);
    free(cache.last_wanted);
    return picture;
}

static void compare_small(void)
{
    texsurf_image *dense = draw_dense(512, 256);
    texsurf_image *sparse = draw_sparse(512, 256, 16 << 20);
    const uint8_t *expected = texsurf_image_get_data(dense, 0);
    const uint8_t *got = texsurf_image_get_data(sparse, 0);
    double pixels = (double)texsurf_image_get_size(dense);
    unsigned lit = 0;
    for (size_t i = 0; i < texsurf_image_get_size(dense); i++) {
        expect_near("a pixel", got[i], expected[i], 0);
        lit += got[i] > 0;
    }
    expect_near("the share of the picture that the ball covers", lit / pixels, 0.65, 0.05);
    puts("its picture equals that of a dense array");
    texsurf_image_release(dense);
    texsurf_image_release(sparse);
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "sparse-volume.png";
    context = open_gpu();
    make_voxels = load_kernel(context, "sparse-volume.ptx", "make_voxels");
    make_outline = load_kernel(context, "sparse-volume.ptx", "make_outline");
    cast = load_kernel(context, "sparse-volume.ptx", "cast");

    compare_small();
    texsurf_image *picture = draw_sparse(4096, 768, 1 << 30);
    must(texsurf_file_save(picture, path, NULL, &err));
    printf("picture: %s\n", path);

    texsurf_image_release(picture);
    texsurf_kernel_release(cast);
    texsurf_kernel_release(make_outline);
    texsurf_kernel_release(make_voxels);
    texsurf_context_release(context);
    return EXIT_SUCCESS;
}
