#include "lz4/blocks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rondo/error.hpp"

namespace rondo::lz4 {

bool Batch::has_block_checksums() const {
    return std::any_of(parts.begin(), parts.end(), [](const FramePart& part) { return part.header.checksums.blocks; });
}

std::vector<Block> cut_blocks(const Batch& batch) {
    std::vector<Block> parts;
    for (const Block& block : std::span(batch.blocks).first(batch.block_count())) {
        const std::uint64_t start = block.source - batch.blocks.front().source;
        const std::uint64_t end = start + data_size(block.header);
        const std::uint32_t stored = block.header & stored_flag;
        Block rest = block;
        for (std::uint64_t stretch = start / cut_spacing + 1; stretch * cut_spacing < end; ++stretch) {
            const auto stored_bytes = static_cast<std::uint32_t>(stretch * cut_spacing - start);
            const Cut cut = stored != 0 ? Cut{stored_bytes, stored_bytes} : batch.cuts[stretch];
            if (cut.read == 0) continue;
            const auto size = static_cast<std::uint32_t>(block.source + cut.read - rest.source);
            parts.push_back(rest);
            parts.back().header = stored | size;
            parts.back().is_continued = true;
            rest.source += size;
            rest.header -= size;
            rest.target = block.target + cut.written;
            rest.is_linked = rest.is_linked || stored == 0;
        }
        parts.push_back(rest);
    }
    parts.push_back(batch.blocks.back());
    return parts;
}

void reject_frame(std::uint64_t frame_position, std::string_view reason) {
    throw CorruptData(fmt::format("lz4: cannot decompress the frame at byte {}: {}", frame_position, reason));
}

void reject_block(std::uint64_t frame_position, std::uint64_t block_number, std::string_view reason) {
    throw CorruptData(fmt::format("lz4: cannot decompress block {} of the frame at byte {}: {}", block_number,
                                  frame_position, reason));
}

void reject_block(const Batch& batch, std::size_t index, std::string_view reason) {
    const FramePart& part = *std::find_if(batch.parts.begin(), batch.parts.end(),
                                          [&](const FramePart& other) { return index < other.end_block; });
    reject_block(part.position, part.blocks_before + index - part.first_block, reason);
}

std::uint64_t Placer::place(Batch& batch, std::span<const Measure> measures, std::uint64_t start) {
    std::uint64_t target = start;
    for (const FramePart& part : batch.parts) {
        for (std::size_t index = part.first_block; index < part.end_block; ++index) {
            const Measure& measure = measures[index];
            if (measure.reach > frame_bytes_) reject_block(batch, index, offset_too_far_reason);
            batch.blocks[index].target = target;
            batch.blocks[index].is_linked = measure.reach != 0;
            target += measure.size;
            frame_bytes_ += measure.size;
        }
        if (!part.ends_frame) continue;
        if (part.header.content_size.value_or(frame_bytes_) != frame_bytes_) {
            reject_frame(part.position, fmt::format("its header gives a size of {} bytes, but its blocks hold {}",
                                                    *part.header.content_size, frame_bytes_));
        }
        frame_bytes_ = 0;
    }
    batch.blocks.back().target = target;
    return target;
}

void check_content(std::uint64_t frame_position, std::uint32_t stored, std::uint32_t computed) {
    if (computed == stored) return;
    reject_frame(frame_position,
                 fmt::format("its content checksum is {:08x}, but the content gives {:08x}", stored, computed));
}

}  // namespace rondo::lz4
