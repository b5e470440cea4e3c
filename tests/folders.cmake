# Builds each folder that has *_test.cpp files, and gives it one CTest test, or one for each kernel.

option(TFMEM_MERGE_TESTS "Compile the folders of tests together, and not one program for each" OFF)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders ${special_folders} plugin)
if(NOT TFMEM_TEST_WITH_LIBPROTOBUF)
  list(REMOVE_ITEM folders differential)
endif()

file(GLOB check_sources CONFIGURE_DEPENDS support/check_*.cpp)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(REMOVE_ITEM support_sources ${check_sources})
set_source_files_properties(support/system.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set_source_files_properties(support/system.cpp PROPERTIES COMPILE_DEFINITIONS TFMEM_EMULATED)
endif()

function(tfmem_link_libprotobuf target)
  target_link_libraries(${target} PUBLIC $<LINK_LIBRARY:WHOLE_ARCHIVE,tfmem_generated>)
  # At -O3, GCC 16 sees an overlap in a plain `std::string(view)` of support/listing.hpp.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

if(TFMEM_MERGE_TESTS)
  # Most of the compiler's work is templates that many folders instantiate alike, so folders that
  # share them are one unit. A single unit would leave a processor idle and take much more memory.
  add_library(merged OBJECT)
  target_link_libraries(merged PUBLIC tfmem_test_settings)
  set_target_properties(merged PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  list(TRANSFORM folders APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  foreach(source IN LISTS support_sources check_sources sources)
    set(unit formats)
    if(source MATCHES "(/(analysis|files|report)/[^/]*|/check_(analysis|files)[.]cpp)$")
      set(unit memory)
    elseif(source MATCHES "/(core|required|schema|wire)/[^/]*$")
      set(unit schema)
    endif()
    target_sources(merged PRIVATE "${source}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${unit})
  endforeach()
  if(TFMEM_TEST_WITH_LIBPROTOBUF)
    tfmem_link_libprotobuf(merged)
  endif()

  tfmem_add_gtest_program(merged)
  tfmem_add_gtest_program(robustness robustness/operator_new.cpp)
  target_link_libraries(merged_test PRIVATE merged)
  target_link_libraries(robustness_test PRIVATE merged)
else()
  add_library(tfmem_test_support STATIC ${support_sources})
  target_link_libraries(tfmem_test_support PUBLIC tfmem_test_settings)
  # Apart from the rest, since they are slow to compile and the optimized build has no use for them.
  add_library(tfmem_test_checks STATIC ${check_sources})
  target_link_libraries(tfmem_test_checks PUBLIC tfmem_test_support)

  foreach(folder IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp ${folder}/operator_new.cpp)
    tfmem_add_gtest_program(${folder} ${sources})
    if(folder STREQUAL "differential")
      target_link_libraries(${folder}_test PRIVATE tfmem_test_support)
      tfmem_link_libprotobuf(${folder}_test)
    elseif(NOT folder STREQUAL "threads")  # Its own build then has nothing else to compile.
      target_link_libraries(${folder}_test PRIVATE tfmem_test_checks)
    endif()
  endforeach()
endif()

if(MINGW)
  # The standard library's DLL would keep its own `operator new`.
  target_link_options(robustness_test PRIVATE -static)
endif()

# The other folders run on the best kernel.
set(on_each_kernel binary differential view)

foreach(folder IN LISTS folders)
  set(program merged)
  if(TARGET ${folder}_test)
    set(program ${folder})
  endif()
  if(folder IN_LIST on_each_kernel)
    foreach(kernel IN ITEMS portable avx2 avx512)
      tfmem_add_test_run(${folder}_${kernel} ${program} TFMEM_FOLDER=${folder} TFMEM_KERNEL=${kernel})
    endforeach()
  else()
    tfmem_add_test_run(${folder} ${program} TFMEM_FOLDER=${folder})
  endif()
endforeach()
