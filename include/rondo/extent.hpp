#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "rondo/export.hpp"

namespace rondo {

namespace detail {

[[noreturn]] RONDO_API void refuse_negative_extent(std::int64_t value);

template <std::integral T>
std::size_t to_extent(T value) {
    if constexpr (std::is_signed_v<T>) {
        if (value < 0) refuse_negative_extent(value);
    }
    return static_cast<std::size_t>(value);
}

}  // namespace detail

/// A size in one, two or three dimensions, from integers of any type: `{width, height}`. The rest are 1.
class Extent {
public:
    /// @throws InvalidArgument for a negative size.
    template <std::integral... Sizes>
        requires(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3)
    Extent(Sizes... sizes) : dimensions_(sizeof...(Sizes)) {
        std::size_t next = 0;
        ((sizes_[next++] = detail::to_extent(sizes)), ...);
    }

    unsigned dimensions() const { return dimensions_; }
    std::size_t width() const { return sizes_[0]; }
    std::size_t height() const { return sizes_[1]; }
    std::size_t depth() const { return sizes_[2]; }
    std::size_t operator[](std::size_t dimension) const { return sizes_[dimension]; }
    bool empty() const { return width() == 0 || height() == 0 || depth() == 0; }

    friend bool operator==(const Extent&, const Extent&) = default;

private:
    std::array<std::size_t, 3> sizes_{1, 1, 1};
    unsigned dimensions_;
};

/// The bytes from one row to the next, and from one slice to the next. Zero means packed.
struct Pitch {
    std::size_t row = 0;
    std::size_t slice = 0;
};

}  // namespace rondo
