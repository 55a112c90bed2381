find_path(TILEREF_STB_INCLUDE_DIR stb_rect_pack.h PATH_SUFFIXES stb REQUIRED)

tileref_library(tilemap)
target_include_directories(tileref_tilemap SYSTEM PRIVATE ${TILEREF_STB_INCLUDE_DIR})
target_link_libraries(tileref_tilemap
  PUBLIC tileref::base
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::tileref_regex PkgConfig::tileref_zstd
          pugixml::pugixml ZLIB::ZLIB)
