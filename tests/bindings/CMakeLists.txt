tileref_tests(capi LIBRARIES tileref::capi tileref::raster)
