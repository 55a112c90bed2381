tileref_tests(prepare LIBRARIES test_support)
