#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "rondo/export.hpp"

namespace rondo {

/// What one lane of a value is.
enum class ScalarType : std::uint8_t {
    untyped,  ///< `void` in a kernel, `std::byte` on the host: matches any type.
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float16,
    float32,
    float64,
    structure,  ///< A struct or union, known by its size and alignment alone.
};

/// A type as host and kernel both see it.
struct DataType {
    ScalarType scalar = ScalarType::untyped;
    unsigned lanes = 1;  ///< 1, or a vector's 2, 3, 4, 8 or 16.
    std::size_t size = 1;
    std::size_t alignment = 1;

    friend bool operator==(const DataType&, const DataType&) = default;
};

/// The OpenCL C name, such as "float4" or "void"; for a struct, "struct of 12 bytes".
RONDO_API std::string to_string(const DataType& type);

}  // namespace rondo
