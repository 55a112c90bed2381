tileref_tests(oracle
  SOURCES backend.cpp backends_test.cpp
  LIBRARIES test_support TBB::tbb $<TARGET_NAME_IF_EXISTS:tileref::gpu>
            $<$<BOOL:${TILEREF_GL}>:PkgConfig::tileref_epoxy>
)
target_compile_definitions(oracle_tests PRIVATE TILEREF_GL=$<BOOL:${TILEREF_GL}>)
target_sources(oracle_tests PRIVATE check_test.cpp engines_test.cpp)
if(TILEREF_GL)
  target_sources(oracle_tests PRIVATE float_test.cpp)
  target_link_libraries(oracle_tests PRIVATE float_renderers)
  target_compile_definitions(oracle_tests PRIVATE TILEREF_TUTORIAL="$<TARGET_FILE:tutorial_test>")
  add_dependencies(oracle_tests tutorial_test)
endif()
target_compile_definitions(oracle_tests PRIVATE
  TILEREF_VULKAN=$<BOOL:${TILEREF_VULKAN}> TILEREF_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
