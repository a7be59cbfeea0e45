#include "lz4/index.hpp"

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

std::optional<IndexLayout> index_layout(Bytes start, std::uint64_t input_size) {
    if (start.size() < max_header_size || load_field(start.data()) != frame_magic) return std::nullopt;
    FrameHeader frame;
    try {
        frame = parse_header(start.first(header_size(start)));
    } catch (const Error&) {
        return std::nullopt;  // The scanner reports it.
    }
    if (index_size(frame) == 0) return std::nullopt;

    // The list of blocks takes memory, so the input must be long enough to hold them all.
    const std::uint64_t least_size = frame.size() + *frame.content_size / 255 + frame.footer_size() + index_size(frame);
    if (input_size < least_size) return std::nullopt;
    const std::uint64_t index = input_size - index_size(frame);
    return IndexLayout{.first_header = frame.size(),
                       .end_mark = index - frame.footer_size(),
                       .index = index,
                       .content_size = *frame.content_size,
                       .index_start = index_start(frame),
                       .block_count = static_cast<std::uint32_t>(divide_up(*frame.content_size, written_block_size)),
                       .checksum_size = static_cast<std::uint32_t>(frame.block_checksum_size())};
}

}  // namespace rondo::lz4
