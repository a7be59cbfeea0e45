# The tests and the benchmarks take these objects and register the element themselves, so that they share one copy of the
# library with it. That is why the objects have only its headers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/plugin\\.cpp$")
add_library(rondo_gstreamer_objects OBJECT ${sources})
rondo_build_by_folder(rondo_gstreamer_objects)
target_compile_features(rondo_gstreamer_objects PUBLIC cxx_std_20)
target_include_directories(rondo_gstreamer_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(rondo_gstreamer_objects PUBLIC PkgConfig::RondoGStreamer PRIVATE fmt::fmt)
# All that is hot is in the library.
target_compile_options(rondo_gstreamer_objects PRIVATE $<$<CONFIG:Release>:-O1>)

add_library(rondo_gstreamer MODULE plugin.cpp)
target_link_libraries(rondo_gstreamer PRIVATE rondo_gstreamer_objects rondo::rondo)
target_compile_definitions(rondo_gstreamer PRIVATE PACKAGE="rondo" RONDO_VERSION="${PROJECT_VERSION}")
# GStreamer loads every library in a folder of plugins, so this one has a folder of its own.
set_target_properties(rondo_gstreamer PROPERTIES
    OUTPUT_NAME gstrondo LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gstreamer-1.0)

foreach(target rondo_gstreamer_objects rondo_gstreamer)
    rondo_set_warnings(${target})
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()
