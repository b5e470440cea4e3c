# The plugin's tests. They run protoc and the plugin, so they need a build for this computer.

find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

tfmem_add_plugin()
target_link_libraries(protoc-gen-tfmem PRIVATE tfmem_warnings)

set(folders "${PROJECT_SOURCE_DIR}/proto" "${CMAKE_CURRENT_SOURCE_DIR}/schemas")
# protoc 27 brought editions. From 22 on, the package's version starts with either 4 to 7 or 22 up.
if(Protobuf_VERSION VERSION_GREATER_EQUAL 27
   OR (Protobuf_VERSION VERSION_GREATER_EQUAL 5.27 AND Protobuf_VERSION VERSION_LESS 22))
  list(APPEND folders "${CMAKE_CURRENT_SOURCE_DIR}/editions")
endif()
list(TRANSFORM folders APPEND "/*.proto" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE schemas CONFIGURE_DEPENDS ${patterns})

tfmem_generate(TARGET plugin_headers NAMESPACE generated IMPORT_DIRS ${folders} PROTOS ${schemas})
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
tfmem_add_test_program(plugin ${sources} ../support/bytes.cpp ../support/data.cpp
                       ../support/json_value.cpp)
target_link_libraries(plugin_test PRIVATE plugin_headers)

list(TRANSFORM folders PREPEND "--proto_path=" OUTPUT_VARIABLE options)
set(own_descriptors "${CMAKE_CURRENT_BINARY_DIR}/descriptors.binpb")
add_custom_command(
  OUTPUT "${own_descriptors}"
  COMMAND protobuf::protoc --include_imports --include_source_info
          "--descriptor_set_out=${own_descriptors}" ${options} ${schemas}
  DEPENDS ${schemas}
  VERBATIM)
add_custom_target(plugin_descriptors DEPENDS "${own_descriptors}")
add_dependencies(plugin_test plugin_descriptors)
target_compile_definitions(plugin_test PRIVATE "TFMEM_OWN_DESCRIPTORS=\"${own_descriptors}\"")

add_test(NAME plugin_runs
         COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/runs.py"
                 $<TARGET_FILE:protobuf::protoc> $<TARGET_FILE:protoc-gen-tfmem>
                 "${CMAKE_CXX_COMPILER}")

set(TFMEM_PROOF_DESCRIPTORS "" CACHE FILEPATH
    "The descriptor set for plugin_proof, in place of the project's own schemas")
set(descriptors "${TFMEM_PROOF_DESCRIPTORS}")
if(NOT descriptors)
  set(descriptors "${own_descriptors}")
endif()

set(subjects "${CMAKE_CURRENT_BINARY_DIR}/subjects")
add_custom_command(
  OUTPUT "${subjects}/owning.cpp" "${subjects}/arena.cpp"
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/proof/subjects.py"
          $<TARGET_FILE:protobuf::protoc> $<TARGET_FILE:protoc-gen-tfmem> "${descriptors}"
          "${subjects}"
  DEPENDS proof/subjects.py protoc-gen-tfmem "${descriptors}"
  VERBATIM)
add_custom_target(plugin_subjects DEPENDS "${subjects}/owning.cpp")
add_dependencies(plugin_subjects plugin_descriptors)
foreach(kind IN ITEMS owning arena)
  add_library(plugin_${kind} OBJECT "${subjects}/${kind}.cpp")
  add_dependencies(plugin_${kind} plugin_subjects)
  target_include_directories(plugin_${kind} PRIVATE "${subjects}/${kind}")
  target_link_libraries(plugin_${kind} PRIVATE tfmem_test_settings)
  set_target_properties(plugin_${kind} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
endforeach()

add_executable(plugin_proof proof/main.cpp)
target_link_libraries(plugin_proof
                      PRIVATE plugin_owning plugin_arena tfmem_test_settings protobuf::libprotobuf)
add_test(NAME plugin_proof COMMAND plugin_proof "${descriptors}")
