#include "lz4/index.hpp"

#include <algorithm>
#include <array>

#include "rondo/error.hpp"

namespace rondo::lz4 {
namespace {

constexpr std::uint32_t index_magic = skippable_magic + 0xD;
constexpr std::uint32_t index_tag = 0x4F444E52;  // "RNDO"
constexpr std::uint32_t index_version = 1;
constexpr std::uint64_t fewest_indexed_blocks = 16;
constexpr std::uint64_t most_indexed_blocks = std::uint64_t{1} << 22;

using IndexStart = std::array<std::uint32_t, 4>;

IndexStart index_start(const FrameHeader& frame) {
    return {index_magic, static_cast<std::uint32_t>(index_size(frame) - 2 * field_size), index_tag, index_version};
}

}  // namespace

std::size_t index_size(const FrameHeader& frame) {
    if (frame.is_linked || frame.block_bits != written_block_bits) return 0;
    const std::uint64_t blocks = divide_up(frame.content_size.value_or(0), written_block_size);
    if (blocks < fewest_indexed_blocks || blocks > most_indexed_blocks) return 0;
    return sizeof(IndexStart) + blocks * field_size;
}

std::vector<std::uint8_t> ending_bytes(const FrameHeader& frame, std::span<const std::uint32_t> block_headers,
                                       std::uint32_t content_checksum) {
    std::vector<std::uint8_t> bytes;
    append_field(bytes, 0);
    if (frame.checksums.content) append_field(bytes, content_checksum);
    if (index_size(frame) == 0) return bytes;
    for (const std::uint32_t field : index_start(frame)) append_field(bytes, field);
    for (const std::uint32_t header : block_headers) append_field(bytes, header);
    return bytes;
}

std::optional<IndexedInput> IndexedInput::recognise(Bytes start, std::uint64_t input_size) {
    if (start.size() < max_header_size || load_field(start.data()) != frame_magic) return std::nullopt;
    try {
        const IndexedInput input(parse_header(start.first(header_size(start))), input_size);
        if (index_size(input.frame_) != 0 && input.frame_.size() + input.ending_size() <= input_size) return input;
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;  // The scanner reports it.
    }
}

std::optional<Batch> IndexedInput::list_blocks(Bytes ending) const {
    if (load_field(ending.data()) != 0) return std::nullopt;
    const std::uint8_t* field = &ending[frame_.footer_size()];
    for (const std::uint32_t expected : index_start(frame_)) {
        if (load_field(field) != expected) return std::nullopt;
        field += field_size;
    }

    Batch batch;
    batch.blocks.reserve(index_size(frame_) / field_size);
    const std::uint64_t content_size = *frame_.content_size;
    std::uint64_t position = frame_.size();
    for (std::uint64_t target = 0; target < content_size; target += written_block_size, field += field_size) {
        const std::uint32_t header = load_field(field);
        const std::uint64_t size = std::min<std::uint64_t>(written_block_size, content_size - target);
        if (data_size(header) > written_block_size || content_bound(header, frame_) < size) return std::nullopt;
        batch.blocks.push_back(block_of(frame_, header, position + field_size));
        batch.blocks.back().target = target;
        position += field_size + data_size(header) + frame_.block_checksum_size();
    }
    if (position != input_size_ - ending_size()) return std::nullopt;

    batch.parts.push_back({.header = frame_,
                           .end_block = batch.blocks.size(),
                           .ends_frame = true,
                           .content_checksum = frame_.checksums.content ? load_field(&ending[field_size]) : 0});
    batch.blocks.push_back({.target = content_size});
    return batch;
}

}  // namespace rondo::lz4
