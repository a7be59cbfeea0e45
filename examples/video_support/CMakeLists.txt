if(NOT RONDO_HAS_FFMPEG)
    return()
endif()

# What denoise, tensor and scenes share.
add_library(rondo_video_support STATIC frames.cpp program.cpp read_ahead.cpp)
rondo_set_warnings(rondo_video_support)
target_include_directories(rondo_video_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rondo_video_support PUBLIC rondo::ffmpeg fmt::fmt)
