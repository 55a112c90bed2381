tileref_library(oracle)
tileref_embed(tileref_oracle oracle/report/page.html)
target_link_libraries(tileref_oracle
  PUBLIC tileref::raster tileref::reference
  PRIVATE nlohmann_json::nlohmann_json TBB::tbb ZLIB::ZLIB)
# These run once, on little data, and take several times as long to compile when optimised.
set_source_files_properties(report/structured.cpp suite/captures.cpp suite/cases.cpp suite/write.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
