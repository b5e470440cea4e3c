# Each folder that holds *_test.cpp files becomes one GoogleTest program, <folder>_test.

find_package(GTest CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "_test[.]cpp$")

add_library(tfmem_test_support INTERFACE)
target_include_directories(tfmem_test_support INTERFACE .)
target_compile_definitions(tfmem_test_support
                           INTERFACE "TFMEM_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
target_link_libraries(tfmem_test_support
                      INTERFACE tfmem::tfmem tfmem_warnings GTest::gmock Threads::Threads)
if(support_sources)
  add_library(tfmem_test_objects OBJECT ${support_sources})
  target_link_libraries(tfmem_test_objects PRIVATE tfmem_test_support)
endif()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM areas REPLACE "/.*" "")
list(REMOVE_DUPLICATES areas)
if(NOT TFMEM_TEST_WITH_LIBPROTOBUF)
  list(REMOVE_ITEM areas differential)
endif()

foreach(area IN LISTS areas)
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*_test.cpp)
  add_executable(${area}_test ${sources})
  target_link_libraries(${area}_test PRIVATE tfmem_test_support GTest::gmock_main
                        $<TARGET_NAME_IF_EXISTS:tfmem_test_objects>)
  add_test(NAME ${area} COMMAND ${area}_test)
endforeach()

if(TARGET differential_test)
  target_link_libraries(differential_test PRIVATE tfmem_generated)
endif()
