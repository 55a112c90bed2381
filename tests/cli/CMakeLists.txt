tileref_tests(cli LIBRARIES tileref::export tileref::oracle ZLIB::ZLIB)
target_include_directories(cli_tests PRIVATE ${PROJECT_SOURCE_DIR}/scene)  # for its limits
target_compile_definitions(cli_tests PRIVATE TILEREF_PROGRAM="$<TARGET_FILE:tileref>")
add_dependencies(cli_tests tileref)
