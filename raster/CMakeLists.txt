tileref_library(raster bin_drawer.cpp content_edges.cpp
  frame_plan.cpp kernel.cpp pyramid.cpp rasterizer.cpp stream.cpp)
# g++ 12 rewrites some loops' addresses as offsets from null, then takes those for dead ends and drops
# calls to the whole function.
target_compile_options(tileref_raster PRIVATE -fno-delete-null-pointer-checks)
target_link_libraries(tileref_raster PUBLIC tileref::scene PRIVATE fmt::fmt hwy::hwy TBB::tbb)
