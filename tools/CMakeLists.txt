find_package(CLI11 2 CONFIG REQUIRED)

add_executable(rondo_command main.cpp check.cpp info.cpp)
rondo_set_warnings(rondo_command)
target_link_libraries(rondo_command PRIVATE rondo::rondo Boost::headers CLI11::CLI11 fmt::fmt)
target_compile_definitions(rondo_command PRIVATE RONDO_VERSION="${PROJECT_VERSION}")
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(rondo_command PROPERTIES OUTPUT_NAME rondo INSTALL_RPATH "$ORIGIN/${library_folder}")
# CLI11 takes long to optimise, and parsing is never hot.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS rondo_command)
