tileref_tests(scene
  SOURCES image_test.cpp layers_test.cpp scene_file_test.cpp schema_test.cpp
  LIBRARIES test_support PkgConfig::tileref_codecs ZLIB::ZLIB
)
include(maps.cmake)
