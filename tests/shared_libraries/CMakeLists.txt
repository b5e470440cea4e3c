if(NOT UNIX OR CMAKE_CROSSCOMPILING OR CMAKE_EXE_LINKER_FLAGS MATCHES "-static")
  return()
endif()

foreach(visibility IN ITEMS default hidden)
  add_library(${visibility}_plugin MODULE plugin.cpp)
  set_target_properties(${visibility}_plugin PROPERTIES CXX_VISIBILITY_PRESET ${visibility})
  target_compile_options(${visibility}_plugin PRIVATE -fno-rtti)
  target_include_directories(${visibility}_plugin PRIVATE ..)
  target_link_libraries(${visibility}_plugin PRIVATE tfmem::tfmem tfmem_warnings)
endforeach()

tfmem_add_test_program(shared_libraries shared_libraries_test.cpp)
add_dependencies(shared_libraries_test default_plugin hidden_plugin)
target_link_libraries(shared_libraries_test PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(
  shared_libraries_test PRIVATE "TFMEM_DEFAULT_PLUGIN=\"$<TARGET_FILE:default_plugin>\""
                                "TFMEM_HIDDEN_PLUGIN=\"$<TARGET_FILE:hidden_plugin>\"")
