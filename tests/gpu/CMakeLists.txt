tileref_tests(gpu LIBRARIES test_support TBB::tbb)
