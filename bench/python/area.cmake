# The cases use the clips of the area `files`.
if(TARGET rondo_python AND TARGET rondo_video_command AND sources MATCHES "/files/clips")
    add_dependencies(rondo_bench rondo_python)
    target_compile_definitions(rondo_bench PRIVATE RONDO_BUILT_PYTHON_PATH="${PROJECT_BINARY_DIR}/python")
else()
    set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/python.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
