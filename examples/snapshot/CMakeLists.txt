if(NOT RONDO_HAS_FFMPEG)
    return()
endif()

add_executable(snapshot main.cpp)
rondo_set_warnings(snapshot)
target_link_libraries(snapshot PRIVATE rondo_video_support)
