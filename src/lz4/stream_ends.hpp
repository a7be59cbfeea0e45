#pragma once

// What both directions of streaming share.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>

#include "lz4/chunk_transfers.hpp"
#include "lz4/format.hpp"
#include "lz4/task_threads.hpp"
#include "lz4/tuning.hpp"
#include "rondo/lz4/stream.hpp"

namespace rondo::lz4 {

/// @throws InvalidArgument for a size that the options do not allow.
std::size_t piece_size(const Device& device, const StreamOptions& options);

/// Whether the host reads a source's chunks too, or only uploads them.
enum class ChunkUse : std::uint8_t { upload_only, read_on_host };

/// Reads a source into chunks, and never calls it again after its end. A source of memory is copied ahead by `copiers`.
class SourceReader {
public:
    SourceReader(const Device& device, const Source& source, ChunkUse use, const Tuning& tuning, TaskThreads& copiers);

    /// The next bytes: at most `most`, and at most a chunk. Empty only at the end.
    Chunk read(std::size_t most);
    /// Whether it is known that no bytes are left.
    bool at_end() const { return at_end_; }
    std::uint64_t total() const { return total_; }

private:
    struct ChunkAhead {
        Chunk chunk;
        std::future<void> copied;
    };

    Chunk call_source(std::size_t most);
    Chunk read_memory(Bytes& unread, std::size_t most);

    Device device_;
    const Source& source_;
    ChunkUse use_;
    Tuning tuning_;
    TaskThreads& copiers_;
    std::deque<ChunkAhead> ahead_;
    bool at_end_ = false;
    std::uint64_t total_ = 0;
};

/// Passes bytes to a sink, and counts them. `copiers` fill a sink of memory, which has all its bytes once they have
/// ended.
class SinkWriter {
public:
    SinkWriter(const Sink& sink, const Tuning& tuning, TaskThreads& copiers);

    void write(Bytes bytes);
    /// It may hold `chunk`, whose bytes must not change, after it returns.
    void write(const Chunk& chunk);
    std::uint64_t total() const { return total_; }

private:
    const Sink& sink_;
    Tuning tuning_;
    TaskThreads& copiers_;
    Backlog copies_;
    std::uint64_t total_ = 0;
};

std::size_t compress_stream_memory(const Device& device, std::size_t piece_size);
std::size_t decompress_stream_memory(const Device& device, std::size_t piece_size);

}  // namespace rondo::lz4
