# The headers, the package that `find_package(tfmem)` finds, the pkg-config file and the tools.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/tfmem")
set(version_file "${PROJECT_BINARY_DIR}/tfmemConfigVersion.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/tfmem TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(TARGETS tfmem EXPORT tfmem INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(TFMEM_BUILD_TOOLS)
  install(TARGETS protoc-gen-tfmem EXPORT tfmem)
  install(TARGETS memory_report)
endif()
install(EXPORT tfmem NAMESPACE tfmem:: FILE tfmemTargets.cmake DESTINATION "${package_folder}")
install(FILES cmake/tfmemConfig.cmake cmake/generate.cmake "${version_file}"
        DESTINATION "${package_folder}")

# tfmem_generate builds the plugin from these where it was not installed.
install(DIRECTORY tools/protoc-gen-tfmem DESTINATION "${CMAKE_INSTALL_DATADIR}/tfmem"
        FILES_MATCHING PATTERN "*.?pp")

# The path is relative to the file itself, so that an installation can be moved.
file(RELATIVE_PATH pkg_config_include_folder "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
string(PREPEND pkg_config_include_folder "\${pcfiledir}/")
configure_file(cmake/tfmem.pc.in tfmem.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tfmem.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
