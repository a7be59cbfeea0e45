#pragma once

// The cases of kernels/patterns.cl. Rondo and its peers launch the same groups on the same kind of memory, so only
// the compilers differ.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "rondo/rondo.hpp"
#include "support/bench.hpp"

namespace rondo::bench::language {

/// Of the input, in floats: 128 MiB, well past any cache.
constexpr int width = 8192;
constexpr int height = 4096;

struct Pattern {
    const char* kernel;
    Extent range;
    Extent group;
    bool reads_image;
    std::size_t output_words;
    /// Whether one launch on `input` gave `output`.
    bool (*is_right)(std::span<const float> input, std::span<const std::uint32_t> output);

    std::string name() const { return std::string("language/") + kernel; }
};

std::vector<Pattern> patterns();

/// What a pattern reads and writes, on one device.
struct Operands {
    Operands(const Device& device, const Pattern& pattern);

    Queue queue;
    Buffer<float> buffer;
    std::shared_ptr<const Image> image;  ///< In place of `buffer`, for a pattern that reads one.
    Buffer<std::uint32_t> output;
};

/// Checks the result of one `launch`, and gives the work of several, ended by `finish`.
Work checked_work(const Pattern& pattern, const Operands& operands, const std::function<void()>& launch,
                  const std::function<void()>& finish);

/// A number for kernels/grade.cl and its twin that makes their build a new one.
std::string new_salt();

}  // namespace rondo::bench::language
