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
/// The definition may also hold functions for operators to call.
template <class T>
struct KernelType;

namespace detail {

template <class T>
concept DescribedStruct = requires {
    { KernelType<std::remove_const_t<T>>::name } -> std::convertible_to<std::string_view>;
    { KernelType<std::remove_const_t<T>>::definition } -> std::convertible_to<std::string_view>;
};

}  // namespace detail

/// What an operator can work on: an integer, a float, a Vec, or a struct with a KernelType.
template <class T>
concept Operand = Element<T> && (data_type_of<T>.scalar != ScalarType::structure || detail::DescribedStruct<T>);

/// An integer, a float, or a Vec of those.
template <class T>
concept Numeric = Element<T> && (data_type_of<T>.scalar != ScalarType::structure);

/// An integer or a float.
template <class T>
concept Number = Numeric<T> && (data_type_of<T>.lanes == 1);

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
