tfmem_add_test_program(small_code small_code_test.cpp ../support/bytes.cpp ../support/random.cpp
                       ../support/samples.cpp)
target_compile_definitions(small_code_test PRIVATE TFMEM_SMALL_CODE)

tfmem_add_test_program(mixed_code small_half.cpp mixed_test.cpp)
set_target_properties(mixed_code_test PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(small_half.cpp PROPERTIES COMPILE_DEFINITIONS "TFMEM_SMALL_CODE;NDEBUG")
