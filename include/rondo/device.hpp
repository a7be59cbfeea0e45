#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "rondo/detail/handles.hpp"
#include "rondo/device_info.hpp"

namespace rondo {

/// What a device has been asked to do since it was first opened.
struct Counters {
    std::uint64_t device_allocations = 0;  ///< Buffers, images and scratch memory taken from the driver.
    std::uint64_t host_allocations = 0;    ///< Pinned memory taken from the driver.
    std::uint64_t host_copied_bytes = 0;   ///< Data that Rondo copied from host memory to host memory.
    std::uint64_t pageable_bytes = 0;      ///< The part of the transfers below whose host memory was not pinned.
    std::uint64_t uploaded_bytes = 0;
    std::uint64_t downloaded_bytes = 0;
    std::uint64_t launches = 0;
    std::uint64_t compilations = 0;  ///< Builds that came from neither memory nor the disk cache.

    friend bool operator==(const Counters&, const Counters&) = default;
};

/// An open device. It stays open until the process ends, and opening it again gives an equal handle.
class RONDO_API Device {
public:
    /// Opens the device that `RONDO_BACKEND` and `RONDO_DEVICE` choose.
    ///
    /// @throws InvalidArgument for a value that is not understood, or that matches no device.
    /// @throws Unsupported if the back end asked for has no device; the other is never taken in its place.
    static Device open();
    /// The same with `backend` in place of `RONDO_BACKEND`. `RONDO_DEVICE` applies if it names a device of `backend`.
    static Device open(Backend backend);
    /// Opens one of `devices()`, whatever the variables say.
    static Device open(const DeviceInfo& info);

    // No move: a handle is never empty.
    Device(const Device&) = default;
    Device& operator=(const Device&) = default;

    const DeviceInfo& info() const;
    Counters counters() const;
    /// The bytes that can still be allocated. OpenCL has no such query: there it is the total less Rondo's own.
    std::size_t free_memory() const;
    /// Waits for the work queued so far, and gives dropped memory, idle scratch memory and the pinned memory that LZ4
    /// streams keep back to the driver.
    void trim() const;

    friend bool operator==(const Device&, const Device&) = default;

private:
    friend detail::Access;
    explicit Device(std::shared_ptr<detail::DeviceState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::DeviceState> state_;
};

}  // namespace rondo
