// The only ways to skip a case. Each prints its reason, which scripts/count_cases.awk counts.
#ifndef AGFX_TESTS_SUPPORT_SKIPS_H
#define AGFX_TESTS_SUPPORT_SKIPS_H

#include <agfx/agfx.h>
#include <stdbool.h>

// That of a device whose create info names none.
agfxBackend backend_under_test(void);

static inline bool on_d3d12(void) { return backend_under_test() == AGFX_BACKEND_D3D12; }
static inline bool on_metal(void) { return backend_under_test() == AGFX_BACKEND_METAL4; }

// `present` must come from what the device reports.
void require_capability(bool present, const char* capability);

// For a case about one API's own objects, messages or drivers.
void only_on(agfxBackend backend);

// For a case that has no meaning in some of the configurations that its program runs in.
void only_if_configured(bool configured, const char* configuration);

// Only on Vulkan do shaders log what they really access.
static inline bool has_access_logs(void) { return backend_under_test() == AGFX_BACKEND_VULKAN; }
void only_with_access_logs(void);

// Wine's quick devices copy descriptors as commands are recorded, and only so many. A program with a case that needs
// more is run with Wine's defaults too, by tests/windows.
void only_with_real_descriptor_heaps(void);

// What Direct3D 12 under Wine gets wrong with no capability to say so. docs/windows.md lists them.
typedef enum WineDefect {
    WINE_HAS_STENCIL_ONLY_IN_ATTACHMENTS,
    WINE_WRAPS_32_BIT_CLEARS, // Past the end of a signed integer's range.
    WINE_LACKS_1D_VIEWS       // Render targets and array views are all of the first mip and layer.
} WineDefect;

bool has_wine_defect(WineDefect defect);

#endif
