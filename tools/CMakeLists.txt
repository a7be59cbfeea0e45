find_package(CLI11 2 CONFIG REQUIRED)

add_executable(rondo_command main.cpp check.cpp info.cpp lz4.cpp lz4_files.cpp)
rondo_set_warnings(rondo_command)
target_include_directories(rondo_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rondo_command PRIVATE rondo::rondo Boost::headers CLI11::CLI11 fmt::fmt)
target_compile_definitions(rondo_command PRIVATE RONDO_VERSION="${PROJECT_VERSION}")
set_target_properties(rondo_command PROPERTIES OUTPUT_NAME rondo)
# CLI11 takes long to optimise, and parsing is never hot.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
