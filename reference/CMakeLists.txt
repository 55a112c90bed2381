tileref_library(reference)
target_link_libraries(tileref_reference PUBLIC tileref::prepare)
