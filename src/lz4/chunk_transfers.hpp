#pragma once

// A stream crosses the bus in chunks, which are much smaller than the pieces that the kernels take. Each chunk is one
// of the device's pinned slots, so a call pins no memory of its own: that would take longer than the transfers.

#include <cstddef>
#include <cstdint>
#include <deque>

#include "rondo/queue.hpp"

namespace rondo::lz4 {

using Chunk = HostView<std::uint8_t>;

/// Not initialised. The slot is free again when its views and transfers are gone.
Chunk new_chunk(const Device& device, std::size_t size);

class ChunkUploader {
public:
    /// Queues the upload. Waits first if `chunks_in_flight` earlier ones have not ended.
    void upload(const Queue& queue, const Chunk& chunk, const Buffer<std::uint8_t>& to);

private:
    std::deque<Event> uploads_;
};

/// Brings buffers to the host in order, with up to `chunks_in_flight` chunks ahead of the caller.
class ChunkDownloader {
public:
    ChunkDownloader(const Queue& queue, std::size_t chunk_size) : queue_(queue), chunk_size_(chunk_size) {}

    /// `bytes` hold their content from `written` on, and must keep it until all their chunks have been taken.
    void add(const Buffer<const std::uint8_t>& bytes, const Event& written);
    /// Whether there is a chunk that `take` need not wait for.
    bool has_arrived() const { return !downloads_.empty() && downloads_.front().ended.ready(); }
    /// Waits for the next chunk, of which there must be one. No chunk spans two buffers.
    Chunk take();

private:
    struct Wanted {
        Buffer<const std::uint8_t> bytes;
        Event written;
        std::size_t queued = 0;
    };
    struct Download {
        Chunk chunk;
        Event ended;
    };

    void queue_downloads();

    Queue queue_;
    std::size_t chunk_size_;
    std::deque<Wanted> wanted_;
    std::deque<Download> downloads_;
};

}  // namespace rondo::lz4
