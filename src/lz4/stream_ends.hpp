#pragma once

// What both directions of streaming share.

#include <cstddef>
#include <cstdint>
#include <span>

#include "rondo/host_memory.hpp"
#include "rondo/lz4/stream.hpp"

namespace rondo::lz4 {

/// @throws InvalidArgument for a size that the options do not allow.
std::size_t piece_size(const Device& device, const StreamOptions& options);

/// Reads whole spans from a source, and never calls it again after its end.
class SourceReader {
public:
    explicit SourceReader(const Source& source);

    /// Gives the bytes read, which are fewer than asked for only at the end.
    std::size_t read(std::span<std::uint8_t> into);
    bool at_end() const { return at_end_; }
    std::uint64_t total() const { return total_; }

private:
    const Source& source_;
    bool at_end_ = false;
    std::uint64_t total_ = 0;
};

/// Passes bytes to a sink, and counts them.
class SinkWriter {
public:
    explicit SinkWriter(const Sink& sink);

    void write(std::span<const std::uint8_t> bytes);
    std::uint64_t total() const { return total_; }

private:
    const Sink& sink_;
    std::uint64_t total_ = 0;
};

/// Pinned memory and a device buffer of one size. They grow as data comes, so that a short stream stays cheap.
struct Staging {
    /// Makes room for `size` bytes, and for no more than `most`. Keeps the first `kept` bytes of the host's side.
    void reserve(const Device& device, std::size_t size, std::size_t most, std::size_t kept = 0);

    HostView<std::uint8_t> host;
    Buffer<std::uint8_t> buffer;
};

std::size_t compress_stream_memory(const Device& device, std::size_t piece_size);
std::size_t decompress_stream_memory(const Device& device, std::size_t piece_size);

}  // namespace rondo::lz4
