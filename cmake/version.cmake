# Sets `variable` to the version in core/version.hpp, the one place where it is written.
function(tfmem_read_version variable)
  set(header "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../include/tfmem/core/version.hpp")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
  file(STRINGS "${header}" parts REGEX "^#define TFMEM_VERSION_(MAJOR|MINOR|PATCH) ")
  list(TRANSFORM parts REPLACE "^.* " "")
  list(JOIN parts "." version)
  set(${variable} "${version}" PARENT_SCOPE)
endfunction()
