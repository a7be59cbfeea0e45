find_package(CLI11 2 CONFIG REQUIRED)

add_executable(rondo_command main.cpp check.cpp info.cpp lz4.cpp lz4_files.cpp)
rondo_set_warnings(rondo_command)
target_include_directories(rondo_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rondo_command PRIVATE rondo::rondo Boost::headers CLI11::CLI11 fmt::fmt)
target_compile_definitions(rondo_command PRIVATE RONDO_VERSION="${PROJECT_VERSION}")
set_target_properties(rondo_command PROPERTIES OUTPUT_NAME rondo)
# CLI11 takes long to optimise, and parsing is never hot.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(RONDO_HAS_FFMPEG)
    file(GLOB sources CONFIGURE_DEPENDS video/*.cpp)
    add_executable(rondo_video_command ${sources})
    rondo_build_by_folder(rondo_video_command)
    rondo_set_warnings(rondo_video_command)
    target_include_directories(rondo_video_command PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(rondo_video_command PRIVATE rondo::ffmpeg Boost::headers CLI11::CLI11 fmt::fmt)
    set_target_properties(rondo_video_command PROPERTIES OUTPUT_NAME rondo-video)
    # All that is hot is in the libraries.
    target_compile_options(rondo_video_command PRIVATE -O0)
endif()
