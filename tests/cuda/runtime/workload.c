#include "cuda/runtime/workload.h"

#include "support/driver.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum {
    SHELVES = 6,
    MAX_EDGE = 640, /* The largest arrays are copied by the library's kernels. */
    SAMPLES = 16,
};

/* An array whose texel i holds first + i, with a texture on it. */
typedef struct item {
    texsurf_array *array;
    texsurf_texture *texture;
    uint32_t width;
    uint32_t height;
    uint32_t first;
    unsigned side; /* The index of its context. */
} item;

/* Where threads leave items for one another. */
static struct shelf {
    pthread_mutex_t lock;
    item item;
} shelves[SHELVES];

static atomic_int open_loans;
static atomic_bool stopped;

typedef struct worker {
    const workload *load;
    rng rng;
    pthread_t thread;
    texsurf_stream *streams[WORKLOAD_CONTEXTS];
    texsurf_kernel *peek[WORKLOAD_CONTEXTS];
    uint32_t *texels;
    CUcontext current;
    uint64_t steps;
    char failure[sizeof err.message + 256];
} worker;

/* Check cannot fail a test from another thread. */
__attribute__((noreturn)) static void give_up(worker *self, const char *what)
{
    snprintf(self->failure, sizeof self->failure, "%.200s: %s", what, err.message);
    atomic_store(&stopped, true);
    pthread_exit(NULL);
}

#define EXPECT(condition) ((condition) ? (void)0 : give_up(self, #condition))
#define MUST(call) ((call) == TEXSURF_OK ? (void)0 : give_up(self, #call))

static uint32_t pick(worker *self, uint32_t count)
{
    return random_between(&self->rng, 0, count - 1);
}

static CUstream stream_of(const worker *self, unsigned side)
{
    return texsurf_stream_get_handle(self->streams[side]);
}

static size_t count_of(const item *item)
{
    return (size_t)item->width * item->height;
}

static bool counts_from(const uint32_t *values, size_t count, uint32_t first)
{
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] != first + i)
            return false;
    }
    return true;
}

static void release_item(const item *item)
{
    texsurf_array_release(item->array);
    texsurf_texture_release(item->texture);
}

static void release_item_after(worker *self, const item *item, CUstream stream)
{
    MUST(texsurf_array_release_after(item->array, stream, &err));
    MUST(texsurf_texture_release_after(item->texture, stream, &err));
}

static void allocate_item(worker *self, item *item, uint32_t levels)
{
    item->side = pick(self, WORKLOAD_CONTEXTS);
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R32_UINT,
                           .width = item->width, .height = item->height, .levels = levels);
    MUST(texsurf_array_create(self->load->contexts[item->side], desc, &item->array, &err));
    MUST(texsurf_texture_create(item->array, NULL, NULL, &item->texture, &err));
}

static void shelve(worker *self, struct shelf *shelf, item new)
{
    MUST(texsurf_stream_synchronize(self->load->contexts[new.side], stream_of(self, new.side),
                                    &err));
    pthread_mutex_lock(&shelf->lock);
    item old = shelf->item;
    shelf->item = new;
    pthread_mutex_unlock(&shelf->lock);
    release_item(&old);
}

static void create_on(worker *self, struct shelf *shelf)
{
    uint32_t most = pick(self, 4) == 0 ? MAX_EDGE : PROBE_EDGE;
    item new = {.width = most - pick(self, most / 2),
                .height = most - pick(self, most / 2),
                .first = pick(self, UINT32_MAX)};
    allocate_item(self, &new, 1 + pick(self, 2));
    for (uint32_t i = 0; i < count_of(&new); i++)
        self->texels[i] = new.first + i;
    MUST(texsurf_array_write(new.array, NULL,
                             TEXSURF_SOURCE(.host = self->texels, .size = 4 * count_of(&new)),
                             stream_of(self, new.side), &err));
    shelve(self, shelf, new);
}

static void create(worker *self)
{
    create_on(self, &shelves[pick(self, SHELVES)]);
}

/* An item with references of the caller's own. */
static item take(worker *self)
{
    for (struct shelf *shelf = &shelves[pick(self, SHELVES)];; create_on(self, shelf)) {
        pthread_mutex_lock(&shelf->lock);
        item taken = shelf->item;
        texsurf_array_retain(taken.array);
        texsurf_texture_retain(taken.texture);
        pthread_mutex_unlock(&shelf->lock);
        if (taken.array)
            return taken;
    }
}

static void copy(worker *self)
{
    item source = take(self);
    item target = source;
    allocate_item(self, &target, 1);
    CUstream stream = stream_of(self, target.side);
    MUST(texsurf_array_copy(target.array, NULL, source.array, NULL, stream, &err));
    release_item(&source);
    MUST(texsurf_array_read(target.array, NULL,
                            TEXSURF_TARGET(.host = self->texels, .size = 4 * count_of(&target)),
                            stream, &err));
    bool by_driver = 4 * count_of(&target) < 1 << 20;
    if (!self->load->kernels_run && !by_driver) {
        release_item(&target);
        return;
    }
    EXPECT(counts_from(self->texels, count_of(&target), target.first));
    shelve(self, &shelves[pick(self, SHELVES)], target);
}

static texsurf_buffer *buffer_for(worker *self, const item *item, size_t values)
{
    texsurf_buffer *buffer;
    MUST(texsurf_buffer_create(self->load->contexts[item->side],
                               TEXSURF_BUFFER_DESC(.size = 4 * values), &buffer, &err));
    return buffer;
}

static void launch(worker *self)
{
    item read = take(self);
    CUstream stream = stream_of(self, read.side);
    texsurf_buffer *out = buffer_for(self, &read, read.width);
    MUST(probe_launch(self->peek[read.side], read.width, texsurf_arg_texture(read.texture),
                      texsurf_arg_buffer(out), stream));
    release_item_after(self, &read, stream);
    MUST(texsurf_buffer_read(out, 0, self->texels, 4 * read.width, stream, &err));
    MUST(texsurf_buffer_release_after(out, stream, &err));
    EXPECT(!self->load->kernels_run || counts_from(self->texels, read.width, read.first));
}

static void sample(worker *self)
{
    item read = take(self);
    float coords[SAMPLES][2] = {{0}};
    for (int i = 0; i < SAMPLES; i++)
        coords[i][0] = (float)i + 0.5F;
    MUST(texsurf_texture_sample(read.texture, TEXSURF_BATCH(.count = SAMPLES),
                                TEXSURF_SOURCE(.host = coords, .size = sizeof coords),
                                TEXSURF_TARGET(.host = self->texels, .size = 4 * SAMPLES),
                                stream_of(self, read.side), &err));
    release_item(&read);
    EXPECT(!self->load->kernels_run || counts_from(self->texels, SAMPLES, read.first));
}

/* Every level of a plain colour has that colour. */
static void build_mips(worker *self)
{
    item chain = {.width = 32 + pick(self, 200), .height = 32 + pick(self, 200)};
    allocate_item(self, &chain, 6);
    CUstream stream = stream_of(self, chain.side);
    uint32_t colour = pick(self, 1 << 20);
    uint32_t last = 0;
    MUST(texsurf_array_clear(chain.array, NULL, (double[4]){colour}, stream, &err));
    MUST(texsurf_array_generate_mips(chain.array, NULL, stream, &err));
    MUST(texsurf_array_read(chain.array, TEXSURF_REGION(.level = 5, .width = 1, .height = 1),
                            TEXSURF_TARGET(.host = &last, .size = sizeof last), stream, &err));
    release_item_after(self, &chain, stream);
    EXPECT(!self->load->kernels_run || last == colour);
}

static void end_loan(void *lender)
{
    texsurf_buffer_release(lender);
    atomic_fetch_sub(&open_loans, 1);
}

/* The loan's callback releases in turn, on whichever thread collects. */
static void lend(worker *self)
{
    item read = take(self);
    texsurf_buffer *lender = buffer_for(self, &read, count_of(&read));
    texsurf_buffer *lent;
    atomic_fetch_add(&open_loans, 1);
    MUST(texsurf_buffer_wrap(self->load->contexts[read.side], texsurf_buffer_get_address(lender),
                             4 * count_of(&read), TEXSURF_LOAN(.done = end_loan, .user = lender),
                             &lent, &err));
    MUST(texsurf_array_read(read.array, NULL, TEXSURF_TARGET(.buffer = lent),
                            stream_of(self, read.side), &err));
    if (pick(self, 2))
        texsurf_buffer_release(lent);
    else
        MUST(texsurf_buffer_release_after(lent, stream_of(self, read.side), &err));
    release_item(&read);
}

static void equip(worker *self, unsigned side)
{
    texsurf_stream_release(self->streams[side]);
    texsurf_kernel_release(self->peek[side]);
    texsurf_context *context = self->load->contexts[side];
    MUST(texsurf_stream_create(context, TEXSURF_STREAM_DESC(.non_blocking = pick(self, 2)),
                               &self->streams[side], &err));
    MUST(probe_load(context, "peek", &self->peek[side]));
}

static void keep_house(worker *self)
{
    unsigned side = pick(self, WORKLOAD_CONTEXTS);
    if (pick(self, 4) == 0)
        equip(self, side);
    if (pick(self, 4) == 0)
        MUST(texsurf_context_collect(self->load->contexts[side], &err));
    else
        MUST(texsurf_context_poll(self->load->contexts[side], &err));

    if (self->current)
        EXPECT(DRIVER(cuCtxPopCurrent)(&self->current) == CUDA_SUCCESS);
    self->current = pick(self, 3) ? texsurf_context_get_handle(self->load->contexts[side]) : NULL;
    if (self->current)
        EXPECT(DRIVER(cuCtxPushCurrent)(self->current) == CUDA_SUCCESS);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *work(void *argument)
{
    static void (*const steps[])(worker *) = {create, create, copy,       copy, launch,
                                              launch, sample, build_mips, lend, keep_house};
    worker *self = argument;
    __typeof__(cuCtxGetCurrent) *get_current = DRIVER(cuCtxGetCurrent);
    for (unsigned side = 0; side < WORKLOAD_CONTEXTS; side++)
        equip(self, side);

    double end = seconds_now() + self->load->seconds;
    while ((self->steps < self->load->steps || seconds_now() < end) &&
           !atomic_load_explicit(&stopped, memory_order_relaxed)) {
        steps[pick(self, COUNT_OF(steps))](self);
        CUcontext current;
        EXPECT(get_current(&current) == CUDA_SUCCESS && current == self->current);
        self->steps++;
    }
    for (unsigned side = 0; side < WORKLOAD_CONTEXTS; side++) {
        texsurf_stream_release(self->streams[side]);
        texsurf_kernel_release(self->peek[side]);
    }
    return NULL;
}

static void clear_up(const workload *workload)
{
    for (size_t i = 0; i < SHELVES; i++) {
        release_item(&shelves[i].item);
        pthread_mutex_destroy(&shelves[i].lock);
    }
    /* The second takes what the first one's callbacks release. */
    for (size_t i = 0; i < 2 * WORKLOAD_CONTEXTS; i++)
        ASSERT_OK(texsurf_context_collect(workload->contexts[i / 2], &err));
    ck_assert_int_eq(open_loans, 0);
}

uint64_t run_workload(const workload *workload)
{
    for (size_t i = 0; i < SHELVES; i++) {
        shelves[i].item = (item){0};
        pthread_mutex_init(&shelves[i].lock, NULL);
    }
    worker workers[WORKLOAD_THREADS];
    for (size_t i = 0; i < WORKLOAD_THREADS; i++) {
        workers[i] = (worker){workload, .rng = {i}, .texels = malloc(4 * MAX_EDGE * MAX_EDGE)};
        ck_assert_ptr_nonnull(workers[i].texels);
        ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }

    uint64_t steps = 0;
    for (size_t i = 0; i < WORKLOAD_THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        free(workers[i].texels);
        steps += workers[i].steps;
    }
    for (size_t i = 0; i < WORKLOAD_THREADS; i++)
        ck_assert_msg(!*workers[i].failure, "thread %zu: %s", i, workers[i].failure);
    clear_up(workload);
    return steps;
}
