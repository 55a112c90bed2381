tileref_helper_library(painter paint/canvas.cpp)
target_link_libraries(painter PUBLIC tileref::scene)

tileref_program(paint_demo
  paint/buildings.cpp paint/distance.cpp paint/main.cpp paint/masonry.cpp paint/props.cpp)
target_link_libraries(paint_demo PRIVATE painter)
