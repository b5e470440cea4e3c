# Lets a project that has tfmem as a subproject export a library that links it. CMake allows that
# only if tfmem is exported too, and then refers to it as tfmem::tfmem.

export(TARGETS tfmem NAMESPACE tfmem:: FILE "${PROJECT_BINARY_DIR}/tfmemTargets.cmake")

# No build has this configuration, so nothing is added to the project's installation.
if(NOT TFMEM_INSTALL AND NOT CMAKE_SKIP_INSTALL_RULES)
  install(TARGETS tfmem EXPORT tfmem)
  install(EXPORT tfmem NAMESPACE tfmem:: DESTINATION tfmem CONFIGURATIONS tfmem_never)
endif()
