/* The linker, which joins texts. It finds a function undefined if only an ".extern" names it. */
#include "double/books.h"

#include <stdio.h>

struct CUlinkState_st {
    record base; /* Its data is the text so far. */
    char *errors;
};

void log_jit_options(unsigned count, const CUjit_option *options, void *const *values)
{
    for (unsigned i = 0; i < count; i++) {
        if ((int)options[i] < DOUBLE_JIT_OPTIONS)
            logged.jit_options[options[i]] = (intptr_t)values[i];
    }
}

CUresult cuLinkCreate_v2(unsigned numOptions, CUjit_option *options, void **optionValues,
                         CUlinkState *stateOut)
{
    CALL(CONTEXT);
    log_jit_options(numOptions, options, optionValues);
    *stateOut = open_record(KIND_LINKER, sizeof **stateOut);
    (*stateOut)->base.data = allocate(1);
    (*stateOut)->errors = (char *)logged.jit_options[CU_JIT_ERROR_LOG_BUFFER];
    return CUDA_SUCCESS;
}

CUresult cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void *data, size_t size,
                          const char *name, unsigned numOptions, CUjit_option *options,
                          void **optionValues)
{
    CALL(CONTEXT);
    (void)numOptions, (void)options, (void)optionValues;
    if (!name || (type == CU_JIT_INPUT_CUBIN) != (strncmp(data, "\177ELF", 4) == 0) ||
        (type == CU_JIT_INPUT_PTX && strlen(data) + 1 != size))
        return mistake("the part has no name, or is not of its type and size");
    const char *text = text_of_code(data);
    size_t length = strlen(state->base.data) + strlen(text);
    char *joined = allocate(length + 1);
    snprintf(joined, length + 1, "%s%s", (char *)state->base.data, text);
    free(state->base.data);
    state->base.data = joined;
    return CUDA_SUCCESS;
}

CUresult cuLinkComplete(CUlinkState state, void **cubinOut, size_t *sizeOut)
{
    CALL(CONTEXT);
    const char *text = state->base.data;
    for (const char *at = text; (at = strstr(at, ".extern .func ")); at++) {
        char name[64] = "";
        char definition[96];
        sscanf(at, ".extern .func %63[^(]", name);
        snprintf(definition, sizeof definition, ".visible .func %s(", name);
        if (!strstr(text, definition)) {
            snprintf(state->errors, 256, "error   : Undefined reference to '%s'\n", name);
            return CUDA_ERROR_UNKNOWN;
        }
    }
    *cubinOut = state->base.data;
    *sizeOut = strlen(text);
    return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState state)
{
    CALL(CONTEXT | UNDOES);
    return destroy(state, KIND_LINKER, this_call.outcome);
}
