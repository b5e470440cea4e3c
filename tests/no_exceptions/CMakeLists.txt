tfmem_add_test_program(no_exceptions no_exceptions_test.cpp)
target_compile_options(no_exceptions_test PRIVATE -fno-exceptions -fno-rtti)

tfmem_add_test_program(mixed_exceptions strict.cpp mixed_test.cpp)
set_target_properties(mixed_exceptions_test PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(strict.cpp PROPERTIES COMPILE_OPTIONS -fno-exceptions)
