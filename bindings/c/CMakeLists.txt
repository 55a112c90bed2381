# The code is compiled apart from the library, so that C++20 is not asked of what links that.
add_library(tileref_capi_code OBJECT arguments.cpp capi.cpp)
tileref_compile_options(tileref_capi_code)
set_target_properties(tileref_capi_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tileref_capi_code PRIVATE include)
target_compile_definitions(tileref_capi_code PRIVATE TILEREF_VERSION="${PROJECT_VERSION}")
target_link_libraries(tileref_capi_code PRIVATE tileref::oracle fmt::fmt TBB::tbb)

add_library(tileref_capi SHARED)
add_library(tileref::capi ALIAS tileref_capi)
target_link_libraries(tileref_capi PRIVATE tileref_capi_code)
target_include_directories(tileref_capi INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# The SONAME changes only if a call does, whatever the release's number.
set_target_properties(tileref_capi PROPERTIES
  EXPORT_NAME capi OUTPUT_NAME tileref VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# It is never unloaded, as TBB's threads outlive the calls.
target_link_options(tileref_capi PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete
  LINKER:--as-needed)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE include_folder)
configure_file(tileref.pc.in tileref.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tileref.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(TARGETS tileref_capi EXPORT tileref)
install(DIRECTORY include/ TYPE INCLUDE)
