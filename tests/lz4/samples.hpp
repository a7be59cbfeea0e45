#pragma once

// Data to compress, liblz4 as the oracle, and calls with guard bytes around their output.

#include <lz4frame.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lz4/tuning.hpp"
#include "support/device_test.hpp"
#include "support/refusal.hpp"

namespace rondo::test {

using Data = std::vector<std::uint8_t>;

constexpr std::size_t lz4_block = 65536;

enum class Sample : std::uint8_t { text, picture, floats, zeros, noise, patchwork };
inline constexpr std::array all_samples{Sample::text,  Sample::picture, Sample::floats,
                                        Sample::zeros, Sample::noise,   Sample::patchwork};

/// `patchwork` has literals and matches of every kind of length and offset.
Data sample(Sample kind, std::size_t size, std::uint64_t seed = 1);

Data joined(std::initializer_list<Data> parts);
/// `values` as fields of 4 bytes.
Data fields(std::initializer_list<std::uint32_t> values);

/// Ends a block after every `flush_every` bytes, if that is not 0.
Data liblz4_compress(const Data& content, const LZ4F_frameInfo_t& frame = {}, std::size_t flush_every = 0);
/// Nothing if liblz4 refuses the frames, or they are cut short.
std::optional<Data> liblz4_decompress(const Data& frames);

std::string runs_both_schedules(const DeviceInfo& info);

/// The device's own schedule and, if it runs both, the other one. Their batches are small.
std::vector<lz4::Tuning> lz4_tunings(const Device& device);

/// Each checks the guard bytes, and uses buffers that start at odd addresses and end with their allocation.
Data rondo_compress(const Queue& queue, const Data& content, lz4::Checksums checksums = {});
Data rondo_compress(const Queue& queue, const Data& content, lz4::Checksums checksums, const lz4::Tuning& tuning);
Data rondo_decompress(const Queue& queue, const Data& frames, std::size_t room);
Data rondo_decompress(const Queue& queue, const Data& frames, std::size_t room, const lz4::Tuning& tuning);
std::size_t rondo_content_size(const Queue& queue, const Data& frames);
Data rondo_decompress_stream(const Device& device, const Data& frames, const lz4::Tuning& tuning);

}  // namespace rondo::test
