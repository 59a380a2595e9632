#include "caller.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

texsurf_error failure;

const char kernel_ptx[] = ".version 7.0\n.target sm_75\n.address_size 64\n"
                          ".visible .global .align 4 .b8 table[16];\n"
                          ".visible .entry fetch(.param .u64 in, .param .u64 out, .param .f32 at)\n"
                          "{\n"
                          "    .reg .b64 %rd<2>;\n"
                          "    .reg .f32 %f<5>;\n"
                          "    ld.param.u64 %rd0, [in];\n"
                          "    ld.param.u64 %rd1, [out];\n"
                          "    ld.param.f32 %f4, [at];\n"
                          "    tex.2d.v4.f32.f32 {%f0, %f1, %f2, %f3}, [%rd0, {%f4, %f4}];\n"
                          "    st.f32 [%rd1], %f0;\n"
                          "    ret;\n"
                          "}\n";

void *fence(const void *data, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0)
        abort();
    return memcpy(pages + page - size, data, size);
}

void require(const char *name, texsurf_status status)
{
    if (status == TEXSURF_OK)
        return;
    printf("%s failed: %s\n", name, failure.message);
    exit(EXIT_FAILURE);
}

void print_refusal(const char *name, texsurf_status status)
{
    printf("%s: %s, rule %u\n", name, texsurf_status_get_name(status), status ? failure.rule : 0);
}

void fill_at_random(void *data, size_t size)
{
    static uint32_t state = 1;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525 + 1013904223;
        ((uint8_t *)data)[i] = (uint8_t)(state >> 24);
    }
}

texsurf_image *create_random_image(const texsurf_array_desc *desc)
{
    texsurf_image *image;
    CALL(image_create, desc, &image);
    fill_at_random(texsurf_image_get_data(image, 0), texsurf_image_get_size(image));
    return image;
}

void print_bytes(const char *label, const void *data, size_t size)
{
    uint32_t hash = 2166136261; /* FNV-1a. */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 16777619;
    printf("%s: %zu bytes, hash %08x\n", label, size, hash);
}

void print_desc(const char *label, const texsurf_array_desc *desc)
{
    printf("%s: %s %s %ux%ux%u, %u layers, %u levels, flags %u\n", label,
           texsurf_shape_get_name(desc->shape), texsurf_format_get_name(desc->format), desc->width,
           desc->height, desc->depth, desc->layers, desc->levels, desc->flags);
}

void print_image(const char *label, const texsurf_image *image)
{
    texsurf_array_desc *desc = BLANK(texsurf_array_desc);
    texsurf_image_get_desc(image, desc, sizeof *desc);
    print_desc(label, desc);
    print_bytes(label, texsurf_image_get_data(image, 0), texsurf_image_get_size(image));
}

void count_call(void *counter)
{
    ++*(int *)counter;
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0); /* So that the lines before a crash are seen. */
    use_checks();
    use_images();
    use_files();
    use_driver();
    return EXIT_SUCCESS;
}
