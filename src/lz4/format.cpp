#include "lz4/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>

#include "lz4/checksum.hpp"
#include "rondo/error.hpp"

namespace rondo::lz4 {
namespace {

constexpr std::size_t flags_at = 4;
constexpr std::size_t block_code_at = 5;
constexpr std::size_t content_size_at = 6;

enum HeaderFlag : unsigned {
    dictionary_flag = 1,
    reserved_flag = 2,
    content_checksum_flag = 4,
    content_size_flag = 8,
    block_checksum_flag = 16,
    independent_flag = 32,
    version_one = 64,
};

/// Takes a header without its last byte.
std::uint8_t header_checksum(Bytes header) {
    Checksum checksum;
    checksum.add(header.subspan(flags_at));
    return static_cast<std::uint8_t>(checksum.take() >> 8);
}

}  // namespace

std::size_t content_bound(std::uint32_t block_header, const FrameHeader& frame) {
    if ((block_header & stored_flag) != 0) return data_size(block_header);
    return std::min(data_size(block_header) * 255, frame.block_limit());
}

std::uint32_t load_field(const std::uint8_t* bytes) {
    return boost::endian::load_little_u32(bytes);
}

void append_field(std::vector<std::uint8_t>& bytes, std::uint32_t value) {
    bytes.resize(bytes.size() + field_size);
    boost::endian::store_little_u32(&bytes[bytes.size() - field_size], value);
}

std::vector<std::uint8_t> header_bytes(const FrameHeader& header) {
    unsigned flags = version_one;
    if (!header.is_linked) flags |= independent_flag;
    if (header.checksums.blocks) flags |= block_checksum_flag;
    if (header.checksums.content) flags |= content_checksum_flag;
    if (header.content_size) flags |= content_size_flag;

    std::vector<std::uint8_t> bytes;
    append_field(bytes, frame_magic);
    bytes.push_back(static_cast<std::uint8_t>(flags));
    bytes.push_back(static_cast<std::uint8_t>((header.block_bits - 8) / 2 << 4));
    if (header.content_size) {
        append_field(bytes, static_cast<std::uint32_t>(*header.content_size));
        append_field(bytes, static_cast<std::uint32_t>(*header.content_size >> 32));
    }
    bytes.push_back(header_checksum(bytes));
    return bytes;
}

std::size_t header_size(Bytes start) {
    const unsigned flags = start[flags_at];
    return min_header_size + ((flags & content_size_flag) != 0 ? 8 : 0) + ((flags & dictionary_flag) != 0 ? 4 : 0);
}

FrameHeader parse_header(Bytes bytes) {
    const unsigned flags = bytes[flags_at];
    const unsigned block_code = bytes[block_code_at] >> 4;
    if (flags >> 6 != 1) throw CorruptData(fmt::format("its header has version {}, not 1", flags >> 6));
    if (header_checksum(bytes.first(bytes.size() - 1)) != bytes.back()) {
        throw CorruptData("its header does not match the header checksum");
    }
    if ((flags & reserved_flag) != 0 || (bytes[block_code_at] & 0x8F) != 0) {
        throw CorruptData("its header has reserved bits set");
    }
    if (block_code < 4) throw CorruptData(fmt::format("its header has block size code {}, not 4 to 7", block_code));
    if ((flags & dictionary_flag) != 0) {
        throw Unsupported(fmt::format("it needs dictionary {}, and Rondo takes none; use `lz4 -d -D DICTIONARY`",
                                      load_field(&bytes[bytes.size() - 1 - field_size])));
    }

    FrameHeader header;
    header.block_bits = 8 + 2 * block_code;
    header.is_linked = (flags & independent_flag) == 0;
    header.checksums = {.blocks = (flags & block_checksum_flag) != 0, .content = (flags & content_checksum_flag) != 0};
    if ((flags & content_size_flag) != 0) header.content_size = boost::endian::load_little_u64(&bytes[content_size_at]);
    return header;
}

}  // namespace rondo::lz4
