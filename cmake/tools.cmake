# protoc-gen-tfmem and memory_report, as programs to install.

tfmem_add_plugin()
if(NOT TARGET memory_report)
  add_executable(memory_report examples/memory_report.cpp)
  target_link_libraries(memory_report PRIVATE tfmem::tfmem)
endif()

foreach(tool IN ITEMS protoc-gen-tfmem memory_report)
  set_target_properties(${tool} PROPERTIES EXCLUDE_FROM_ALL OFF)
  # With no build type, CMake would not optimize.
  target_compile_options(${tool} PRIVATE $<$<CONFIG:>:-O2>)
  target_compile_definitions(${tool} PRIVATE $<$<CONFIG:>:NDEBUG>)
endforeach()
