tfmem_add_test_program(no_exceptions no_exceptions_test.cpp)
target_compile_options(no_exceptions_test PRIVATE -fno-exceptions -fno-rtti)
