tileref_library(raster)
target_link_libraries(tileref_raster
  PUBLIC tileref::prepare
  PRIVATE tileref::reference hwy::hwy TBB::tbb)
