foreach(test IN ITEMS tilemap_and_sprites documented_programs)
  add_test(NAME Package.${test} COMMAND ${CMAKE_COMMAND}
    -Dsource=${PROJECT_SOURCE_DIR} -Dbuild=${PROJECT_BINARY_DIR} -Dgenerator=${CMAKE_GENERATOR}
    -Dcompiler=${CMAKE_CXX_COMPILER} "-Dflags=${CMAKE_CXX_FLAGS}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/${test}.cmake)
  # Both write the build's install manifest.
  set_tests_properties(Package.${test} PROPERTIES RESOURCE_LOCK install)
endforeach()
