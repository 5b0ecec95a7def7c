# The other folders' programs on the least device that the library accepts, as layer/profile.h describes it.
add_library(profile_layer MODULE layer/features.c layer/layer.c layer/limits.c layer/memory.c layer/queues.c
                                 ../layer/chain.c)
target_include_directories(profile_layer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(profile_layer SYSTEM PRIVATE ${AGFX_VULKAN_INCLUDE_DIR})
set_target_properties(profile_layer PROPERTIES C_VISIBILITY_PRESET hidden)
file(GENERATE OUTPUT vulkan/explicit_layer.d/profile.json INPUT layer/manifest.json.in)

foreach(name descriptors least)
    add_executable(profile_${name} ${name}.c)
    target_link_libraries(profile_${name} PRIVATE agfx_api_kit)
    add_dependencies(profile_${name} profile_layer)
endforeach()
agfx_embed_shader(profile_least large_group_comp shaders/needs.comp TARGETS spirv FLAGS -DGROUP_SIDE=16 -DCONVERT=uint)
agfx_embed_shader(profile_least doubles_comp shaders/needs.comp TARGETS spirv FLAGS -DGROUP_SIDE=1 -DCONVERT=double)
agfx_embed_shader(profile_least subgroups_comp shaders/needs.comp TARGETS spirv
                  FLAGS -DGROUP_SIDE=1 -DCONVERT=subgroupAdd)
agfx_embed_shader(profile_least elect_vert shaders/elect.vert TARGETS spirv)
agfx_embed_spirv(profile_least read_writeable_frag shaders/read_writeable.frag)

find_program(AGFX_SPIRV_AS spirv-as REQUIRED)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/two_stages.spvasm)
add_custom_command(OUTPUT two_stages.spv COMMAND ${AGFX_SPIRV_AS} --target-env spv1.0 -o two_stages.spv ${source}
                   DEPENDS ${source} VERBATIM)
target_sources(profile_descriptors PRIVATE two_stages.spv)
target_compile_definitions(profile_descriptors PRIVATE TWO_STAGES="${CMAKE_CURRENT_BINARY_DIR}/two_stages.spv")

# add_profile_tests(KEEPS PROGRAM...) runs each program on a device that keeps those things. The loader finds the
# manifest among the user's layers, and naming both layers puts validation above ours.
function(add_profile_tests keeps)
    set(environment XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR} AGFX_PROFILE_KEEPS=${keeps} AGFX_RANDOM_PROGRAMS=20
                    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_AGFX_profile AGFX_SYNC= AGFX_LAYOUTS=
                    VK_LOADER_DRIVERS_SELECT=*lvp*) # The layer counts on lavapipe's one type of memory.
    foreach(program ${ARGN})
        add_test(NAME profile.${keeps}.${program} COMMAND ${program})
        set_tests_properties(profile.${keeps}.${program} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
    endforeach()
endfunction()

add_profile_tests(nothing profile_descriptors profile_least)
add_profile_tests(uniforms profile_descriptors)
add_profile_tests(mutable,few-uniforms profile_descriptors)
if(AGFX_SANITIZE)
    return()
endif()

# Of those left out, api_device expects the default heap whole, and api_debug_names needs the validation layer off.
set(api alias_barriers aliases bad_commands bad_objects buffers capabilities copies declared_uses exhaustion
        explicit_mode formats hardware_queues hazards heaps lifetimes memory_exhaustion multisampling offscreen
        pipeline_caches queues raster real_accesses samplers shader_extensions states statistics stencil textures
        threads transients)
list(TRANSFORM api PREPEND api_)
add_profile_tests(graphics ${api} ez_bad_input ez_constants ez_frames ez_mips ez_resources)
add_profile_tests(graphics,uniforms ez_constants)
set(features bad_input bad_structures barriers indirect meshes queries structures)
list(TRANSFORM features PREPEND features_)
add_profile_tests(graphics,gpu-work ${features} test_random)
add_profile_tests(graphics,gpu-work,nvidia test_random)
