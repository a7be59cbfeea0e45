include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rondo)
get_target_property(library_type rondo TYPE)

install(TARGETS rondo EXPORT rondo_targets)
install(DIRECTORY include/rondo TYPE INCLUDE)
# The library holds these itself. The copies are for reading, and for editors.
install(DIRECTORY kernels/include DESTINATION ${CMAKE_INSTALL_DATADIR}/rondo)

install(EXPORT rondo_targets NAMESPACE rondo:: FILE rondo-targets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/rondo-config.cmake.in rondo-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(rondo-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rondo-config.cmake ${PROJECT_BINARY_DIR}/rondo-config-version.cmake
    DESTINATION ${package_folder})
