#pragma once

// The index that follows a frame of many blocks: a skippable frame with a copy of each block's header. It is a stored
// format, described in docs/compression.md.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lz4/format.hpp"

namespace rondo::lz4 {

/// The size of the index that Rondo writes after a frame with this header, or 0 for none.
std::size_t index_size(const FrameHeader& frame);

/// The frame's footer, and its index if it has one.
std::vector<std::uint8_t> ending_bytes(const FrameHeader& frame, std::span<const std::uint32_t> block_headers,
                                       std::uint32_t content_checksum);

/// Where the parts of an input would be if it were one frame and its index. As in kernels/lz4/index.cl.
struct IndexLayout {
    std::uint64_t first_header = 0;
    std::uint64_t end_mark = 0;
    std::uint64_t index = 0;
    std::uint64_t content_size = 0;
    std::array<std::uint32_t, 4> index_start{};  ///< The fields before the entries.
    std::uint32_t block_count = 0;
    std::uint32_t checksum_size = 0;  ///< After each block.

    bool has_content_checksum() const { return index - end_mark > field_size; }
};

/// Nothing if the input cannot be that. `start` holds its first `max_header_size` bytes, or all if it has fewer.
std::optional<IndexLayout> index_layout(Bytes start, std::uint64_t input_size);

}  // namespace rondo::lz4
