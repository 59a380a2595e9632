/* Modules, of which only the declarations are read, and launches, which run nothing. */
#include "double/books.h"

#include <stdio.h>

enum {
    MAX_KERNELS = 256,
    MAX_PARAMS = 32,
    /* Memory up to this size may be a table of handles, and is searched for them. */
    TABLE_BYTES = 256,
};

struct CUfunc_st {
    record base;
    char name[256];
    size_t params;
    size_t sizes[MAX_PARAMS];
    bool has_large_clusters;
    int shared_percent;
};

struct CUmod_st {
    record base; /* Its data is the PTX. */
    unsigned count;
    CUfunction kernels[MAX_KERNELS];
};

/* From ".param .u32 name" or ".param .align 8 .b8 name[24]". */
static size_t declared_bytes(const char *declaration)
{
    size_t length = strcspn(declaration, ",);");
    const char *bracket = memchr(declaration, '[', length);
    if (bracket)
        return strtoul(bracket + 1, NULL, 10);
    return strtoul(declaration + strcspn(declaration, "0123456789"), NULL, 10) / 8;
}

static void read_kernel(CUmodule module, const char *entry)
{
    CUfunction kernel = open_part(KIND_FUNCTION, sizeof *kernel, &module->base);
    module->kernels[module->count++] = kernel;
    sscanf(entry, ".entry %255[^( \n]", kernel->name);
    const char *end = strchr(entry, ')');
    for (const char *param = strstr(entry, ".param");
         param && param < end && kernel->params < MAX_PARAMS; param = strstr(param + 1, ".param"))
        kernel->sizes[kernel->params++] = declared_bytes(param);
}

static const char *binary_text;

void double_set_binary_text(const char *ptx)
{
    binary_text = ptx;
}

const char *text_of_code(const char *code)
{
    bool is_binary = strncmp(code, "\177ELF", 4) == 0 || strncmp(code, "\x50\xED", 2) == 0;
    return binary_text && is_binary ? binary_text : code;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned numOptions,
                            CUjit_option *options, void **optionValues)
{
    CALL(CONTEXT | UNSAFE | WAITS);
    log_jit_options(numOptions, options, optionValues);
    image = text_of_code(image);
    /* The double reads no machine code, so to it a cubin is one for another GPU. */
    if (strncmp(image, "\177ELF", 4) == 0)
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (*(const unsigned char *)image > '~')
        return CUDA_ERROR_INVALID_PTX;
    const char *version = strstr(image, ".version ");
    if (!version)
        return CUDA_ERROR_INVALID_IMAGE;
    if (poses_as("12.0") && strtod(version + strlen(".version "), NULL) > 8.0)
        return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;

    *module = open_record(KIND_MODULE, sizeof **module);
    (*module)->base.data = memcpy(allocate(strlen(image) + 1), image, strlen(image));
    for (const char *entry = strstr(image, ".entry "); entry && (*module)->count < MAX_KERNELS;
         entry = strstr(entry + 1, ".entry "))
        read_kernel(*module, entry);
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule hmod)
{
    CALL(CONTEXT | UNSAFE | WAITS | UNDOES);
    return destroy(hmod, KIND_MODULE, this_call.outcome);
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    CALL(CONTEXT);
    if (!is_usable(hmod, KIND_MODULE))
        return CUDA_ERROR_INVALID_HANDLE;
    for (unsigned i = 0; i < hmod->count; i++) {
        if (strcmp(hmod->kernels[i]->name, name) == 0) {
            *hfunc = hmod->kernels[i];
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_NOT_FOUND;
}

/* It knows variables that are declared as "name[bytes]", and makes each anew when asked. */
CUresult cuModuleGetGlobal_v2(CUdeviceptr *dptr, size_t *bytes, CUmodule hmod, const char *name)
{
    CALL(CONTEXT);
    if (!is_usable(hmod, KIND_MODULE))
        return CUDA_ERROR_INVALID_HANDLE;
    char pattern[256];
    snprintf(pattern, sizeof pattern, " %s[", name);
    const char *declaration = strstr(hmod->base.data, pattern);
    if (!declaration)
        return CUDA_ERROR_NOT_FOUND;

    memory *variable = open_part(KIND_MEMORY, sizeof *variable, &hmod->base);
    *bytes = variable->size = declared_bytes(declaration);
    variable->base.data = allocate(variable->size);
    *dptr = variable->start = (uintptr_t)variable->base.data;
    return CUDA_SUCCESS;
}

/* A CUkernel is its function's address, made odd. */
CUkernel double_kernel_of(CUfunction function)
{
    return (CUkernel)((uintptr_t)function + 1);
}

CUresult cuKernelGetFunction(CUfunction *pFunc, CUkernel kernel)
{
    CALL(CONTEXT);
    *pFunc = (CUfunction)((uintptr_t)kernel - 1);
    return (uintptr_t)kernel % 2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
    CALL(CONTEXT);
    if ((uintptr_t)hfunc % 2)
        return CUDA_ERROR_INVALID_HANDLE;
    *pi = 0;
    if (attrib == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
        *pi = 1024;
    if (attrib == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        *pi = 48 << 10;
    if (attrib == CU_FUNC_ATTRIBUTE_NUM_REGS)
        *pi = 32;
    if (attrib == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
        *pi = hfunc->shared_percent;
    return is_usable(hfunc, KIND_FUNCTION) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value)
{
    CALL(CONTEXT);
    if (attrib == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
        hfunc->has_large_clusters = value;
    if (attrib == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
        hfunc->shared_percent = value;
    return is_usable(hfunc, KIND_FUNCTION) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static uint64_t word_at(const void *bytes, size_t index)
{
    uint64_t word;
    memcpy(&word, (const char *)bytes + index * sizeof word, sizeof word);
    return word;
}

/* Whatever looks like a handle or an address is taken for one. */
static void use_word(CUstream stream, uint64_t word)
{
    queue_use(stream, find_object(word));
    memory *found = find_memory(word);
    if (!found)
        return;
    queue_use(stream, &found->base);
    for (size_t i = 0; found->size <= TABLE_BYTES && i < found->size / sizeof word; i++)
        queue_use(stream, find_object(word_at((void *)(uintptr_t)found->start, i)));
}

static CUresult run(CUfunction f, double_launch launch, void **kernelParams)
{
    CUstream stream = find_stream(launch.stream);
    if (!stream || !is_usable(f, KIND_FUNCTION))
        return CUDA_ERROR_INVALID_HANDLE;
    const unsigned *grid = launch.grid;
    unsigned threads = launch.block[0] * launch.block[1] * launch.block[2];
    if (!grid[0] || grid[1] - 1 >= 65535 || grid[2] - 1 >= 65535 || threads - 1 >= 1024)
        return mistake("no launch has that shape");

    launch.kernel = f->name;
    launch.ptx = f->base.owner->data;
    if (kernelParams && f->params > 0 && f->sizes[0] <= sizeof launch.job) {
        launch.job_bytes = f->sizes[0];
        memcpy(launch.job, kernelParams[0], launch.job_bytes);
    }
    LOG(launches, launch, launch);

    queue_use(stream, &f->base);
    for (size_t param = 0; kernelParams && param < f->params; param++) {
        for (size_t i = 0; i < f->sizes[param] / sizeof(uint64_t); i++)
            use_word(stream, word_at(kernelParams[param], i));
    }
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra)
{
    CALL(CONTEXT);
    (void)extra;
    return run(f,
               (double_launch){.stream = hStream,
                               .grid = {gridDimX, gridDimY, gridDimZ},
                               .block = {blockDimX, blockDimY, blockDimZ},
                               .shared_bytes = sharedMemBytes},
               kernelParams);
}

static double_launch read_config(const CUlaunchConfig *config)
{
    double_launch launch = {.stream = config->hStream,
                            .grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
                            .block = {config->blockDimX, config->blockDimY, config->blockDimZ},
                            .shared_bytes = config->sharedMemBytes};
    for (const CUlaunchAttribute *at = config->attrs; at < config->attrs + config->numAttrs; at++) {
        if (at->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            memcpy(launch.cluster, &at->value.clusterDim, sizeof launch.cluster);
        launch.cooperative |= at->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && at->value.cooperative;
    }
    return launch;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction f, void **kernelParams,
                          void **extra)
{
    CALL(CONTEXT);
    (void)extra;
    return run(f, read_config(config), kernelParams);
}

/* A multiprocessor holds 2048 threads, and 228 KiB of shared memory. */
static int resident_blocks(int threads, size_t shared_bytes)
{
    int by_memory = (int)((228 << 10) / (shared_bytes + 1024));
    return 2048 / threads < by_memory ? 2048 / threads : by_memory;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction func, int blockSize,
                                                     size_t dynamicSMemSize)
{
    CALL(CONTEXT);
    *numBlocks = resident_blocks(blockSize, dynamicSMemSize);
    return is_usable(func, KIND_FUNCTION) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

/* Clusters have the use of 128 multiprocessors. */
CUresult cuOccupancyMaxActiveClusters(int *numClusters, CUfunction func,
                                      const CUlaunchConfig *config)
{
    CALL(CONTEXT);
    double_launch launch = read_config(config);
    unsigned blocks = launch.cluster[0] * launch.cluster[1] * launch.cluster[2];
    int threads = (int)(launch.block[0] * launch.block[1] * launch.block[2]);
    if (blocks == 0 || blocks > (func->has_large_clusters ? 12 : 8))
        return CUDA_ERROR_INVALID_CLUSTER_SIZE;
    *numClusters = 128 * resident_blocks(threads, launch.shared_bytes) / (int)blocks;
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, CUfunction func,
                                          CUoccupancyB2DSize blockSizeToDynamicSMemSize,
                                          size_t dynamicSMemSize, int blockSizeLimit)
{
    CALL(CONTEXT);
    (void)blockSizeToDynamicSMemSize, (void)dynamicSMemSize, (void)blockSizeLimit;
    *minGridSize = 264;
    *blockSize = 1024;
    return is_usable(func, KIND_FUNCTION) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult get_name(const char **name, CUfunction kernel)
{
    CALL_AS("cuFuncGetName", CONTEXT);
    *name = kernel->name;
    return is_usable(kernel, KIND_FUNCTION) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult get_param_info(CUfunction kernel, size_t index, size_t *offset, size_t *size)
{
    CALL_AS("cuFuncGetParamInfo", CONTEXT);
    if (!is_usable(kernel, KIND_FUNCTION) || index >= kernel->params)
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0, end = 0; i <= index; i++) {
        size_t alignment = kernel->sizes[i] < 8 ? kernel->sizes[i] : 8;
        *offset = (end + alignment - 1) / alignment * alignment;
        end = *offset + kernel->sizes[i];
    }
    if (size)
        *size = kernel->sizes[index];
    return CUDA_SUCCESS;
}

static CUresult count_kernels(unsigned *count, CUmodule module)
{
    CALL_AS("cuModuleGetFunctionCount", CONTEXT);
    *count = module->count;
    return is_usable(module, KIND_MODULE) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult list_kernels(CUfunction *kernels, unsigned count, CUmodule module)
{
    CALL_AS("cuModuleEnumerateFunctions", CONTEXT);
    for (unsigned i = 0; i < count && i < module->count; i++)
        kernels[i] = module->kernels[i];
    return is_usable(module, KIND_MODULE) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

EXPORT_IF(posed_version() >= 12030, cuFuncGetName, get_name);
EXPORT_IF(posed_version() >= 12040, cuFuncGetParamInfo, get_param_info);
EXPORT_IF(posed_version() >= 12040, cuModuleGetFunctionCount, count_kernels);
EXPORT_IF(posed_version() >= 12040, cuModuleEnumerateFunctions, list_kernels);
