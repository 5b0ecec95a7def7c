# Only headers are needed to build: the Vulkan loader is opened at run time.
find_path(AGFX_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

add_library(agfx_vulkan OBJECT
    adapter.c backend.c barrier.c capabilities.c descriptors.c encode.c formats.c heaps.c instance.c native.c pipeline.c
    present.c queries.c recording.c resources.c rewrite.c semaphores.c shader_features.c shader_needs.c structures.c
    submit.c surface.c watch.c)
if(WIN32)
    target_sources(agfx_vulkan PRIVATE win32.c)
else()
    target_sources(agfx_vulkan PRIVATE linux.c wayland.c)
endif()
target_include_directories(agfx_vulkan SYSTEM PRIVATE ${AGFX_VULKAN_INCLUDE_DIR})
