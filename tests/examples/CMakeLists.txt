if(NOT TILEREF_EDITOR)
  add_test(NAME EditorWindow.IsBuilt COMMAND sh -c "echo no SDL2; test -n \"$CI\" || exit 77; exit 1")
  set_tests_properties(EditorWindow.IsBuilt PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

tileref_tests(editor LIBRARIES editor_core)
target_compile_definitions(editor_tests PRIVATE TILEREF_EDITOR="$<TARGET_FILE:level_editor>")
add_dependencies(editor_tests level_editor)
