tfmem_add_test_program(print print_test.cpp)
