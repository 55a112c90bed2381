tileref_program(tileref backend.cpp batch.cpp bench.cpp diff.cpp info.cpp input.cpp main.cpp render.cpp)
target_sources(tileref PRIVATE export.cpp suite.cpp)
target_compile_definitions(tileref PRIVATE TILEREF_VULKAN=$<BOOL:${TILEREF_VULKAN}>)
set_target_properties(tileref PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(tileref PRIVATE
  TILEREF_VERSION="${PROJECT_VERSION}" TILEREF_GL=$<BOOL:${TILEREF_GL}>)
target_link_libraries(tileref PRIVATE
  tileref::oracle $<TARGET_NAME_IF_EXISTS:tileref::gpu> CLI11::CLI11 fmt::fmt TBB::tbb)
target_sources(tileref PRIVATE check.cpp explain.cpp sprites.cpp)
add_executable(tileref::tileref ALIAS tileref)
install(TARGETS tileref EXPORT tileref)
