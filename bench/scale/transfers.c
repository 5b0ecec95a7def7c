// The first warm-up makes the resources.
#include "scale/transfers.h"

#include <string.h>

enum { PIECES = 8 };

typedef struct Transfer {
    Side* side;
    uint32_t* words;
    uint32_t bytes;
    uint32_t stamp;  // The first word, which tells the latest transfer from those before it.
    uint32_t target; // Of an upload that is not in pieces.
    uint32_t pieces[PIECES], upload_ring[IN_FLIGHT], readback_ring[IN_FLIGHT];
} Transfer;

// ---- The data ----

static uint32_t word_at(const Transfer* transfer, uint32_t index) {
    return index ? index * 2654435761u : transfer->stamp;
}

static bool is_whole(const Transfer* transfer, const uint32_t* words) {
    for (uint32_t i = 0; i < transfer->bytes / 4; i++)
        if (words[i] != word_at(transfer, i)) return false;
    return true;
}

static Transfer* open_transfer(Run* run) {
    Transfer* transfer = run->data = malloc(sizeof *transfer);
    REQUIRE(transfer);
    uint32_t bytes = 4 * run->size * run->size;
    *transfer = (Transfer){run->side, malloc(bytes), bytes, .stamp = 1};
    REQUIRE(transfer->words);
    for (uint32_t i = 0; i < bytes / 4; i++) transfer->words[i] = word_at(transfer, i);
    return transfer;
}

static void forget_words(Transfer* transfer) { memset(transfer->words, 0, transfer->bytes); }

static Transfer* next_upload(Run* run) {
    Transfer* transfer = run->data;
    transfer->words[0] = ++transfer->stamp;
    return transfer;
}

static Transfer* next_readback(Run* run) {
    Transfer* transfer = run->data;
    transfer->words[0] = ~transfer->stamp;
    return transfer;
}

// ---- Streaming ----

static Transfer* open_stream(Run* run) {
    Transfer* transfer = open_transfer(run);
    Side* side = run->side;
    REQUIRE(transfer->bytes % PIECES == 0);
    uint32_t size = transfer->bytes / PIECES;
    for (uint32_t i = 0; i < PIECES; i++) transfer->pieces[i] = side->add_buffer(side, size, GPU_ONLY);
    for (uint32_t i = 0; i < IN_FLIGHT; i++) {
        transfer->upload_ring[i] = side->add_buffer(side, size, UPLOAD);
        transfer->readback_ring[i] = side->add_buffer(side, size, READBACK);
    }
    return transfer;
}

static void stream_up(const Transfer* transfer) {
    Side* side = transfer->side;
    uint32_t size = transfer->bytes / PIECES;
    for (uint32_t piece = 0; piece < PIECES; piece++) {
        uint32_t slot = piece % IN_FLIGHT, mapped = transfer->upload_ring[slot];
        side->wait(side, IN_FLIGHT - 1);
        memcpy(side->bytes(side, mapped), (const char*)transfer->words + (size_t)piece * size, size);
        start_in_slot(side, &(Op){COPY, mapped, transfer->pieces[piece], .count = size}, 1, slot);
    }
    side->wait(side, 0);
}

static void stream_down(Transfer* transfer) {
    Side* side = transfer->side;
    uint32_t size = transfer->bytes / PIECES;
    for (uint32_t piece = 0, started = 0; piece < PIECES; piece++) {
        for (; started < PIECES && started < piece + IN_FLIGHT; started++) {
            uint32_t slot = started % IN_FLIGHT;
            start_in_slot(side, &(Op){COPY, transfer->pieces[started], transfer->readback_ring[slot], .count = size}, 1,
                          slot);
        }
        side->wait(side, started - piece - 1);
        memcpy((char*)transfer->words + (size_t)piece * size,
               side->bytes(side, transfer->readback_ring[piece % IN_FLIGHT]), size);
    }
}

void upload_mapped(Run* run) {
    if (!run->data) open_stream(run);
    stream_up(next_upload(run));
}

void read_mapped(Run* run) {
    if (!run->data) {
        stream_up(open_stream(run));
        forget_words(run->data);
    }
    stream_down(next_readback(run));
}

// ---- The easiest ways ----

void upload_new_buffer(Run* run) {
    if (!run->data) open_transfer(run);
    Transfer* transfer = next_upload(run);
    transfer->target = run->side->upload_buffer(run->side, transfer->words, transfer->bytes);
}

void upload_texture(Run* run) {
    if (!run->data) open_transfer(run)->target = run->side->add_image(run->side, (ImageShape){run->size, 1, 1, false});
    const Transfer* transfer = next_upload(run);
    run->side->upload_image(run->side, transfer->target, transfer->words);
}

void read_screenshot(Run* run) {
    if (!run->data) {
        run->side->paint_picture(run->side, run->size, open_transfer(run)->words);
        forget_words(run->data);
    }
    run->side->read_picture(run->side, next_readback(run)->words);
}

// ---- Checks ----

bool readback_arrived(Run* run) {
    const Transfer* transfer = run->data;
    return is_whole(transfer, transfer->words);
}

bool pieces_arrived(Run* run) {
    forget_words(run->data);
    stream_down(run->data);
    return readback_arrived(run);
}

static bool target_is_whole(const Transfer* transfer, OpKind copy) {
    Side* side = transfer->side;
    uint32_t readback = side->add_buffer(side, transfer->bytes, READBACK);
    run_now(side, &(Op){copy, transfer->target, readback, .count = transfer->bytes}, 1);
    return is_whole(transfer, side->bytes(side, readback));
}

bool buffer_arrived(Run* run) { return target_is_whole(run->data, COPY); }
bool texture_arrived(Run* run) { return target_is_whole(run->data, IMAGE_TO_BUFFER); }
