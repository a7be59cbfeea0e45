#pragma once

#include <cstdint>

#include "rondo/export.hpp"

namespace rondo {

/// An IEEE 754 16-bit float, as a kernel's `half`. For arithmetic it converts to float.
class RONDO_API half {  // NOLINT(readability-identifier-naming): OpenCL C's name
public:
    half() = default;
    /// Rounds to nearest, ties to even.
    explicit half(double value);
    operator float() const;

    static constexpr half from_bits(std::uint16_t bits) {
        half value{};
        value.bits_ = bits;
        return value;
    }
    constexpr std::uint16_t bits() const { return bits_; }

private:
    std::uint16_t bits_;
};

}  // namespace rondo
