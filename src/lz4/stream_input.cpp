#include "lz4/stream_input.hpp"

#include <algorithm>
#include <limits>

namespace rondo::lz4 {

void StreamInput::start_piece(const Queue& queue, Buffer<std::uint8_t>& buffer) {
    queue_ = &queue;
    buffer_ = &buffer;
    uploaded_ = field_size;  // The kernels may touch the place of the first block's header.
}

Buffer<const std::uint8_t> StreamInput::end_piece() {
    upload_kept();
    allocate_buffer();
    return buffer_->slice(0, uploaded_);
}

std::size_t StreamInput::read(std::span<std::uint8_t> into) {
    std::size_t done = 0;
    while (done < into.size()) {
        const Bytes bytes = advance(into.size() - done);
        if (bytes.empty()) break;
        std::ranges::copy(bytes, into.data() + done);
        done += bytes.size();
    }
    return done;
}

bool StreamInput::skip(std::uint64_t count) {
    while (count != 0) {
        const Bytes bytes = advance(count);
        if (bytes.empty()) return false;
        count -= bytes.size();
    }
    return true;
}

std::optional<std::uint64_t> StreamInput::take_block(std::size_t count) {
    for (std::size_t left = count; left != 0;) {
        const Bytes bytes = advance(left);
        if (bytes.empty()) return std::nullopt;
        keep(bytes);
        left -= bytes.size();
    }
    return piece_end() - count;
}

Bytes StreamInput::advance(std::uint64_t most) {
    if (position_ == chunk_.size() && !reader_.at_end()) {
        upload_kept();
        chunk_ = reader_.read(std::numeric_limits<std::size_t>::max());
        position_ = kept_begin_ = kept_end_ = 0;
    }
    const Bytes bytes = chunk_.span().subspan(position_, std::min<std::uint64_t>(most, chunk_.size() - position_));
    position_ += bytes.size();
    return bytes;
}

void StreamInput::keep(Bytes bytes) {
    const std::size_t start = position_ - bytes.size();
    if (kept_begin_ == kept_end_) kept_begin_ = kept_end_ = start;
    if (start - kept_end_ <= field_size) {
        kept_end_ = position_;
        return;
    }
    // Closing the gap costs less than an upload for each of many small frames.
    std::ranges::copy(bytes, chunk_.data() + kept_end_);
    kept_end_ += bytes.size();
}

void StreamInput::allocate_buffer() {
    if (!buffer_->empty()) return;
    // Once the source has ended, no piece has more than the last chunk. That keeps a short stream cheap.
    *buffer_ = Buffer<std::uint8_t>(device_, reader_.at_end() ? field_size + chunk_.size() : capacity_);
}

void StreamInput::upload_kept() {
    const std::size_t size = kept_end_ - kept_begin_;
    if (size == 0) return;
    allocate_buffer();
    uploader_.upload(*queue_, chunk_.slice(kept_begin_, size), buffer_->slice(uploaded_, size));
    uploaded_ += size;
    kept_begin_ = kept_end_;
}

}  // namespace rondo::lz4
