#pragma once

// Follows the frames of an input, and lists their blocks without looking inside them.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "lz4/blocks.hpp"

namespace rondo::lz4 {

/// Compressed bytes, taken in order. A call that meets their end gives false or nothing.
class Input {
public:
    Input() = default;
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    virtual ~Input() = default;

    /// Gives the bytes read, which are fewer than asked for only at the end.
    virtual std::size_t read(std::span<std::uint8_t> into) = 0;
    virtual bool skip(std::uint64_t count) = 0;
    /// Passes a block's data and checksum, and gives their place in the device's input buffer.
    virtual std::optional<std::uint64_t> take_block(std::size_t count) = 0;
    virtual std::optional<std::uint32_t> read_block_header(const FrameHeader&) { return read_field(); }

    std::optional<std::uint32_t> read_field();
};

/// A batch ends with the block or the frame that reaches one of these.
struct BatchLimits {
    std::size_t blocks = 0;  ///< Also of frames.
    /// Of its input, and of what that can decode to.
    std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
};

class Scanner {
public:
    explicit Scanner(Input& input) : input_(input) {}

    /// @throws CorruptData or Unsupported.
    Batch next_batch(const BatchLimits& limits);
    bool at_end() const { return at_end_; }

private:
    /// Passes skippable frames, and reads the next header if there is one.
    void start_frame();
    FrameHeader read_header(std::uint32_t magic);
    /// Nothing at the end mark.
    std::optional<Block> read_block();
    void end_frame(FramePart& part);

    Input& input_;
    std::uint64_t position_ = 0;
    bool at_end_ = false;

    std::optional<FrameHeader> frame_;
    std::uint64_t frame_position_ = 0;
    std::uint64_t frame_blocks_ = 0;
    std::uint64_t frame_bound_ = 0;  ///< The most that its blocks so far can decode to.
};

}  // namespace rondo::lz4
