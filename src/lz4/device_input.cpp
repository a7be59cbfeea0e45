#include "lz4/device_input.hpp"

#include <algorithm>
#include <utility>

namespace rondo::lz4 {

DeviceInput::DeviceInput(const Queue& queue, Buffer<const std::uint8_t> in, const Decoder& decoder)
    : queue_(queue), in_(std::move(in)), decoder_(decoder) {}

std::size_t DeviceInput::read(std::span<std::uint8_t> into) {
    constexpr std::size_t window_size = 32768;
    const std::size_t left = in_.size() - position_;
    const std::size_t count = std::min(into.size(), left);
    if (count == 0) return 0;
    if (!window_holds(count)) {
        window_.resize(std::min(window_size, left));
        window_start_ = position_;
        queue_.read(in_.slice(position_, window_.size()), window_);
    }
    std::copy_n(&window_[position_ - window_start_], count, into.begin());
    position_ += count;
    return count;
}

bool DeviceInput::skip(std::uint64_t count) {
    if (count > in_.size() - position_) return false;
    position_ += count;
    return true;
}

std::optional<std::uint64_t> DeviceInput::take_block(std::size_t count) {
    const std::uint64_t start = position_;
    if (!skip(count)) return std::nullopt;
    return start;
}

std::optional<std::uint32_t> DeviceInput::read_block_header(const FrameHeader& frame) {
    if (coming_headers_.empty()) {
        if (window_holds(field_size)) return read_field();
        coming_headers_ = decoder_.walk_headers(position_, frame);
        if (coming_headers_.empty()) return std::nullopt;
        std::reverse(coming_headers_.begin(), coming_headers_.end());
    }
    const std::uint32_t header = coming_headers_.back();
    coming_headers_.pop_back();
    position_ += field_size;
    return header;
}

}  // namespace rondo::lz4
