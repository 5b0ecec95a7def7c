agfx_add_test(core_suballocator SOURCES suballocator_test.c LIBRARIES agfx::static)
agfx_add_test(core_alias_uses SOURCES alias_uses_test.c LIBRARIES agfx::static)
add_test(NAME core_documented_ids
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/documented_ids.sh ${PROJECT_SOURCE_DIR}/src/core/diagnostics.h
                 ${PROJECT_SOURCE_DIR}/docs/diagnostics.md)
add_test(NAME core_shaders_match_their_sources
         COMMAND ${PROJECT_SOURCE_DIR}/scripts/compile_shaders.sh --check $<TARGET_FILE:agfx_shader_cli>)
