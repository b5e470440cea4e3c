# Every file of a program must agree on the macro, so this one has its own copy of what it needs.
tfmem_add_test_program(small_code small_code_test.cpp ../support/bytes.cpp ../support/random.cpp
                       ../support/samples.cpp)
target_compile_definitions(small_code_test PRIVATE TFMEM_SMALL_CODE)
