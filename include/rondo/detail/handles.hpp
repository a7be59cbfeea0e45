#pragma once

// What the public templates hand to the compiled library. Nothing in rondo::detail is API.

#include <cstddef>
#include <memory>

#include "rondo/export.hpp"

namespace rondo::detail {

struct Access;
class DeviceState;
class QueueState;
struct EventState;
class Memory;
struct ImageState;
class ProgramState;
struct KernelState;

/// A run of elements in device memory. `memory` is null only in a buffer made without a device.
struct DeviceSpan {
    std::shared_ptr<Memory> memory;
    std::size_t offset = 0;  ///< In bytes.
    std::size_t size = 0;
    std::size_t element_size = 1;

    std::size_t bytes() const { return size * element_size; }
    /// The same, but it does not keep the memory alive, so its copies count no references.
    DeviceSpan borrowed() const { return {{std::shared_ptr<Memory>(), memory.get()}, offset, size, element_size}; }
};

/// A run of elements in host memory.
struct HostSpan {
    const void* data = nullptr;
    std::size_t size = 0;
    std::size_t element_size = 1;
    std::shared_ptr<const void> owner;

    std::size_t bytes() const { return size * element_size; }
};

/// `count * each`. @throws InvalidArgument, naming `action`, on overflow.
RONDO_API std::size_t checked_bytes(const char* action, std::size_t count, std::size_t each);

/// @throws InvalidArgument unless `count` elements from `first` lie within `size`.
RONDO_API void check_slice(const char* action, std::size_t first, std::size_t count, std::size_t size);

/// @throws InvalidArgument unless `bytes` at `address` are whole, aligned elements of the given type.
RONDO_API void check_cast(const char* action, std::size_t address, std::size_t bytes, std::size_t element_size,
                          std::size_t element_alignment);

}  // namespace rondo::detail
