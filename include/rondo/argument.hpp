#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>

#include "rondo/buffer.hpp"
#include "rondo/element.hpp"
#include "rondo/image.hpp"
#include "rondo/sampler.hpp"

namespace rondo {

/// The argument for a `local T*` parameter: `count` elements for each work-group.
template <Element T>
struct Local {
    template <std::integral Count>
    explicit Local(Count elements) : count(detail::to_extent(elements)) {}

    std::size_t count;
};

namespace detail {

enum class ArgumentKind : std::uint8_t { null, buffer, local, value, image, sampler };

struct ArgumentData {
    static constexpr std::size_t inline_capacity = 32;

    ArgumentKind kind = ArgumentKind::null;
    bool read_only = false;
    DataType type;
    DeviceSpan span;                     ///< A buffer; for `local` memory, its size alone.
    std::shared_ptr<const void> object;  ///< An image, or a value too large for `small_value`.
    alignas(std::uint64_t) std::array<std::byte, inline_capacity> small_value{};

    const void* value() const { return object ? object.get() : small_value.data(); }
};

/// A span or a string view is trivially copyable, but holds a host pointer.
template <class T>
concept HostRange = requires(const T& range) { std::data(range); } && !std::is_aggregate_v<T>;

template <class T>
concept ByValue = Element<T> && !std::is_array_v<T> && !std::same_as<T, long double> && !HostRange<T>;

/// A buffer for a call that ends before the buffer does. Its Argument does not hold it, and so counts no references.
template <class T>
struct BorrowedBuffer {
    const DeviceSpan& span;
};

template <class T>
BorrowedBuffer<T> for_one_call(const Buffer<T>& buffer) {
    return {device_span(buffer)};
}

template <class T>
const T& for_one_call(const T& other) {
    return other;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

}  // namespace detail

/// One argument of a launch. It holds its buffer, image or value.
///
/// A `Buffer<T>` binds to `T*`, `Tn*` or `void*`, and a `Buffer<std::byte>` to any pointer; so does a `Local`. A scalar
/// is converted when its value survives, or from `double` to `float`. A vector must have the parameter's type, and a
/// struct its size.
class RONDO_API Argument {
public:
    Argument(std::nullptr_t) {}
    Argument(const Image& image);
    Argument(const Sampler& sampler);

    template <class T>
    Argument(const Buffer<T>& buffer) {
        describe_buffer<T>();
        data_.span = detail::device_span(buffer);
    }

    template <class T>
    Argument(const detail::BorrowedBuffer<T>& buffer) {
        describe_buffer<T>();
        data_.span = buffer.span.borrowed();
    }

    template <class T>
    Argument(const Local<T>& local) {
        data_.kind = detail::ArgumentKind::local;
        data_.type = data_type_of<T>;
        data_.span = {nullptr, 0, local.count, sizeof(T)};
    }

    template <detail::ByValue T>
    Argument(const T& value) {
        data_.kind = detail::ArgumentKind::value;
        data_.type = data_type_of<T>;
        if constexpr (sizeof(T) <= detail::ArgumentData::inline_capacity) {
            std::memcpy(data_.small_value.data(), &value, sizeof(T));
        } else {
            hold_value(&value);
        }
    }

    /// A value of whatever type has this size, in the kernel's own layout.
    static Argument from_bytes(std::span<const std::byte> bytes) {
        Argument argument = nullptr;
        argument.data_.kind = detail::ArgumentKind::value;
        argument.data_.type = {ScalarType::untyped, 1, bytes.size(), 1};
        argument.hold_value(bytes.data());
        return argument;
    }

private:
    friend detail::Access;

    template <class T>
    void describe_buffer() {
        data_.kind = detail::ArgumentKind::buffer;
        data_.read_only = std::is_const_v<T>;
        data_.type = data_type_of<T>;
    }
    /// Copies a value of `data_.type`.
    void hold_value(const void* value);

    detail::ArgumentData data_;
};

}  // namespace rondo
