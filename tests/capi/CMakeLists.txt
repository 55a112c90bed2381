tileref_tests(capi SOURCES capi_test.cpp LIBRARIES tileref::capi tileref::raster)
