// S7: each repetition moves `size` x `size` texels between the program's memory and the GPU's.
#ifndef BENCH_SCALE_TRANSFERS_H
#define BENCH_SCALE_TRANSFERS_H

#include "scale/run.h"

// These stream eight pieces through a ring of mapped buffers, with IN_FLIGHT submitted at a time.
void upload_mapped(Run* run);
void read_mapped(Run* run);

// These go the easiest way that the side has.
void upload_new_buffer(Run* run);
void upload_texture(Run* run);
void read_screenshot(Run* run);

// Whether the latest transfer brought every word.
bool pieces_arrived(Run* run);
bool buffer_arrived(Run* run);
bool texture_arrived(Run* run);
bool readback_arrived(Run* run);

#endif
