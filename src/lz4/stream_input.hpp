#pragma once

#include <cstddef>
#include <cstdint>

#include "lz4/chunk_transfers.hpp"
#include "lz4/scanner.hpp"
#include "lz4/stream_ends.hpp"

namespace rondo::lz4 {

/// Reads a source ahead in chunks, and uploads the blocks that are taken straight from those.
///
/// The blocks of a frame go up as they lie, with their headers between them. Anything longer between two blocks is left
/// out, so a piece needs at most `field_size` bytes for each block besides the block's own.
class StreamInput final : public Input {
public:
    /// A piece has at most `capacity` bytes.
    StreamInput(const Device& device, SourceReader& reader, std::size_t capacity)
        : device_(device), reader_(reader), capacity_(capacity) {}

    /// Blocks go to `buffer` from now on, which is allocated here if it is empty. Both must outlive the piece.
    void start_piece(const Queue& queue, Buffer<std::uint8_t>& buffer);
    /// Queues the rest of the piece's uploads, and gives the part of the buffer that they fill.
    Buffer<const std::uint8_t> end_piece();

    std::size_t read(std::span<std::uint8_t> into) override;
    bool skip(std::uint64_t count) override;
    std::optional<std::uint64_t> take_block(std::size_t count) override;

private:
    /// Passes up to `most` bytes of one chunk, and gives them. Empty only at the end of the source.
    Bytes advance(std::uint64_t most);
    /// Adds bytes that `advance` has just given to those that wait for their upload.
    void keep(Bytes bytes);
    void allocate_buffer();
    void upload_kept();
    /// Where the next byte that is kept would lie in the piece's buffer, with no header before it.
    std::size_t piece_end() const { return uploaded_ + kept_end_ - kept_begin_; }

    Device device_;
    SourceReader& reader_;
    std::size_t capacity_;
    ChunkUploader uploader_;

    Chunk chunk_;
    std::size_t position_ = 0;  ///< In the chunk, as are the next two.
    std::size_t kept_begin_ = 0;
    std::size_t kept_end_ = 0;

    const Queue* queue_ = nullptr;
    Buffer<std::uint8_t>* buffer_ = nullptr;
    std::size_t uploaded_ = 0;
};

}  // namespace rondo::lz4
