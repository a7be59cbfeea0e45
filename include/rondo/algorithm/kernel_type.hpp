#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

#include "rondo/element.hpp"

namespace rondo {

/// Specialise it to use a struct in the algorithms. The two definitions must have the same layout.
///
///     template <>
///     struct rondo::KernelType<Span> {
///         static constexpr std::string_view name = "Span";
///         static constexpr std::string_view definition = "typedef struct { float low, high; } Span;";
///     };
///
/// The definition may also hold functions for operators to call. One that repeats another struct's, to hold it as a
/// member, needs an include guard round that in both.
template <class T>
struct KernelType;

namespace detail {

template <class T>
concept DescribedStruct = requires {
    { KernelType<std::remove_const_t<T>>::name } -> std::convertible_to<std::string_view>;
    { KernelType<std::remove_const_t<T>>::definition } -> std::convertible_to<std::string_view>;
};

template <class T>
concept PlainNumber = std::same_as<T, half> || (std::is_arithmetic_v<T> && !std::same_as<T, bool> && sizeof(T) <= 8);

template <class T>
inline constexpr bool is_vec_of_numbers = false;
template <PlainNumber T, std::size_t N>
inline constexpr bool is_vec_of_numbers<Vec<T, N>> = true;

}  // namespace detail

/// An integer or a float. `bool`, `std::byte` and enums are not: view them with `as<std::uint8_t>()` or the like.
template <class T>
concept Number = detail::PlainNumber<std::remove_const_t<T>>;

template <class T>
concept NumberOrVec = Number<T> || detail::is_vec_of_numbers<std::remove_const_t<T>>;

/// What an operator can work on: a number, a Vec, an enum as its integer, or a struct with a KernelType.
template <class T>
concept Operand = Element<T> && (NumberOrVec<T> || std::is_enum_v<T> || detail::DescribedStruct<T>);

/// What can say yes or no: any value but zero is yes.
template <class T>
concept NumberOrBool = Number<T> || std::same_as<std::remove_const_t<T>, bool>;

namespace detail {

/// An element's type, for the compiled library. Only a struct with a KernelType has a name and a definition.
struct ElementType {
    DataType data;
    std::string_view name;
    std::string_view definition;
};

template <class T>
constexpr ElementType describe_element() {
    if constexpr (DescribedStruct<T>) {
        return {{ScalarType::structure, 1, sizeof(T), alignof(T)}, KernelType<T>::name, KernelType<T>::definition};
    } else {
        return {data_type_of<T>, {}, {}};
    }
}

template <class T>
inline constexpr ElementType element_type = describe_element<std::remove_const_t<T>>();

}  // namespace detail

}  // namespace rondo
