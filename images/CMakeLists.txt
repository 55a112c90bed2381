tileref_helper_library(painter paint/canvas.cpp)
target_link_libraries(painter PUBLIC tileref::scene)

tileref_program(paint_demo
  paint/buildings.cpp paint/distance.cpp paint/main.cpp paint/masonry.cpp paint/props.cpp)
target_link_libraries(paint_demo PRIVATE painter)

tileref_program(paint_editor_art editor/main.cpp editor/props.cpp editor/tiles.cpp)
target_include_directories(paint_editor_art PRIVATE ../examples)
target_link_libraries(paint_editor_art PRIVATE painter)
