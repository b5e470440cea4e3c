# Every library that is compiled here gets the same compiler and flags. bench/run.sh builds and runs
# these programs.

find_package(benchmark REQUIRED)

set(captures TFMEM_CAPTURES="${PROJECT_SOURCE_DIR}/tests/data/captures")

add_executable(tfmem_bench main.cpp pools.cpp libprotobuf_calls.cpp libprotobuf_codec.cpp tfmem_calls.cpp
                           tfmem_codec.cpp)
target_link_libraries(tfmem_bench PRIVATE tfmem::tfmem tfmem_generated benchmark::benchmark)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
target_compile_definitions(
  tfmem_bench
  PRIVATE
    "${captures}"
    TFMEM_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS_${build_type}}")

find_path(PROTOZERO_INCLUDE_DIR pbf_reader.hpp PATH_SUFFIXES protozero PATHS /usr/include)
if(PROTOZERO_INCLUDE_DIR)
  # A copy, since naming /usr/include would put the system's C headers before another toolchain's.
  file(COPY "${PROTOZERO_INCLUDE_DIR}/" DESTINATION peers/protozero)
  target_include_directories(tfmem_bench SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/peers")
  target_sources(tfmem_bench PRIVATE protozero_codec.cpp protozero_files.cpp)
  target_compile_definitions(tfmem_bench PRIVATE TFMEM_WITH_PROTOZERO)
endif()

find_package(Protobuf CONFIG QUIET)
if(TARGET protobuf::protoc-gen-upb_minitable)
  enable_language(C)
  set(schema_folder "${PROJECT_SOURCE_DIR}/proto")
  file(GLOB_RECURSE schemas RELATIVE "${schema_folder}" "${schema_folder}/*.proto")
  list(TRANSFORM schemas REPLACE "[.]proto$" ".upb_minitable.c" OUTPUT_VARIABLE tables)
  add_custom_command(
    OUTPUT ${tables}
    COMMAND protobuf::protoc
            "--plugin=protoc-gen-upb_minitable=$<TARGET_FILE:protobuf::protoc-gen-upb_minitable>"
            "--upb_minitable_out=${CMAKE_CURRENT_BINARY_DIR}" ${schemas}
    WORKING_DIRECTORY "${schema_folder}"
    VERBATIM)
  target_sources(tfmem_bench PRIVATE upb_codec.cpp ${tables})
  target_include_directories(tfmem_bench SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(tfmem_bench PRIVATE protobuf::libupb)
  target_compile_definitions(tfmem_bench PRIVATE TFMEM_WITH_UPB)
endif()

add_executable(tfmem_bench_scaling scaling.cpp)
target_link_libraries(tfmem_bench_scaling PRIVATE tfmem::tfmem)
target_compile_definitions(tfmem_bench_scaling PRIVATE "${captures}")

add_executable(tfmem_bench_readers readers.cpp)
target_link_libraries(tfmem_bench_readers PRIVATE tfmem::tfmem)
