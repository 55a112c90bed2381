tileref_library(scene)
target_link_libraries(tileref_scene
  PUBLIC tileref::tilemap
  PRIVATE hwy::hwy nlohmann_json::nlohmann_json PkgConfig::tileref_codecs pugixml::pugixml TBB::tbb
    ZLIB::ZLIB)
install(FILES file/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tileref)
