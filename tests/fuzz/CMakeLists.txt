# One libFuzzer program for each folder of seeds, <folder>_fuzzer. run.sh builds and runs them.

get_filename_component(tests "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

file(GLOB support_sources CONFIGURE_DEPENDS "${tests}/support/*.cpp")
add_library(tfmem_fuzz_support STATIC ${support_sources})
target_include_directories(tfmem_fuzz_support PUBLIC "${tests}")
target_compile_definitions(tfmem_fuzz_support PRIVATE "TFMEM_TEST_DATA=\"${tests}/data\"")
target_compile_options(tfmem_fuzz_support PUBLIC ${sanitizers} PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(tfmem_fuzz_support PUBLIC ${sanitizers} -fsanitize=fuzzer)
target_link_libraries(tfmem_fuzz_support PUBLIC tfmem::tfmem tfmem_warnings)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE "${tests}/data/corpus" "${tests}/data/corpus/*")
foreach(target IN LISTS targets)
  add_executable(${target}_fuzzer fuzzer.cpp)
  target_compile_definitions(${target}_fuzzer PRIVATE TFMEM_FUZZ_CHECK=check_${target})
  target_link_libraries(${target}_fuzzer PRIVATE tfmem_fuzz_support)
endforeach()

target_compile_definitions(binary_fuzzer PRIVATE TFMEM_FUZZ_DIFFERENTIAL)
target_link_libraries(binary_fuzzer PRIVATE tfmem_generated)
