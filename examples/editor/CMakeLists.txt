set(art ${CMAKE_CURRENT_BINARY_DIR}/art)
# The font is painted last.
add_custom_command(OUTPUT ${art}/font.png COMMAND paint_editor_art ${art} DEPENDS paint_editor_art
  COMMENT "Painting the editor's art" VERBATIM)

# All but the window, so that tests can use it.
tileref_helper_library(editor_core document.cpp editor.cpp view.cpp)
target_link_libraries(editor_core PUBLIC tileref::raster PRIVATE fmt::fmt)

tileref_program(level_editor main.cpp ${art}/font.png)
target_link_libraries(level_editor PRIVATE editor_core SDL2::SDL2)
