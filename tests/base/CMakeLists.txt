tileref_tests(base LIBRARIES tileref::base)
