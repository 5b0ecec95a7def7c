// One side's part in a workload of one size.
#ifndef BENCH_SCALE_RUN_H
#define BENCH_SCALE_RUN_H

#include "samples.h"
#include "scale/frames.h"

// One repetition gives up to three times, in microseconds of wall time.
typedef enum Metric { TOTAL, RECORD, SUBMIT_TO_DONE, METRICS } Metric;

typedef struct Run {
    Side* side;
    Frame frame;
    uint32_t size, rep;
    bool bundled, graphics;
    Times started, recorded, submitted; // The last two if it has those steps.
    void* data;                         // The workload's own, and NULL at first.
    double samples[METRICS][MAX_REPS];
} Run;

#endif
