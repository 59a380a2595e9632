/* What "texsurf dump" says of a file of kernels. */
#ifndef RUN_DUMP_H
#define RUN_DUMP_H

#include "cli/message.h"

#include <texsurf/context.h>

/* Only a cubin or a fatbin needs the context, which may be NULL. */
cli_status dump_code(const char *path, int fd, texsurf_context *context, bool json);

#endif
