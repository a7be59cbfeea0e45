#pragma once

// Blocks as the decoding kernels take them, and the frames that they belong to.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "lz4/format.hpp"

namespace rondo::lz4 {

/// As in kernels/lz4/decoder.cl.
struct Block {
    std::uint64_t source = 0;  ///< Where its data is in the input buffer.
    std::uint64_t target = 0;  ///< Where its content goes in the output buffer.
    std::uint32_t header = 0;
    std::uint8_t limit_bits = 0;
    bool has_checksum = false;
    bool is_linked = false;
    bool is_continued = false;  ///< It is part of a block, and ends after a match.
};

inline Block block_of(const FrameHeader& frame, std::uint32_t header, std::uint64_t source) {
    return {.source = source,
            .header = header,
            .limit_bits = static_cast<std::uint8_t>(frame.block_bits),
            .has_checksum = frame.checksums.blocks,
            .is_linked = frame.is_linked};
}

struct Measure {
    std::uint32_t size = 0;
    std::uint32_t reach = 0;  ///< The bytes before the block that its matches use.
};

/// A place between two sequences, from the start of their block.
struct Cut {
    std::uint32_t read = 0;  ///< 0 for none.
    std::uint32_t written = 0;
};

constexpr std::size_t cut_spacing = 8192;

/// The blocks of one frame that are in one batch.
struct FramePart {
    FrameHeader header;
    std::uint64_t position = 0;       ///< Of the frame in the whole input.
    std::uint64_t blocks_before = 0;  ///< In earlier batches.
    std::size_t first_block = 0;
    std::size_t end_block = 0;
    bool ends_frame = false;
    std::uint32_t content_checksum = 0;
};

/// Consecutive blocks that the device takes together.
struct Batch {
    /// With one more at the end, whose `target` is the end of the output.
    std::vector<Block> blocks;
    std::vector<FramePart> parts;
    /// Empty, or one for each `cut_spacing` bytes from the first block's data on. It belongs to the block in which
    /// those bytes start.
    std::vector<Cut> cuts;

    std::size_t block_count() const { return blocks.size() - 1; }
    bool has_block_checksums() const;
};

/// The blocks of a placed batch that has cuts, as shorter linked ones with the same content.
std::vector<Block> cut_blocks(const Batch& batch);

constexpr std::string_view offset_too_far_reason =
    "a match reaches back before the start of the data, so the frame is damaged or needs a dictionary";

/// @throws CorruptData
[[noreturn]] void reject_frame(std::uint64_t frame_position, std::string_view reason);
[[noreturn]] void reject_block(std::uint64_t frame_position, std::uint64_t block_number, std::string_view reason);
[[noreturn]] void reject_block(const Batch& batch, std::size_t index, std::string_view reason);

/// Lays the blocks of one batch after another end to end.
class Placer {
public:
    /// Sets the targets, from `start` on, and gives their end. Clears `is_linked` where a block uses nothing before it.
    ///
    /// @throws CorruptData if a block reaches before its frame, or a frame is not of the size in its header.
    std::uint64_t place(Batch& batch, std::span<const Measure> measures, std::uint64_t start);

private:
    std::uint64_t frame_bytes_ = 0;
};

/// @throws CorruptData unless the two content checksums are equal.
void check_content(std::uint64_t frame_position, std::uint32_t stored, std::uint32_t computed);

}  // namespace rondo::lz4
