#include "cuda/runtime/crew.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

void txs_crew_init(txs_crew *crew)
{
    pthread_mutex_init(&crew->mutex, NULL);
    pthread_cond_init(&crew->called, NULL);
    crew->process = getpid();
}

static void *serve(void *argument)
{
    txs_crew *crew = argument;
    pthread_mutex_lock(&crew->mutex);
    while (!crew->ending) {
        txs_task *task = crew->tasks;
        while (task && task->wanted == 0)
            task = task->next;
        if (!task) {
            pthread_cond_wait(&crew->called, &crew->mutex);
            continue;
        }
        task->wanted--;
        atomic_fetch_add(&task->helping, 1);
        pthread_mutex_unlock(&crew->mutex);
        task->help(task->job);
        atomic_fetch_sub(&task->helping, 1);
        pthread_mutex_lock(&crew->mutex);
    }
    pthread_mutex_unlock(&crew->mutex);
    return NULL;
}

/* The program's signals are not for our threads. One that cannot start is done without. */
static void start_threads(txs_crew *crew, uint32_t count)
{
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    /* A fault in the caller's memory must still reach the program's handler. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    while (crew->count < count && !pthread_create(&crew->threads[crew->count], NULL, serve, crew))
        crew->count++;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

void txs_crew_offer(txs_crew *crew, txs_task *task)
{
    if (task->wanted == 0)
        return;
    pthread_mutex_lock(&crew->mutex);
    if (crew->count < task->wanted)
        start_threads(crew, task->wanted);
    txs_task **end = &crew->tasks;
    while (*end)
        end = &(*end)->next;
    *end = task;
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_broadcast(&crew->called);
}

void txs_crew_withdraw(txs_crew *crew, txs_task *task)
{
    pthread_mutex_lock(&crew->mutex);
    txs_task **link = &crew->tasks;
    while (*link && *link != task)
        link = &(*link)->next;
    if (*link)
        *link = task->next;
    pthread_mutex_unlock(&crew->mutex);
    /* The helpers are on their last chunks, which take less time than a sleep and a wake. */
    while (atomic_load(&task->helping) > 0)
        sched_yield();
}

void txs_crew_end(txs_crew *crew)
{
    /* A forked child has none of the threads, and one of them may have held the mutex. */
    if (crew->process != getpid())
        return;
    pthread_mutex_lock(&crew->mutex);
    crew->ending = true;
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_broadcast(&crew->called);
    while (crew->count > 0)
        pthread_join(crew->threads[--crew->count], NULL);
    pthread_cond_destroy(&crew->called);
    pthread_mutex_destroy(&crew->mutex);
}
