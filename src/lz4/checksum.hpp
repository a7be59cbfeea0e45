#pragma once

#include <cstdint>
#include <memory>

#include "lz4/format.hpp"

namespace rondo::lz4 {

/// xxHash-32 with seed 0, over bytes that come in parts.
class Checksum {
public:
    Checksum();
    Checksum(const Checksum&) = delete;
    Checksum& operator=(const Checksum&) = delete;
    ~Checksum();

    void add(Bytes bytes);
    /// Downloads the bytes, a piece while the one before is added.
    void add(const Queue& queue, const Buffer<const std::uint8_t>& bytes);
    /// Gives the checksum, and starts anew.
    std::uint32_t take();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rondo::lz4
