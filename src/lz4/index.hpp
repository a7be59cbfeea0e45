#pragma once

// The index that follows a frame of many blocks: a skippable frame with a copy of each block's header. It is a stored
// format, described in docs/compression.md.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lz4/blocks.hpp"

namespace rondo::lz4 {

/// The size of the index that Rondo writes after a frame with this header, or 0 for none.
std::size_t index_size(const FrameHeader& frame);

/// The frame's footer, and its index if it has one.
std::vector<std::uint8_t> ending_bytes(const FrameHeader& frame, std::span<const std::uint32_t> block_headers,
                                       std::uint32_t content_checksum);

/// An input that may be one frame and its index.
class IndexedInput {
public:
    /// `start` holds the input's first `max_header_size` bytes, or all if it has fewer.
    static std::optional<IndexedInput> recognise(Bytes start, std::uint64_t input_size);

    std::size_t ending_size() const { return frame_.footer_size() + index_size(frame_); }

    /// The blocks that the input's last `ending_size()` bytes list, each taken to be full, if they fill the input
    /// exactly. Whether the frame really has these headers is still to be confirmed.
    std::optional<Batch> list_blocks(Bytes ending) const;

private:
    IndexedInput(const FrameHeader& frame, std::uint64_t input_size) : frame_(frame), input_size_(input_size) {}

    FrameHeader frame_;
    std::uint64_t input_size_;
};

}  // namespace rondo::lz4
