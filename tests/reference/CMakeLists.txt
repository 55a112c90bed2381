tileref_tests(reference
  SOURCES model_test.cpp shader_test.cpp
  LIBRARIES test_support
)
