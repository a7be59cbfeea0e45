# For scripts/compare-denoisers.
add_executable(rondo_raw_noise ${CMAKE_CURRENT_LIST_DIR}/raw_noise/main.cpp)
rondo_set_warnings(rondo_raw_noise)
target_link_libraries(rondo_raw_noise PRIVATE rondo::rondo fmt::fmt Boost::headers)
