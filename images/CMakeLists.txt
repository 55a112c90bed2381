tileref_program(paint_demo
  paint/buildings.cpp paint/canvas.cpp paint/distance.cpp paint/main.cpp paint/masonry.cpp
  paint/props.cpp)
target_link_libraries(paint_demo PRIVATE tileref::scene)
