#pragma once

// What every call that takes regions does with them.

#include <cstddef>
#include <span>
#include <vector>

#include "rondo/queue.hpp"
#include "rondo/video/frame.hpp"
#include "rondo/video/region.hpp"

namespace rondo::video {

/// @throws InvalidArgument, naming `action`, for too many, an empty count, or a buffer that the queue cannot use.
void check_regions(const char* action, const Queue& queue, const RegionList& regions);
/// @throws InvalidArgument if they or their count lie in memory that the call writes.
void check_regions_apart(const char* action, const RegionList& regions, const Buffer<std::uint8_t>& written);

/// These two give a null pointer where there is nothing.
template <class T>
Argument or_null(const Buffer<T>& buffer) {
    return buffer.empty() ? Argument(nullptr) : Argument(buffer);
}
Argument count_argument(const RegionList& regions);

/// The tables of one launch, which go to the device in one transfer.
class Tables {
public:
    /// Where a table will lie.
    struct Place {
        std::size_t offset = 0;
        std::size_t bytes = 0;
    };

    template <class T>
    Place add(std::span<const T> table) {
        return add_bytes(std::as_bytes(table));
    }

    /// Queues the transfer. The memory is the queue's scratch, held until this is dropped.
    void upload(const Queue& queue);
    /// After `upload`; a null pointer for an empty table.
    Argument operator[](Place place) const;
    /// Regions on the device as they are, and others from `place`.
    Argument regions(const RegionList& list, Place place) const;

private:
    Place add_bytes(std::span<const std::byte> table);

    std::vector<std::byte> bytes_;
    Buffer<std::byte> memory_;
};

}  // namespace rondo::video
