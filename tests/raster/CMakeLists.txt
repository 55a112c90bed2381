tileref_tests(raster SOURCES ../support/allocations.cpp LIBRARIES test_support TBB::tbb)
