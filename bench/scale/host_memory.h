// S9: the host memory that the library allocates for each kind of object. The driver's own is not counted.
#ifndef BENCH_SCALE_HOST_MEMORY_H
#define BENCH_SCALE_HOST_MEMORY_H

void measure_host_memory(void);

#endif
