/* Every kind of the driver's memory passes up to its last byte, and no further. */
#include "support/driver.h"
#include "support/gpu.h"
#include "support/probes.h"

enum {
    ROW_BYTES = 4 * PROBE_EDGE,
    CHUNKS = 6,
};

static texsurf_array *counting;
static texsurf_array *scratch;

static void set_up(void)
{
    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(gpu));
    counting = counting_array(gpu, 1);
    scratch = counting_array(gpu, 0);
}

static void tear_down(void)
{
    texsurf_array_release(counting);
    texsurf_array_release(scratch);
    ASSERT_DRIVER(cuCtxPopCurrent, &(CUcontext){NULL});
}

static texsurf_status make_pitched(uint64_t address, texsurf_texture **out)
{
    return texsurf_texture_create_pitched(
        gpu,
        TEXSURF_PITCHED_DESC(.format = TEXSURF_FORMAT_R32_UINT, .device = address,
                             .width = PROBE_EDGE, .height = PROBE_EDGE),
        NULL, out, &err);
}

static void assert_scratch_counts(CUstream stream)
{
    uint32_t texels[PROBE_TEXELS];
    ASSERT_OK(texsurf_array_read(
        scratch, NULL, TEXSURF_TARGET(.host = texels, .size = sizeof texels), stream, &err));
    assert_counts(texels, PROBE_TEXELS, 1);
}

/* PROBE_BYTES at the address serve the driver's copies, the kernels' copies and a texture. */
static void assert_usable(uint64_t address)
{
    for (int64_t stride = -ROW_BYTES; stride <= ROW_BYTES; stride += 2 * ROW_BYTES) {
        uint64_t offset = stride < 0 ? PROBE_BYTES - ROW_BYTES : 0;
        ASSERT_OK(texsurf_array_clear(scratch, NULL, NULL, NULL, &err));
        ASSERT_OK(texsurf_array_read(
            counting, NULL, TEXSURF_TARGET(.device = address, .offset = offset, .stride_y = stride),
            NULL, &err));
        ASSERT_OK(texsurf_array_write(
            scratch, NULL, TEXSURF_SOURCE(.device = address, .offset = offset, .stride_y = stride),
            NULL, &err));
        assert_scratch_counts(NULL);
    }

    texsurf_texture *texture;
    const float corners[] = {0, 0, PROBE_EDGE - 1, PROBE_EDGE - 1};
    uint32_t values[2];
    ASSERT_OK(make_pitched(address, &texture));
    ASSERT_OK(texsurf_texture_sample(
        texture, TEXSURF_BATCH(.count = 2), TEXSURF_SOURCE(.host = corners, .size = sizeof corners),
        TEXSURF_TARGET(.host = values, .size = sizeof values), NULL, &err));
    ck_assert(values[0] == 1 && values[1] == PROBE_TEXELS);
    texsurf_texture_release(texture);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
}

static void assert_refused(uint64_t address, texsurf_rule rule, const char *cause)
{
    texsurf_texture *texture;
    texsurf_buffer *buffer;
    ASSERT_FAILS(texsurf_array_write(scratch, NULL, TEXSURF_SOURCE(.device = address), NULL, &err),
                 TEXSURF_E_INVALID, cause);
    ASSERT_FAILS(texsurf_array_read(scratch, NULL, TEXSURF_TARGET(.device = address), NULL, &err),
                 TEXSURF_E_INVALID, cause);
    ASSERT_FAILS(texsurf_buffer_wrap(gpu, address, PROBE_BYTES, NULL, &buffer, &err),
                 TEXSURF_E_INVALID, cause);
    ASSERT_FAILS(make_pitched(address, &texture), TEXSURF_E_INVALID, cause);
    ck_assert_uint_eq(err.rule, rule);
}

static void assert_ends_at(uint64_t end)
{
    assert_usable(end - PROBE_BYTES);
    assert_refused(end - PROBE_BYTES + 512, TEXSURF_RULE_MEMORY_BOUNDS, "has 15872 there");
    ASSERT_RULE(texsurf_array_write(scratch, NULL, TEXSURF_SOURCE(.device = end - PROBE_BYTES + 1),
                                    NULL, &err),
                MEMORY_BOUNDS);
}

START_TEST(device_memory_passes_until_it_is_freed)
{
    /* A neighbour must not lengthen it. */
    CUdeviceptr addresses[2];
    ASSERT_DRIVER(cuMemAlloc, &addresses[0], 2 * PROBE_BYTES);
    ASSERT_DRIVER(cuMemAlloc, &addresses[1], 2 * PROBE_BYTES);
    assert_ends_at(addresses[0] + 2 * PROBE_BYTES);
    ASSERT_RULE(texsurf_array_write(
                    scratch, NULL,
                    TEXSURF_SOURCE(.host = (void *)addresses[0], .size = PROBE_BYTES), NULL, &err),
                MEMORY_KIND);
    ASSERT_DRIVER(cuMemFree, addresses[0]);
    assert_refused(addresses[0], TEXSURF_RULE_MEMORY_KIND, "or freed");
    ASSERT_DRIVER(cuMemFree, addresses[1]);
}
END_TEST

/* The larger size takes several of the pool's own chunks. */
START_TEST(pooled_memory_passes)
{
    size_t size = _i ? 80 << 20 : PROBE_BYTES;
    CUdeviceptr address;
    ASSERT_DRIVER(cuMemAllocAsync, &address, size, NULL);
    assert_ends_at(address + size);
    ASSERT_DRIVER(cuMemFreeAsync, address, NULL);
}
END_TEST

START_TEST(managed_memory_passes)
{
    CUdeviceptr address;
    ASSERT_DRIVER(cuMemAllocManaged, &address, PROBE_BYTES, CU_MEM_ATTACH_GLOBAL);
    assert_ends_at(address + PROBE_BYTES);
    ASSERT_OK(texsurf_array_write(
        scratch, NULL, TEXSURF_SOURCE(.host = (void *)address, .size = PROBE_BYTES), NULL, &err));
    assert_scratch_counts(NULL);
    ASSERT_DRIVER(cuMemFree, address);
}
END_TEST

START_TEST(host_memory_passes_once_it_is_pinned)
{
    char *memory = aligned_alloc(4096, 2 * PROBE_BYTES);
    assert_refused((uintptr_t)memory, TEXSURF_RULE_MEMORY_KIND, "pageable");
    ASSERT_DRIVER(cuMemHostRegister, memory, PROBE_BYTES, CU_MEMHOSTREGISTER_DEVICEMAP);
    assert_ends_at((uintptr_t)memory + PROBE_BYTES);

    /* As host memory, it may run on into pageable memory. */
    char *straddling = memory + PROBE_BYTES / 2;
    ASSERT_OK(texsurf_array_read(
        counting, NULL, TEXSURF_TARGET(.host = straddling, .size = PROBE_BYTES), NULL, &err));
    assert_counts((uint32_t *)straddling, PROBE_TEXELS, 1);
    ASSERT_DRIVER(cuMemHostUnregister, memory);
    free(memory);
}
END_TEST

START_TEST(another_contexts_memory_passes)
{
    texsurf_context *other = make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE));
    texsurf_buffer *buffer = make_buffer(other, TEXSURF_BUFFER_DEVICE, PROBE_BYTES);
    assert_ends_at(texsurf_buffer_get_address(buffer) + PROBE_BYTES);
    texsurf_buffer_release(buffer);
    texsurf_context_release(other);
}
END_TEST

START_TEST(a_modules_variable_has_bounds)
{
    texsurf_module *module;
    texsurf_buffer *variable;
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_module_load(gpu, probes_ptx, strlen(probes_ptx), &module, &err));
    ASSERT_OK(texsurf_module_get_global(module, "scratch", &variable, &err));
    uint64_t address = texsurf_buffer_get_address(variable);
    ASSERT_RULE(texsurf_buffer_wrap(gpu, address, 65, NULL, &buffer, &err), MEMORY_BOUNDS);
    ASSERT_OK(texsurf_buffer_wrap(gpu, address, 64, NULL, &buffer, &err));
    texsurf_buffer_release(buffer);
    texsurf_buffer_release(variable);
    texsurf_module_release(module);
}
END_TEST

/* Chunks 0, 1, 3 and 5 can be used; 2 is a hole, and 4 is mapped without access. */
START_TEST(mapped_memory_passes_across_chunks_but_not_across_gaps)
{
    CUmemAllocationProp kind = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    size_t chunk;
    CUdeviceptr base;
    ASSERT_DRIVER(cuMemGetAllocationGranularity, &chunk, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    ASSERT_DRIVER(cuMemAddressReserve, &base, CHUNKS * chunk, 0, 0, 0);
    const size_t mapped[] = {0, 1, 3, 4, 5};
    for (size_t i = 0; i < COUNT_OF(mapped); i++) {
        CUmemGenericAllocationHandle memory;
        ASSERT_DRIVER(cuMemCreate, &memory, chunk, &kind, 0);
        ASSERT_DRIVER(cuMemMap, base + mapped[i] * chunk, chunk, 0, memory, 0);
        ASSERT_DRIVER(cuMemRelease, memory);
        if (mapped[i] != 4)
            ASSERT_DRIVER(cuMemSetAccess, base + mapped[i] * chunk, chunk, &access, 1);
    }

    assert_usable(base + chunk - PROBE_BYTES / 2);
    for (size_t end = 2; end <= CHUNKS; end += 2)
        assert_ends_at(base + end * chunk);
    assert_refused(base + 4 * chunk, TEXSURF_RULE_MEMORY_KIND, "cuMemSetAccess");
    texsurf_buffer *buffer;
    ASSERT_RULE(texsurf_buffer_wrap(gpu, base, 4 * chunk, NULL, &buffer, &err), MEMORY_BOUNDS);

    for (size_t i = 0; i < COUNT_OF(mapped); i++)
        ASSERT_DRIVER(cuMemUnmap, base + mapped[i] * chunk, chunk);
    ASSERT_DRIVER(cuMemAddressFree, base, CHUNKS * chunk);
}
END_TEST

START_TEST(memory_that_a_capture_allocates_passes)
{
    texsurf_stream *owner = make_stream(gpu, true);
    CUstream stream = texsurf_stream_get_handle(owner);
    static uint32_t pageable[PROBE_TEXELS];
    CUdeviceptr address;
    ASSERT_DRIVER(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    ASSERT_DRIVER(cuMemAllocAsync, &address, PROBE_BYTES, stream);
    ASSERT_OK(texsurf_array_read(counting, NULL, TEXSURF_TARGET(.device = address), stream, &err));
    ASSERT_OK(texsurf_array_write(scratch, NULL, TEXSURF_SOURCE(.device = address), stream, &err));
    ASSERT_RULE(texsurf_array_write(scratch, NULL, TEXSURF_SOURCE(.device = (uintptr_t)pageable),
                                    stream, &err),
                MEMORY_KIND);
    ASSERT_DRIVER(cuMemFreeAsync, address, stream);

    CUgraph graph;
    CUgraphExec instance;
    ASSERT_DRIVER(cuStreamEndCapture, stream, &graph);
    ASSERT_DRIVER(cuGraphInstantiateWithFlags, &instance, graph, 0);
    ASSERT_DRIVER(cuGraphLaunch, instance, stream);
    assert_scratch_counts(stream);
    ASSERT_DRIVER(cuGraphExecDestroy, instance);
    ASSERT_DRIVER(cuGraphDestroy, graph);
    texsurf_stream_release(owner);
}
END_TEST

SUITE("pointers")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, device_memory_passes_until_it_is_freed);
    tcase_add_loop_test(tests, pooled_memory_passes, 0, 2);
    tcase_add_test(tests, managed_memory_passes);
    tcase_add_test(tests, host_memory_passes_once_it_is_pinned);
    tcase_add_test(tests, another_contexts_memory_passes);
    tcase_add_test(tests, a_modules_variable_has_bounds);
    tcase_add_test(tests, mapped_memory_passes_across_chunks_but_not_across_gaps);
    tcase_add_test(tests, memory_that_a_capture_allocates_passes);
}
