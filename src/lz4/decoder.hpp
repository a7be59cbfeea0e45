#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lz4/blocks.hpp"
#include "lz4/index.hpp"
#include "lz4/tuning.hpp"
#include "rondo/program.hpp"

namespace rondo::lz4 {

/// Runs the decoding kernels on the blocks of one input buffer.
class Decoder {
public:
    /// The scratch memory in which a measuring that is under way leaves its results.
    struct Measuring {
        Buffer<std::byte> verdict;
        Buffer<Measure> measures;
        Buffer<Cut> cuts;
    };

    /// For batches of up to `blocks` blocks, that decode to at most `size` bytes.
    static std::size_t scratch_bytes(std::size_t blocks, std::size_t size, const Tuning& tuning);

    Decoder(const Queue& queue, Buffer<const std::uint8_t> in, const Tuning& tuning);

    /// Some of the chain of block headers from `position` on. It stops after an end mark, or at the end of the input.
    std::vector<std::uint32_t> walk_headers(std::uint64_t position, const FrameHeader& frame) const;

    /// Checks each block and its checksum, and waits. Finds cuts for a batch of few, large blocks.
    ///
    /// @throws CorruptData
    std::vector<Measure> measure(Batch& batch) const { return await_measures(start_measuring(batch), batch); }
    /// The same in two steps, of which the first does not wait.
    Measuring start_measuring(const Batch& batch) const;
    std::vector<Measure> await_measures(const Measuring& measuring, Batch& batch) const;
    /// Queues the decoding of blocks that were measured and placed.
    void decode(const Batch& batch, const Buffer<std::uint8_t>& out) const;

    /// Whether the blocks that an index lists are those of the frame.
    bool confirm(const IndexLayout& index) const;
    /// Confirms and decodes them, and waits. False if anything is amiss, for which `measure` has the reason.
    bool try_decode(const IndexLayout& index, const Buffer<std::uint8_t>& out) const;

private:
    struct Table;
    struct Verdict;

    Table lease_table(std::size_t blocks) const;
    Table upload(const std::vector<Block>& blocks) const;
    Table list_blocks(const IndexLayout& index) const;
    Verdict read_verdict(const Table& table) const;
    Range range_of(std::size_t items) const;
    /// Runs a kernel that takes a work-item for each block, and only reports.
    void check_blocks(const char* kernel, const Table& table) const;
    void decode_independent(const Table& table, const Buffer<std::uint8_t>& out) const;
    void decode_linked(const std::vector<Block>& blocks, const Table& table, const Buffer<std::uint8_t>& out) const;

    Queue queue_;
    Tuning tuning_;
    std::size_t group_size_;
    Program program_;
    Buffer<const std::uint8_t> in_;
};

}  // namespace rondo::lz4
