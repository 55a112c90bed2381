include(GoogleTest)

# The test program <name>_tests, from the calling folder's *_test.cpp and any other SOURCES. It sees
# the whole project, and the private headers of the folder that this one mirrors.
function(tileref_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
  tileref_program(${name}_tests ${tests} ${arg_SOURCES})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${name})
  # Tests spend their time in the libraries; unoptimised, they compile in a third of the time.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE TILEREF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} fmt::fmt GTest::gmock_main)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

tileref_helper_library(test_support support/backend.cpp support/model.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC workloads tileref::export tileref::oracle
  $<TARGET_NAME_IF_EXISTS:tileref::gpu> $<$<BOOL:${TILEREF_GL}>:PkgConfig::tileref_epoxy>)
target_compile_definitions(test_support PUBLIC TILEREF_GL=$<BOOL:${TILEREF_GL}>
  TILEREF_VULKAN=$<BOOL:${TILEREF_VULKAN}> TILEREF_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
