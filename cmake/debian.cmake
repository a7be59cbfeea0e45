# `cpack` in the build folder makes the Debian packages `rondo` and, where they are built, `rondo-ffmpeg` and
# `rondo-gstreamer`.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Rondo project" CACHE STRING "The maintainer of the Debian packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# What is opened at run time does not show in the library. CUDA is left to the user, who may not want it.
set(CPACK_DEBIAN_CORE_PACKAGE_NAME rondo)
set(CPACK_DEBIAN_CORE_DESCRIPTION "The library, its headers and the rondo command.")
set(CPACK_DEBIAN_CORE_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_CORE_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
if(BUILD_SHARED_LIBS)
    file(CONFIGURE OUTPUT debian/triggers CONTENT "activate-noawait ldconfig\n")
    set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/triggers)
else()
    string(APPEND CPACK_DEBIAN_CORE_PACKAGE_DEPENDS ", libfmt-dev")
    if(RONDO_HAS_TEXT)
        string(APPEND CPACK_DEBIAN_CORE_PACKAGE_DEPENDS ", libraqm-dev, libfontconfig-dev, pkgconf | pkg-config")
    endif()
endif()

list(TRANSFORM RONDO_FFMPEG_MODULES REPLACE ">=.*" "-dev" OUTPUT_VARIABLE packages)
list(JOIN packages ", " packages)
set(CPACK_DEBIAN_FFMPEG_PACKAGE_NAME rondo-ffmpeg)
set(CPACK_DEBIAN_FFMPEG_DESCRIPTION "The adapter for FFmpeg, its headers, and the rondo command's part on videos.")
set(CPACK_DEBIAN_FFMPEG_PACKAGE_DEPENDS "rondo (= ${PROJECT_VERSION}), ${packages}, pkgconf | pkg-config")

set(CPACK_DEBIAN_GSTREAMER_PACKAGE_NAME rondo-gstreamer)
set(CPACK_DEBIAN_GSTREAMER_DESCRIPTION "The GStreamer element rondo.")
set(CPACK_DEBIAN_GSTREAMER_PACKAGE_DEPENDS "rondo (= ${PROJECT_VERSION})")

include(CPack)
