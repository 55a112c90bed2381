tileref_library(prepare)
target_link_libraries(tileref_prepare PUBLIC tileref::scene PRIVATE TBB::tbb)
