# The headers, and the package that `find_package(tfmem)` finds.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/tfmem")
set(version_file "${PROJECT_BINARY_DIR}/tfmemConfigVersion.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/tfmem TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(TARGETS tfmem EXPORT tfmem INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT tfmem NAMESPACE tfmem:: FILE tfmemConfig.cmake DESTINATION "${package_folder}")
install(FILES "${version_file}" DESTINATION "${package_folder}")
