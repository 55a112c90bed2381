# Installs the build to a scratch prefix, for a project in `project` to use. A test that fails
# leaves `scratch` to be looked at.
execute_process(COMMAND mktemp -d -t "tileref package.XXXXXX"
  OUTPUT_VARIABLE scratch OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(project "${scratch}/game")
file(MAKE_DIRECTORY "${project}")

# Runs a command in the project, and leaves what it printed in `output`.
function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${project}"
    RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "In ${project}, `${ARGN}` ended with ${result}:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_output pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "In ${project}, expected \"${pattern}\" in:\n${output}")
  endif()
endfunction()

function(expect_no_output pattern)
  if(output MATCHES "${pattern}")
    message(FATAL_ERROR "In ${project}, did not expect \"${pattern}\" in:\n${output}")
  endif()
endfunction()

run("${CMAKE_COMMAND}" --install "${build}" --prefix "${scratch}/first place")
file(RENAME "${scratch}/first place" "${scratch}/prefix")  # a package may be moved

set(configure "${CMAKE_COMMAND}" -S . -B build -G "${generator}" "-DCMAKE_CXX_COMPILER=${compiler}"
  "-DCMAKE_CXX_FLAGS=${flags} -Wall -Werror" "-DCMAKE_PREFIX_PATH=${scratch}/prefix")
set(compile "${CMAKE_COMMAND}" --build build)
