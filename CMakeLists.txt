cmake_minimum_required(VERSION 3.22)
project(tileref VERSION 0.1.0 LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(TILEREF_TESTS "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(TILEREF_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(cmake/targets.cmake)

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy 1.0.3 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(tileref_codecs REQUIRED IMPORTED_TARGET spng stb libisal)

add_subdirectory(tilemap)
add_subdirectory(scene)
add_subdirectory(reference)
add_subdirectory(raster)

if(TILEREF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
