/* Texels in every kind of memory, in random layouts. */
#include "cuda/random/random.h"

enum {
    MEMORY_BYTES = 3 * WINDOW_BYTES,
    PITCH = 2080,
    GUARD_BYTES = 64,
    AXES = 4, /* The channels, then x, y and z. */
};

static void free_managed(void *address)
{
    driver.cuMemFree((uintptr_t)address);
}

void create_memory(worker *worker)
{
    texsurf_context *context = worker->context;
    texsurf_buffer **buffers = worker->buffers;
    must(worker, texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = MEMORY_BYTES),
                                       &buffers[DEVICE], &err));
    must(worker,
         texsurf_buffer_create(
             context, TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PINNED, .size = MEMORY_BYTES),
             &buffers[PINNED], &err));
    must(worker, texsurf_buffer_create(
                     context,
                     TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED,
                                         .format = TEXSURF_FORMAT_R8, .width = PITCH,
                                         .height = MEMORY_BYTES / PITCH + 1, .pitch = PITCH),
                     &buffers[PITCHED], &err));
    CUdeviceptr managed;
    must_drive(worker, driver.cuMemAllocManaged(&managed, MEMORY_BYTES, CU_MEM_ATTACH_GLOBAL));
    must(worker,
         texsurf_buffer_wrap(context, managed, MEMORY_BYTES,
                             TEXSURF_LOAN(.done = free_managed, .user = (void *)(uintptr_t)managed),
                             &buffers[MANAGED], &err));

    /* One allocation holds the pageable memory, the models and the scratch. */
    worker->pageable = aligned_alloc(4096, MEMORY_BYTES + 5 * WINDOW_BYTES);
    if (!worker->pageable)
        differ(worker, "out of memory");
    for (size_t i = 0; i < 5; i++)
        *(i < 3 ? &worker->models[i] : &worker->scratch[i - 3]) =
            worker->pageable + MEMORY_BYTES + i * WINDOW_BYTES;
}

void destroy_memory(worker *worker)
{
    for (size_t i = 0; i < COUNT_OF(worker->buffers); i++)
        texsurf_buffer_release(worker->buffers[i]);
    free(worker->pageable);
}

typedef struct layout {
    uint32_t count[AXES];
    int64_t stride[AXES];
    int64_t before; /* Bytes that lie before the first texel. */
    int64_t span;
} layout;

static void measure(layout *layout, uint32_t channel_bytes)
{
    layout->before = 0;
    layout->span = channel_bytes;
    for (int axis = 0; axis < AXES; axis++) {
        int64_t reach = layout->stride[axis] * (layout->count[axis] - 1);
        layout->before += reach < 0 ? -reach : 0;
        layout->span += imaxabs(reach);
    }
}

/* Interleaved texels, planes of channels, or any order. Gaps are multiples of the alignment. */
static void random_strides(rng *rng, layout *layout, uint32_t channel_bytes, int64_t alignment)
{
    static const int orders[][AXES] = {{0, 1, 2, 3}, {1, 2, 3, 0}, {1, 2, 0, 3}};
    int order[AXES];
    memcpy(order, orders[one_in(rng, 4) ? 1 + pick(rng, 2) : 0], sizeof order);
    bool wild = one_in(rng, 5);
    for (uint32_t i = 1; wild && i < AXES; i++) {
        uint32_t other = pick(rng, i + 1);
        int axis = order[i];
        order[i] = order[other];
        order[other] = axis;
    }

    int64_t step = channel_bytes;
    for (int i = 0; i < AXES; i++) {
        int axis = order[i];
        bool within_row = axis == 1 || i == 0;
        if (!within_row || wild || (i > 0 && one_in(rng, 8))) {
            int64_t gap = within_row || i < 2 ? LESSER(alignment, channel_bytes) : alignment;
            /* The driver takes only slices that are whole rows apart. */
            if (axis == 3 && i == 3 && order[2] == 2 && !one_in(rng, 4))
                gap = imaxabs(layout->stride[2]);
            step = (step + gap - 1) / gap * gap + gap * pick(rng, 3);
        }
        bool backward = one_in(rng, wild ? 3 : axis == 1 ? 24 : 8);
        layout->stride[axis] = backward ? -step : step;
        step *= layout->count[axis];
    }
}

/* Returns whether the strides are those that zeros stand for. */
static bool choose_layout(rng *rng, window *window, layout *layout, int64_t alignment,
                          bool any_channels)
{
    grid *grid = &window->grid;
    uint32_t channels = grid->channels;
    memcpy(&layout->count[1], grid->count, sizeof grid->count);
    for (;;) {
        layout->count[0] = channels;
        if (any_channels && one_in(rng, 4))
            layout->count[0] = channels == 4 && one_in(rng, 2) ? 3 : random_between(rng, 1, 4);
        bool implied = one_in(rng, 3);
        int64_t step = grid->channel_bytes;
        for (int axis = 0; axis < AXES; step *= layout->count[axis++]) {
            if (axis == 2 && window->kind == PITCHED) {
                implied = step <= PITCH;
                step = PITCH;
            }
            layout->stride[axis] = step;
        }
        if (!implied)
            random_strides(rng, layout, grid->channel_bytes, alignment);
        measure(layout, grid->channel_bytes);
        /* Gaps cost time to fill and compare, and hold no texel. */
        if (layout->span <= LESSER(WINDOW_BYTES - 1024, 8 * (int64_t)tight_bytes(grid) + (1 << 16)))
            return implied;
        window->kind = window->kind == PITCHED ? DEVICE : window->kind;
    }
}

/* Memory that the host cannot use passes through the same place in the pinned memory. */
static unsigned char *host_bytes(const worker *worker, const window *window)
{
    unsigned char *pinned = texsurf_buffer_get_host(worker->buffers[PINNED]);
    return (window->kind == PAGEABLE ? worker->pageable : pinned) + window->start;
}

static CUdeviceptr device_bytes(const worker *worker, const window *window)
{
    return texsurf_buffer_get_address(worker->buffers[window->kind]) + window->start;
}

/* Name the memory in one of the ways that its kind allows. */
static void address(worker *worker, window *window, int64_t end)
{
    rng *rng = &worker->rng;
    texsurf_source *source = &window->source;
    source->offset = (uint64_t)window->grid.first;
    source->size = (uint64_t)end;
    if (window->kind == PAGEABLE || (window->kind == PINNED && one_in(rng, 2))) {
        source->host = host_bytes(worker, window);
        return;
    }
    if (window->kind == PITCHED || one_in(rng, 3)) {
        source->buffer = worker->buffers[window->kind];
        source->offset += window->start;
        source->size += window->start;
    } else {
        source->device = device_bytes(worker, window);
    }
    source->size = one_in(rng, 2) ? 0 : source->size;
}

window open_window(worker *worker, const char *name, const grid *tight, const void *texels)
{
    static const char *const names[] = {"device", "pitched", "managed", "pinned", "pageable"};
    static const memory_kind kinds[] = {DEVICE, DEVICE, DEVICE,   DEVICE,   PITCHED, MANAGED,
                                        PINNED, PINNED, PAGEABLE, PAGEABLE, PAGEABLE};
    rng *rng = &worker->rng;
    window window = {.start = worker->windows * (size_t)WINDOW_BYTES,
                     .grid = *tight,
                     .model = worker->models[worker->windows]};
    worker->windows++;
    do
        window.kind = kinds[pick(rng, COUNT_OF(kinds))];
    while (window.kind == PAGEABLE && worker->captured);

    const int64_t alignments[] = {1, tight->channel_bytes, tight->channels * tight->channel_bytes,
                                  16, 32};
    int64_t alignment = alignments[pick(rng, COUNT_OF(alignments))];
    layout layout;
    bool any_channels = !texels && info_of(tight->format).channel_bits;
    bool implied = choose_layout(rng, &window, &layout, alignment, any_channels);

    grid *grid = &window.grid;
    int64_t low = alignment == 32 ? 512 : GUARD_BYTES + alignment * pick(rng, 16);
    grid->channels = layout.count[0];
    grid->first = low + layout.before;
    grid->faces = 0;
    grid->stride_channel = layout.stride[0];
    memcpy(grid->stride, &layout.stride[1], sizeof grid->stride);
    window.size = (size_t)(low + layout.span + GUARD_BYTES);

    window.source =
        implied ? *TEXSURF_SOURCE(.channels = 0)
                : *TEXSURF_SOURCE(.stride_channel = layout.stride[0], .stride_x = layout.stride[1],
                                  .stride_y = layout.stride[2], .stride_z = layout.stride[3]);
    window.source.channels = grid->channels == tight->channels ? 0 : grid->channels;
    address(worker, &window, low + layout.span);
    memcpy(&window.target, &window.source, sizeof window.target);
    tell(worker,
         "  %s: %s memory as %s, %ux%ux%u, %u channels, offset %" PRId64 ", strides %" PRId64
         " %" PRId64 " %" PRId64 " %" PRId64 "%s\n",
         name, names[window.kind],
         window.source.host     ? "host"
         : window.source.buffer ? "buffer"
                                : "device",
         grid->count[0], grid->count[1], grid->count[2], grid->channels, grid->first,
         layout.stride[0], layout.stride[1], layout.stride[2], layout.stride[3],
         implied ? " (left at 0)" : "");

    random_fill(rng, window.model, window.size);
    if (texels)
        copy_texels(window.model, grid, texels, tight);
    unsigned char *host = memcpy(host_bytes(worker, &window), window.model, window.size);
    if (window.kind < PINNED)
        must_drive(worker, driver.cuMemcpyAsync(device_bytes(worker, &window), (uintptr_t)host,
                                                window.size, worker->stream));
    return window;
}

void check_window(worker *worker, const window *window, const tolerance *tolerance)
{
    unsigned char *got = host_bytes(worker, window);
    if (window->kind < PINNED)
        must_drive(worker, driver.cuMemcpyAsync((uintptr_t)got, device_bytes(worker, window),
                                                window->size, worker->stream));
    /* Pageable memory must hold the texels without a wait. */
    if (window->kind != PAGEABLE)
        must_drive(worker, driver.cuStreamSynchronize(worker->stream));
    if (worker->carried_out)
        compare(worker, "the memory", got, window->model, window->size, &window->grid, tolerance);
}
