target_link_libraries(rondo_tests PRIVATE rondo_ffmpeg_objects)
add_dependencies(rondo_tests rondo_video_command denoise scenes tensor track)
# It takes longest, so it starts first.
set_tests_properties(ffmpeg PROPERTIES COST 1000)
