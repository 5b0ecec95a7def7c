find_path(AGFX_SPIRV_INCLUDE_DIR spirv/unified1/spirv.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(. ${PROJECT_SOURCE_DIR}/include)
include_directories(SYSTEM ${AGFX_SPIRV_INCLUDE_DIR})
if(NOT WIN32 AND NOT APPLE)
    add_compile_options(-fno-semantic-interposition)
endif()

add_library(agfx_base OBJECT base/allocator.c base/array.c)

add_subdirectory(reflect)
add_subdirectory(bundle)
add_subdirectory(sync)
add_subdirectory(ez)
if(AGFX_BUILD_SHADER_COMPILER)
    add_subdirectory(shader)
endif()
add_subdirectory(imgui)

add_library(agfx_core OBJECT
    core/access_log.c core/alias_uses.c core/audited.c core/placements.c core/traced_levels.c
    core/accesses.c core/aliasing.c core/back_buffers.c core/backends.c core/barriers.c core/buffer.c
    core/command_buffer.c core/shader_module.c
    core/compute_pass.c core/copy.c core/device.c core/diagnostics.c core/draw.c core/dump.c core/fence.c
    core/formats.c core/frame.c core/frame_file.c core/handles.c core/heap.c core/indirect.c core/lifetime.c core/memory.c
    core/missing_barriers.c core/pipeline.c core/pipeline_cache.c core/query.c core/queue.c core/recording.c core/render_pass.c
    core/resource.c core/screenshot.c core/spares.c core/structure.c core/structure_build.c core/suballocator.c
    core/submit.c core/swap_chain.c core/texture.c core/transient.c core/upload.c core/views.c
    core/platform_$<IF:$<PLATFORM_ID:Windows>,win32,posix>.c)

# The functions of agfx_native.h that each backend defines.
set(vulkan_getters Vk)
set(d3d12_getters D3D12 DXGI)
set(metal4_getters MTL CAMetal)
foreach(backend vulkan d3d12 metal4)
    string(TOUPPER ${backend} name)
    if(AGFX_BACKEND_${name} AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/backend/${backend}/CMakeLists.txt)
        add_subdirectory(backend/${backend})
        list(APPEND built_backends ${backend})
        set_property(SOURCE core/backends.c APPEND PROPERTY COMPILE_DEFINITIONS AGFX_HAS_${name})
    else()
        list(APPEND absent_getters ${${backend}_getters})
    endif()
endforeach()
list(TRANSFORM absent_getters PREPEND agfxNativeGet)

if(NOT WIN32)
    set(system_libraries Threads::Threads ${CMAKE_DL_LIBS})
    set(system_flags -pthread -ldl)
endif()

agfx_add_library(agfx
    DESCRIPTION ${PROJECT_DESCRIPTION}
    PARTS base reflect bundle sync core ${built_backends} ez
    HEADERS agfx/agfx.h agfx/agfx_ez.h agfx/agfx_native.h
    ABSENT ${absent_getters}
    SHARED agfx agfx
    STATIC agfx_static static
    LINK ${system_libraries}
    STATIC_FLAGS ${system_flags})
