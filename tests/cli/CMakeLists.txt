tileref_tests(cli LIBRARIES tileref::export tileref::oracle ZLIB::ZLIB)
target_include_directories(cli_tests PRIVATE ${PROJECT_SOURCE_DIR}/scene)  # for its limits
target_compile_definitions(cli_tests PRIVATE TILEREF_PROGRAM="$<TARGET_FILE:tileref>")
add_dependencies(cli_tests tileref)

if(TILEREF_RECORDER)
  enable_language(C)
  add_executable(sdl2_game sdl2_game.c)
  target_link_libraries(sdl2_game PRIVATE SDL2::SDL2)
  set_property(SOURCE record_test.cpp PROPERTY COMPILE_DEFINITIONS
    TILEREF_SDL2_GAME="$<TARGET_FILE:sdl2_game>")
  add_dependencies(cli_tests sdl2_game)
endif()
