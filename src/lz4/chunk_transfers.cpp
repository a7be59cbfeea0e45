#include "lz4/chunk_transfers.hpp"

#include <algorithm>

#include "lz4/tuning.hpp"
#include "rondo/library/small_transfers.hpp"

namespace rondo::lz4 {

Chunk new_chunk(const Device& device, std::size_t size) {
    return library::pinned_slot(device, size).as<std::uint8_t>();
}

void ChunkUploader::upload(const Queue& queue, const Chunk& chunk, const Buffer<std::uint8_t>& to) {
    if (uploads_.size() == chunks_in_flight) {
        uploads_.front().wait();
        uploads_.pop_front();
    }
    uploads_.push_back(queue.upload(chunk, to));
}

void ChunkDownloader::add(const Buffer<const std::uint8_t>& bytes, const Event& written) {
    if (!bytes.empty()) wanted_.push_back({bytes, written});
    queue_downloads();
}

Chunk ChunkDownloader::take() {
    const Download oldest = downloads_.front();
    oldest.ended.wait();
    downloads_.pop_front();
    queue_downloads();
    return oldest.chunk;
}

void ChunkDownloader::queue_downloads() {
    while (!wanted_.empty() && downloads_.size() < chunks_in_flight) {
        Wanted& next = wanted_.front();
        if (next.queued == 0) queue_.wait(next.written);
        const std::size_t size = std::min(chunk_size_, next.bytes.size() - next.queued);
        // A short chunk takes a whole slot too, so that the device keeps slots of only one size for streams.
        const Chunk chunk = new_chunk(queue_.device(), chunk_size_).slice(0, size);
        downloads_.push_back({chunk, queue_.download(next.bytes.slice(next.queued, size), chunk)});
        next.queued += size;
        if (next.queued == next.bytes.size()) wanted_.pop_front();
    }
}

}  // namespace rondo::lz4
