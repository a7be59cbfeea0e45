# These cases time the example's own code, so they need FFmpeg and the examples.
if(TARGET rondo_denoise)
    target_link_libraries(rondo_bench PRIVATE rondo_denoise)
else()
    set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/denoise.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
