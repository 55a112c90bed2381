find_path(STB_INCLUDE_DIR stb_rect_pack.h PATH_SUFFIXES stb REQUIRED)

tileref_library(tilemap
  autotile.cpp
  collision/move.cpp
  collision/raycast.cpp
  collision/rules.cpp
  editing.cpp
  files.cpp
  formats/json.cpp
  formats/level.cpp
  formats/level_reader.cpp
  formats/level_writer.cpp
  formats/text_grid.cpp
  formats/tile_data.cpp
  grid.cpp
  merge.cpp
  sprites/atlas.cpp
  sprites/header.cpp
  sprites/ids.cpp
  terrain.cpp
)
target_include_directories(tileref_tilemap SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(tileref_tilemap
  PUBLIC glm::glm
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::tileref_zstd ZLIB::ZLIB
)
