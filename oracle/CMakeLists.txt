tileref_library(oracle diff.cpp heap.cpp)
tileref_embed(tileref_oracle
  scene/include/tileref/scene/records.glsl reference/tile.glsl oracle/heap.glsl)
target_link_libraries(tileref_oracle PUBLIC tileref::raster tileref::reference PRIVATE fmt::fmt)

if(TILEREF_GL)
  add_subdirectory(gpu)
endif()
