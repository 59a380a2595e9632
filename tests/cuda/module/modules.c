/* Loading code of every kind, and finding what is in it. */
#include "cuda/runtime/driver.h"
#include "subject.h"
#include "support/driver.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const char source[] =
    "__constant__ float table[4];\n"
    "namespace fx { __device__ int calls; }\n"
    "__global__ void fill(float *out) { out[threadIdx.x] = table[threadIdx.x]; "
    "atomicAdd(&fx::calls, 1); }\n"
    "extern \"C\" __global__ void add(float *a, const float *b, int n)\n"
    "{ if (threadIdx.x < n) a[threadIdx.x] += b[threadIdx.x]; }\n"
    "extern \"C\" __global__ void peek(cudaTextureObject_t t, float *out) "
    "{ *out = tex1D<float>(t, 0); }\n"
    "template <class T> __global__ void put(T *out, T value) { *out = value; }\n";

static const char seven[] = ".version 7.0\n.target sm_50\n.address_size 64\n"
                            ".entry seven(.param .u64 out) {\n"
                            ".reg .b64 a; ld.param.u64 a, [out]; st.u32 [a], 7; }";

static texsurf_program *make_program(void)
{
    texsurf_program *program;
    ASSERT_OK(texsurf_program_create(
        TEXSURF_PROGRAM_DESC(.architecture = gpu_architecture(), .source = source,
                             .instances = TEXSURF_LIST("put<int>", "put<double>")),
        &program, &err));
    return program;
}

/* This releases the kernel. */
static void assert_writes_seven(texsurf_kernel *kernel)
{
    texsurf_buffer *buffer = make_buffer(NULL, sizeof(int));
    int value;
    ASSERT_OK(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {1}),
                                    ARGS(texsurf_arg_buffer(buffer)), NULL, &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 0, &value, sizeof value, NULL, &err));
    ck_assert_int_eq(value, 7);
    texsurf_buffer_release(buffer);
    texsurf_kernel_release(kernel);
}

/* The text is followed by 0xFF bytes, or by a page that cannot be read. */
START_TEST(ptx_needs_no_closing_nul)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t size = sizeof seven - 1;
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_int_eq(mprotect(pages + page, page, PROT_NONE), 0);
    memset(pages, 0xFF, page);
    const char *text = memcpy(_i ? pages + page - size : pages, seven, size);

    texsurf_module *module;
    ASSERT_OK(texsurf_module_load(gpu, text, size, &module, &err));
    munmap(pages, 2 * page);
    assert_writes_seven(take_kernel(module, "seven"));
}
END_TEST

START_TEST(ptx_from_a_file)
{
    FILE *file = tmpfile();
    fputs(seven, file);
    fflush(file);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    texsurf_module *module;
    ASSERT_OK(texsurf_module_load_file(gpu, path, &module, &err));
    fclose(file);
    assert_writes_seven(take_kernel(module, "seven"));

    ck_assert_uint_eq(texsurf_module_load_file(gpu, "absent.ptx", &module, &err), TEXSURF_E_IO);
    ASSERT_SAYS("absent.ptx");
    ASSERT_RULE(texsurf_module_load(gpu, source, sizeof source, &module, &err), MODULE_CONTENT);
}
END_TEST

START_TEST(ptx_that_is_too_new_gives_both_versions)
{
    const char ptx[] = ".version 29.4\n.target sm_50\n.address_size 64\n.entry k() { ret; }\n";
    char ours[64];
    snprintf(ours, sizeof ours, "serves CUDA %u.%u", txs_cu.version / 1000,
             txs_cu.version % 1000 / 10);
    texsurf_module *module;
    ASSERT_RULE(texsurf_module_load(gpu, ptx, sizeof ptx, &module, &err), PTX_VERSION);
    ASSERT_SAYS("version 29.4");
    ASSERT_SAYS(ours);
    ASSERT_SAYS("compile to a cubin");
}
END_TEST

/* A newer NVRTC's PTX is made by raising the version in ours. */
START_TEST(source_runs_as_a_cubin_whatever_its_ptx)
{
    texsurf_program *program = make_program();
    char *version = strstr(texsurf_program_get_ptx(program, NULL), ".version ");
    const char newer[] = ".version 99.0\n";
    memcpy(version, newer, sizeof newer - 1);
    texsurf_module *module;
    ASSERT_OK(texsurf_module_create(gpu, TEXSURF_MODULE_DESC(.program = program), &module, &err));
    texsurf_program_release(program);

    texsurf_kernel *kernel = take_kernel(module, "put<int>");
    texsurf_buffer *buffer = make_buffer(NULL, sizeof(int));
    int value;
    ASSERT_OK(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {1}),
                                    ARGS(texsurf_arg_buffer(buffer), texsurf_arg_i32(-5)), NULL,
                                    &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 0, &value, sizeof value, NULL, &err));
    ck_assert_int_eq(value, -5);
    texsurf_buffer_release(buffer);
    texsurf_kernel_release(kernel);
}
END_TEST

START_TEST(code_for_another_gpu)
{
    texsurf_program *program;
    uint32_t other = gpu_architecture() / 10 == 8 ? 75 : 80;
    ASSERT_OK(texsurf_program_create(TEXSURF_PROGRAM_DESC(.architecture = other, .source = source),
                                     &program, &err));
    size_t size;
    const void *cubin = texsurf_program_get_cubin(program, &size);
    texsurf_module *module;
    ASSERT_RULE(texsurf_module_load(gpu, cubin, size, &module, &err), MODULE_ARCHITECTURE);
    ASSERT_RULE(texsurf_module_load(gpu, cubin, size / 2, &module, &err), MODULE_CONTENT);

    /* The program also has PTX, which later GPUs take. */
    if (other < gpu_architecture())
        ASSERT_OK(
            texsurf_module_create(gpu, TEXSURF_MODULE_DESC(.program = program), &module, &err));
    texsurf_module_release(module);
    texsurf_program_release(program);
}
END_TEST

START_TEST(the_log_comes_whole)
{
    enum {
        FAULTS = 2000
    };
    char *ptx = malloc(100 + FAULTS * 64);
    int size = sprintf(ptx, ".version 7.0\n.target sm_50\n.address_size 64\n.entry k() {\n");
    for (int i = 0; i < FAULTS; i++)
        size += sprintf(ptx + size, "mov.u32 undeclared_%d_, 1;\n", i);
    size += sprintf(ptx + size, "}\n");

    texsurf_report *report;
    texsurf_module *module;
    ASSERT_OK(texsurf_report_create(&report, &err));
    ck_assert_uint_eq(texsurf_module_create(
                          gpu,
                          TEXSURF_MODULE_DESC(.data = ptx, .size = (size_t)size, .report = report),
                          &module, &err),
                      TEXSURF_E_COMPILE);
    ASSERT_SAYS("line 5");
    ck_assert_ptr_nonnull(strstr(texsurf_report_get_log(report), "undeclared_1999_"));
    texsurf_report_release(report);
    free(ptx);
}
END_TEST

typedef enum origin {
    FROM_SOURCE,
    FROM_PTX,
    FROM_CUBIN,
    FROM_CUBIN_AND_PTX,
    WRAPPED,
    ORIGINS
} origin;

static void release_lender(void *module)
{
    texsurf_module_release(module);
}

static texsurf_module *load_from(origin where)
{
    texsurf_program *program = make_program();
    size_t size;
    const void *data = texsurf_program_get_ptx(program, &size);
    texsurf_ptx *ptx = NULL;
    if (where == FROM_CUBIN_AND_PTX)
        ASSERT_OK(texsurf_ptx_read(data, size, &ptx, &err));
    if (where >= FROM_CUBIN)
        data = texsurf_program_get_cubin(program, &size);

    texsurf_module *module;
    ASSERT_OK(texsurf_module_create(
        gpu,
        where == FROM_SOURCE ? TEXSURF_MODULE_DESC(.program = program)
                             : TEXSURF_MODULE_DESC(.data = data, .size = size, .ptx = ptx),
        &module, &err));
    texsurf_ptx_release(ptx);
    texsurf_program_release(program);
    if (where == WRAPPED)
        ASSERT_OK(texsurf_module_wrap(gpu, texsurf_module_get_handle(module), NULL,
                                      TEXSURF_LOAN(.done = release_lender, .user = module), &module,
                                      &err));
    return module;
}

static void check_names(texsurf_module *module)
{
    uint32_t count = 0;
    while (texsurf_module_get_kernel_name(module, count))
        count++;
    ck_assert_uint_eq(count, 5);
    texsurf_kernel *fill;
    ASSERT_RULE(texsurf_module_get_kernel(module, "put", &fill, &err), KERNEL_AMBIGUOUS);
    ASSERT_RULE(texsurf_module_get_kernel(module, "fil", &fill, &err), KERNEL_NAME);
    ASSERT_SAYS("put<double>");
    ASSERT_OK(texsurf_module_get_kernel(module, "put< double >", &fill, &err));
    texsurf_kernel_release(fill);
    ASSERT_OK(texsurf_module_get_kernel(module, "fill", &fill, &err));

    const float values[4] = {1.5F, -2, 3, 1e9F};
    texsurf_buffer *table;
    texsurf_buffer *calls;
    texsurf_buffer *out = make_buffer(NULL, sizeof values);
    ASSERT_RULE(texsurf_module_get_global(module, "calls", &calls, &err), GLOBAL_NAME);
    ASSERT_OK(texsurf_module_get_global(module, "fx::calls", &calls, &err));
    ASSERT_OK(texsurf_module_get_global(module, "table", &table, &err));
    ck_assert(texsurf_buffer_write(table, 1, values, sizeof values, NULL, &err) != TEXSURF_OK);
    ASSERT_OK(texsurf_buffer_write(table, 0, values, sizeof values, NULL, &err));
    ASSERT_OK(texsurf_kernel_launch(fill, TEXSURF_LAUNCH(.extent = {4}),
                                    ARGS(texsurf_arg_buffer(out)), NULL, &err));

    float filled[4];
    ASSERT_OK(texsurf_buffer_read(out, 0, filled, sizeof filled, NULL, &err));
    ASSERT_OK(texsurf_buffer_read(calls, 0, &count, sizeof count, NULL, &err));
    ck_assert_mem_eq(filled, values, sizeof values);
    ck_assert_uint_eq(count, 4);
    texsurf_buffer_release(out);
    texsurf_buffer_release(calls);
    texsurf_buffer_release(table);
    texsurf_kernel_release(fill);
}

static void check_counts_and_sizes(texsurf_kernel *add)
{
    const texsurf_launch *one = TEXSURF_LAUNCH(.extent = {1});
    texsurf_arg p = texsurf_arg_pointer(0);
    texsurf_arg n = texsurf_arg_i32(0);
    ASSERT_RULE(texsurf_kernel_launch(add, one, ARGS(p, p), NULL, &err), ARG_COUNT);
    ASSERT_SAYS("takes 3 arguments, but was given 2");
    ASSERT_RULE(texsurf_kernel_launch(add, one, ARGS(p, p, n, n), NULL, &err), ARG_COUNT);
    ASSERT_SAYS("given 4");
    ASSERT_RULE(texsurf_kernel_launch(add, one, ARGS(p, n, p), NULL, &err), ARG_SIZE);
    ASSERT_SAYS("argument 1 of add has 4 bytes; its parameter has 8");
    ASSERT_OK(texsurf_kernel_launch(add, one, ARGS(p, p, n), NULL, &err));
}

START_TEST(modules_of_every_origin)
{
    texsurf_module *module = load_from((origin)_i);
    texsurf_kernel *add = take_kernel(texsurf_module_retain(module), "add");
    texsurf_kernel *wrapped;
    ASSERT_OK(texsurf_kernel_wrap(gpu, texsurf_kernel_get_handle(add), NULL, &wrapped, &err));
    /* An older driver tells nothing of a cubin. */
    bool has_ptx = _i != FROM_CUBIN && _i != WRAPPED;
    if (has_ptx || txs_cu.func_get_param_info) {
        check_names(module);
        check_counts_and_sizes(add);
    }
    if (txs_cu.func_get_param_info)
        check_counts_and_sizes(wrapped);

    texsurf_kernel *peek = take_kernel(module, "peek");
    texsurf_arg pointer = texsurf_arg_pointer(512);
    texsurf_status verdict = texsurf_kernel_check(peek, NULL, ARGS(pointer, pointer), NULL, &err);
    ck_assert_int_eq(verdict != TEXSURF_OK, has_ptx);
    texsurf_kernel_release(peek);
    texsurf_kernel_release(wrapped);
    texsurf_kernel_release(add);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
}
END_TEST

START_TEST(texture_references_get_a_way_to_port)
{
    const char ptx[] = ".version 7.0\n.target sm_50\n.address_size 64\n.global .texref image;\n"
                       ".entry old(.param .u64 out) { .reg .b64 a; .reg .f32 f<4>;\n"
                       "tex.1d.v4.f32.s32 {f0, f1, f2, f3}, [image, {0}];\n"
                       "ld.param.u64 a, [out]; st.f32 [a], f0; }";
    texsurf_kernel *kernel = load_kernel(ptx, "old");
    ASSERT_RULE(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {1}),
                                      ARGS(texsurf_arg_pointer(0)), NULL, &err),
                TEXTURE_REFERENCE);
    ASSERT_SAYS("cudaTextureObject_t");
    texsurf_kernel_release(kernel);
}
END_TEST

START_TEST(a_librarys_kernel_can_be_wrapped)
{
    CUlibrary library;
    CUkernel handle;
    texsurf_kernel *kernel;
    ASSERT_DRIVER(cuLibraryLoadData, &library, seven, NULL, NULL, 0, NULL, NULL, 0);
    ASSERT_DRIVER(cuLibraryGetKernel, &handle, library, "seven");
    ASSERT_OK(texsurf_kernel_wrap(gpu, (CUfunction)handle, NULL, &kernel, &err));
    assert_writes_seven(kernel);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
    ASSERT_DRIVER(cuLibraryUnload, library);
}
END_TEST

START_TEST(unlinked_source_names_what_it_lacks)
{
    static const char *const sources[] = {
        "extern __device__ float gain(); __global__ void k(float *p) { *p = gain(); }",
        "extern __device__ float gain; __global__ void k(float *p) { *p = gain; }",
    };
    texsurf_module *module;
    ASSERT_RULE(texsurf_module_compile(gpu,
                                       TEXSURF_PROGRAM_DESC(.source = sources[_i],
                                                            .options = TEXSURF_LIST("-rdc=true")),
                                       &module, &err),
                MODULE_UNLINKED);
    ASSERT_SAYS("uses gain");
}
END_TEST

START_TEST(a_dead_handle_is_refused)
{
    const float texels[CELLS] = {0};
    subject line = make_subject(gpu, TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R32F, texels);
    texsurf_kernel *peek = take_kernel(load_from(FROM_SOURCE), "peek");
    const texsurf_arg args[] = {texsurf_arg_handle(texsurf_texture_get_handle(line.texture)),
                                texsurf_arg_pointer(0)};
    ASSERT_OK(texsurf_kernel_check(peek, NULL, args, 2, NULL, &err));
    release_subject(&line);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
    ASSERT_RULE(texsurf_kernel_check(peek, NULL, args, 2, NULL, &err), ARG_HANDLE);
    texsurf_kernel_release(peek);
}
END_TEST

SUITE("modules")
{
    tcase_add_loop_test(tests, ptx_needs_no_closing_nul, 0, 2);
    tcase_add_test(tests, ptx_from_a_file);
    tcase_add_test(tests, ptx_that_is_too_new_gives_both_versions);
    tcase_add_test(tests, source_runs_as_a_cubin_whatever_its_ptx);
    tcase_add_test(tests, code_for_another_gpu);
    tcase_add_test(tests, the_log_comes_whole);
    tcase_add_loop_test(tests, modules_of_every_origin, 0, ORIGINS);
    tcase_add_test(tests, texture_references_get_a_way_to_port);
    tcase_add_test(tests, a_librarys_kernel_can_be_wrapped);
    tcase_add_loop_test(tests, unlinked_source_names_what_it_lacks, 0, 2);
    tcase_add_test(tests, a_dead_handle_is_refused);
}
