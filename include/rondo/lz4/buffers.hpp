#pragma once

// LZ4 between device buffers. Each call follows the earlier work on its queue, and waits for its own.

#include <cstddef>
#include <cstdint>

#include "rondo/buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo::lz4 {

/// The checksums that a frame carries. Decompression verifies whichever it finds.
struct Checksums {
    bool blocks = false;   ///< Computed on the device.
    bool content = false;  ///< Computed on the host, so all the data is downloaded for it.
};

struct CompressOptions {
    Checksums checksums = {};
};

/// The room that `compress` needs for `size` bytes, whatever the checksums.
///
/// @throws InvalidArgument if that does not fit a `std::size_t`.
RONDO_API std::size_t compress_bound(std::size_t size);

/// The scratch memory that `compress` leases from its queue for `size` bytes.
RONDO_API std::size_t compress_scratch_bytes(const Device& device, std::size_t size);

/// The most scratch memory that `decompress` leases from its queue for `size` bytes of output.
RONDO_API std::size_t decompress_scratch_bytes(const Device& device, std::size_t size);

/// The largest input for one `compress` whose two buffers and scratch memory fit in what `device` has free now.
RONDO_API std::size_t max_input_size(const Device& device);

/// Writes `in` as a frame to the front of `out`, and gives the bytes written. The same input and options give the
/// same bytes on every device. The rest of the first `compress_bound(in.size())` bytes is working space.
///
/// @throws InvalidArgument if `out` is smaller than that bound, or overlaps `in`.
/// @throws OutOfMemory with the scratch memory needed and the memory free.
RONDO_API std::size_t compress(const Queue& queue, const Buffer<const std::uint8_t>& in,
                               const Buffer<std::uint8_t>& out, const CompressOptions& options = {});

/// Writes the content of all the frames of `in` to the front of `out`, and gives its size. The rest of `out` is kept.
///
/// @throws CorruptData with the block and the reason; `out` may be partly written.
/// @throws Unsupported for a legacy frame, or one that names a dictionary.
/// @throws InvalidArgument, with the size needed, if `out` is too small; or if it overlaps `in`.
RONDO_API std::size_t decompress(const Queue& queue, const Buffer<const std::uint8_t>& in,
                                 const Buffer<std::uint8_t>& out);

/// The size of the content of all the frames of `in`: from a frame's header, else from a pass that writes nothing.
/// It throws as `decompress` does for the damage that it meets, but does not look for damage.
RONDO_API std::size_t decompressed_size(const Queue& queue, const Buffer<const std::uint8_t>& in);

}  // namespace rondo::lz4
