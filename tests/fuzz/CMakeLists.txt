# Each <name>_fuzzer.cpp is a program. run.sh builds it around libFuzzer; in other builds it replays
# the files in samples/<name>/, as a test.
option(TILEREF_FUZZ "Link the fuzzers with libFuzzer, as tests/fuzz/run.sh does" OFF)
mark_as_advanced(TILEREF_FUZZ)

tileref_helper_library(fuzz_support fuzz.cpp)
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(fuzz_support PRIVATE TILEREF_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
target_link_libraries(fuzz_support PUBLIC tileref::raster tileref::reference)
if(TILEREF_FUZZ)
  target_link_options(fuzz_support INTERFACE -fsanitize=fuzzer)
else()
  target_sources(fuzz_support PRIVATE replay.cpp)
endif()

file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_fuzzer.cpp)
foreach(source IN LISTS fuzzers)
  string(REPLACE _fuzzer.cpp "" name ${source})
  tileref_program(${name}_fuzzer ${source})
  target_link_libraries(${name}_fuzzer PRIVATE fuzz_support)
  if(NOT TILEREF_FUZZ)
    add_test(NAME FuzzSamples.${name}
      COMMAND ${name}_fuzzer ${CMAKE_CURRENT_SOURCE_DIR}/samples/${name})
  endif()
endforeach()
