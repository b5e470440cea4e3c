find_package(GTest CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(tfmem_test_settings INTERFACE)
target_include_directories(tfmem_test_settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(tfmem_test_settings
                           INTERFACE "TFMEM_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
target_link_libraries(tfmem_test_settings
                      INTERFACE tfmem::tfmem tfmem_warnings GTest::gmock Threads::Threads)

# A locale with a decimal comma, made here so that the system's own are left alone.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
if(NOT EXISTS "${locales}/de_DE.UTF-8/LC_NUMERIC")
  file(MAKE_DIRECTORY "${locales}")
  set(byte_order --little-endian)
  if(CMAKE_CXX_BYTE_ORDER STREQUAL "BIG_ENDIAN")
    set(byte_order --big-endian)
  endif()
  execute_process(COMMAND localedef ${byte_order} -i de_DE -f UTF-8 "${locales}/de_DE.UTF-8"
                  RESULT_VARIABLE failure)
  if(failure AND TFMEM_WARNINGS_AS_ERRORS)
    message(FATAL_ERROR "localedef could not make de_DE.UTF-8, so its tests would be skipped")
  endif()
endif()

set(TFMEM_TEST_LAUNCHER "${CMAKE_CROSSCOMPILING_EMULATOR}"
    CACHE STRING "A command, such as an emulator, that runs the test programs")

set(skipped 77)
add_library(tfmem_test_main STATIC main.cpp)
target_compile_definitions(tfmem_test_main PRIVATE TFMEM_SKIPPED=${skipped})
target_link_libraries(tfmem_test_main PUBLIC tfmem_test_settings)

# Every program that a test with the label gtest runs.
add_custom_target(gtest_programs)

# Makes the GoogleTest program <name>_test from the sources that follow.
function(tfmem_add_gtest_program name)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE tfmem_test_main)
  add_dependencies(gtest_programs ${name}_test)
endfunction()

# Runs <program>_test, with the environment variables that follow.
function(tfmem_add_test_run name program)
  add_test(NAME ${name} COMMAND ${TFMEM_TEST_LAUNCHER} $<TARGET_FILE:${program}_test>)
  set_tests_properties(${name} PROPERTIES LABELS gtest SKIP_RETURN_CODE ${skipped}
                                          ENVIRONMENT "LOCPATH=${locales};${ARGN}")
endfunction()

# Both of the above, for a program that runs once.
function(tfmem_add_test_program name)
  tfmem_add_gtest_program(${name} ${ARGN})
  tfmem_add_test_run(${name} ${name})
endfunction()

# These need flags or files of their own. folders.cmake builds all the other folders.
set(special_folders codec conformance no_exceptions print shared_libraries small_code two_releases)
foreach(folder IN LISTS special_folders)
  add_subdirectory(${folder})
endforeach()
include(folders.cmake)

if(TFMEM_TEST_WITH_LIBPROTOBUF AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(plugin)
endif()

if(TARGET run_options)
  # Field 1 is 3 and field 7 is true, as protoc encodes them.
  add_test(NAME run_options_example COMMAND run_options)
  set_tests_properties(run_options_example PROPERTIES PASS_REGULAR_EXPRESSION "^08033801\n$")
endif()

option(TFMEM_TEST_WITH_COMPILER "Include the tests that run the compiler themselves" ON)
if(TFMEM_TEST_WITH_COMPILER AND NOT TFMEM_TEST_LAUNCHER)
  include(compiler_tests.cmake)
endif()
