#pragma once

// How a wrong offset or column index, which only the device sees, becomes an error of the queue.

#include <cstddef>
#include <cstdint>

#include "algorithm/recipe.hpp"

namespace rondo::algorithm {

/// As in kernels/algorithm/offsets.cl.
struct Fault {
    enum class Kind : std::uint32_t { none, offset_range, offset_order, column_range };

    Kind kind;
    std::uint32_t unused;
    std::uint64_t index;
    std::uint64_t value;
    std::uint64_t bound;
};

/// What a message needs to know of a call. The texts are literals.
struct FaultSubject {
    const char* action;
    const char* offsets_name;
    const char* items_name;
    const ElementType* offset;
    const ElementType* column = nullptr;
};

/// The way from one call's kernels to the host.
class FaultChannel {
public:
    explicit FaultChannel(const Device& device);

    /// The kernels' `mirror` argument.
    Argument mirror() const;
    /// Has the queue's next wait throw InvalidArgument if the work so far leaves a Fault in `report`.
    void verify(const Queue& queue, const Buffer<const std::byte>& report, const FaultSubject& subject) const;

private:
    HostView<std::byte> slot_;
    Buffer<std::byte> mirror_;
};

}  // namespace rondo::algorithm
