find_package(benchmark REQUIRED)
tileref_program(tilemap_bench ${CMAKE_CURRENT_LIST_DIR}/tilemap_bench.cpp)
target_link_libraries(tilemap_bench PRIVATE tileref::tilemap benchmark::benchmark_main)
