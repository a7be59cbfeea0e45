#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rondo/data_type.hpp"

namespace rondo::piglit {

using Bytes = std::vector<std::byte>;

/// Reads a name such as "uchar" or "float3".
DataType parse_type(std::string_view name);

/// `count` elements of `type`, in a kernel's layout, from `numbers`, which repeat as needed.
Bytes encode(const DataType& type, std::size_t count, std::span<const std::string> numbers);

struct Tolerance {
    double amount = 0;
    bool in_ulps = false;
};

/// The first lane that is out of tolerance, in words; empty if there is none. NaN matches only NaN.
std::string first_mismatch(const DataType& type, const Bytes& expected, const Bytes& found, Tolerance tolerance);

}  // namespace rondo::piglit
