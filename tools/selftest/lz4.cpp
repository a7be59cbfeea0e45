#include "rondo/lz4/buffers.hpp"
#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

/// Decodes the first frame of an LZ4 stream on the host, without its checksums.
class HostDecoder {
public:
    explicit HostDecoder(Bytes frame) : frame_(std::move(frame)) {}

    Bytes decode() && {
        if (take(4) != 0x184d2204) throw WrongResult("the compressed bytes do not start an LZ4 frame");
        const std::size_t flags = take(1);
        const bool has_size = (flags & 8) != 0;
        const bool has_block_checksums = (flags & 16) != 0;
        at_ += has_size ? 10 : 2;
        while (const std::size_t header = take(4)) {
            constexpr std::size_t stored = std::size_t{1} << 31;
            if (header >= stored) {
                copy_literals(header - stored);
            } else {
                decode_block(at_ + header);
            }
            if (has_block_checksums) take(4);
        }
        return std::move(content_);
    }

private:
    std::size_t take(std::size_t bytes) {
        if (at_ + bytes > frame_.size()) throw WrongResult("the compressed frame ends too soon");
        std::size_t number = 0;
        for (std::size_t i = 0; i < bytes; ++i) number |= std::size_t{frame_[at_++]} << 8 * i;
        return number;
    }

    std::size_t length_from(std::size_t nibble) {
        std::size_t length = nibble;
        for (std::size_t more = nibble == 15 ? 255 : 0; more == 255; length += more) more = take(1);
        return length;
    }

    void copy_literals(std::size_t count) {
        while (count-- > 0) content_.push_back(static_cast<std::uint8_t>(take(1)));
    }

    void decode_block(std::size_t end) {
        while (true) {
            const std::size_t token = take(1);
            copy_literals(length_from(token >> 4));
            if (at_ >= end) return;
            const std::size_t back = take(2);
            if (back == 0 || back > content_.size()) throw WrongResult("a match lies outside the content");
            for (std::size_t left = length_from(token & 15) + 4; left > 0; --left) {
                content_.push_back(content_[content_.size() - back]);
            }
        }
    }

    Bytes frame_;
    std::size_t at_ = 0;
    Bytes content_;
};

/// Several blocks of repeats of all lengths and distances, and then some that do not compress.
Bytes lz4_content() {
    Bytes content = random_values<std::uint8_t>(2000, 16);
    std::mt19937 random(17);
    while (content.size() < 1'000'000) {
        const std::size_t back = 1 + random() % 2000;
        for (std::size_t left = random() % 300; left > 0; --left) content.push_back(content[content.size() - back]);
        for (std::size_t left = random() % 20; left > 0; --left) content.push_back(static_cast<std::uint8_t>(random()));
    }
    std::ranges::copy(random_values<std::uint8_t>(150'001, 18), std::back_inserter(content));
    return content;
}

Buffer<std::uint8_t> compressed(const Queue& queue, const Bytes& content) {
    const Buffer<std::uint8_t> out(queue.device(), lz4::compress_bound(content.size()));
    return out.slice(0, lz4::compress(queue, to_device(queue, content), out, {.checksums = {.blocks = true}}));
}

void check_compression(const Queue& queue) {
    const Bytes content = lz4_content();
    const Bytes frame = to_host(queue, compressed(queue, content));
    expect_equal("what the host decodes", HostDecoder(frame).decode(), content);
    if (frame.size() > content.size() / 2) {
        throw WrongResult(fmt::format("{} bytes of mostly repeats still take {}", content.size(), frame.size()));
    }
}

void check_decompression(const Queue& queue) {
    const Bytes content = lz4_content();
    const Buffer<std::uint8_t> out = to_device(queue, Bytes(content.size()));
    const std::size_t size = lz4::decompress(queue, compressed(queue, content), out);
    expect_equal("the content", to_host(queue, out.slice(0, size)), content);
}

}  // namespace

Part lz4_part() {
    return {"lz4", {{"compression", check_compression}, {"decompression", check_decompression}}};
}

}  // namespace rondo::selftest
