include(GoogleTest)

# The test program <name>_tests, from the calling folder's sources.
function(tileref_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  tileref_program(${name}_tests ${arg_SOURCES})
  # Tests spend their time in the libraries; unoptimised, they compile in a third of the time.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE TILEREF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} fmt::fmt GTest::gmock_main)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

tileref_helper_library(test_support support/model.cpp support/random_scene.cpp)
target_link_libraries(test_support PUBLIC workloads tileref::oracle)

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
