# The components: `core`, `ffmpeg` for the adapter, and `gstreamer` for the plugin. Every file finds the others by a
# relative path, so that an installation can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rondo)
set(pkgconfig_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)

# rondo_install_library(<target> <name> <description> <pkg-config modules> <other link flags>): the library, its CMake
# target and its pkg-config file.
function(rondo_install_library target name description requires link_flags)
    install(TARGETS ${target} EXPORT ${name})
    install(EXPORT ${name} NAMESPACE rondo:: FILE ${name}-targets.cmake DESTINATION ${package_folder})

    file(RELATIVE_PATH libdir ${pkgconfig_folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    file(RELATIVE_PATH includedir ${pkgconfig_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(cmake/library.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME core)
if(BUILD_SHARED_LIBS)
    rondo_install_library(rondo rondo "${PROJECT_DESCRIPTION}" "" "-pthread")
else()
    set(modules fmt)
    if(RONDO_HAS_TEXT)
        list(APPEND modules ${RONDO_TEXT_MODULES})
    endif()
    list(JOIN modules ", " modules)
    rondo_install_library(rondo rondo "${PROJECT_DESCRIPTION}" "${modules}" "-ldl -pthread")
endif()
install(DIRECTORY include/rondo TYPE INCLUDE PATTERN "ffmpeg*" EXCLUDE)
# The library holds these itself. The copies are for reading, and for editors.
install(DIRECTORY kernels/include DESTINATION ${CMAKE_INSTALL_DATADIR}/rondo)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(TARGET rondo_command)
    file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(rondo_command PROPERTIES INSTALL_RPATH "$ORIGIN/${library_folder}")
    install(TARGETS rondo_command)
endif()

get_target_property(library_type rondo TYPE)
configure_package_config_file(cmake/rondo-config.cmake.in rondo-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(rondo-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rondo-config.cmake ${PROJECT_BINARY_DIR}/rondo-config-version.cmake
    DESTINATION ${package_folder})

if(TARGET rondo_ffmpeg)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ffmpeg)
    set_target_properties(rondo_ffmpeg PROPERTIES INSTALL_RPATH "$ORIGIN")
    list(JOIN RONDO_FFMPEG_MODULES ", " modules)
    string(REPLACE ">=" " >= " modules "${modules}")
    rondo_install_library(rondo_ffmpeg rondo-ffmpeg "Rondo's adapter for FFmpeg" "rondo = ${PROJECT_VERSION}, ${modules}" "")
    install(DIRECTORY include/rondo/ffmpeg DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rondo)
    if(TARGET rondo_video_command)
        set_target_properties(rondo_video_command PROPERTIES INSTALL_RPATH "$ORIGIN/${library_folder}")
        install(TARGETS rondo_video_command)
    endif()
    install(FILES include/rondo/ffmpeg.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rondo)
endif()

if(TARGET rondo_gstreamer)
    # The folder that GStreamer has below its own prefix, so that it finds the plugin there unasked.
    pkg_get_variable(gstreamer_prefix gstreamer-1.0 prefix)
    pkg_get_variable(plugin_folder gstreamer-1.0 pluginsdir)
    cmake_path(RELATIVE_PATH plugin_folder BASE_DIRECTORY ${gstreamer_prefix})
    file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_PREFIX}/${plugin_folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(rondo_gstreamer PROPERTIES INSTALL_RPATH "$ORIGIN/${library_folder}")
    install(TARGETS rondo_gstreamer LIBRARY DESTINATION ${plugin_folder} COMPONENT gstreamer)
endif()
