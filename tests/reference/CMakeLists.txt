tileref_tests(reference LIBRARIES test_support)
