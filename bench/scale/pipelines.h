// S8: each repetition makes the modules and the pipeline of shaders with `size` rounds, which no driver has seen.
#ifndef BENCH_SCALE_PIPELINES_H
#define BENCH_SCALE_PIPELINES_H

#include "scale/run.h"

void compile_cold(Run* run);

// A driver remembers what it has compiled itself, so one process makes the caches and the next uses them. Their parent
// first calls share_caches, with the count of warm-ups and repetitions.
void share_caches(int count);
void make_cache(Run* run);
void compile_cached(Run* run);

#endif
