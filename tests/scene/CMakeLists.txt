tileref_tests(scene
  LIBRARIES test_support PkgConfig::tileref_codecs pugixml::pugixml ZLIB::ZLIB)
add_dependencies(scene_tests tileref)

# Each C++ example of these pages becomes examples/<page>_<number>.inc, less its #include lines,
# which go to examples/includes.inc.
set(includes "")
set(total 0)
foreach(page IN ITEMS collision maps)
  set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  set(number 0)
  while(text MATCHES "```cpp\n((#include[^\n]*\n)*)([^`]*)```(.*)")
    string(APPEND includes "${CMAKE_MATCH_1}")
    set(code "${CMAKE_MATCH_3}")
    set(text "${CMAKE_MATCH_4}")
    math(EXPR number "${number} + 1")
    math(EXPR total "${total} + 1")
    file(CONFIGURE OUTPUT examples/${page}_${number}.inc CONTENT "@code@" @ONLY)
  endwhile()
endforeach()
file(CONFIGURE OUTPUT examples/includes.inc CONTENT "@includes@" @ONLY)
set_source_files_properties(map_docs_test.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
  COMPILE_DEFINITIONS "TILEREF_EXAMPLES=${total};TILEREF_PROGRAM=\"$<TARGET_FILE:tileref>\""
  COMPILE_OPTIONS -Wno-unused-variable)
