if(NOT RONDO_HAS_FFMPEG)
    return()
endif()
find_package(CLI11 2 CONFIG REQUIRED)

# A library, so that the benchmark times this very code.
add_library(rondo_denoise STATIC pipeline.cpp)
rondo_set_warnings(rondo_denoise)
target_include_directories(rondo_denoise PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rondo_denoise PUBLIC rondo_video_support)

add_executable(denoise main.cpp)
rondo_set_warnings(denoise)
target_link_libraries(denoise PRIVATE rondo_denoise CLI11::CLI11)
