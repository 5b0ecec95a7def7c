/* The ez context: a device, a swap chain and the frames in flight, with one call for each chore (docs/ez.md).
 *
 * The rules at the top of agfx.h hold here too. A context belongs to one thread at a time. */
#ifndef AGFX_AGFX_EZ_H
#define AGFX_AGFX_EZ_H

#include <agfx/agfx.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Context ---- */

/* Owns a device, its graphics queue and perhaps a swap chain. */
typedef struct agfxEzContext agfxEzContext;

/* Builds whatever depends on the back buffers' format. It may not begin or end a frame, or destroy the context. */
typedef void (*agfxEzFormatFunction)(agfxEzContext* context, agfxTextureFormat format, void* userData);

/* How to make a context. With a size and no window it draws offscreen; with neither it has no swap chain. */
typedef struct agfxEzCreateInfo {
    agfxDeviceCreateInfo device; /* Its memory and log callbacks serve the context too. */
    void* windowHandle;          /* As agfxSwapChainCreateInfo's handle. It is copied. */
    uint32_t width, height;
    agfxBool isHDR, preferHDR10;
    agfxBool disableVSync;
    uint32_t framesInFlight;            /* Up to 8. 0: two. */
    agfxEzFormatFunction formatChanged; /* Called by agfxEzBeginFrame for the first frame and for each new format. */
    void* userData;                     /* Passed to formatChanged. */
} agfxEzCreateInfo;

/* Makes a context. */
agfxEzContext* agfxEzCreate(const agfxEzCreateInfo* createInfo);
/* Waits for the GPU, then frees the context and every object on its device. An open frame is dropped. */
void agfxEzDestroy(agfxEzContext* context);
/* Lends the device. */
agfxDevice* agfxEzGetDevice(agfxEzContext* context);
/* Lends the graphics queue. What is submitted to it during a frame runs before the frame's own commands. */
agfxCommandQueue* agfxEzGetQueue(agfxEzContext* context);
/* Lends the swap chain, for its status, info and HDR metadata. NULL if there is none. */
agfxSwapChain* agfxEzGetSwapChain(agfxEzContext* context);

/* The next three may be called at any time. They take effect when the next frame begins, if they change anything. */

/* Tells the window's new size in pixels. While there is no area to draw to, frames are skipped. */
void agfxEzResize(agfxEzContext* context, uint32_t width, uint32_t height);
/* Turns vsync on or off. */
void agfxEzSetVSync(agfxEzContext* context, agfxBool vsync);
/* Asks for HDR or SDR. The frame's colour space says what the window gave. */
void agfxEzSetHDR(agfxEzContext* context, agfxBool isHDR, agfxBool preferHDR10);

/* ---- Frames ---- */

/* What a frame lends until it ends. With no swap chain, all that follows `slot` is zero. */
typedef struct agfxEzFrame {
    agfxCommandBuffer* commands;    /* Recording. The context ends and submits it. */
    uint64_t number;                /* From 0. Skipped frames do not count. */
    uint32_t slot;                  /* Below framesInFlight. The GPU has finished the last frame that had this slot. */
    agfxTexture* backBuffer;        /* Its contents are undefined. */
    agfxRenderTarget* renderTarget; /* Of the back buffer. */
    uint32_t width, height;
    agfxTextureFormat format;
    agfxColorSpace colorSpace;
    uint64_t screenshotSize; /* In bytes. */
} agfxEzFrame;

/* Waits for a free slot and opens a frame. NULL skips the frame: this section's other calls then silently fail. */
const agfxEzFrame* agfxEzBeginFrame(agfxEzContext* context);
/* Opens a pass on the back buffer alone, cleared to an RGBA colour. NULL keeps what the frame has drawn so far. */
agfxRenderPass* agfxEzBeginBackBufferPass(agfxEzContext* context, const float* clearColor);
/* Copies up to 65,536 bytes, and at most maxConstantViewSize, to the constant ring. Returns a CONSTANT view's handle
 * that holds for this frame, or 0. */
uint32_t agfxEzWriteConstants(agfxEzContext* context, const void* data, uint32_t size);
/* Submits and presents the frame. */
void agfxEzEndFrame(agfxEzContext* context);
/* As agfxEzEndFrame, but also waits for the frame and copies out the back buffer, in its own format and tightly packed
 * from the top row. False if there is no picture; the frame ends either way. */
agfxBool agfxEzEndFrameWithScreenshot(agfxEzContext* context, void* texels, uint64_t size);

/* ---- Buffers and textures ----
 * They may be made at any time, even inside a pass. The data is copied during the call, and is in place for the open
 * frame and for all that is submitted to the context's queue later. With no data, contents are undefined. */

/* How to make a buffer. */
typedef struct agfxEzBufferInfo {
    const char* name;
    const void* data; /* `size` bytes, or NULL. */
    uint64_t size;
    uint64_t stride;       /* As an index buffer: 2 means 16-bit indices, anything else 32-bit. */
    agfxBufferUsage usage; /* 0: SHADER_READ. */
    agfxBufferMemoryType memoryType;
} agfxEzBufferInfo;

/* A buffer with the views that its usage allows; the other handles are 0. All zeros on failure. */
typedef struct agfxEzBuffer {
    agfxBuffer* buffer;
    uint32_t handle;         /* A read-only RAW view, with SHADER_READ or SHADER_WRITE. */
    uint32_t writeHandle;    /* A writeable RAW view, with SHADER_WRITE. */
    uint32_t constantHandle; /* A CONSTANT view, with CONSTANT. */
    agfxBufferView *view, *writeView, *constantView;
} agfxEzBuffer;

/* Makes and fills a buffer. */
agfxEzBuffer agfxEzCreateBuffer(agfxEzContext* context, const agfxEzBufferInfo* info);
/* Destroys a buffer with its views, and zeroes the struct. */
void agfxEzDestroyBuffer(agfxEzContext* context, agfxEzBuffer* buffer);

/* How to make a texture. */
typedef struct agfxEzTextureInfo {
    const char* name;
    const void* data;  /* Tightly packed: every layer of mip 0, then of mip 1, and so on. Or NULL. */
    uint64_t dataSize; /* Exactly what that takes, in bytes. */
    uint32_t width, height;
    uint32_t depthOrArrayLayers; /* 0: one, or six for a cube. */
    uint32_t mipLevels;          /* AGFX_SUBRESOURCE_ALL_MIPS: down to one texel. 0: that with generateMips, else 1. */
    agfxTextureType type;        /* 0: 1D if height is 0, 2D_ARRAY if there are several layers, else 2D. */
    agfxTextureFormat format;    /* 0: RGBA8_UNORM. */
    agfxTextureUsage usage;      /* 0: SAMPLED. */
    agfxBool generateMips;       /* The data is mip 0 alone. Adds the usages that agfxEzGenerateMips needs. */
} agfxEzTextureInfo;

/* A texture with the views that its usage allows; the others are zero. All zeros on failure. */
typedef struct agfxEzTexture {
    agfxTexture* texture;
    uint32_t handle;                /* All of it, with SAMPLED. */
    uint32_t writeHandle;           /* Mip 0, with STORAGE. */
    agfxRenderTarget* renderTarget; /* Mip 0 of layer 0, if `usage` asked for an attachment. */
    agfxTextureView *view, *writeView;
} agfxEzTexture;

/* Makes and fills a texture. */
agfxEzTexture agfxEzCreateTexture(agfxEzContext* context, const agfxEzTextureInfo* info);
/* Destroys a texture with its views and render target, and zeroes the struct. */
void agfxEzDestroyTexture(agfxEzContext* context, agfxEzTexture* texture);

/* Records, between passes, the filtering of mip 0 into the other mips of a texture with SAMPLED and COLOR_ATTACHMENT
 * usage. It places the barriers that explicit mode needs, before and after too. False if it could not. */
agfxBool agfxEzGenerateMips(agfxEzContext* context, agfxCommandBuffer* commands, agfxTexture* texture);

/* Optional: lets the creations that follow share submissions, which is faster for many small ones. Their data is then
 * in place only after agfxEzEndUploads or the end of a frame. */
void agfxEzBeginUploads(agfxEzContext* context);
/* Submits the batch. False if some of its data did not reach the GPU: its resources must then be made again. */
agfxBool agfxEzEndUploads(agfxEzContext* context);

#ifdef __cplusplus
}
#endif

#endif
