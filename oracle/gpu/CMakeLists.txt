tileref_library(gpu float_batches.cpp)
tileref_embed(tileref_gpu oracle/gpu/tile_float.glsl)
target_link_libraries(tileref_gpu PUBLIC tileref::oracle PRIVATE fmt::fmt)

if(TILEREF_GL)
  target_sources(tileref_gpu PRIVATE gl_context.cpp gl_exact.cpp gl_float.cpp)
  target_link_libraries(tileref_gpu PRIVATE PkgConfig::tileref_epoxy)
endif()

if(TILEREF_VULKAN)
  target_sources(tileref_gpu PRIVATE vulkan_device.cpp vulkan_exact.cpp vulkan_float.cpp)
  target_link_libraries(tileref_gpu PRIVATE
    PkgConfig::tileref_vulkan glslang::SPIRV glslang::glslang-default-resource-limits)
endif()
