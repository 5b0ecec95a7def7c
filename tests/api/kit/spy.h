// Listens to what the library tells the Vulkan driver, by wrapping agfx_library_function at link time.
#ifndef AGFX_TESTS_API_KIT_SPY_H
#define AGFX_TESTS_API_KIT_SPY_H

#include "support/fixture.h"

typedef struct Spy {
    bool has_debugger; // Set before a device is made: if no tool is attached, one that reads markers is feigned.
    uint32_t vendor;   // Likewise, the id to feign, or 0.
    uint32_t barriers, guarded_barriers; // Global ones, and those that show writes to indirect commands.
    size_t last_cache_size;              // Of the initial data of the latest pipeline cache.
    // A name reads "image:NAME;", a label "LABEL{...}", and between its braces stand "dispatch;" and "draw;".
    char transcript[1024];
} Spy;

extern Spy spy;

// On another backend than Vulkan, makes last_cache_size that of the blob which the core hands to the backend.
void spy_on_caches(Fixture* f);

// Compares the transcript, and empties it.
void expect_transcript(const char* expected);

#endif
