#pragma once

// Buffers with their element type as a value, so that the algorithms are compiled once. Nothing here is API.

#include <cstddef>
#include <type_traits>

#include "rondo/algorithm/kernel_type.hpp"
#include "rondo/buffer.hpp"

namespace rondo::detail {

template <class Byte>
struct AnyBuffer {
    AnyBuffer(Buffer<Byte> memory, const ElementType& element) : bytes(std::move(memory)), type(&element) {}

    template <class T>
        requires(std::is_const_v<Byte> || !std::is_const_v<T>)
    AnyBuffer(const Buffer<T>& buffer) : bytes(buffer.template as<std::byte>()), type(&element_type<T>) {}

    template <class From>
        requires(std::is_const_v<Byte> && !std::is_const_v<From>)
    AnyBuffer(const AnyBuffer<From>& other) : bytes(other.bytes), type(other.type) {}

    std::size_t size() const { return bytes.size() / type->data.size; }
    bool empty() const { return bytes.empty(); }

    Buffer<Byte> bytes;  ///< It binds to a kernel's pointer of any type.
    const ElementType* type;
};

using AnyInput = AnyBuffer<const std::byte>;
using AnyOutput = AnyBuffer<std::byte>;

}  // namespace rondo::detail
