tileref_helper_library(workloads workloads.cpp workload_sheets.cpp)
target_link_libraries(workloads PUBLIC tileref::scene)

if(TILEREF_GL)
  tileref_program(render_bench render_bench.cpp)
  target_link_libraries(render_bench PRIVATE workloads tileref::gpu benchmark::benchmark fmt::fmt)
endif()

tileref_program(tilemap_bench tilemap_bench.cpp)
target_link_libraries(tilemap_bench PRIVATE tileref::tilemap benchmark::benchmark_main)
