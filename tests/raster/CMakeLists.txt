tileref_tests(raster
  SOURCES ../support/allocations.cpp blit_test.cpp output_test.cpp rasterizer_test.cpp
  LIBRARIES test_support TBB::tbb
)
