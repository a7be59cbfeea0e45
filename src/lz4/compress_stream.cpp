#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "lz4/checksum_thread.hpp"
#include "lz4/chunk_transfers.hpp"
#include "lz4/encoder.hpp"
#include "lz4/index.hpp"
#include "lz4/stream_ends.hpp"
#include "rondo/error.hpp"

namespace rondo::lz4 {
namespace {

/// One is read while two are encoded: a GPU takes longer over a block than the bus does over a piece.
constexpr std::size_t compressed_pieces = 3;

/// Each piece under way has its own queue, so that its transfers and kernels overlap those of the others.
struct CompressedPiece {
    Queue queue;
    Buffer<std::uint8_t> plain;
    Buffer<std::uint8_t> packed;
    std::optional<Encoding> encoding;
    Event encoded;
    std::uint64_t output_end = 0;  ///< Where its blocks end in the frame, once they are packed.
};

class StreamCompressor {
public:
    StreamCompressor(const Device& device, const Source& source, const Sink& sink, const StreamOptions& options,
                     const Tuning& tuning)
        : device_(device),
          tuning_(tuning),
          piece_size_(piece_size(device, options)),
          copiers_(tuning.copy_threads),
          reader_(device, source, options.checksums.content ? ChunkUse::read_on_host : ChunkUse::upload_only, tuning,
                  copiers_),
          writer_(sink, tuning, copiers_),
          frame_{.checksums = options.checksums, .content_size = source.size},
          downloads_(device),
          downloader_(downloads_, tuning.chunk_size) {}

    std::uint64_t run() {
        start_piece();
        if (reader_.at_end()) frame_.content_size = reader_.total();
        writer_.write(header_bytes(frame_));
        packed_end_ = writer_.total();
        while (!reader_.at_end()) {
            if (started_ >= compressed_pieces) finish_piece(started_ - compressed_pieces);
            start_piece();
        }
        for (std::size_t number = started_ - std::min(started_, compressed_pieces); number < started_; ++number) {
            finish_piece(number);
        }
        downloads_.finish();  // Nobody else can hear of the errors of this queue and its side queues.
        writer_.write(ending_bytes(frame_, block_headers_, content_.take()));
        return writer_.total();
    }

private:
    CompressedPiece& piece_at(std::size_t number) {
        std::optional<CompressedPiece>& piece = pieces_.at(number % compressed_pieces);
        return piece ? *piece : piece.emplace(CompressedPiece{.queue = downloads_.side_queue()});
    }

    Chunk read_chunk(std::size_t most) {
        const Chunk chunk = reader_.read(most);
        const std::uint64_t stated = frame_.content_size.value_or(reader_.total());
        if (reader_.total() > stated || (reader_.at_end() && reader_.total() < stated)) {
            throw InvalidArgument(fmt::format(
                "lz4::compress_stream: the source was to have {} bytes, but has {}{}; if it may change, state no size",
                stated, reader_.at_end() ? "" : "at least ", reader_.total()));
        }
        return chunk;
    }

    /// The most that the piece can hold whose first chunk has just been read, so that a short stream stays cheap.
    std::size_t room_for_piece(const Chunk& first) const {
        if (reader_.at_end()) return first.size();
        if (!frame_.content_size) return piece_size_;
        return std::min<std::uint64_t>(piece_size_, *frame_.content_size - reader_.total() + first.size());
    }

    /// Reads and uploads the next piece, and queues its encoding. Between chunks it moves the earlier pieces on.
    void start_piece() {
        std::size_t size = 0;
        while (size < piece_size_) {
            const Chunk chunk = read_chunk(piece_size_ - size);
            if (chunk.empty()) break;
            CompressedPiece& piece = piece_at(started_);
            if (piece.plain.empty()) piece.plain = Buffer<std::uint8_t>(device_, room_for_piece(chunk));
            uploader_.upload(piece.queue, chunk, piece.plain.slice(size, chunk.size()));
            if (frame_.checksums.content) content_.add(chunk);
            size += chunk.size();

            if (packed_ < started_ && piece_at(packed_).encoded.ready()) pack_next_piece();
            while (downloader_.has_arrived()) writer_.write(downloader_.take());
        }
        if (size == 0) return;
        CompressedPiece& piece = piece_at(started_++);
        if (piece.packed.empty()) piece.packed = Buffer<std::uint8_t>(device_, Encoding::room_for(size));
        piece.encoding.emplace(piece.queue, piece.plain.slice(0, size), piece.packed, tuning_);
        piece.encoded = piece.queue.mark(Timing::off);
    }

    /// Waits for the oldest encoding, and queues the packing and the download of its blocks.
    void pack_next_piece() {
        CompressedPiece& piece = piece_at(packed_++);
        const std::size_t size = piece.encoding->pack(frame_);
        downloader_.add(piece.packed.slice(0, size), piece.queue.mark(Timing::off));
        piece.output_end = packed_end_ += size;
        if (index_size(frame_) != 0) {
            const std::vector<std::uint32_t>& headers = piece.encoding->block_headers();
            block_headers_.insert(block_headers_.end(), headers.begin(), headers.end());
        }
        piece.encoding.reset();
    }

    /// Waits until the sink has had all of a piece, which frees its buffers.
    void finish_piece(std::size_t number) {
        while (packed_ <= number) pack_next_piece();
        while (writer_.total() < piece_at(number).output_end) writer_.write(downloader_.take());
    }

    Device device_;
    Tuning tuning_;
    std::size_t piece_size_;
    TaskThreads copiers_;
    SourceReader reader_;
    SinkWriter writer_;
    FrameHeader frame_;
    Queue downloads_;
    ChunkUploader uploader_;
    ChunkDownloader downloader_;
    std::array<std::optional<CompressedPiece>, compressed_pieces> pieces_;
    std::size_t started_ = 0;       ///< The pieces whose encoding is queued.
    std::size_t packed_ = 0;        ///< Those whose packing is, too.
    std::uint64_t packed_end_ = 0;  ///< Where their blocks end in the frame.
    ChecksumThread content_;
    std::vector<std::uint32_t> block_headers_;
};

}  // namespace

std::size_t compress_stream_memory(const Device& device, std::size_t piece_size) {
    return compressed_pieces *
           (piece_size + Encoding::room_for(piece_size) + compress_scratch_bytes(device, piece_size));
}

std::uint64_t compress_stream(const Device& device, const Source& source, const Sink& sink,
                              const StreamOptions& options, const Tuning& tuning) {
    return StreamCompressor(device, source, sink, options, tuning).run();
}

std::uint64_t compress_stream(const Device& device, const Source& source, const Sink& sink,
                              const StreamOptions& options) {
    return compress_stream(device, source, sink, options, tuning_for(device));
}

}  // namespace rondo::lz4
