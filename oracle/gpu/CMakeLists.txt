tileref_library(gpu gl_context.cpp gl_exact.cpp gl_float.cpp float_batches.cpp)
tileref_embed(tileref_gpu oracle/gpu/tile_float.glsl)
target_link_libraries(tileref_gpu PUBLIC tileref::oracle PRIVATE fmt::fmt PkgConfig::tileref_epoxy)
