#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "rondo/data_type.hpp"
#include "rondo/half.hpp"
#include "rondo/vec.hpp"

namespace rondo {

/// What a buffer or a view can hold.
template <class T>
concept Element = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_member_pointer_v<T>;

/// `T` or `const T`: the element of an input to a call that works on `T`.
template <class From, class T>
concept InputOf = std::same_as<std::remove_const_t<From>, std::remove_const_t<T>>;

namespace detail {

template <class From, class To>
using CopyConst = std::conditional_t<std::is_const_v<From>, const To, To>;

template <class T>
constexpr ScalarType scalar_type_of() {
    using enum ScalarType;
    if constexpr (std::same_as<T, std::byte>) {
        return untyped;
    } else if constexpr (std::is_enum_v<T>) {
        return scalar_type_of<std::underlying_type_t<T>>();
    } else if constexpr (std::same_as<T, half>) {
        return float16;
    } else if constexpr (std::same_as<T, float>) {
        return float32;
    } else if constexpr (std::same_as<T, double>) {
        return float64;
    } else if constexpr (std::integral<T>) {
        // A kernel's `char` is signed on every device.
        constexpr bool is_signed = std::is_signed_v<T> || std::same_as<T, char>;
        switch (sizeof(T)) {
            case 1:
                return is_signed ? int8 : uint8;
            case 2:
                return is_signed ? int16 : uint16;
            case 4:
                return is_signed ? int32 : uint32;
            default:
                return is_signed ? int64 : uint64;
        }
    } else {
        return structure;
    }
}

template <class T>
inline constexpr DataType data_type{scalar_type_of<T>(), 1, sizeof(T), alignof(T)};
template <class T, std::size_t N>
inline constexpr DataType data_type<Vec<T, N>>{scalar_type_of<T>(), N, sizeof(Vec<T, N>), alignof(Vec<T, N>)};

}  // namespace detail

/// How a kernel sees the host type `T`.
template <Element T>
inline constexpr DataType data_type_of = detail::data_type<std::remove_cv_t<T>>;

}  // namespace rondo
