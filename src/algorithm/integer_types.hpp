#pragma once

#include <cstddef>
#include <cstdint>

#include "algorithm/recipe.hpp"

namespace rondo::algorithm {

inline bool is_signed_integer(const ElementType& type) {
    using enum ScalarType;
    const ScalarType scalar = type.data.scalar;
    return scalar == int8 || scalar == int16 || scalar == int32 || scalar == int64;
}

inline std::uint64_t largest_value(const ElementType& integer) {
    return ~std::uint64_t{0} >> (64 - 8 * integer.data.size + (is_signed_integer(integer) ? 1 : 0));
}

/// `bytes` is 1, 2, 4 or 8.
inline const ElementType& unsigned_type(std::size_t bytes) {
    switch (bytes) {
        case 1:
            return element_type<std::uint8_t>;
        case 2:
            return element_type<std::uint16_t>;
        case 4:
            return element_type<std::uint32_t>;
        default:
            return element_type<std::uint64_t>;
    }
}

}  // namespace rondo::algorithm
