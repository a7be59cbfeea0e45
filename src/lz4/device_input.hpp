#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lz4/decoder.hpp"
#include "lz4/scanner.hpp"

namespace rondo::lz4 {

/// Frames in a device buffer. It downloads a window around the fields that are read, and has the device follow the
/// chain of block headers beyond that.
class DeviceInput final : public Input {
public:
    DeviceInput(const Queue& queue, Buffer<const std::uint8_t> in, const Decoder& decoder);

    std::size_t read(std::span<std::uint8_t> into) override;
    bool skip(std::uint64_t count) override;
    std::optional<std::uint64_t> take_block(std::size_t count) override;
    std::optional<std::uint32_t> read_block_header(const FrameHeader& frame) override;

private:
    bool window_holds(std::size_t count) const { return position_ + count <= window_start_ + window_.size(); }

    Queue queue_;
    Buffer<const std::uint8_t> in_;
    const Decoder& decoder_;
    std::uint64_t position_ = 0;
    std::vector<std::uint8_t> window_;
    std::uint64_t window_start_ = 0;
    std::vector<std::uint32_t> coming_headers_;  ///< The next one is last.
};

}  // namespace rondo::lz4
