#include "cuda/module/program.h"

#include "core/ptx/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_WITH_CACHE = 12090
};

TXS_PRINTF(2) static void add_option(txs_invocation *invocation, const char *format, ...)
{
    if (!TXS_GROW(invocation->options, 1, &invocation->outcome))
        return;
    char **option = &invocation->options.items[invocation->options.size.count - 1];
    va_list args;
    va_start(args, format);
    if (vasprintf(option, format, args) < 0) {
        *option = NULL;
        invocation->outcome.status = txs_fail_nomem(invocation->outcome.err, strlen(format));
    }
    va_end(args);
}

static void add_each(txs_invocation *invocation, const char *prefix, const char *const *list)
{
    for (; list && *list; list++)
        add_option(invocation, "%s%s", prefix, *list);
}

static bool has_option(const char *const *options, const char *short_form, const char *long_form)
{
    for (; options && *options; options++) {
        if (strncmp(*options, short_form, strlen(short_form)) == 0 ||
            strncmp(*options, long_form, strlen(long_form)) == 0)
            return true;
    }
    return false;
}

/* For a GPU that it does not know, NVRTC can still write PTX for the newest one below. */
static texsurf_status add_architecture(txs_invocation *invocation, const txs_nvrtc *nvrtc,
                                       uint32_t wanted, texsurf_error *err)
{
    uint32_t known = 0;
    for (int i = 0; i < nvrtc->architecture_count; i++) {
        if ((uint32_t)nvrtc->architectures[i] <= wanted)
            known = (uint32_t)nvrtc->architectures[i];
    }
    if (known == 0)
        return txs_fail_rule(err, TEXSURF_RULE_COMPILE_ARCHITECTURE,
                             "architecture is %u; NVRTC %u.%u compiles for %d and later: name one "
                             "such as 90 for sm_90%s",
                             wanted, nvrtc->version / 1000, nvrtc->version % 1000 / 10,
                             nvrtc->architectures[0],
                             wanted >= 50 ? ", or use an older NVRTC" : "");
    add_option(invocation, "--gpu-architecture=%s_%u", known == wanted ? "sm" : "compute", known);
    return TEXSURF_OK;
}

uint32_t txs_invocation_find_header(const txs_invocation *invocation, const char *name)
{
    for (uint32_t i = 0; i < invocation->header_names.size.count; i++) {
        if (strcmp(invocation->header_names.items[i], name) == 0)
            return i;
    }
    return UINT32_MAX;
}

static const char *skip_mark(const char *text)
{
    return text + txs_text_mark_length(text, strnlen(text, 3));
}

void txs_invocation_add_header(txs_invocation *invocation, const char *name, const char *text)
{
    if (txs_invocation_find_header(invocation, name) != UINT32_MAX)
        return;
    (void)TXS_PUSH(invocation->header_names, name, &invocation->outcome);
    (void)TXS_PUSH(invocation->header_texts, skip_mark(text), &invocation->outcome);
}

texsurf_status txs_invocation_prepare(txs_invocation *invocation, const txs_nvrtc *nvrtc,
                                      const texsurf_program_desc *desc, const char *source,
                                      texsurf_error *err)
{
    *invocation = (txs_invocation){.outcome.err = err,
                                   .path = desc->path ? desc->path : "source.cu",
                                   .source = skip_mark(source)};
    for (const char *const *header = desc->headers; header && *header; header += 2) {
        if (!header[1])
            return txs_fail_rule(err, TEXSURF_RULE_NULL_ARG,
                                 "header \"%.400s\" has no text: list a name, then its text",
                                 header[0]);
        TXS_TRY(txs_check_encoding(header[1], strlen(header[1]), header[0], err));
        txs_invocation_add_header(invocation, header[0], header[1]);
    }
    for (const txs_embedded *header = txs_device_headers; header->name; header++)
        txs_invocation_add_header(invocation, header->name, header->text);

    if (!has_option(desc->options, "-arch", "--gpu-architecture"))
        TXS_TRY(add_architecture(invocation, nvrtc, desc->architecture, err));
    /* Its cache starts the driver, after which a process that only compiles could not fork. */
    if (nvrtc->version >= FIRST_WITH_CACHE && !has_option(desc->options, "-no-cache", "--no-cache"))
        add_option(invocation, "--no-cache");
    add_each(invocation, "-D", desc->defines);
    add_each(invocation, "-I", desc->include_dirs);
    add_each(invocation, "", desc->options);
    if (nvrtc->include_dir[0]) {
        add_option(invocation, "-I%s", nvrtc->include_dir);
        add_option(invocation, "-I%s/cccl", nvrtc->include_dir);
    }
    return invocation->outcome.status;
}

void txs_invocation_dispose(txs_invocation *invocation)
{
    for (uint32_t i = 0; i < invocation->options.size.count; i++)
        free(invocation->options.items[i]);
    for (uint32_t i = 0; i < invocation->kept.size.count; i++)
        free(invocation->kept.items[i]);
    free(invocation->kept.items);
    free(invocation->options.items);
    free(invocation->header_names.items);
    free(invocation->header_texts.items);
}
