// The ez context. It uses the library as a program would, but for sharing its messages and memory helpers.
//
// Every GPU object here lives as long as the device, which frees it.
#ifndef AGFX_EZ_CONTEXT_H
#define AGFX_EZ_CONTEXT_H

#include "base/array.h"
#include "core/diagnostics.h"
#include "ez/constants.h"
#include "ez/mips.h"
#include "ez/uploads.h"

#include <agfx/agfx_ez.h>

enum { MAX_FRAMES_IN_FLIGHT = 8 };

typedef enum FrameState { BETWEEN_FRAMES, IN_FORMAT_CALLBACK, FRAME_OPEN, FRAME_SKIPPED } FrameState;

typedef struct Presentation {
    uint32_t width, height;
    bool vsync, is_hdr, prefer_hdr10;
} Presentation;

typedef struct BackBuffer {
    agfxTexture* texture;
    agfxRenderTarget* target;
} BackBuffer;

struct agfxEzContext {
    Allocator allocator;
    agfxDevice* device;
    agfxCommandQueue* queue;

    agfxSwapChain* swap_chain;
    Presentation wanted, applied;
    ARRAY(BackBuffer) back_buffers;
    agfxEzFormatFunction format_changed;
    void* user_data;

    FrameState state;
    agfxEzFrame frame; // The open one, or else the latest.
    agfxCommandBuffer* commands;
    agfxFence* fence; // Counts finished frames.
    uint64_t ended_frames;
    uint32_t frames_in_flight;
    ConstantPages constants[MAX_FRAMES_IN_FLIGHT];
    uint64_t constant_view_size;

    Uploads uploads;
    MipPipelines mips;
};

#define CALL_WITH(context) CALL((context) ? (context)->device : NULL)

static inline const char* name_or_default(const char* name) { return name ? name : "unnamed"; }

#endif
