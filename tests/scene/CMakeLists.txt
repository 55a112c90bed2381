tileref_tests(scene
  SOURCES image_test.cpp layers_test.cpp scene_file_test.cpp
  LIBRARIES test_support PkgConfig::tileref_codecs
)
tileref_tests(map
  SOURCES map_peers_test.cpp maps_test.cpp
  LIBRARIES test_support pugixml::pugixml
)
