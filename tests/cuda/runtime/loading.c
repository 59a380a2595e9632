/* The shared library, opened and closed as a plug-in is. LOAD_DOUBLE takes the double for a GPU. */
#include "support/driver.h"
#include "support/probes.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static void *open_built(const char *name, int flags)
{
    const char *folder = getenv("builddir");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    return dlopen(path, RTLD_NOW | flags);
}

static void *open_library(int flags)
{
    return open_built(LT_OBJDIR "libtexsurf.so", flags);
}

static void *find(void *library, const char *name)
{
    void *address = library ? dlsym(library, name) : NULL;
    ck_assert_msg(address, "%s: %s", name, dlerror());
    return address;
}

/* The opened library's function, not the one that this program links. */
#define IN(library, name) (__extension__(__typeof__(name) *) find(library, #name))

static unsigned count_entries(const char *folder)
{
    DIR *listing = opendir(folder);
    ck_assert_ptr_nonnull(listing);
    unsigned count = 0;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count;
}

typedef struct holdings {
    unsigned threads;
    unsigned files;
} holdings;

static holdings count_holdings(void)
{
    return (holdings){count_entries("/proc/self/task"), count_entries("/proc/self/fd")};
}

/* A thread stays listed for a moment after it has been joined. */
static void assert_holdings(holdings most)
{
    for (int tries = 0; tries < 500 && count_holdings().threads > most.threads; tries++)
        usleep(10000);
    holdings now = count_holdings();
    ck_assert_uint_le(now.threads, most.threads);
    ck_assert_uint_le(now.files, most.files);
}

START_TEST(loading_does_nothing_and_host_work_needs_no_driver)
{
    holdings before = count_holdings();
    void *library = open_library(0);
    texsurf_image *image;
    ASSERT_OK(IN(library, texsurf_image_create)(PROBE_ARRAY_DESC(.levels = 3), &image, &err));
    ASSERT_OK(IN(library, texsurf_image_generate_mips)(image, NULL, &err));
    IN(library, texsurf_image_release)(image);
    ck_assert_ptr_null(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD));
    assert_holdings(before);
}
END_TEST

static void use_and_unload(void)
{
    void *library = open_library(0);
    texsurf_context *context;
    texsurf_array *array;
    texsurf_texture *texture;
    ASSERT_OK(IN(library, texsurf_context_create)(NULL, &context, &err));
    ASSERT_OK(
        IN(library, texsurf_array_create)(context, PROBE_ARRAY_DESC(.levels = 3), &array, &err));
    ASSERT_OK(IN(library, texsurf_texture_create)(array, NULL, NULL, &texture, &err));
    ASSERT_OK(IN(library, texsurf_array_generate_mips)(array, NULL, NULL, &err));
    IN(library, texsurf_context_release)(context);
    IN(library, texsurf_array_release)(array);
    IN(library, texsurf_texture_release)(texture);
    ck_assert_int_eq(dlclose(library), 0);
    ck_assert_ptr_null(open_library(RTLD_NOLOAD));
}

START_TEST(unloading_after_the_last_release_leaves_nothing)
{
#ifdef LOAD_DOUBLE
    void *driver = open_built("tests/double/libcuda.so.1", 0);
    unsigned (*double_handles)(void) = __extension__ find(driver, "double_handles");
#endif
    /* The driver has threads and files of its own, which outlast its contexts. */
    CUcontext primary;
    ASSERT_DRIVER(cuInit, 0);
    ASSERT_DRIVER(cuDevicePrimaryCtxRetain, &primary, 0);
    ASSERT_DRIVER(cuDevicePrimaryCtxRelease, 0);
    holdings before = count_holdings();

    for (int round = 0; round < 2; round++) {
        use_and_unload();
        int active;
        ASSERT_DRIVER(cuDevicePrimaryCtxGetState, 0, &(unsigned){0}, &active);
        ck_assert(!active && !current_context());
        assert_holdings(before);
#ifdef LOAD_DOUBLE
        ck_assert_uint_eq(double_handles(), 0);
#endif
    }
}
END_TEST

SUITE("loading")
{
    tcase_add_test(tests, loading_does_nothing_and_host_work_needs_no_driver);
    tcase_add_test(tests, unloading_after_the_last_release_leaves_nothing);
}
