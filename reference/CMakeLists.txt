tileref_library(reference reference.cpp)
target_link_libraries(tileref_reference PUBLIC tileref::scene)
