# What find_package(tfmem) gives: the target tfmem::tfmem and the function tfmem_generate.

include("${CMAKE_CURRENT_LIST_DIR}/tfmemTargets.cmake")

block()
  cmake_policy(VERSION 4.4)
  cmake_path(SET tfmem_plugin_source NORMALIZE
             "${CMAKE_CURRENT_LIST_DIR}/../../tfmem/protoc-gen-tfmem/main.cpp")
  include("${CMAKE_CURRENT_LIST_DIR}/generate.cmake")
endblock()
