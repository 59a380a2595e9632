/**
 * @file
 * Modules: your kernels, loaded into a context.
 */
#ifndef TEXSURF_MODULE_H
#define TEXSURF_MODULE_H

#include <texsurf/context.h>
#include <texsurf/report.h>

TEXSURF_BEGIN_DECLS

typedef struct texsurf_module texsurf_module;

/** Load @p size bytes of PTX, which need no closing NUL and are not kept. */
TEXSURF_API texsurf_status texsurf_module_load(texsurf_context *context, const void *data,
                                               size_t size, texsurf_module **out,
                                               texsurf_error *err);

/** Load a file, as texsurf_module_load() does memory. */
TEXSURF_API texsurf_status texsurf_module_load_file(texsurf_context *context, const char *path,
                                                    texsurf_module **out, texsurf_error *err);

TEXSURF_API texsurf_module *texsurf_module_retain(texsurf_module *module);
TEXSURF_API void texsurf_module_release(texsurf_module *module);

TEXSURF_API texsurf_context *texsurf_module_get_context(const texsurf_module *module);
TEXSURF_API struct CUmod_st *texsurf_module_get_handle(const texsurf_module *module);

TEXSURF_END_DECLS

#endif
