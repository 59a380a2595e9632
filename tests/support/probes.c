#include "support/probes.h"

#include <sys/wait.h>
#include <unistd.h>

const char probes_ptx[] = ".version 7.0\n"
                          ".target sm_50\n"
                          ".address_size 64\n"
                          ".visible .global .align 8 .b8 scratch[64];\n"

                          ".visible .entry hold(.param .u64 gate, .param .u64 nanoseconds)\n"
                          "{\n"
                          "    .reg .b64 %gate, %end, %now;\n"
                          "    .reg .b32 %open;\n"
                          "    .reg .pred %shut, %again;\n"
                          "    ld.param.u64 %gate, [gate];\n"
                          "    ld.param.u64 %end, [nanoseconds];\n"
                          "    mov.u64 %now, %globaltimer;\n"
                          "    add.u64 %end, %end, %now;\n"
                          "spin:\n"
                          "    ld.volatile.global.u32 %open, [%gate];\n"
                          "    mov.u64 %now, %globaltimer;\n"
                          "    setp.eq.u32 %shut, %open, 0;\n"
                          "    setp.lt.and.u64 %again, %now, %end, %shut;\n"
                          "    @%again bra spin;\n"
                          "    ret;\n"
                          "}\n"

                          ".visible .entry peek(.param .u64 image, .param .u64 out)\n"
                          "{\n"
                          "    .reg .b64 %image, %out;\n"
                          "    .reg .b32 %x, %r, %g, %b, %a;\n"
                          "    .reg .f32 %u, %v;\n"
                          "    ld.param.u64 %image, [image];\n"
                          "    ld.param.u64 %out, [out];\n"
                          "    mov.u32 %x, %tid.x;\n"
                          "    cvt.rn.f32.u32 %u, %x;\n"
                          "    mov.f32 %v, 0f00000000;\n"
                          "    tex.2d.v4.u32.f32 {%r, %g, %b, %a}, [%image, {%u, %v}];\n"
                          "    mad.wide.u32 %out, %x, 4, %out;\n"
                          "    st.global.u32 [%out], %r;\n"
                          "    ret;\n"
                          "}\n"

                          ".visible .entry peek_table(.param .u64 table, .param .u64 out)\n"
                          "{\n"
                          "    .reg .b64 %table, %image, %out;\n"
                          "    .reg .b32 %i, %r, %g, %b, %a;\n"
                          "    .reg .f32 %zero;\n"
                          "    ld.param.u64 %table, [table];\n"
                          "    ld.param.u64 %out, [out];\n"
                          "    mov.u32 %i, %tid.x;\n"
                          "    mad.wide.u32 %table, %i, 8, %table;\n"
                          "    ld.global.u64 %image, [%table];\n"
                          "    mov.f32 %zero, 0f00000000;\n"
                          "    tex.2d.v4.u32.f32 {%r, %g, %b, %a}, [%image, {%zero, %zero}];\n"
                          "    mad.wide.u32 %out, %i, 4, %out;\n"
                          "    st.global.u32 [%out], %r;\n"
                          "    ret;\n"
                          "}\n";

texsurf_status probe_load(texsurf_context *context, const char *name, texsurf_kernel **out)
{
    texsurf_module *module;
    texsurf_status status =
        texsurf_module_load(context, probes_ptx, strlen(probes_ptx), &module, &err);
    if (status == TEXSURF_OK)
        status = texsurf_module_get_kernel(module, name, out, &err);
    texsurf_module_release(module);
    return status;
}

texsurf_status probe_launch(texsurf_kernel *kernel, uint32_t threads, texsurf_arg first,
                            texsurf_arg second, struct CUstream_st *stream)
{
    return texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.grid = {1}, .block = {threads}),
                                 (texsurf_arg[]){first, second}, 2, stream, &err);
}

texsurf_context *make_context(const texsurf_context_desc *desc)
{
    texsurf_context *context;
    ASSERT_OK(texsurf_context_create(desc, &context, &err));
    return context;
}

texsurf_stream *make_stream(texsurf_context *context, bool non_blocking)
{
    texsurf_stream *stream;
    ASSERT_OK(texsurf_stream_create(context, TEXSURF_STREAM_DESC(.non_blocking = non_blocking),
                                    &stream, &err));
    return stream;
}

texsurf_kernel *load_probe(texsurf_context *context, const char *name)
{
    texsurf_kernel *kernel = NULL;
    ASSERT_OK(probe_load(context, name, &kernel));
    return kernel;
}

uint32_t retired_objects(texsurf_context *context)
{
    texsurf_memory_usage usage;
    ASSERT_OK(texsurf_context_get_usage(context, &usage, sizeof usage, &err));
    return usage.retired_objects;
}

texsurf_array *counting_array(texsurf_context *context, uint32_t first)
{
    uint32_t texels[PROBE_TEXELS];
    for (uint32_t i = 0; i < PROBE_TEXELS; i++)
        texels[i] = first + i;
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(context, PROBE_ARRAY_DESC(), &array, &err));
    ASSERT_OK(texsurf_array_write(
        array, NULL, TEXSURF_SOURCE(.host = texels, .size = sizeof texels), NULL, &err));
    ASSERT_OK(texsurf_stream_synchronize(context, NULL, &err));
    return array;
}

texsurf_texture *counting_texture(texsurf_context *context, uint32_t first)
{
    texsurf_array *array = counting_array(context, first);
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(array, NULL, NULL, &texture, &err));
    texsurf_array_release(array);
    return texture;
}

texsurf_buffer *make_buffer(texsurf_context *context, texsurf_buffer_kind kind, uint64_t size)
{
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.kind = kind, .size = size),
                                    &buffer, &err));
    return buffer;
}

void assert_counts(const uint32_t *values, size_t count, uint32_t first)
{
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] != first + i)
            ck_abort_msg("value %u is %u, not %u", i, values[i], first + i);
    }
}

static bool is_refused_as_forked(texsurf_status status)
{
    return status == TEXSURF_E_FORKED && strstr(err.message, "forked");
}

void assert_child_is_refused(texsurf_context *context, texsurf_texture *texture)
{
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        texsurf_context *other;
        texsurf_array *array;
        bool refused =
            is_refused_as_forked(texsurf_context_create(NULL, &other, &err)) &&
            is_refused_as_forked(texsurf_array_create(context, PROBE_ARRAY_DESC(), &array, &err)) &&
            is_refused_as_forked(texsurf_context_collect(context, &err));
        texsurf_texture_release(texture);
        texsurf_context_release(context);
        _exit(refused ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

void count_call(void *counter)
{
    ++*(unsigned *)counter;
}
