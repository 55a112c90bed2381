tileref_tests(tilemap
  SOURCES files_test.cpp
  LIBRARIES tileref::tilemap
)
