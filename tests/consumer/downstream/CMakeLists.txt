# A project that uses the library which the one above exports.

cmake_minimum_required(VERSION 4.4)
project(downstream LANGUAGES CXX)

find_package(tfmem REQUIRED)
include("${EXPORTED}")

add_executable(downstream main.cpp)
target_link_libraries(downstream PRIVATE consumer::library)
