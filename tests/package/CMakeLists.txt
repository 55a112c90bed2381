find_program(TILEREF_PYTEST NAMES pytest pytest-3)
if(NOT TILEREF_PYTEST)
  add_test(NAME Package.HasPytest COMMAND sh -c "echo no pytest; test -n \"$CI\" || exit 77; exit 1")
  set_tests_properties(Package.HasPytest PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

add_test(NAME Engines.StoredCaptures
  COMMAND ${TILEREF_PYTEST} -q -p no:cacheprovider ${PROJECT_SOURCE_DIR}/tests/engines/test_captures.py)
set_tests_properties(Engines.StoredCaptures PROPERTIES
  ENVIRONMENT "PYTHONDONTWRITEBYTECODE=1;TILEREF=$<TARGET_FILE:tileref>")

foreach(test IN ITEMS c_library completion deb fetch_content find_package js manual oracle_manual
    python sprite_manual)
  add_test(NAME Package.${test} COMMAND ${TILEREF_PYTEST} -q -rs -p no:cacheprovider
    --build=${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/test_${test}.py)
  # ctest reads the last line, so that a skip inside a file that passes is still shown.
  set_tests_properties(Package.${test} PROPERTIES ENVIRONMENT PYTHONDONTWRITEBYTECODE=1
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    SKIP_REGULAR_EXPRESSION "\n([0-9]+ passed, )?[0-9]+ skipped in")
endforeach()
