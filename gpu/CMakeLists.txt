# The shaders that draw from a heap. The build runs them through glslang and SPIRV-Cross, if it can.
add_library(tileref_heap_shader OBJECT heap_shader.cpp)
tileref_compile_options(tileref_heap_shader)
set_target_properties(tileref_heap_shader PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tileref_heap_shader PUBLIC .)
target_link_libraries(tileref_heap_shader PRIVATE fmt::fmt)
tileref_embed(tileref_heap_shader prepare/include/tileref/prepare/records.glsl prepare/blend.glsl
  reference/tile.glsl gpu/heap.glsl gpu/hosts/fragment.glsl gpu/hosts/compute.glsl)

if(TILEREF_CAN_TRANSLATE)
  tileref_program(tileref_print_compute_shader export/print_compute_shader.cpp)
  target_link_libraries(tileref_print_compute_shader PRIVATE tileref_heap_shader fmt::fmt)
  set(printer tileref_print_compute_shader)
  set(print ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tileref_print_compute_shader>)
  set(glslang ${TILEREF_GLSLANG})
endif()
set(translate ${CMAKE_CURRENT_SOURCE_DIR}/export/translate.cmake)
add_custom_command(OUTPUT translations.cpp
  COMMAND ${CMAKE_COMMAND} "-DPRINT=${print}" -DGLSLANG=${glslang}
          -DSPIRV_CROSS=${TILEREF_SPIRV_CROSS} -P ${translate}
  DEPENDS ${printer} ${translate}
  VERBATIM)

# Heaps and exports need no GPU library, so they are apart from the back ends.
tileref_library(export heap.cpp export/export.cpp export/wgsl.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/translations.cpp $<TARGET_OBJECTS:tileref_heap_shader>)
tileref_embed(tileref_export gpu/hosts/compute.wgsl)
target_link_libraries(tileref_export
  PUBLIC tileref::raster
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
# These run once, on little data, and take several times as long to compile when optimised.
set_source_files_properties(heap_shader.cpp export/export.cpp export/wgsl.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

if(NOT TILEREF_GL AND NOT TILEREF_VULKAN)
  return()
endif()
tileref_library(gpu backends/float_batches.cpp)
tileref_embed(tileref_gpu gpu/backends/tile_float.glsl)
target_link_libraries(tileref_gpu PUBLIC tileref::export)

if(TILEREF_GL)
  target_sources(tileref_gpu PRIVATE
    backends/gl_context.cpp backends/gl_exact.cpp backends/gl_float.cpp)
  target_link_libraries(tileref_gpu PRIVATE PkgConfig::tileref_epoxy)
endif()

if(TILEREF_VULKAN)
  target_sources(tileref_gpu PRIVATE backends/vulkan_exact.cpp backends/vulkan_float.cpp)
  target_link_libraries(tileref_gpu PRIVATE
    PkgConfig::tileref_vulkan glslang::SPIRV glslang::glslang-default-resource-limits)
endif()
