if(NOT RONDO_HAS_FFMPEG)
    return()
endif()
find_package(CLI11 2 CONFIG REQUIRED)

add_executable(scenes main.cpp)
rondo_set_warnings(scenes)
target_link_libraries(scenes PRIVATE rondo_video_support CLI11::CLI11)
