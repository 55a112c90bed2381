tileref_program(describe_materials describe_materials.cpp)
target_compile_options(describe_materials PRIVATE -O0)
target_link_libraries(describe_materials PRIVATE tileref::scene fmt::fmt)
add_test(NAME Materials.TheSchemaAndTheManualAreUpToDate
  COMMAND describe_materials ${PROJECT_SOURCE_DIR} --check)
