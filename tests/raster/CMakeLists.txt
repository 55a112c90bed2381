tileref_tests(raster
  SOURCES rasterizer_test.cpp
  LIBRARIES test_support TBB::tbb
)
