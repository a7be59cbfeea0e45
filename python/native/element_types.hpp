#pragma once

// The types of an array's elements, by NumPy's names. "region" is a video::Region, and "bytes" any other.

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "rondo/algorithm/kernel_type.hpp"
#include "rondo/video/region.hpp"

namespace rondo::python {

using detail::ElementType;

const ElementType& element_named(std::string_view name);
std::string_view name_of(ScalarType scalar);

/// Calls `visit` with a `std::type_identity` of the C++ type.
template <class Visit>
auto with_element(const ElementType& type, const Visit& visit) {
    switch (type.data.scalar) {
        case ScalarType::int8:
            return visit(std::type_identity<std::int8_t>{});
        case ScalarType::int16:
            return visit(std::type_identity<std::int16_t>{});
        case ScalarType::uint16:
            return visit(std::type_identity<std::uint16_t>{});
        case ScalarType::int32:
            return visit(std::type_identity<std::int32_t>{});
        case ScalarType::uint32:
            return visit(std::type_identity<std::uint32_t>{});
        case ScalarType::int64:
            return visit(std::type_identity<std::int64_t>{});
        case ScalarType::uint64:
            return visit(std::type_identity<std::uint64_t>{});
        case ScalarType::float16:
            return visit(std::type_identity<half>{});
        case ScalarType::float32:
            return visit(std::type_identity<float>{});
        case ScalarType::float64:
            return visit(std::type_identity<double>{});
        case ScalarType::structure:
            return visit(std::type_identity<video::Region>{});
        default:
            return visit(std::type_identity<std::uint8_t>{});
    }
}

}  // namespace rondo::python
