#include "cuda/runtime/heap.h"

#include <stdarg.h>
#include <stddef.h>

static struct {
    bool active;
    bool lasting;
    bool struck;
    unsigned skip;
} plan;

static long blocks;

void heap_plan(unsigned skip, bool lasting)
{
    plan.active = true;
    plan.lasting = lasting;
    plan.struck = false;
    plan.skip = skip;
}

void heap_cancel(void)
{
    plan.active = false;
}

bool heap_struck(void)
{
    return plan.struck;
}

long heap_blocks(void)
{
    return blocks;
}

static bool must_fail(void)
{
    if (!plan.active)
        return false;
    if (plan.skip > 0) {
        plan.skip--;
        return false;
    }
    plan.active = plan.lasting;
    plan.struck = true;
    return true;
}

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#pragma GCC visibility push(default)
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
int __real_vasprintf(char **text, const char *format, va_list args);

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!block)
        return __wrap_malloc(size);
    return must_fail() ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block)
{
    blocks -= block != NULL;
    __real_free(block);
}

int __wrap_vasprintf(char **text, const char *format, va_list args)
{
    int length = must_fail() ? -1 : __real_vasprintf(text, format, args);
    blocks += length >= 0;
    return length;
}

/* What _FORTIFY_SOURCE makes of it. */
int __wrap___vasprintf_chk(char **text, int level, const char *format, va_list args)
{
    (void)level;
    return __wrap_vasprintf(text, format, args);
}
#pragma GCC visibility pop
/* NOLINTEND(bugprone-reserved-identifier) */
