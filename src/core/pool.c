#define _GNU_SOURCE // NOLINT: for sched_getaffinity
#include "core/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>
#include <unistd.h>

// Waking a thread takes longer than the gaps between runs, so it waits awake at first. In nanoseconds.
enum { SHORT_WAIT = 100000, LONG_WAIT = 1000000, SPINS_A_LOOK = 64 };

// The parts of a pool's `state`.
enum { BUSY_HELPERS = 0xffff, OPEN = 0x10000, NEXT_RUN = 0x20000 };

// A worker starts on a stretch of jobs of its own, whose data it probably had last time, and then helps with others'.
typedef struct Stretch {
    _Alignas(64) atomic_size_t next;
    size_t end;
} Stretch;

typedef struct Helper {
    Pool *pool;
    pthread_t thread;
    int index;
} Helper;

struct Pool {
    const Allocator *allocator;
    Helper *helpers;
    int helper_count;
    bool may_spin; // there is a core for each thread

    PoolRunner *runner; // in place of helpers
    void *runner_user;
    int borrowed;

    atomic_uint state;
    atomic_bool expecting, stopping;
    atomic_int sleepers;
    pthread_mutex_t lock; // only for sleeping
    pthread_cond_t changed;

    PoolJob *job;
    void *context;
    Stretch *stretches;
    int stretch_count;
};

static int core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

static void relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static int64_t nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Whether the state changed before it was time to sleep.
static bool spin_for_change(Pool *pool, unsigned state, bool is_helper) {
    for (int64_t start = 0;;) {
        for (int spin = 0; spin < SPINS_A_LOOK; spin++, relax())
            if (pool->state != state) return true;
        int64_t now = nanoseconds();
        if (!start) start = now;
        if (now - start > (is_helper && pool->expecting ? LONG_WAIT : SHORT_WAIT)) return false;
        if (is_helper) sched_yield(); // on a busy machine, the caller may be waiting for this very core
    }
}

static void await_change(Pool *pool, unsigned state, bool is_helper) {
    if (pool->may_spin && spin_for_change(pool, state, is_helper)) return;
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (pool->state == state) pthread_cond_wait(&pool->changed, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake_sleepers(Pool *pool) {
    if (pool->sleepers == 0) return;
    pthread_mutex_lock(&pool->lock); // so that none is between its test and its sleep
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
}

static void take_jobs(Pool *pool, int worker) {
    for (int i = 0; i < pool->stretch_count; i++) {
        Stretch *stretch = &pool->stretches[(worker + i) % pool->stretch_count];
        for (size_t job; stretch->next < stretch->end && (job = stretch->next++) < stretch->end;)
            pool->job(pool->context, job, worker);
    }
}

// A helper that wakes after its run has closed stays out, so the caller never waits for a sleeper.
static void *help(void *argument) {
    Helper *helper = argument;
    Pool *pool = helper->pool;
    for (unsigned last_run = 0;;) {
        unsigned state = pool->state;
        if (pool->stopping) return NULL;
        if (!(state & OPEN) || state / NEXT_RUN == last_run) {
            await_change(pool, state, true);
        } else if (atomic_compare_exchange_weak(&pool->state, &state, state + 1)) {
            last_run = state / NEXT_RUN;
            take_jobs(pool, helper->index);
            if (!(--pool->state & (OPEN | BUSY_HELPERS))) wake_sleepers(pool);
        }
    }
}

static Pool *create(const Allocator *allocator, int workers) {
    Pool *pool = memory_new(allocator, 1, sizeof *pool);
    if (!pool) return NULL;
    pool->allocator = allocator;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->helpers = memory_new(allocator, (size_t)workers, sizeof(Helper));
    pool->stretches = memory_new_aligned(allocator, (size_t)workers * sizeof(Stretch));
    if (pool->helpers && pool->stretches) return pool;
    pool_destroy(pool);
    return NULL;
}

Pool *pool_create(const Allocator *allocator, int threads) {
    int cores = core_count();
    if (threads <= 0) threads = cores;
    Pool *pool = create(allocator, threads);
    if (!pool) return NULL;
    pool->may_spin = threads <= cores;
    for (; pool->helper_count < threads - 1; pool->helper_count++) {
        Helper *helper = &pool->helpers[pool->helper_count];
        *helper = (Helper){.pool = pool, .index = pool->helper_count + 1};
        if (pthread_create(&helper->thread, NULL, help, helper) != 0) break;
    }
    return pool;
}

Pool *pool_borrow(const Allocator *allocator, int threads, PoolRunner *run, void *user) {
    if (threads <= 0) threads = core_count();
    Pool *pool = create(allocator, threads);
    if (!pool) return NULL;
    pool->runner = run;
    pool->runner_user = user;
    pool->borrowed = threads;
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool) return;
    pool->stopping = true;
    pool->state += NEXT_RUN;
    wake_sleepers(pool);
    for (int i = 0; pool->helpers && i < pool->helper_count; i++) pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    memory_free_aligned(pool->allocator, pool->stretches);
    memory_free(pool->allocator, pool->helpers);
    memory_free(pool->allocator, pool);
}

int pool_threads(const Pool *pool) { return pool->runner ? pool->borrowed : pool->helper_count + 1; }

void pool_expect_runs(Pool *pool, bool soon) { pool->expecting = soon; }

static void take_jobs_as_task(void *pool, int worker) { take_jobs(pool, worker); }

void pool_run(Pool *pool, size_t count, PoolJob *job, void *context) {
    if (count < 2 || pool_threads(pool) == 1) {
        for (size_t i = 0; i < count; i++) job(context, i, 0);
        return;
    }
    pool->job = job;
    pool->context = context;
    size_t stretches = count < (size_t)pool_threads(pool) ? count : (size_t)pool_threads(pool);
    pool->stretch_count = (int)stretches;
    for (size_t i = 0; i < stretches; i++) {
        atomic_store_explicit(&pool->stretches[i].next, count * i / stretches, memory_order_relaxed);
        pool->stretches[i].end = count * (i + 1) / stretches;
    }
    if (pool->runner) {
        pool->runner(pool->runner_user, pool->stretch_count, take_jobs_as_task, pool);
        return;
    }
    pool->state += NEXT_RUN + OPEN;
    wake_sleepers(pool);
    take_jobs(pool, 0);
    pool->state -= OPEN;
    for (unsigned state = pool->state; state & BUSY_HELPERS; state = pool->state) await_change(pool, state, false);
}
