if(NOT RONDO_HAS_FFMPEG)
    return()
endif()
find_package(CLI11 2 CONFIG REQUIRED)

add_executable(tensor main.cpp npy_file.cpp)
rondo_set_warnings(tensor)
target_link_libraries(tensor PRIVATE rondo_video_support CLI11::CLI11)
