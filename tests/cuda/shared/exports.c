/* What one context exports, another imports. This needs no Vulkan. */
#include "cuda/fixtures.h"
#include "support/probes.h"

#include <unistd.h>

/* The memory outlives its first owner, as it would in another process. */
START_TEST(an_exported_array_is_imported_whole)
{
    rng rng = {(uint64_t)_i};
    texsurf_shape shape = (texsurf_shape)_i;
    texsurf_format format =
        axes_of(shape) > 1 && _i % 2 ? TEXSURF_FORMAT_BC3 : TEXSURF_FORMAT_RG16F;
    texsurf_array_desc desc = random_desc(&rng, shape, format, 70);
    texsurf_image *image = random_image(&rng, &desc);
    texsurf_context *owner = make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE));
    texsurf_vulkan_memory memory;
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create_exported(owner, &desc, &memory, sizeof memory, &array, &err));
    ASSERT_OK(texsurf_array_write_image(array, image, NULL, &err));
    texsurf_array_release(array);
    texsurf_context_release(owner);

    texsurf_vulkan_image terms;
    texsurf_image *seen;
    ASSERT_OK(texsurf_array_desc_to_vulkan(&desc, &terms, sizeof terms, &err));
    ASSERT_OK(texsurf_array_import(gpu, &memory, &terms, &array, &err));
    ck_assert_int_eq(close(memory.fd), 0);
    ASSERT_OK(texsurf_image_create_from_array(array, NULL, &seen, &err));
    ck_assert_mem_eq(texsurf_image_get_data(seen, 0), texsurf_image_get_data(image, 0),
                     texsurf_image_get_size(image));
    texsurf_image_release(seen);
    texsurf_image_release(image);
    texsurf_array_release(array);
}
END_TEST

START_TEST(memory_that_is_smaller_than_stated_is_named)
{
    texsurf_vulkan_memory memory;
    texsurf_vulkan_image terms;
    texsurf_buffer *owner, *buffer;
    texsurf_array *array;
    const texsurf_buffer_desc *desc = TEXSURF_BUFFER_DESC(.size = 4096);
    ASSERT_OK(texsurf_buffer_create_exported(gpu, desc, &memory, sizeof memory, &owner, &err));
    ASSERT_OK(texsurf_array_desc_to_vulkan(PROBE_ARRAY_DESC(), &terms, sizeof terms, &err));
    memory.offset = memory.size;
    memory.size *= 2;
    ASSERT_RULE(texsurf_buffer_import(gpu, &memory, desc, &buffer, &err), MEMORY_BOUNDS);
    ASSERT_RULE(texsurf_array_import(gpu, &memory, &terms, &array, &err), MEMORY_BOUNDS);
    close(memory.fd);
    texsurf_buffer_release(owner);
}
END_TEST

SUITE("exports")
{
    tcase_add_loop_test(tests, an_exported_array_is_imported_whole, 1, LAST_SHAPE + 1);
    tcase_add_test(tests, memory_that_is_smaller_than_stated_is_named);
}
