# Every library that is compiled here gets the same compiler and flags. bench/run.sh builds and runs
# these programs. Each part is a program of its own, tfmem_bench_<part>, so that it rebuilds quickly.

find_package(benchmark REQUIRED)
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()

# A copy, since naming /usr/include would put the system's C headers before another toolchain's.
find_path(PROTOZERO_INCLUDE_DIR pbf_reader.hpp PATH_SUFFIXES protozero PATHS /usr/include REQUIRED)
file(COPY "${PROTOZERO_INCLUDE_DIR}/" DESTINATION protozero)

set(schema_folder "${PROJECT_SOURCE_DIR}/proto")
file(GLOB_RECURSE schemas CONFIGURE_DEPENDS "${schema_folder}/*.proto")
set(graph_schema "${CMAKE_CURRENT_SOURCE_DIR}/graph/graph.proto")
set(protoc protobuf::protoc "-I${CMAKE_CURRENT_SOURCE_DIR}/graph" "-I${schema_folder}")

add_custom_command(OUTPUT graph.pb.cc graph.pb.h DEPENDS "${graph_schema}"
                   COMMAND ${protoc} --cpp_out=. "${graph_schema}" VERBATIM)
add_custom_target(tfmem_bench_protoc DEPENDS graph.pb.h)
add_dependencies(tfmem_bench_protoc tfmem_protoc)
add_library(tfmem_bench_generated STATIC graph.pb.cc)
add_dependencies(tfmem_bench_generated tfmem_bench_protoc)
target_include_directories(tfmem_bench_generated SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(tfmem_bench_generated PUBLIC tfmem_generated)
set_target_properties(tfmem_bench_generated PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

# The harness, the files and the peers that need no header of tfmem's.
add_library(tfmem_bench_common STATIC harness.cpp pools.cpp peers/libprotobuf_calls.cpp
                                      peers/libprotobuf_codec.cpp)
target_include_directories(tfmem_bench_common PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(tfmem_bench_common PUBLIC tfmem_bench_generated benchmark::benchmark)
target_compile_definitions(tfmem_bench_common PUBLIC TFMEM_DATA="${PROJECT_SOURCE_DIR}/tests/data")

if(TARGET protobuf::protoc-gen-upb_minitable)
  enable_language(C)
  string(REPLACE "${schema_folder}/" "" tables "${schemas};graph.proto")
  list(TRANSFORM tables REPLACE "[.]proto$" ".upb_minitable.c")
  add_custom_command(
    OUTPUT ${tables} DEPENDS ${schemas} "${graph_schema}"
    COMMAND ${protoc}
            "--plugin=protoc-gen-upb_minitable=$<TARGET_FILE:protobuf::protoc-gen-upb_minitable>"
            --upb_minitable_out=. ${schemas} "${graph_schema}"
    VERBATIM)
  target_sources(tfmem_bench_common PRIVATE peers/upb_codec.cpp ${tables})
  target_link_libraries(tfmem_bench_common PRIVATE protobuf::libupb)
  target_compile_definitions(tfmem_bench_common PUBLIC TFMEM_WITH_UPB)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
add_library(tfmem_bench_main STATIC main.cpp)
target_link_libraries(tfmem_bench_main PUBLIC tfmem_bench_common tfmem::tfmem)
target_compile_definitions(
  tfmem_bench_main
  PRIVATE
    TFMEM_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS_${build_type}}")

add_library(tfmem_bench_message_pools STATIC parts/message_pools.cpp)
target_link_libraries(tfmem_bench_message_pools PUBLIC tfmem_bench_common tfmem::tfmem)

tfmem_generate(TARGET tfmem_bench_graph NAMESPACE declared IMPORT_DIRS graph "${schema_folder}"
               PROTOS graph.proto)
tfmem_generate(TARGET tfmem_bench_in_arena NAMESPACE in_arena ARENA
               IMPORT_DIRS graph "${schema_folder}"
               PROTOS graph.proto tensorflow/core/framework/step_stats.proto
                      tsl/profiler/protobuf/xplane.proto)
if(TARGET protoc-gen-tfmem AND NOT TFMEM_BUILD_TOOLS)
  # It is not timed, and it is rebuilt after every change to the library.
  target_compile_options(protoc-gen-tfmem PRIVATE -O0)
endif()

# Makes tfmem_bench_<name> from parts/<name>.cpp and the sources that follow.
function(tfmem_add_bench_part name)
  add_executable(tfmem_bench_${name} parts/${name}.cpp ${ARGN})
  target_link_libraries(tfmem_bench_${name} PRIVATE tfmem_bench_main)
endfunction()

tfmem_add_bench_part(messages peers/protozero_messages.cpp)
tfmem_add_bench_part(calls)
tfmem_add_bench_part(profiles peers/protozero_profiles.cpp)
tfmem_add_bench_part(views)
tfmem_add_bench_part(graphs peers/protozero_graphs.cpp)
tfmem_add_bench_part(formats)
tfmem_add_bench_part(arenas)
target_link_libraries(tfmem_bench_arenas PRIVATE tfmem_bench_in_arena)
target_link_libraries(tfmem_bench_graphs PRIVATE tfmem_bench_graph)
target_link_libraries(tfmem_bench_formats PRIVATE tfmem_bench_graph)
target_link_libraries(tfmem_bench_messages PRIVATE tfmem_bench_message_pools)
target_link_libraries(tfmem_bench_calls PRIVATE tfmem_bench_message_pools)

add_executable(tfmem_bench_large large.cpp)
target_link_libraries(tfmem_bench_large PRIVATE tfmem_bench_common tfmem::tfmem)

foreach(name IN ITEMS builders readers scaling)
  add_executable(tfmem_bench_${name} ${name}.cpp)
  target_link_libraries(tfmem_bench_${name} PRIVATE tfmem::tfmem)
  target_compile_definitions(tfmem_bench_${name} PRIVATE TFMEM_DATA="${PROJECT_SOURCE_DIR}/tests/data")
endforeach()
target_include_directories(tfmem_bench_builders SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
