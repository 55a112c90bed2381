tileref_library(tilemap
  files.cpp
)
target_link_libraries(tileref_tilemap PUBLIC glm::glm PRIVATE fmt::fmt)
