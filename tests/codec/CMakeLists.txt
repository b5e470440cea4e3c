# The calls and the instantiation are separate files, as they are in a program.
add_library(codec_instances OBJECT instances.cpp)
add_library(codec_calls OBJECT codec_test.cpp)
foreach(part IN ITEMS codec_instances codec_calls)
  target_link_libraries(${part} PRIVATE tfmem_test_settings)
endforeach()
tfmem_add_test_program(codec $<TARGET_OBJECTS:codec_calls> $<TARGET_OBJECTS:codec_instances>)

# The file with the calls must refer to `Codec`, and hold no parser, writer or descriptor.
add_test(NAME codec_is_compiled_once
         COMMAND "${CMAKE_NM}" --demangle $<TARGET_OBJECTS:codec_calls>)
set_tests_properties(codec_is_compiled_once PROPERTIES
                     PASS_REGULAR_EXPRESSION " U tfmem::[a-z0-9_]+::Codec<codec::Shelf>::try_decode"
                     FAIL_REGULAR_EXPRESSION "detail::(Decoder|Checker|WriteMessage|descriptor_of)<")
