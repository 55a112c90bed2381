tileref_tests(raster
  SOURCES output_test.cpp rasterizer_test.cpp
  LIBRARIES test_support TBB::tbb
)
