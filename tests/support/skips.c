#include "support/skips.h"

#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/system.h"

static const char* const BACKENDS[] = {
    [AGFX_BACKEND_VULKAN] = "vulkan", [AGFX_BACKEND_D3D12] = "d3d12", [AGFX_BACKEND_METAL4] = "metal4"};

static void skip_unless(bool runs, const char* kind, const char* reason) {
    if (runs) return;
    print_message("Skipped for %s: %s\n", kind, reason);
    skip();
}

agfxBackend backend_under_test(void) {
    const char* setting = getenv("AGFX_BACKEND");
    for (agfxBackend backend = AGFX_BACKEND_VULKAN; setting && backend < LENGTH(BACKENDS); backend++)
        if (strcmp(setting, BACKENDS[backend]) == 0) return backend;
#if defined(_WIN32)
    return AGFX_BACKEND_D3D12;
#elif defined(__APPLE__)
    return AGFX_BACKEND_METAL4;
#else
    return AGFX_BACKEND_VULKAN;
#endif
}

void require_capability(bool present, const char* capability) {
    skip_unless(present, "a missing capability", capability);
}

void only_on(agfxBackend backend) {
    skip_unless(backend_under_test() == backend, "another backend", BACKENDS[backend]);
}

void only_if_configured(bool configured, const char* configuration) {
    skip_unless(configured, "another configuration", configuration);
}

void only_with_access_logs(void) { only_if_configured(has_access_logs(), "shaders that log their accesses"); }

void only_with_real_descriptor_heaps(void) {
    const char* settings = getenv("VKD3D_CONFIG");
    bool are_virtual = backend_under_test() == AGFX_BACKEND_D3D12 && settings && strstr(settings, "virtual_heaps");
    only_if_configured(!are_virtual, "Wine's defaults");
}

bool has_wine_defect(WineDefect defect) {
    (void)defect;
    return backend_under_test() == AGFX_BACKEND_D3D12 && runs_under_wine();
}
