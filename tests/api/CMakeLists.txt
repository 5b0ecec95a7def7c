# The behaviour of the public API.

# embed_shaders(TARGET FILE...) embeds shaders/NAME.STAGE as NAME_STAGE.
function(embed_shaders target)
    foreach(file ${ARGN})
        string(REPLACE . _ name ${file})
        agfx_embed_shader(${target} ${name} shaders/${file})
    endforeach()
endfunction()

add_library(agfx_api_kit STATIC kit/back_buffer.c kit/blocks.c kit/frame.c kit/picture.c kit/probes.c kit/rejection.c
                                kit/texels.c kit/words.c)
target_link_libraries(agfx_api_kit PUBLIC agfx_test_support)
embed_shaders(agfx_api_kit fill.comp invert.comp step.comp step_in_place.comp pull.vert rect.vert add.frag color.frag
              difference.frag load_words.frag store_words.frag targets.frag)
agfx_embed_shader(agfx_api_kit compare_comp shaders/sample.comp FLAGS -DSHAPE=2D -DCOMPARE)
agfx_embed_shader(agfx_api_kit step_loaded_source_comp shaders/step.comp FLAGS -DLOADED_SOURCE)
agfx_embed_shader(agfx_api_kit step_loaded_target_comp shaders/step.comp FLAGS -DLOADED_TARGET)
foreach(type texture2D itexture2D utexture2D texture2DMS utexture2DMS)
    agfx_embed_shader(agfx_api_kit fetch_${type}_comp shaders/fetch.comp FLAGS -DTEXTURE=${type})
endforeach()
foreach(sign i u)
    agfx_embed_shader(agfx_api_kit color_${sign}_frag shaders/color.frag FLAGS -DVECTOR=${sign}vec4)
    agfx_embed_shader(agfx_api_kit store_${sign}2D_comp shaders/store.comp
                      FLAGS -DVECTOR=${sign}vec4 -DIMAGE=${sign}image2D -DCOORDINATES=xy)
endforeach()
set(shapes 1D 2D 2DArray 3D Cube CubeArray)
set(swizzles x xy xyz xyz xyz xyzw)
foreach(shape swizzle IN ZIP_LISTS shapes swizzles)
    set(coordinates -DCOORDINATES=${swizzle})
    agfx_embed_shader(agfx_api_kit sample_${shape}_comp shaders/sample.comp FLAGS -DSHAPE=${shape} ${coordinates})
    if(NOT shape MATCHES Cube)
        agfx_embed_shader(agfx_api_kit store_${shape}_comp shaders/store.comp FLAGS -DIMAGE=image${shape} ${coordinates})
    endif()
endforeach()

# An empty AGFX_SYNC leaves the mode to the test.
set(general AGFX_LAYOUTS=general AGFX_SYNC=)
set(optimal AGFX_LAYOUTS=optimal AGFX_SYNC=)
set(serial AGFX_LAYOUTS=general AGFX_SYNC=serial)
set(shuffled AGFX_LAYOUTS=optimal AGFX_SYNC=shuffled:1)

function(add_configured_test program configuration environment)
    # Direct3D 12 has no general layout and always three queues, so these would repeat "optimal" and "separate".
    if(WIN32 AND configuration MATCHES "^(general|native)$")
        return()
    endif()
    # The slow builds leave serial mode to the random programs.
    if(configuration STREQUAL "serial" AND (AGFX_SANITIZE OR CMAKE_CROSSCOMPILING))
        return()
    endif()
    agfx_register_test(${program}.${configuration} ${program} ${environment})
endfunction()

# add_api_test(NAME CONFIGURATION...) builds NAME.c and runs it once for each CONFIGURATION,
# which names a list of environment variables.
function(add_api_test name)
    add_executable(api_${name} ${name}.c)
    target_link_libraries(api_${name} PRIVATE agfx_api_kit)
    foreach(configuration ${ARGN})
        add_configured_test(api_${name} ${configuration} "${${configuration}}")
    endforeach()
endfunction()

# These check results alone, which no mode may change.
foreach(name buffers copies formats lifetimes offscreen queues raster samplers states textures)
    add_api_test(${name} general optimal serial shuffled)
endforeach()
foreach(name declared_uses explicit_mode hazards multisampling statistics stencil)
    add_api_test(${name} general optimal)
endforeach()
foreach(name bad_commands bad_objects capabilities device exhaustion null_arguments threads)
    add_api_test(${name} optimal)
endforeach()

agfx_embed_spirv(api_bad_objects own_bindings_comp shaders/own_bindings.comp)
embed_shaders(api_buffers copy_constants.comp echo.comp measure.comp)
embed_shaders(api_explicit_mode gather.comp)
embed_shaders(api_hazards optional_step.frag)
embed_shaders(api_samplers stretch.frag)
embed_shaders(api_states decimate.comp)
agfx_embed_shader(api_declared_uses add_loaded_source_frag shaders/add.frag FLAGS -DLOADED_SOURCE)

enable_language(CXX)
# add_header_test(NAME LIBRARY...) builds NAME.c as C and as C++.
function(add_header_test name)
    configure_file(${name}.c ${name}.cpp COPYONLY)
    agfx_add_test(api_${name}_c SOURCES ${name}.c LIBRARIES agfx::agfx ${ARGN})
    agfx_add_test(api_${name}_cxx SOURCES ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp LIBRARIES agfx::agfx ${ARGN})
    # Two of the project's warnings exist only for C.
    get_target_property(cxx_options api_${name}_cxx COMPILE_OPTIONS)
    list(FILTER cxx_options EXCLUDE REGEX "-prototypes$")
    set_target_properties(api_${name}_cxx PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF COMPILE_OPTIONS "${cxx_options}")
endfunction()
add_header_test(header)

# The rest is built on Vulkan's headers.
if(NOT AGFX_BACKEND_VULKAN)
    return()
endif()
add_api_test(native general optimal)
add_api_test(debug_names optimal)
add_api_test(driver_faults general)
add_api_test(pipeline_caches optimal)

add_api_test(shader_extensions optimal)
agfx_embed_spirv(api_shader_extensions add_float_comp shaders/add_float.comp)
agfx_embed_spirv(api_shader_extensions least_of_three_comp shaders/named_extension.comp)
agfx_embed_spirv(api_shader_extensions derivatives_comp shaders/named_extension.comp FLAGS -DDERIVATIVES)
agfx_embed_spirv(api_shader_extensions shading_rate_frag shaders/built_in.frag FLAGS -DVALUE=gl_ShadingRateEXT)
agfx_embed_spirv(api_shader_extensions barycentrics_frag shaders/built_in.frag
                 FLAGS -DVALUE=gl_BaryCoordEXT.x+gl_BaryCoordEXT.y+gl_BaryCoordEXT.z)

# Bare and unoptimised, so that calls and unused loads stay.
add_api_test(real_accesses general optimal)
foreach(stage comp frag)
    agfx_embed_spirv(api_real_accesses touch_${stage} shaders/touch.glsl FLAGS -S ${stage} -DSTAGE_${stage})
    agfx_embed_spirv(api_real_accesses touch_loaded_${stage} shaders/touch.glsl FLAGS -S ${stage} -DSTAGE_${stage} -DLOADED)
endforeach()
embed_shaders(api_real_accesses branches.comp fetch_first.comp)
agfx_embed_shader(api_real_accesses fetch_first_loaded_comp shaders/fetch_first.comp FLAGS -DLOADED)
agfx_embed_spirv(api_real_accesses add_float_comp shaders/add_float.comp)
agfx_embed_spirv(api_real_accesses fields_comp shaders/fields.comp)
agfx_embed_spirv(api_real_accesses add_loaded_frag shaders/add.frag FLAGS -DLOADED_SOURCE)
agfx_embed_spirv(api_real_accesses in_place_comp shaders/step_in_place.comp)
find_program(AGFX_SPIRV_AS spirv-as REQUIRED)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/passed_pointers.spvasm)
add_custom_command(OUTPUT passed_pointers.spv DEPENDS ${source} VERBATIM
                   COMMAND ${AGFX_SPIRV_AS} --target-env vulkan1.1 -o passed_pointers.spv ${source})
target_sources(api_real_accesses PRIVATE passed_pointers.spv)
target_compile_definitions(api_real_accesses PRIVATE ASSEMBLED="${CMAKE_CURRENT_BINARY_DIR}")

find_package(Vulkan REQUIRED)
target_link_libraries(api_native PRIVATE Vulkan::Vulkan)
# A linked loader reads its settings before the fixture can make this one.
if(LINUX)
    set_property(TEST api_native.general api_native.optimal APPEND
                 PROPERTY ENVIRONMENT VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1)
endif()

add_library(api_spy OBJECT kit/spy.c)
target_link_libraries(api_spy PRIVATE agfx_test_support Vulkan::Headers)
target_include_directories(api_spy PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(api_spy INTERFACE LINKER:--wrap=agfx_library_function)
target_link_libraries(api_debug_names PRIVATE api_spy)
target_link_libraries(api_pipeline_caches PRIVATE api_spy)
target_link_libraries(api_driver_faults PRIVATE api_spy)

# The loader is given a driver whose two devices both fall short.
add_library(api_poor_driver MODULE poor_driver.c)
target_include_directories(api_poor_driver SYSTEM PRIVATE ${AGFX_VULKAN_INCLUDE_DIR})
set(manifest ${CMAKE_CURRENT_BINARY_DIR}/poor_driver.json)
file(GENERATE OUTPUT ${manifest} CONTENT [[
{"file_format_version": "1.0.0", "ICD": {"library_path": "$<TARGET_FILE:api_poor_driver>", "api_version": "1.3.0"}}
]])
set(poor_driver VK_DRIVER_FILES=${manifest})
add_api_test(missing_features poor_driver)
add_dependencies(api_missing_features api_poor_driver)

add_header_test(native_header Vulkan::Headers)
target_compile_definitions(api_native_header_c PRIVATE AGFX_NATIVE_NO_INCLUDES)
