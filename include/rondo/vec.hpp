#pragma once

#include <cstddef>

namespace rondo {

/// An OpenCL C vector, with its size and alignment: `Vec<float, 4>{1, 2, 3, 4}` is a `float4`. Three lanes take the
/// room of four.
template <class T, std::size_t N>
struct alignas(sizeof(T) * (N == 3 ? 4 : N)) Vec {
    static_assert(N == 2 || N == 3 || N == 4 || N == 8 || N == 16, "a vector has 2, 3, 4, 8 or 16 lanes");

    T lanes[N];  // NOLINT(modernize-avoid-c-arrays): takes a flat list of initialisers

    constexpr T& operator[](std::size_t lane) { return lanes[lane]; }
    constexpr const T& operator[](std::size_t lane) const { return lanes[lane]; }
    friend constexpr bool operator==(const Vec&, const Vec&) = default;
};

}  // namespace rondo
