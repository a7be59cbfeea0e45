#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lz4/format.hpp"
#include "lz4/tuning.hpp"
#include "rondo/program.hpp"

namespace rondo::lz4 {

/// Turns a buffer into a chain of blocks.
///
/// Each block is first encoded into a slot, since its place is not known yet. The last `spare_slots` slots are scratch
/// memory. The others lie in the output itself, each where the block `spare_slots - 1` later would go if none shrank.
/// So at least that many blocks can be packed at a time without overwriting a slot that is still needed.
class Encoding {
public:
    /// The room that the blocks of `size` bytes need.
    static std::size_t room_for(std::size_t size);
    static std::size_t scratch_bytes(std::size_t size, const Tuning& tuning);

    /// Queues the encoding, and does not wait.
    Encoding(const Queue& queue, Buffer<const std::uint8_t> in, Buffer<std::uint8_t> out, const Tuning& tuning);

    /// Waits for the encoding, queues the packing to the front of the output, and gives the size of the chain.
    std::size_t pack(const FrameHeader& frame);

    /// After `pack`.
    const std::vector<std::uint32_t>& block_headers() const { return headers_; }

private:
    Queue queue_;
    Tuning tuning_;
    Program program_;
    Buffer<const std::uint8_t> in_;
    Buffer<std::uint8_t> out_;
    std::vector<std::uint32_t> headers_;
    std::size_t slots_in_output_;
    Buffer<std::uint8_t> spare_slots_;
    Buffer<std::uint64_t> device_places_;
    Buffer<std::uint32_t> device_headers_;
};

}  // namespace rondo::lz4
