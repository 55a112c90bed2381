file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tileref_program(tileref ${sources})
add_executable(tileref::tileref ALIAS tileref)
set_target_properties(tileref PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(tileref PRIVATE ${PROJECT_SOURCE_DIR}/bindings/sdl2/include)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
  OUTPUT_VARIABLE libraries)
if(TILEREF_RECORDER)
  add_dependencies(tileref tileref_recorder)
endif()
target_compile_definitions(tileref PRIVATE TILEREF_VERSION="${PROJECT_VERSION}"
  TILEREF_RECORDER_FOLDER="${libraries}/tileref"
  TILEREF_GL=$<BOOL:${TILEREF_GL}> TILEREF_VULKAN=$<BOOL:${TILEREF_VULKAN}>)
target_link_libraries(tileref PRIVATE
  tileref::export tileref::oracle $<TARGET_NAME_IF_EXISTS:tileref::gpu> CLI11::CLI11 fmt::fmt TBB::tbb)
tileref_embed(tileref
  cli/completion/tileref.bash cli/completion/_tileref cli/completion/tileref.fish)

install(TARGETS tileref EXPORT tileref)
install(FILES completion/tileref.bash RENAME tileref
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion/_tileref DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES completion/tileref.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
