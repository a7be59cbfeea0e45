#pragma once

// Inputs that are the same on every run, and comparisons that throw WrongResult.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "rondo/program.hpp"
#include "rondo/video/frame.hpp"
#include "selftest/check.hpp"

namespace rondo::selftest {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint32_t>;

template <class T>
std::vector<T> random_values(std::size_t count, std::size_t seed) {
    std::vector<T> values(count);
    std::mt19937 random(static_cast<std::uint32_t>(seed));
    for (T& value : values) value = static_cast<T>(random());
    return values;
}

template <class T>
Buffer<T> to_device(const Queue& queue, const std::vector<T>& values) {
    const Buffer<T> buffer(queue.device(), values.size());
    queue.write(values, buffer);
    return buffer;
}

template <class T>
std::vector<T> to_host(const Queue& queue, const Buffer<T>& buffer) {
    std::vector<T> values(buffer.size());
    queue.read(buffer, values);
    return values;
}

/// `right(found[i], expected[i])` must hold for each element of two ranges of one size.
template <class Found, class Expected, class Right>
void expect_each(std::string_view what, const Found& found, const Expected& expected, Right right) {
    if (found.size() != expected.size()) {
        throw WrongResult(fmt::format("{}: {} values in place of {}", what, found.size(), expected.size()));
    }
    std::size_t wrong = 0;
    std::size_t first = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (!right(found[i], expected[i]) && wrong++ == 0) first = i;
    }
    if (wrong == 0) return;
    throw WrongResult(fmt::format("{}: {} of {} values are wrong; number {} is {} in place of {}", what, wrong,
                                  found.size(), first, found[first], expected[first]));
}

template <class Found, class Expected>
void expect_equal(std::string_view what, const Found& found, const Expected& expected) {
    expect_each(what, found, expected, std::equal_to{});
}

/// A NaN is near nothing.
template <class T>
void expect_near(std::string_view what, const std::vector<T>& found, const std::vector<double>& expected, double most) {
    expect_each(what, found, expected, [most](double a, double b) { return std::abs(a - b) <= most; });
}

/// A kernel of one of this folder's files.
Kernel kernel_of(const Queue& queue, std::string_view file, std::string_view name);

/// A frame and the buffer that holds it, with no gaps between rows or planes.
struct PackedFrame {
    /// Not initialised.
    PackedFrame(const Queue& queue, const video::FrameFormat& format);
    PackedFrame(const Queue& queue, const video::FrameFormat& format, const Bytes& samples);

    Buffer<std::uint8_t> bytes;
    video::DeviceFrame frame;
};

}  // namespace rondo::selftest
