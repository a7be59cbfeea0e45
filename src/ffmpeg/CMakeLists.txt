file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

# The objects are a target of their own for the tests, which link the core's objects and not its library.
add_library(rondo_ffmpeg_objects OBJECT ${sources})
rondo_build_by_folder(rondo_ffmpeg_objects)
rondo_set_warnings(rondo_ffmpeg_objects)
set_target_properties(rondo_ffmpeg_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(rondo_ffmpeg_objects PUBLIC cxx_std_20)
target_include_directories(rondo_ffmpeg_objects PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rondo_ffmpeg_objects PUBLIC PkgConfig::RondoFFmpeg fmt::fmt PRIVATE Boost::headers)
target_compile_definitions(rondo_ffmpeg_objects PRIVATE RONDO_HAS_CUDA=$<BOOL:${RONDO_HAS_CUDA}>)
if(RONDO_HAS_CUDA)
    target_include_directories(rondo_ffmpeg_objects SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

add_library(rondo_ffmpeg $<TARGET_OBJECTS:rondo_ffmpeg_objects>)
add_library(rondo::ffmpeg ALIAS rondo_ffmpeg)
set_target_properties(rondo_ffmpeg PROPERTIES
    EXPORT_NAME ffmpeg VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(rondo_ffmpeg PUBLIC rondo PkgConfig::RondoFFmpeg PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
