# The next release is today's headers behind a version.hpp with a higher major version.
math(EXPR next_major "${PROJECT_VERSION_MAJOR} + 1")
file(READ "${PROJECT_SOURCE_DIR}/include/tfmem/core/version.hpp" header)
string(REGEX REPLACE "(#define TFMEM_VERSION_MAJOR) [0-9]+" "\\1 ${next_major}" header "${header}")
file(GENERATE OUTPUT next/tfmem/core/version.hpp CONTENT "${header}")

foreach(release IN ITEMS this_release next_release small_code_release)
  add_library(${release} STATIC release.cpp)
  target_compile_definitions(${release} PRIVATE RELEASE_NAME=${release})
  target_link_libraries(${release} PRIVATE tfmem_test_settings)
endforeach()
target_include_directories(next_release BEFORE PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/next")
target_compile_definitions(small_code_release PRIVATE TFMEM_SMALL_CODE)

tfmem_add_test_program(two_releases two_releases_test.cpp)
target_link_libraries(two_releases_test PRIVATE this_release next_release small_code_release)
