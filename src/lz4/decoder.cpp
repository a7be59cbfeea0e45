#include "lz4/decoder.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "library/kernel_files.hpp"

namespace rondo::lz4 {
namespace {

constexpr std::uint32_t nothing_faulty = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t fault_codes = 16;

/// By the codes of kernels/lz4/decoder.cl.
constexpr std::array<std::string_view, 7> fault_reasons{
    "",
    "its data does not match the block checksum",
    "it ends inside a sequence",
    "a match has offset 0",
    offset_too_far_reason,
    "it decodes to more than the frame's block size",
    "its last match is too near its end",
};

constexpr std::size_t walked_headers = 4095;
constexpr std::size_t jumps_per_round = 15;
constexpr std::size_t link_rounds = 7;  // enough for a chain of 16^7 links

std::size_t link_words(std::size_t size, const Tuning& tuning) {
    return link_rounds + std::min(size, std::max(tuning.traced_bytes, largest_block));
}

/// NVIDIA's multiprocessors hold twice as many sub-groups as groups.
std::size_t decoding_group_size(const Device& device, const Tuning& tuning) {
    return !tuning.is_serial && device.info().nvidia_architecture != 0 ? 2 * tuning.lanes() : tuning.lanes();
}

}  // namespace

struct Decoder::Table {
    Buffer<Block> blocks;
    Buffer<std::uint32_t> first_fault;

    std::size_t count() const { return blocks.size() - 1; }
};

std::size_t Decoder::scratch_bytes(std::size_t blocks, std::size_t size, const Tuning& tuning) {
    const std::size_t tables = (blocks + 2) * (sizeof(Block) + sizeof(Measure));
    const std::size_t words = walked_headers + 1 + (tuning.is_serial ? 0 : link_words(size, tuning));
    return tables + words * sizeof(std::uint32_t);
}

Decoder::Decoder(const Queue& queue, Buffer<const std::uint8_t> in, const Tuning& tuning)
    : queue_(queue),
      tuning_(tuning),
      group_size_(decoding_group_size(queue.device(), tuning)),
      program_(library::cached_file(
          queue.device(), "lz4/decompress.cl",
          {{"SERIAL", tuning.is_serial}, {"GROUP_SIZE", group_size_}, {"JUMPS_PER_ROUND", jumps_per_round}})),
      in_(std::move(in)) {}

std::vector<std::uint32_t> Decoder::walk_headers(std::uint64_t position, const FrameHeader& frame) const {
    std::vector<std::uint32_t> words(walked_headers + 1);
    const auto found = queue_.scratch<std::uint32_t>(words.size());
    queue_.launch(program_.kernel("walk_headers"), Range{1}.in_groups_of(1), in_, in_.size(), position,
                  frame.block_checksum_size(), found, walked_headers);
    queue_.read(found, words);
    return {words.begin() + 1, words.begin() + 1 + words.front()};
}

std::vector<Measure> Decoder::measure(const Batch& batch) const {
    std::vector<Measure> measures(batch.block_count());
    if (measures.empty()) return measures;
    const Table table = upload(batch);
    const auto found = queue_.scratch<std::byte>(measures.size() * sizeof(Measure));
    if (batch.has_block_checksums()) check_blocks("verify_checksums", table);
    queue_.launch(program_.kernel("measure"), range_of(table.count() * tuning_.lanes()), in_, table.blocks,
                  table.count(), found, table.first_fault);
    const std::uint32_t fault = first_fault(table);
    if (fault != nothing_faulty) reject_block(batch, fault / fault_codes, fault_reasons.at(fault % fault_codes));
    queue_.read(found.as<Measure>(), measures);
    return measures;
}

void Decoder::decode(const Batch& batch, const Buffer<std::uint8_t>& out) const {
    if (batch.blocks.front().target == batch.blocks.back().target) return;
    const Table table = upload(batch);
    if (std::any_of(batch.blocks.begin(), batch.blocks.end(), [](const Block& block) { return block.is_linked; })) {
        decode_linked(batch, table, out);
    } else {
        decode_independent(table, 0, table.count(), out);
    }
}

bool Decoder::confirm(const Batch& batch) const {
    const Table table = upload(batch);
    check_blocks("confirm_headers", table);
    return first_fault(table) == nothing_faulty;
}

bool Decoder::try_decode(const Batch& batch, const Buffer<std::uint8_t>& out) const {
    const Table table = upload(batch);
    decode_independent(table, 0, table.count(), out);
    check_blocks("confirm_headers", table);
    if (batch.has_block_checksums()) check_blocks("verify_checksums", table);
    return first_fault(table) == nothing_faulty;
}

Decoder::Table Decoder::upload(const Batch& batch) const {
    const auto memory = queue_.scratch<Block>(batch.blocks.size() + 1);
    Table table{memory.slice(0, batch.blocks.size()),
                memory.slice(batch.blocks.size(), 1).as<std::uint32_t>().slice(0, 1)};
    queue_.fill(table.first_fault, nothing_faulty);
    queue_.write(batch.blocks, table.blocks);
    return table;
}

std::uint32_t Decoder::first_fault(const Table& table) const {
    std::array<std::uint32_t, 1> fault{};
    queue_.read(table.first_fault, fault);
    return fault[0];
}

Range Decoder::range_of(std::size_t items) const {
    return Range{divide_up(items, group_size_) * group_size_}.in_groups_of(group_size_);
}

void Decoder::check_blocks(const char* kernel, const Table& table) const {
    queue_.launch(program_.kernel(kernel), range_of(table.count()), in_, table.blocks, table.count(),
                  table.first_fault);
}

void Decoder::decode_independent(const Table& table, std::size_t first, std::size_t end,
                                 const Buffer<std::uint8_t>& out) const {
    const Kernel decode = program_.kernel("decode");
    const Range range = range_of((end - first) * tuning_.lanes());
    if (tuning_.is_serial) {
        queue_.launch(decode, range, in_, table.blocks, first, end, out, table.first_fault, /*in_turn=*/1);
    } else {
        queue_.launch(decode, range, in_, table.blocks, first, end, out, table.first_fault);
    }
}

void Decoder::decode_linked(const Batch& batch, const Table& table, const Buffer<std::uint8_t>& out) const {
    const std::size_t count = table.count();
    if (tuning_.is_serial) {
        queue_.launch(program_.kernel("decode"), range_of(1), in_, table.blocks, 0, count, out, table.first_fault,
                      /*in_turn=*/count);
        return;
    }

    const std::vector<Block>& blocks = batch.blocks;
    const auto words = queue_.scratch<std::uint32_t>(link_words(blocks.back().target - blocks.front().target, tuning_));
    const auto unfinished = words.slice(words.size() - link_rounds, link_rounds);
    for (std::size_t first = 0; first < count;) {
        const std::uint64_t start = blocks[first].target;
        std::size_t end = first + 1;
        while (end < count && blocks[end + 1].target - start <= tuning_.traced_bytes) ++end;
        const auto content = out.slice(start, blocks[end].target - start);

        queue_.fill(unfinished, 0);
        queue_.launch(program_.kernel("trace"), range_of((end - first) * tuning_.lanes()), in_, table.blocks, first,
                      end, out, table.first_fault, words);
        // The first round does nearly all, and best in the order of the bytes. The others mostly find nothing to do.
        constexpr std::size_t group = 256;
        const std::size_t groups = divide_up(content.size(), group);
        for (std::size_t round = 0; round < link_rounds && groups != 0; ++round) {
            const std::size_t launched = round == 0 ? groups : std::min<std::size_t>(groups, 1024);
            queue_.launch(program_.kernel("resolve_links"), Range{launched * group}.in_groups_of(group), words,
                          content.size(), content, unfinished, round);
        }
        first = end;
    }
}

}  // namespace rondo::lz4
