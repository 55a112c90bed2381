tileref_tests(oracle LIBRARIES test_support TBB::tbb)
if(TILEREF_GL)
  target_link_libraries(oracle_tests PRIVATE float_renderers)
  target_compile_definitions(oracle_tests PRIVATE TILEREF_TUTORIAL="$<TARGET_FILE:tutorial_test>")
  add_dependencies(oracle_tests tutorial_test)
else()
  set_source_files_properties(float_test.cpp PROPERTIES HEADER_FILE_ONLY ON)  # not compiled
endif()
