find_path(TILEREF_STB_INCLUDE_DIR stb_rect_pack.h PATH_SUFFIXES stb REQUIRED)

tileref_library(tilemap
  autotile.cpp
  collision/move.cpp
  collision/raycast.cpp
  collision/rules.cpp
  editing.cpp
  files.cpp
  formats/file_finder.cpp
  formats/json.cpp
  formats/json_text.cpp
  formats/json_to_tmx.cpp
  formats/ldtk_reader.cpp
  formats/level.cpp
  formats/level_layers.cpp
  formats/level_properties.cpp
  formats/level_reader.cpp
  formats/level_tilesets.cpp
  formats/level_writer.cpp
  formats/map.cpp
  formats/map_budget.cpp
  formats/map_document.cpp
  formats/map_element.cpp
  formats/map_forms.cpp
  formats/map_geometry.cpp
  formats/map_paths.cpp
  formats/text_grid.cpp
  formats/tile_data.cpp
  formats/tiled_node.cpp
  formats/tiled_reader.cpp
  formats/tiled_world.cpp
  formats/tmx_to_json.cpp
  grid.cpp
  merge.cpp
  sprites/atlas.cpp
  sprites/header.cpp
  sprites/ids.cpp
  terrain.cpp
)
target_include_directories(tileref_tilemap SYSTEM PRIVATE ${TILEREF_STB_INCLUDE_DIR})
target_link_libraries(tileref_tilemap
  PUBLIC glm::glm
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::tileref_unicode PkgConfig::tileref_zstd
          pugixml::pugixml ZLIB::ZLIB
)
