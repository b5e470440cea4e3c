# One libFuzzer program for each folder of seeds, <folder>_fuzzer. run.sh builds and runs them.

get_filename_component(tests "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

# Each target is built from only the sources that it needs, since the codec compiles slowly here.
file(GLOB support_sources CONFIGURE_DEPENDS "${tests}/support/*.cpp")
file(GLOB check_sources CONFIGURE_DEPENDS "${tests}/support/check_*.cpp")
set(subject_sources "${tests}/support/agreement.cpp" "${tests}/support/subject.cpp")
list(REMOVE_ITEM support_sources ${check_sources} ${subject_sources})

add_library(tfmem_fuzz_support STATIC ${support_sources})
target_include_directories(tfmem_fuzz_support PUBLIC "${tests}")
target_compile_definitions(tfmem_fuzz_support PRIVATE "TFMEM_TEST_DATA=\"${tests}/data\"")
target_compile_options(tfmem_fuzz_support PUBLIC ${sanitizers} PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(tfmem_fuzz_support PUBLIC ${sanitizers} -fsanitize=fuzzer)
target_link_libraries(tfmem_fuzz_support PUBLIC tfmem::tfmem tfmem_warnings)

function(tfmem_add_fuzz_library name)
  add_library(${name} STATIC ${ARGN})
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer-no-link)
  target_link_libraries(${name} PUBLIC tfmem_fuzz_support)
endfunction()

tfmem_add_fuzz_library(tfmem_fuzz_subjects ${subject_sources})

file(GLOB targets CONFIGURE_DEPENDS RELATIVE "${tests}/data/corpus" "${tests}/data/corpus/*")
foreach(target IN LISTS targets)
  add_executable(${target}_fuzzer fuzzer.cpp)
  target_compile_definitions(${target}_fuzzer PRIVATE TFMEM_FUZZ_CHECK=check_${target})
endforeach()

foreach(source IN LISTS check_sources)
  cmake_path(GET source STEM name)
  tfmem_add_fuzz_library(tfmem_fuzz_${name} "${source}")
  file(READ "${source}" text)
  if(text MATCHES "subject_for")
    target_link_libraries(tfmem_fuzz_${name} PUBLIC tfmem_fuzz_subjects)
  endif()
  foreach(target IN LISTS targets)
    if(text MATCHES "\nstd::string check_${target}[(]std::string_view")
      target_link_libraries(${target}_fuzzer PRIVATE tfmem_fuzz_${name})
    endif()
  endforeach()
endforeach()

target_compile_definitions(binary_fuzzer PRIVATE TFMEM_FUZZ_DIFFERENTIAL)
target_link_libraries(binary_fuzzer PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,tfmem_generated>)
