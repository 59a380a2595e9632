#include "cuda/module/nvrtc.h"

#include "core/base/symbol.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    OLDEST_MAJOR = 12,
    NEWEST_MAJOR = 13,
    OLDEST_ARCHITECTURE_OF_NEWEST = 75,
    MAX_ROOTS = 5
};

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

/* Each stays as it is once its version is set. */
static txs_nvrtc named;
static txs_nvrtc by_major[NEWEST_MAJOR - OLDEST_MAJOR + 1];

/* Where toolkits are, or NULL. */
static void list_roots(const char *roots[MAX_ROOTS])
{
    roots[0] = secure_getenv("CUDA_HOME");
    roots[1] = secure_getenv("CUDA_PATH");
    roots[2] = secure_getenv("CONDA_PREFIX");
    roots[3] = "/usr/local/cuda";
    roots[4] = "/opt/cuda";
}

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    return folder && *folder && snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static bool try_include_dir(txs_nvrtc *nvrtc, const char *folder, const char *below)
{
    char header[PATH_MAX];
    return join(nvrtc->include_dir, folder, below) &&
           join(header, nvrtc->include_dir, "cuda_fp16.h") && access(header, R_OK) == 0;
}

/* Headers beside the library are of its own version, so they come first. */
static void find_include_dir(txs_nvrtc *nvrtc, const char *library_dir)
{
    struct utsname system = {0};
    uname(&system);
    char conda[sizeof system.machine + sizeof "../targets/-linux/include"];
    snprintf(conda, sizeof conda, "../targets/%s-linux/include", system.machine);
    /* A toolkit; conda; Python's packages for CUDA 12; a distribution's multiarch folder. */
    const char *const beside[] = {"../include", conda, "../../cuda_runtime/include",
                                  "../../include"};
    for (size_t i = 0; i < TXS_COUNT(beside); i++) {
        if (try_include_dir(nvrtc, library_dir, beside[i]))
            return;
    }

    const char *roots[MAX_ROOTS];
    list_roots(roots);
    for (size_t i = 0; i < MAX_ROOTS; i++) {
        if (try_include_dir(nvrtc, roots[i], "include"))
            return;
    }
    nvrtc->include_dir[0] = '\0';
}

static void look_around(txs_nvrtc *nvrtc, void *library)
{
    char folder[PATH_MAX] = "";
    Dl_info info;
    if (dladdr(dlsym(library, "nvrtcVersion"), &info) && realpath(info.dli_fname, folder))
        *strrchr(folder, '/') = '\0';

    /* Some packages' NVRTC does not find the companion that lies beside it, unless that is open. */
    char name[64];
    char path[PATH_MAX];
    snprintf(name, sizeof name, "libnvrtc-builtins.so.%u.%u", nvrtc->version / 1000,
             nvrtc->version % 1000 / 10);
    if (join(path, folder, name))
        dlopen(path, RTLD_NOW | RTLD_LOCAL);
    find_include_dir(nvrtc, folder);
}

/* The library's version, or 0 if it is no NVRTC that we can use. */
static uint32_t bind_all(txs_nvrtc *nvrtc, void *library)
{
    bool whole = txs_find_function(library, "nvrtcGetErrorString", &nvrtc->describe);
#define NVRTC(member, symbol, ...)                                                                 \
    whole = whole && txs_find_function(library, #symbol, &nvrtc->member);
#include "cuda/module/nvrtc.def"
#undef NVRTC

    int major = 0;
    int minor = 0;
    int *count = &nvrtc->architecture_count;
    if (!whole || nvrtc->get_version(&major, &minor) != TXS_NVRTC_SUCCESS || major < OLDEST_MAJOR ||
        nvrtc->count_architectures(count) != TXS_NVRTC_SUCCESS || *count < 1 ||
        *count > TXS_NVRTC_MAX_ARCHITECTURES ||
        nvrtc->get_architectures(nvrtc->architectures) != TXS_NVRTC_SUCCESS)
        return 0;
    return (uint32_t)(1000 * major + 10 * minor);
}

/* A major version of 0 takes any. */
static bool try_library(txs_nvrtc *nvrtc, const char *path, uint32_t major)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return false;
    uint32_t version = bind_all(nvrtc, library);
    if (version == 0 || (major != 0 && version / 1000 != major)) {
        dlclose(library);
        return false;
    }
    nvrtc->version = version;
    look_around(nvrtc, library);
    return true;
}

static bool search(txs_nvrtc *nvrtc, uint32_t major)
{
    char soname[32];
    snprintf(soname, sizeof soname, "libnvrtc.so.%u", major);
    if (nvrtc->version != 0 || try_library(nvrtc, soname, major))
        return true;

    const char *roots[MAX_ROOTS];
    list_roots(roots);
    for (size_t i = 0; i < 2 * (size_t)MAX_ROOTS; i++) {
        char folder[PATH_MAX];
        char path[PATH_MAX];
        if (join(folder, roots[i / 2], i % 2 ? "lib" : "lib64") && join(path, folder, soname) &&
            try_library(nvrtc, path, major))
            return true;
    }
#ifdef TEXSURF_BUILD_NVRTC
    /* It is empty for an NVRTC inside the source or build tree. */
    return TEXSURF_BUILD_NVRTC[0] && try_library(nvrtc, TEXSURF_BUILD_NVRTC, major);
#else
    return false;
#endif
}

static texsurf_status open_named(const char *path, const txs_nvrtc **out, texsurf_error *err)
{
    *out = &named;
    if (named.version != 0 || try_library(&named, path, 0))
        return TEXSURF_OK;
    const char *cause = dlerror();
    return txs_fail(err, TEXSURF_E_NO_COMPILER,
                    "TEXSURF_NVRTC is \"%.400s\", which is no NVRTC 12 or later (%.400s): name a "
                    "libnvrtc.so, or unset it",
                    path, cause ? cause : "it is too old");
}

/* A driver runs cubins from any NVRTC of its own major version, but none from a later one. */
static texsurf_status open_best(uint32_t architecture, uint32_t driver_version,
                                const txs_nvrtc **out, texsurf_error *err)
{
    bool oldest_first = architecture < OLDEST_ARCHITECTURE_OF_NEWEST ||
                        (driver_version != 0 && driver_version / 1000 < NEWEST_MAJOR);
    for (uint32_t i = 0; i < TXS_COUNT(by_major); i++) {
        uint32_t major = oldest_first ? OLDEST_MAJOR + i : NEWEST_MAJOR - i;
        *out = &by_major[major - OLDEST_MAJOR];
        if (search(&by_major[major - OLDEST_MAJOR], major))
            return TEXSURF_OK;
    }
    return txs_fail(err, TEXSURF_E_NO_COMPILER,
                    "cannot find NVRTC (libnvrtc.so.%d or .%d): install a CUDA toolkit, set "
                    "TEXSURF_NVRTC to the library's path, or load PTX or a cubin instead",
                    OLDEST_MAJOR, NEWEST_MAJOR);
}

texsurf_status txs_nvrtc_open(uint32_t architecture, uint32_t driver_version, const txs_nvrtc **out,
                              texsurf_error *err)
{
    const char *path = secure_getenv("TEXSURF_NVRTC");
    pthread_mutex_lock(&opening);
    texsurf_status status = path && *path ? open_named(path, out, err)
                                          : open_best(architecture, driver_version, out, err);
    pthread_mutex_unlock(&opening);
    return status;
}
