# The shaders that draw from a heap, and their translations. Included by the folder above.
add_library(tileref_heap_shader OBJECT heap_shader.cpp)
tileref_compile_options(tileref_heap_shader)
set_target_properties(tileref_heap_shader PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tileref_heap_shader PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tileref_heap_shader PRIVATE fmt::fmt)
tileref_embed(tileref_heap_shader scene/include/tileref/scene/records.glsl scene/blend.glsl
  reference/tile.glsl oracle/heap.glsl oracle/hosts/fragment.glsl oracle/hosts/compute.glsl)

if(TILEREF_CAN_TRANSLATE)
  tileref_program(tileref_print_compute_shader export/print_compute_shader.cpp)
  target_link_libraries(tileref_print_compute_shader PRIVATE tileref_heap_shader fmt::fmt)
  set(printer tileref_print_compute_shader)
  set(print ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tileref_print_compute_shader>)
  set(glslang ${TILEREF_GLSLANG})
endif()
add_custom_command(OUTPUT translations.cpp
  COMMAND ${CMAKE_COMMAND} "-DPRINT=${print}" -DGLSLANG=${glslang}
          -DSPIRV_CROSS=${TILEREF_SPIRV_CROSS} -P ${CMAKE_CURRENT_LIST_DIR}/translate.cmake
  DEPENDS ${printer} ${CMAKE_CURRENT_LIST_DIR}/translate.cmake
  VERBATIM)

target_sources(tileref_oracle PRIVATE $<TARGET_OBJECTS:tileref_heap_shader>
  export/export.cpp export/wgsl.cpp ${CMAKE_CURRENT_BINARY_DIR}/translations.cpp)
tileref_embed(tileref_oracle oracle/hosts/compute.wgsl)
set_source_files_properties(heap_shader.cpp export/export.cpp export/wgsl.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
