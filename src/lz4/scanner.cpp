#include "lz4/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "rondo/error.hpp"

namespace rondo::lz4 {

std::optional<std::uint32_t> Input::read_field() {
    std::array<std::uint8_t, field_size> bytes{};
    if (read(bytes) < bytes.size()) return std::nullopt;
    return load_field(bytes.data());
}

Batch Scanner::next_batch(const BatchLimits& limits) {
    Batch batch;
    std::uint64_t bytes = 0;
    const auto has_room = [&] { return batch.blocks.size() < limits.blocks && bytes < limits.bytes; };
    while (has_room() && batch.parts.size() < limits.blocks) {
        if (!frame_) start_frame();
        if (at_end_) break;
        FramePart part{.header = *frame_,
                       .position = frame_position_,
                       .blocks_before = frame_blocks_,
                       .first_block = batch.blocks.size()};
        while (frame_ && has_room()) {
            if (const std::optional<Block> block = read_block()) {
                batch.blocks.push_back(*block);
                bytes += std::max(content_bound(block->header, *frame_), data_size(block->header));
            } else {
                end_frame(part);
            }
        }
        part.end_block = batch.blocks.size();
        batch.parts.push_back(part);
    }
    batch.blocks.emplace_back();
    return batch;
}

void Scanner::start_frame() {
    while (true) {
        frame_position_ = position_;
        std::array<std::uint8_t, field_size> start{};
        const std::size_t count = input_.read(start);
        at_end_ = count == 0;
        if (at_end_) return;
        if (count < start.size()) reject_frame(position_, "the input ends inside its magic number");

        const std::uint32_t magic = load_field(start.data());
        if (magic >> 4 != skippable_magic >> 4) {
            frame_ = read_header(magic);
            position_ += frame_->size();
            frame_blocks_ = frame_bound_ = 0;
            return;
        }
        const std::optional<std::uint32_t> size = input_.read_field();
        if (!size || !input_.skip(*size)) reject_frame(position_, "the input ends inside this skippable frame");
        position_ += 2 * field_size + *size;
    }
}

FrameHeader Scanner::read_header(std::uint32_t magic) {
    try {
        if (magic == legacy_magic) {
            throw Unsupported("it is a legacy frame, which Rondo does not read; use `lz4 -d`");
        }
        if (magic != frame_magic) {
            throw CorruptData(fmt::format("it starts with {:08x}, which is not the magic number of LZ4", magic));
        }
        std::vector<std::uint8_t> bytes;
        append_field(bytes, magic);
        const auto read_up_to = [&](std::size_t size) {
            const std::size_t known = bytes.size();
            bytes.resize(size);
            if (input_.read(std::span(bytes).subspan(known)) < size - known) {
                throw CorruptData("the input ends inside its header");
            }
        };
        read_up_to(min_header_size);
        read_up_to(header_size(bytes));
        return parse_header(bytes);
    } catch (const CorruptData& error) {
        reject_frame(position_, error.what());
    } catch (const Unsupported& error) {
        throw Unsupported(fmt::format("lz4: cannot decompress the frame at byte {}: {}", position_, error.what()));
    }
}

std::optional<Block> Scanner::read_block() {
    const std::optional<std::uint32_t> header = input_.read_block_header(*frame_);
    if (!header) reject_block(frame_position_, frame_blocks_, "the input ends before its header or an end mark");
    position_ += field_size;
    if (*header == 0) return std::nullopt;

    if (data_size(*header) > frame_->block_limit()) {
        reject_block(frame_position_, frame_blocks_,
                     fmt::format("its header gives {} bytes, but the frame's blocks have at most {}",
                                 data_size(*header), frame_->block_limit()));
    }
    const std::size_t size = data_size(*header) + frame_->block_checksum_size();
    const std::optional<std::uint64_t> source = input_.take_block(size);
    if (!source) reject_block(frame_position_, frame_blocks_, fmt::format("the input ends inside its {} bytes", size));
    position_ += size;
    ++frame_blocks_;
    frame_bound_ += content_bound(*header, *frame_);
    return block_of(*frame_, *header, *source);
}

void Scanner::end_frame(FramePart& part) {
    if (frame_->checksums.content) {
        const std::optional<std::uint32_t> checksum = input_.read_field();
        if (!checksum) reject_frame(frame_position_, "the input ends inside its content checksum");
        part.content_checksum = *checksum;
        position_ += field_size;
    }
    if (frame_->content_size.value_or(0) > frame_bound_) {
        reject_frame(frame_position_, fmt::format("its header gives a size of {} bytes, but its blocks hold at most {}",
                                                  *frame_->content_size, frame_bound_));
    }
    part.ends_frame = true;
    frame_.reset();
}

}  // namespace rondo::lz4
