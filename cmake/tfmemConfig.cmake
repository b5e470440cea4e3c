# What find_package(tfmem) gives: the target tfmem::tfmem and the function tfmem_generate.

include("${CMAKE_CURRENT_LIST_DIR}/tfmemTargets.cmake")

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)
get_filename_component(tfmem_plugin_source
                       "${CMAKE_CURRENT_LIST_DIR}/../../tfmem/protoc-gen-tfmem/main.cpp" ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/generate.cmake")
unset(tfmem_plugin_source)
cmake_policy(POP)
