tileref_tests(map
  SOURCES map_peers_test.cpp maps_test.cpp
  LIBRARIES test_support pugixml::pugixml
)
