# Tests that run the compiler or CMake themselves, as a user of the library would.

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
set(compiler "${CMAKE_CXX_COMPILER}" -std=c++20 ${flags})

function(add_script_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
endfunction()

add_script_test(layers layers/check.py)
add_script_test(compile_errors compile_errors/check.py ${compiler})
add_script_test(docs docs/check.py ${compiler})
add_script_test(large_schemas compile_errors/large_schemas.py ${compiler})

foreach(way IN ITEMS find_package add_subdirectory FetchContent tools)
  add_test(NAME consumer_${way}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.sh" ${way} ${PROJECT_VERSION})
  set_tests_properties(consumer_${way} PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endforeach()

# Builds examples/<name>.cpp as the README does, with the options that follow and the project's
# warnings.
function(add_readme_program name)
  if(TARGET ${name} AND NOT TFMEM_BUILD_TOOLS)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  add_test(NAME ${name}_builds_alone WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 ${ARGN} -Iinclude examples/${name}.cpp
                   -o "${CMAKE_CURRENT_BINARY_DIR}/${name}"
                   "$<TARGET_PROPERTY:tfmem_warnings,INTERFACE_COMPILE_OPTIONS>"
           COMMAND_EXPAND_LISTS)
  set_tests_properties(${name}_builds_alone PROPERTIES FIXTURES_SETUP readme_programs)
endfunction()

add_readme_program(read_trace)
add_readme_program(memory_report -O2)
add_script_test(readme_quotes docs/quotes.py ./read_trace ./memory_report)
add_test(NAME memory_report_runs
         COMMAND "${CMAKE_CURRENT_BINARY_DIR}/memory_report"
                 "${CMAKE_CURRENT_SOURCE_DIR}/data/captures/run_metadata_resnet.binpb")
set_tests_properties(memory_report_runs readme_quotes PROPERTIES FIXTURES_REQUIRED readme_programs)

# The long tests start first, so that no processor is idle at the end.
set_tests_properties(compile_errors docs memory_report_builds_alone consumer_tools
                     PROPERTIES COST 100)
