#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rondo/rondo.hpp"

namespace rondo::bench::lz4 {

using Bytes = std::vector<std::uint8_t>;

constexpr std::array<std::string_view, 4> kinds{"text", "generated", "real", "floats"};
constexpr std::size_t block_size = 65536;

/// 1 GiB for a GPU and 64 MiB for a CPU.
std::size_t size_for(const Device& device);

/// The sample of this kind, repeated or cut to `size`. Where RONDO_LZ4_DATA_DIR is set, the first three kinds are the
/// files of those names there.
///
/// @throws Skipped if what it is made from is missing.
const Bytes& data_of(std::string_view kind, std::size_t size);

Buffer<std::uint8_t> upload(const Queue& queue, const Bytes& bytes);

/// @throws std::runtime_error unless `result` holds `expected`.
void check_equal(const Queue& queue, const Buffer<const std::uint8_t>& result, const Bytes& expected);

/// Prints a compressed size and its ratio on standard error.
void report_size(std::string_view kind, std::string_view who, std::size_t size, std::size_t compressed_size);

}  // namespace rondo::bench::lz4
