tileref_tests(cli
  SOURCES check_test.cpp cli_test.cpp outputs_test.cpp safety_test.cpp sprites_test.cpp
  LIBRARIES tileref::oracle ZLIB::ZLIB
)
target_compile_definitions(cli_tests PRIVATE TILEREF_PROGRAM="$<TARGET_FILE:tileref>")
add_dependencies(cli_tests tileref)
