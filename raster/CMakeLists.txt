tileref_library(raster kernel.cpp rasterizer.cpp)
target_link_libraries(tileref_raster PUBLIC tileref::scene PRIVATE fmt::fmt hwy::hwy TBB::tbb)
