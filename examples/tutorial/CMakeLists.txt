# docs/tutorial.md walks through this folder. Its test fails until sprite.frag is put right.
cmake_minimum_required(VERSION 3.22)
project(tutorial LANGUAGES CXX)

if(NOT TARGET tileref::oracle)
  find_package(tileref REQUIRED)
endif()
find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

add_executable(tutorial_test tutorial_test.cpp)
target_link_libraries(tutorial_test PRIVATE tileref::oracle GTest::gmock_main PkgConfig::epoxy)
