# tfmem_warnings: the warnings for this project's own programs. Consumers never get them.

option(TFMEM_WARNINGS_AS_ERRORS "Fail on a warning in tests, examples or benchmarks" OFF)

add_library(tfmem_warnings INTERFACE)
if(NOT MSVC)
  target_compile_options(tfmem_warnings INTERFACE -Wall -Wextra -Wpedantic -Wconversion -Wshadow
                         $<$<BOOL:${TFMEM_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
