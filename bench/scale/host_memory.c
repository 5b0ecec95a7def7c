#include "scale/host_memory.h"

#include "scale/frames.h"

static void report_bytes(const char* what, size_t before, uint32_t count) {
    printf("agfx\tS9_host_memory\tbytes_per_%s\t%.0f\n", what, (double)(host_bytes - before) / count);
}

void measure_host_memory(void) {
    enum { OBJECTS = 10000, RECORDED_DRAWS = 100000, COMMAND_BUFFERS = 1000 };
    Side* side = open_ours(COUNTED);
    Frame frame = three_passes(side, RECORDED_DRAWS);
    size_t before = host_bytes;
    for (int i = 0; i < OBJECTS; i++) side->add_image(side, (ImageShape){1, 1, 1, false});
    report_bytes("texture_and_view", before, OBJECTS);
    before = host_bytes;
    for (int i = 0; i < OBJECTS; i++) side->add_buffer(side, 256, GPU_ONLY);
    report_bytes("buffer_and_view", before, OBJECTS);
    before = host_bytes;
    side->record(side, list_of(&frame, 0, 0));
    report_bytes("draw", before, 3 * RECORDED_DRAWS);
    before = host_bytes;
    Op one_draw = {PASS, frame.cells[0], frame.cells[1], .count = 1};
    for (uint32_t i = 1; i <= COMMAND_BUFFERS; i++) side->record(side, (List){&one_draw, 1, .index = i});
    report_bytes("command_buffer", before, COMMAND_BUFFERS);
}
