// Threads that share out numbered jobs. The caller works too, as worker 0.
#ifndef DROVE_CORE_POOL_H
#define DROVE_CORE_POOL_H

#include "core/memory.h"

typedef struct Pool Pool;
typedef void PoolJob(void *context, size_t job, int worker);

// 0 threads means one for each core. The pool may get fewer than it asks for. NULL when memory ran out.
Pool *pool_create(const Allocator *allocator, int threads);

// The same with no threads of its own: `run` calls a task for each worker, wherever it likes, and waits for them.
typedef void PoolRunner(void *user, int count, void (*task)(void *context, int index), void *context);
Pool *pool_borrow(const Allocator *allocator, int threads, PoolRunner *run, void *user);

void pool_destroy(Pool *pool);
int pool_threads(const Pool *pool);

// While runs are expected soon, the threads wait longer for the next before they sleep.
void pool_expect_runs(Pool *pool, bool soon);

// Returns when jobs 0 to count have all run.
void pool_run(Pool *pool, size_t count, PoolJob *job, void *context);

#endif
