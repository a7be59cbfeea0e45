// The host's reading of LZ4 frames and its search for an index. All that it points the device at must lie in the input.
// It needs blocks, checksum, format, index and scanner of src/lz4/.

#include <algorithm>
#include <cstdlib>

#include "lz4/index.hpp"
#include "lz4/scanner.hpp"
#include "rondo/error.hpp"

namespace {

using namespace rondo::lz4;

class MemoryInput final : public Input {
public:
    explicit MemoryInput(Bytes bytes) : bytes_(bytes) {}

    std::size_t read(std::span<std::uint8_t> into) override {
        const std::size_t count = std::min(into.size(), bytes_.size() - position_);
        std::copy_n(bytes_.data() + position_, count, into.begin());
        position_ += count;
        return count;
    }

    bool skip(std::uint64_t count) override { return take_block(count).has_value(); }

    std::optional<std::uint64_t> take_block(std::size_t count) override {
        if (count > bytes_.size() - position_) return std::nullopt;
        position_ += count;
        return position_ - count;
    }

private:
    Bytes bytes_;
    std::size_t position_ = 0;
};

void check_listed_blocks(const Batch& batch, Bytes input) {
    for (const Block& block : std::span(batch.blocks).first(batch.block_count())) {
        const std::uint64_t end = block.source + data_size(block.header) + (block.has_checksum ? field_size : 0);
        if (block.source < field_size || end > input.size() || data_size(block.header) > largest_block) std::abort();
    }
}

void list_blocks_both_ways(Bytes input) {
    if (const auto index = index_layout(input, input.size())) {
        const std::uint64_t index_end = index->index + sizeof(index->index_start) + index->block_count * field_size;
        if (index->first_header > index->end_mark || index->end_mark >= index->index || index_end != input.size())
            std::abort();
    }
    try {
        MemoryInput memory(input);
        for (Scanner scanner(memory); !scanner.at_end();) check_listed_blocks(scanner.next_batch({.blocks = 3}), input);
    } catch (const rondo::CorruptData&) {
    } catch (const rondo::Unsupported&) {
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    list_blocks_both_ways({data, size});
    if (size == 0) return 0;

    // A header's checksum keeps random bytes out, so the rest is also tried behind a good header.
    const unsigned choice = data[0];
    const FrameHeader header{.checksums = {.blocks = (choice & 1) != 0, .content = (choice & 2) != 0},
                             .content_size = (choice >> 2) * (written_block_size / 2) + 1};
    std::vector<std::uint8_t> framed = header_bytes(header);
    framed.insert(framed.end(), data + 1, data + size);
    list_blocks_both_ways(framed);
    return 0;
}
