# A game that uses only tileref::tilemap and tileref_add_sprites, where TBB and Highway are absent.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/consumer.cmake")

file(WRITE "${project}/CMakeLists.txt" [[
cmake_minimum_required(VERSION 3.22)
project(game CXX)
find_package(tileref QUIET COMPONENTS raster)
message(STATUS "raster found: ${tileref_FOUND}. ${tileref_NOT_FOUND_MESSAGE}")
find_package(tileref 0.1 REQUIRED)
tileref_add_sprites(art art NAMESPACE game)
add_executable(level level.cpp)
target_link_libraries(level PRIVATE tileref::tilemap)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE art)
]])
file(WRITE "${project}/level.cpp" [[
#include <tileref/tilemap/level.h>
int main() {
  tileref::save_grid("level.tmj", tileref::parse_grid("0,7"));
  return tileref::load_grid("level.tmj").at(1, 0) == 7 ? 0 : 1;
}
]])
file(WRITE "${project}/game.cpp" [[
#include <cstdio>
#include "art.h"
int main() {
  std::printf("moon %u:", game::kMoon);
  for (const game::Frame& frame : game::frames) std::printf(" %d", frame.width);
}
]])
set(demo "${source}/images/demo")
file(COPY "${demo}/moon.png" "${demo}/smoke.png" DESTINATION "${project}/art")

run(${configure} -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON)
expect_output("raster found: (0|FALSE). The component raster lacks TBB::tbb, hwy::hwy")
run(${compile})
run(build/level)
run(build/game)
expect_output("^moon 1: 0 192 256$")

# An added image comes last although it sorts first, and is noticed although its date is old.
file(COPY "${demo}/chain.png" DESTINATION "${project}/art/iron")
run(${compile})
run(build/game)
expect_output("^moon 1: 0 192 256 24$")

file(REMOVE "${project}/art/smoke.png")
run(${compile})
run(build/game)
expect_output("^moon 1: 0 192 0 24$")

# New pixels of the same size repack the atlas and compile nothing.
run("${scratch}/prefix/bin/tileref" render "${demo}/street.json" art/moon.png --region 0,0,192,192)
run(${compile})
expect_output("wrote [^,]*/build/art.png\n")
expect_no_output("game.cpp")

run(${compile})
expect_no_output("Packing")

run(${compile} --target clean)
run(cat art/sprite_ids.json)
expect_output("smoke.png\", \"removed\": true")

file(REMOVE_RECURSE "${scratch}")
