# The library that `tileref record` has a program load. It exports only its stand-ins for SDL's
# functions, and is never unloaded, as TBB's threads outlive the calls.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tileref_recorder MODULE ${sources})
tileref_compile_options(tileref_recorder)
target_include_directories(tileref_recorder PRIVATE include)
target_link_libraries(tileref_recorder PRIVATE tileref::oracle SDL2::SDL2 fmt::fmt ${CMAKE_DL_LIBS})
target_link_options(tileref_recorder PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete LINKER:--as-needed)
set_target_properties(tileref_recorder PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS tileref_recorder DESTINATION ${CMAKE_INSTALL_LIBDIR}/tileref)
