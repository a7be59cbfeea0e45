#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <limits>

#include "algorithm/shape.hpp"
#include "rondo/buffer.hpp"
#include "rondo/error.hpp"

namespace rondo::algorithm {

/// A part of a lease.
struct ScratchPart {
    std::size_t offset = 0;
    std::size_t bytes = 0;

    Buffer<std::byte> in(const Buffer<std::byte>& lease) const { return lease.slice(offset, bytes); }
};

/// Lays the parts of a call's working memory out in one lease, so that one plan serves the call and its size query.
class ScratchLayout {
public:
    explicit ScratchLayout(const char* action) : action_(action) {}

    /// @throws InvalidArgument if the total is more than any device could address.
    ScratchPart add(std::size_t count, std::size_t element_size) {
        if (element_size != 0 && count > (most_bytes - bytes_) / element_size) {
            throw InvalidArgument(fmt::format("{}: scratch memory for {} times {} bytes is too large; pass fewer items",
                                              action_, count, element_size));
        }
        const ScratchPart part{bytes_, count * element_size};
        bytes_ += round_up(part.bytes, alignment);
        return part;
    }

    /// All the parts so far.
    ScratchPart whole() const { return {0, bytes_}; }
    std::size_t bytes() const { return bytes_; }

private:
    static constexpr std::size_t alignment = 128;
    static constexpr std::size_t most_bytes = std::numeric_limits<std::size_t>::max() / 4 + 1;

    const char* action_;
    std::size_t bytes_ = 0;
};

}  // namespace rondo::algorithm
