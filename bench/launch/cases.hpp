#pragma once

#include <cstddef>

// An empty kernel with four arguments, launched many times and then waited for.
namespace rondo::bench::empty_launch {

constexpr const char* name = "launch/empty";
constexpr std::size_t launches = 500;
constexpr unsigned items = 256;

}  // namespace rondo::bench::empty_launch
