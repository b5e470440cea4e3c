find_package(GTest CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(tfmem_test_settings INTERFACE)
target_include_directories(tfmem_test_settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(tfmem_test_settings
                           INTERFACE "TFMEM_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
target_link_libraries(tfmem_test_settings
                      INTERFACE tfmem::tfmem tfmem_warnings GTest::gmock Threads::Threads)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "_test[.]cpp$")
list(FILTER support_sources EXCLUDE REGEX "/check_[^/]*$")
add_library(tfmem_test_support STATIC ${support_sources})
target_link_libraries(tfmem_test_support PUBLIC tfmem_test_settings)

# Apart from the rest, since they take long to compile and the optimized build has no use for them.
file(GLOB check_sources CONFIGURE_DEPENDS support/check_*.cpp)
add_library(tfmem_test_checks STATIC ${check_sources})
target_link_libraries(tfmem_test_checks PUBLIC tfmem_test_support)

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

# The programs that run once on each kernel. The others run on the best one.
set(on_each_kernel binary differential view)

function(tfmem_add_test_run name program)
  add_test(NAME ${name} COMMAND ${TFMEM_TEST_LAUNCHER} $<TARGET_FILE:${program}>)
  set_tests_properties(${name} PROPERTIES LABELS gtest SKIP_RETURN_CODE ${skipped}
                                          ENVIRONMENT "LOCPATH=${locales};${ARGN}")
endfunction()

# Makes the GoogleTest program <name>_test from the sources that follow.
function(tfmem_add_test_program name)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE tfmem_test_main)
  if(name IN_LIST on_each_kernel)
    foreach(kernel IN ITEMS portable avx2 avx512)
      tfmem_add_test_run(${name}_${kernel} ${name}_test TFMEM_KERNEL=${kernel})
    endforeach()
  else()
    tfmem_add_test_run(${name} ${name}_test)
  endif()
endfunction()

# Each folder with *_test.cpp files is one program. These few need more than that.
set(special_folders codec conformance shared_libraries no_exceptions small_code two_releases)
foreach(folder IN LISTS special_folders)
  add_subdirectory(${folder})
endforeach()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders ${special_folders} plugin)
if(NOT TFMEM_TEST_WITH_LIBPROTOBUF)
  list(REMOVE_ITEM folders differential)
endif()
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  tfmem_add_test_program(${folder} ${sources})
  if(folder STREQUAL "differential")
    target_link_libraries(${folder}_test PRIVATE tfmem_test_support tfmem_generated)
    # At -O3, GCC 16 sees an overlap in a plain `std::string(view)` of support/listing.hpp.
    target_compile_options(${folder}_test PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  elseif(NOT folder STREQUAL "threads")  # Its own build then has nothing else to compile.
    target_link_libraries(${folder}_test PRIVATE tfmem_test_checks)
  endif()
endforeach()

if(TFMEM_TEST_WITH_LIBPROTOBUF AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(plugin)
endif()

if(TARGET run_options)
  # Field 1 is 3 and field 7 is true, as protoc encodes them.
  add_test(NAME run_options_example COMMAND run_options)
  set_tests_properties(run_options_example PROPERTIES PASS_REGULAR_EXPRESSION "^08033801\n$")
endif()

if(NOT TFMEM_TEST_LAUNCHER)
  include(compiler_tests.cmake)
endif()
