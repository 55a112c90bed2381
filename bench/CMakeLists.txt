tileref_helper_library(workloads frozen_scenes.cpp game_scenes.cpp mutants.cpp random_scene.cpp
  sprite_frames.cpp workloads.cpp workload_sheets.cpp)
target_link_libraries(workloads PUBLIC tileref::scene PRIVATE tileref::raster fmt::fmt)

if(TILEREF_GL)
  tileref_program(render_bench render_bench.cpp)
  target_link_libraries(render_bench PRIVATE
    workloads tileref::gpu CLI11::CLI11 benchmark::benchmark fmt::fmt TBB::tbb)
  find_package(blend2d QUIET)
  target_link_libraries(render_bench PRIVATE $<TARGET_NAME_IF_EXISTS:blend2d::blend2d>)
  target_compile_definitions(render_bench PRIVATE TILEREF_VULKAN=$<BOOL:${TILEREF_VULKAN}>
    TILEREF_BLEND2D=$<BOOL:${blend2d_FOUND}>)
endif()

pkg_check_modules(pixman QUIET IMPORTED_TARGET pixman-1)
if(pixman_FOUND)
  tileref_program(scaling_bench scaling_bench.cpp)
  target_link_libraries(scaling_bench PRIVATE
    workloads tileref::raster PkgConfig::pixman benchmark::benchmark fmt::fmt TBB::tbb)
endif()

if(TARGET tileref)
  tileref_program(sweep_bench sweep_bench.cpp)
  target_link_libraries(sweep_bench PRIVATE workloads tileref::capi tileref::raster fmt::fmt)
  target_compile_definitions(sweep_bench PRIVATE TILEREF_PROGRAM="$<TARGET_FILE:tileref>")
  # It only times others.
  set_source_files_properties(sweep_bench.cpp PROPERTIES COMPILE_OPTIONS -O0)
  add_dependencies(sweep_bench tileref)
endif()

tileref_program(tilemap_bench tilemap_bench.cpp)
target_link_libraries(tilemap_bench PRIVATE tileref::tilemap benchmark::benchmark_main)

if(TILEREF_GL)
  tileref_helper_library(float_renderers faults.cpp plain_gl.cpp)
  tileref_embed(float_renderers bench/plain_gl.glsl)
  target_link_libraries(float_renderers PUBLIC tileref::gpu tileref::oracle PkgConfig::tileref_epoxy)
  tileref_program(check_bench check_bench.cpp)
  target_link_libraries(check_bench PRIVATE workloads tileref::gpu tileref::oracle benchmark::benchmark fmt::fmt)
  if(TILEREF_VULKAN)
    tileref_program(gpu_bench gpu_bench.cpp)
    target_link_libraries(gpu_bench PRIVATE workloads tileref::gpu benchmark::benchmark fmt::fmt)
  endif()
  tileref_program(fault_survey fault_survey.cpp)
  target_link_libraries(fault_survey PRIVATE float_renderers workloads fmt::fmt)
  target_compile_definitions(fault_survey PRIVATE TILEREF_VULKAN=$<BOOL:${TILEREF_VULKAN}>)
  # These spend their time in the driver, and compile several times faster unoptimised.
  set_source_files_properties(check_bench.cpp faults.cpp fault_survey.cpp gpu_bench.cpp plain_gl.cpp
    PROPERTIES COMPILE_OPTIONS -O0)
endif()
