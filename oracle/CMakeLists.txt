tileref_library(oracle diff.cpp heap.cpp)
target_link_libraries(tileref_oracle PUBLIC tileref::raster tileref::reference PRIVATE fmt::fmt)

target_sources(tileref_oracle PRIVATE
  bounds/blender.cpp
  bounds/model.cpp
  bounds/sampler.cpp
  bounds/surface.cpp
  capture.cpp
  check/causes.cpp
  check/check.cpp
  check/judge.cpp
  explain.cpp
  golden.cpp
  report/html.cpp
  report/structured.cpp
  report/text.cpp
)
target_link_libraries(tileref_oracle PRIVATE nlohmann_json::nlohmann_json TBB::tbb ZLIB::ZLIB)
tileref_embed(tileref_oracle oracle/report/page.html)
set_source_files_properties(report/structured.cpp PROPERTIES COMPILE_OPTIONS -O0)

include(export/export.cmake)

if(TILEREF_GL OR TILEREF_VULKAN)
  add_subdirectory(gpu)
endif()

target_sources(tileref_oracle PRIVATE suite/captures.cpp suite/cases.cpp suite/sheets.cpp suite/write.cpp)
# These run once, on little data, and take several times as long to compile when optimised.
set_source_files_properties(suite/captures.cpp suite/cases.cpp suite/write.cpp PROPERTIES COMPILE_OPTIONS -O0)
