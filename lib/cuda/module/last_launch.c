#include "cuda/module/last_launch.h"

#include "cuda/runtime/object.h"

#include <string.h>

static bool is_object(const texsurf_arg *arg)
{
    return arg->kind > TXS_ARG_STAND_IN;
}

static uint64_t serial_of(const texsurf_arg *arg)
{
    return ((const txs_object *)arg->object)->serial;
}

static bool is_repeat(const txs_last_launch *last, const texsurf_launch *launch,
                      const texsurf_arg *args, size_t count)
{
    if (count != last->count || (count > 0 && !args) ||
        memcmp(launch, &last->given, sizeof *launch) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        const texsurf_arg *now = &args[i];
        const texsurf_arg *then = &last->args[i];
        if (now->kind != then->kind || now->reserved != then->reserved || now->size != then->size ||
            now->object != then->object)
            return false;
        if (is_object(now) && (now->value != then->value || serial_of(now) != last->serials[i]))
            return false;
    }
    return true;
}

static bool take(txs_last_launch *last)
{
    return !atomic_exchange_explicit(&last->busy, true, memory_order_acquire);
}

static void give_back(txs_last_launch *last)
{
    atomic_store_explicit(&last->busy, false, memory_order_release);
}

bool txs_last_launch_recall(txs_last_launch *last, const texsurf_launch *launch,
                            const texsurf_arg *args, size_t count, texsurf_launch *resolved)
{
    if (!take(last))
        return false;
    bool repeat = is_repeat(last, launch, args, count);
    if (repeat)
        *resolved = last->resolved;
    give_back(last);
    return repeat;
}

/* Where the kernel takes a handle or a pointer, any pointer is as good as one that is not null. */
static bool values_matter(const texsurf_signature *signature, const texsurf_arg *args)
{
    for (uint32_t i = 0; i < signature->slots.size.count; i++) {
        const texsurf_arg *arg = &args[signature->slots.items[i].param];
        if (!is_object(arg) && (arg->kind != TXS_ARG_POINTER || arg->value == 0))
            return true;
    }
    return false;
}

void txs_last_launch_keep(txs_last_launch *last, const texsurf_signature *signature,
                          const texsurf_launch *launch, const texsurf_arg *args, size_t count,
                          const texsurf_launch *resolved)
{
    if (count > TXS_LAST_LAUNCH_ARGS || values_matter(signature, args) || !take(last))
        return;
    last->given = *launch;
    last->resolved = *resolved;
    last->count = count;
    for (size_t i = 0; i < count; i++) {
        last->args[i] = args[i];
        last->serials[i] = is_object(&args[i]) ? serial_of(&args[i]) : 0;
    }
    give_back(last);
}
