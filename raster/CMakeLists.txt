tileref_library(raster kernel.cpp pyramid.cpp rasterizer.cpp stream.cpp)
target_link_libraries(tileref_raster PUBLIC tileref::scene PRIVATE fmt::fmt hwy::hwy TBB::tbb)
