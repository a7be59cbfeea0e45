#include "lz4/decoder.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "common/refuse.hpp"
#include "library/kernel_files.hpp"
#include "lz4/fitted_tuning.hpp"
#include "rondo/library/small_transfers.hpp"

namespace rondo::lz4 {
namespace {

constexpr std::uint32_t fault_codes = 16;

/// By the codes of kernels/lz4/decoder.cl.
constexpr std::array<std::string_view, 8> fault_reasons{
    "",
    "its data does not match the block checksum",
    "it ends inside a sequence",
    "a match has offset 0",
    offset_too_far_reason,
    "it decodes to more than the frame's block size",
    "its last match is too near its end",
    "it decodes to another size",
};

constexpr std::size_t walked_headers = 4095;
constexpr std::size_t jumps_per_round = 15;
constexpr std::size_t link_rounds = 7;  // enough for a chain of 16^7 links

constexpr std::size_t most_cuts = 65536;

bool has_linked_block(const std::vector<Block>& blocks) {
    return std::any_of(blocks.begin(), blocks.end(), [](const Block& block) { return block.is_linked; });
}

/// A sub-group takes as long for one large block as the device takes to trace and resolve a hundred of them in parts.
std::size_t wanted_cuts(const Batch& batch) {
    constexpr std::size_t most_independent_blocks = 128;
    const std::vector<Block>& blocks = batch.blocks;
    const auto is_large = [](const Block& block) { return data_size(block.header) > written_block_size; };
    if (std::none_of(blocks.begin(), blocks.end(), is_large)) return 0;
    if (batch.block_count() > most_independent_blocks && !has_linked_block(blocks)) return 0;
    const Block& last = blocks[batch.block_count() - 1];
    const std::size_t cuts = divide_up(last.source + data_size(last.header) - blocks.front().source, cut_spacing);
    return cuts <= most_cuts ? cuts : 0;
}

std::size_t link_words(std::size_t size, const Tuning& tuning) {
    return link_rounds + std::min(size, std::max(tuning.traced_bytes, largest_block));
}

std::size_t index_group_size(const Tuning& tuning) {
    return tuning.is_serial ? 1 : 256;
}

Program decompress_program(const Device& device, const Tuning& tuning) {
    return library::cached_file(device, "lz4/decompress.cl",
                                {{"SERIAL", tuning.is_serial},
                                 {"GROUP_SIZE", decoding_group_size(device.info(), tuning)},
                                 {"CUT_SPACING", cut_spacing},
                                 {"JUMPS_PER_ROUND", jumps_per_round},
                                 {"INDEX_GROUP_SIZE", index_group_size(tuning)},
                                 {"INDEXED_BLOCK_BITS", written_block_bits}});
}

}  // namespace

/// As in kernels/lz4/decoder.cl.
struct Decoder::Verdict {
    std::uint32_t first_fault;
    std::uint32_t is_list_refused;

    bool is_good() const { return first_fault == 0 && is_list_refused == 0; }
    std::size_t faulty_block() const { return ~first_fault / fault_codes; }
    std::string_view reason() const { return fault_reasons.at(~first_fault % fault_codes); }
};

struct Decoder::Table {
    Buffer<Block> blocks;
    Buffer<Verdict> verdict;

    std::size_t count() const { return blocks.size() - 1; }
};

std::size_t Decoder::scratch_bytes(std::size_t blocks, std::size_t size, const Tuning& tuning) {
    const std::size_t tables =
        (blocks + 2) * (sizeof(Block) + sizeof(Measure)) + most_cuts * (sizeof(Block) + sizeof(Cut));
    const std::size_t words = walked_headers + 1 + (tuning.is_serial ? 0 : link_words(size, tuning));
    return tables + words * sizeof(std::uint32_t);
}

Decoder::Decoder(const Queue& queue, Buffer<const std::uint8_t> in, const Tuning& tuning)
    : queue_(queue),
      tuning_(fitted_tuning(queue.device(), tuning, decompress_program)),
      group_size_(decoding_group_size(queue.device().info(), tuning_)),
      program_(decompress_program(queue.device(), tuning_)),
      in_(std::move(in)) {}

std::vector<std::uint32_t> Decoder::walk_headers(std::uint64_t position, const FrameHeader& frame) const {
    std::vector<std::uint32_t> words(walked_headers + 1);
    const auto found = queue_.scratch<std::uint32_t>(words.size());
    queue_.launch(program_.kernel("walk_headers"), Range{1}.in_groups_of(1), in_, in_.size(), position,
                  frame.block_checksum_size(), found, walked_headers);
    queue_.read(found, words);
    return {words.begin() + 1, words.begin() + 1 + words.front()};
}

Decoder::Measuring Decoder::start_measuring(const Batch& batch) const {
    if (batch.block_count() == 0) return {};
    const Table table = upload(batch.blocks);
    const auto measures = queue_.scratch<std::byte>(batch.block_count() * sizeof(Measure));
    const auto cuts = queue_.scratch<std::byte>((tuning_.is_serial ? 0 : wanted_cuts(batch)) * sizeof(Cut));
    queue_.fill(cuts, std::byte{0});
    if (batch.has_block_checksums()) check_blocks("verify_checksums", table);
    queue_.launch(program_.kernel("measure"), range_of(table.count() * tuning_.lanes()), in_, table.blocks,
                  table.count(), measures, cuts.empty() ? Argument(nullptr) : Argument(cuts), table.verdict);
    return {table.verdict.as<std::byte>(), measures.as<Measure>(), cuts.as<Cut>()};
}

std::vector<Measure> Decoder::await_measures(const Measuring& measuring, Batch& batch) const {
    std::vector<Measure> measures(batch.block_count());
    if (measures.empty()) return measures;
    const Verdict verdict = library::read_first(queue_, measuring.verdict.as<Verdict>());
    if (!verdict.is_good()) reject_block(batch, verdict.faulty_block(), verdict.reason());
    library::read_into(queue_, measuring.measures, measures);
    batch.cuts.resize(measuring.cuts.size());
    if (!batch.cuts.empty()) library::read_into(queue_, measuring.cuts, batch.cuts);
    return measures;
}

void Decoder::decode(const Batch& batch, const Buffer<std::uint8_t>& out) const {
    if (batch.blocks.front().target == batch.blocks.back().target) return;
    const std::vector<Block> blocks = batch.cuts.empty() ? batch.blocks : cut_blocks(batch);
    const Table table = upload(blocks);
    if (has_linked_block(blocks)) {
        decode_linked(blocks, table, out);
    } else {
        decode_independent(table, out);
    }
    const auto verdict = library::pinned_slot(queue_.device(), sizeof(Verdict)).as<Verdict>();
    queue_.download(table.verdict, verdict);
    queue_.verify([verdict] {
        if (verdict[0].is_good()) return;
        detail::refuse<CorruptData>("lz4: a block changed after it was checked, and now {}", verdict[0].reason());
    });
}

bool Decoder::confirm(const IndexLayout& index) const {
    return read_verdict(list_blocks(index)).is_good();
}

bool Decoder::try_decode(const IndexLayout& index, const Buffer<std::uint8_t>& out) const {
    const Table table = list_blocks(index);
    if (index.checksum_size != 0) check_blocks("verify_checksums", table);
    decode_independent(table, out);
    return read_verdict(table).is_good();
}

Decoder::Table Decoder::lease_table(std::size_t blocks) const {
    const auto memory = queue_.scratch<Block>(blocks + 2);
    Table table{memory.slice(0, blocks + 1), memory.slice(blocks + 1, 1).as<Verdict>().slice(0, 1)};
    queue_.fill(table.verdict.as<std::uint32_t>(), 0);
    return table;
}

Decoder::Table Decoder::upload(const std::vector<Block>& blocks) const {
    Table table = lease_table(blocks.size() - 1);
    library::upload_copy(queue_, blocks, table.blocks);
    return table;
}

Decoder::Table Decoder::list_blocks(const IndexLayout& index) const {
    Table table = lease_table(index.block_count);
    const std::size_t group = index_group_size(tuning_);
    queue_.launch(program_.kernel("list_blocks"), Range{group}.in_groups_of(group), in_, index, table.blocks,
                  table.verdict);
    check_blocks("confirm_headers", table);
    return table;
}

Decoder::Verdict Decoder::read_verdict(const Table& table) const {
    std::array<Verdict, 1> verdict{};
    library::read_into(queue_, table.verdict, verdict);
    return verdict[0];
}

Range Decoder::range_of(std::size_t items) const {
    return Range{round_up(items, group_size_)}.in_groups_of(group_size_);
}

void Decoder::check_blocks(const char* kernel, const Table& table) const {
    queue_.launch(program_.kernel(kernel), range_of(table.count()), in_, table.blocks, table.count(), table.verdict);
}

void Decoder::decode_independent(const Table& table, const Buffer<std::uint8_t>& out) const {
    const Kernel decode = program_.kernel("decode");
    const Range range = range_of(table.count() * tuning_.lanes());
    if (tuning_.is_serial) {
        queue_.launch(decode, range, in_, table.blocks, 0, table.count(), out, table.verdict, /*in_turn=*/1);
    } else {
        queue_.launch(decode, range, in_, table.blocks, 0, table.count(), out, table.verdict);
    }
}

void Decoder::decode_linked(const std::vector<Block>& blocks, const Table& table,
                            const Buffer<std::uint8_t>& out) const {
    const std::size_t count = table.count();
    if (tuning_.is_serial) {
        queue_.launch(program_.kernel("decode"), range_of(1), in_, table.blocks, 0, count, out, table.verdict,
                      /*in_turn=*/count);
        return;
    }

    const auto words = queue_.scratch<std::uint32_t>(link_words(blocks.back().target - blocks.front().target, tuning_));
    const auto unfinished = words.slice(words.size() - link_rounds, link_rounds);
    for (std::size_t first = 0; first < count;) {
        const std::uint64_t start = blocks[first].target;
        std::size_t end = first + 1;
        while (end < count && blocks[end + 1].target - start <= tuning_.traced_bytes) ++end;
        const auto content = out.slice(start, blocks[end].target - start);

        queue_.fill(unfinished, 0);
        queue_.launch(program_.kernel("trace"), range_of((end - first) * tuning_.lanes()), in_, table.blocks, first,
                      end, out, table.verdict, words);
        // The first round does nearly all, and best in the order of the bytes. The others mostly find nothing to do.
        const Kernel resolve = program_.kernel("resolve_links");
        const std::size_t group = std::min<std::size_t>(256, resolve.max_group_size());
        const std::size_t groups = divide_up(content.size(), group);
        for (std::size_t round = 0; round < link_rounds && groups != 0; ++round) {
            const std::size_t launched = round == 0 ? groups : std::min<std::size_t>(groups, 1024);
            queue_.launch(resolve, Range{launched * group}.in_groups_of(group), words, content.size(), content,
                          unfinished, round, table.verdict);
        }
        first = end;
    }
}

}  // namespace rondo::lz4
