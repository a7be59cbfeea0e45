find_package(CLI11 2 CONFIG REQUIRED)

add_library(rondo_y4m STATIC y4m.cpp)
rondo_set_warnings(rondo_y4m)
target_compile_features(rondo_y4m PUBLIC cxx_std_20)
target_include_directories(rondo_y4m PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rondo_y4m PUBLIC fmt::fmt)

add_executable(ring_buffer main.cpp)
rondo_embed(ring_buffer NAMESPACE example BASE ${CMAKE_CURRENT_SOURCE_DIR} FILES mean.cl)
rondo_set_warnings(ring_buffer)
target_link_libraries(ring_buffer PRIVATE rondo::rondo rondo_y4m CLI11::CLI11 fmt::fmt)
