# It links as little as it can, because run.sh builds it many times.
tileref_tests(portability
  SOURCES fast_math_caller.cpp ../../bench/frozen_scenes.cpp ../../bench/random_scene.cpp
  LIBRARIES tileref::raster tileref::reference TBB::tbb
)

set(careless -O2 -fno-inline -ffast-math -ffp-contract=fast)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND careless -march=native)  # for fused multiply-add
endif()
set_source_files_properties(fast_math_caller.cpp PROPERTIES COMPILE_OPTIONS "${careless}")
target_link_options(portability_tests PRIVATE -ffast-math)  # flushes subnormals to zero
