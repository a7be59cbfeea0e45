# A user's project, built against the installed package by check.cmake.
cmake_minimum_required(VERSION 3.22)
project(motion LANGUAGES CXX)

find_package(rondo 0.1 REQUIRED)
add_executable(motion motion.cpp)
target_link_libraries(motion PRIVATE rondo::rondo)
