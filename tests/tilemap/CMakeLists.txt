tileref_tests(tilemap
  SOURCES ../support/allocations.cpp collision_test.cpp files_test.cpp formats_test.cpp grid_test.cpp
  LIBRARIES tileref::tilemap
)
target_compile_definitions(tilemap_tests PRIVATE TILEREF_COMPILER="${CMAKE_CXX_COMPILER}")
