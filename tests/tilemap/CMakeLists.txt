tileref_tests(tilemap
  SOURCES ../support/allocations.cpp
  LIBRARIES tileref::tilemap nlohmann_json::nlohmann_json
)
target_compile_definitions(tilemap_tests PRIVATE TILEREF_COMPILER="${CMAKE_CXX_COMPILER}")

# The C++ of docs/grids.md as grids_page.inc: its blocks in order, which continue one another.
set(page ${PROJECT_SOURCE_DIR}/docs/grids.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
set(code "")
while(text MATCHES "```cpp\n([^`]*)```(.*)")
  string(APPEND code "${CMAKE_MATCH_1}")
  set(text "${CMAKE_MATCH_2}")
endwhile()
file(CONFIGURE OUTPUT grids_page.inc CONTENT "@code@" @ONLY)
target_include_directories(tilemap_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
