tileref_library(raster bin_drawer.cpp content_edges.cpp
  frame_plan.cpp kernel.cpp pyramid.cpp rasterizer.cpp stream.cpp)
target_link_libraries(tileref_raster PUBLIC tileref::scene PRIVATE fmt::fmt hwy::hwy TBB::tbb)
