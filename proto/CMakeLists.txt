# tfmem_generated: protoc's C++ for every schema here, with libprotobuf. Tests and benchmarks compare
# tfmem with it. Its headers keep their paths, as in "tensorflow/core/framework/step_stats.pb.h".

# Recent releases bring a package file that also finds Abseil. Debian's 3.21 has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
message(STATUS "Comparing with libprotobuf ${Protobuf_VERSION}")

file(GLOB_RECURSE schemas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.proto)
list(TRANSFORM schemas REPLACE "[.]proto$" ".pb.cc" OUTPUT_VARIABLE sources)
list(TRANSFORM schemas REPLACE "[.]proto$" ".pb.h" OUTPUT_VARIABLE headers)

add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND protobuf::protoc "--cpp_out=${CMAKE_CURRENT_BINARY_DIR}" ${schemas}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS ${schemas}
  COMMENT "Running protoc"
  VERBATIM)

add_custom_target(tfmem_protoc DEPENDS ${sources} ${headers})

add_library(tfmem_generated STATIC ${sources})
add_dependencies(tfmem_generated tfmem_protoc)
target_include_directories(tfmem_generated SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_features(tfmem_generated PUBLIC cxx_std_20)
target_link_libraries(tfmem_generated PUBLIC protobuf::libprotobuf)
if(NOT TFMEM_BUILD_BENCHMARKS)
  # Only its results count.
  target_compile_options(tfmem_generated PRIVATE -O0)
  target_precompile_headers(tfmem_generated PRIVATE <google/protobuf/message.h>
                            <google/protobuf/wire_format.h>)
endif()
set_target_properties(tfmem_generated PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
