#include <algorithm>
#include <array>
#include <optional>

#include "lz4/checksum_thread.hpp"
#include "lz4/decoder.hpp"
#include "lz4/stream_input.hpp"
#include "rondo/error.hpp"

namespace rondo::lz4 {
namespace {

/// One is uploaded and measured, while the one before it is decoded and the one before that goes to the sink.
constexpr std::size_t decompressed_pieces = 3;
/// Only the last two of those have content.
constexpr std::size_t content_buffers = 2;

/// The room for a piece's input, or for its content after the history that matches may use. A batch may pass its limit
/// by one block, and in the input a block has a header and a checksum.
std::size_t piece_capacity(std::size_t piece_size, const Tuning& tuning) {
    return history_size + piece_size + largest_block + tuning.batch_blocks * 2 * field_size;
}

struct DecompressedPiece {
    Queue queue;  ///< For its uploads and its measuring, which need not wait for other pieces.
    Buffer<std::uint8_t> input_room;
    Buffer<const std::uint8_t> input;
    Batch batch;
    Decoder::Measuring measuring;
    Event decoded;

    /// In its content buffer, where the content starts at `history_size`.
    std::size_t content_end() const { return batch.blocks.back().target; }
};

class StreamDecompressor {
public:
    StreamDecompressor(const Device& device, const Source& source, const Sink& sink, std::size_t piece_size,
                       const Tuning& tuning)
        : decoding_(device),
          tuning_(tuning),
          limits_{.blocks = tuning.batch_blocks, .bytes = piece_size},
          capacity_(piece_capacity(piece_size, tuning)),
          copiers_(tuning.copy_threads),
          reader_(device, source, ChunkUse::read_on_host, tuning, copiers_),
          input_(device, reader_, capacity_),
          scanner_(input_),
          downloader_(decoding_.side_queue(), tuning.chunk_size),
          writer_(sink, tuning, copiers_) {}

    std::uint64_t run() {
        while (!scanner_.at_end()) {
            try {
                read_piece();
            } catch (const CorruptData&) {
                finish_pieces();  // The sink gets the pieces before the damage.
                throw;
            }
            if (decoded_ + 1 < read_) decode_piece();
            if (written_ + 1 < decoded_) write_piece();
        }
        finish_pieces();
        decoding_.finish();  // Nobody else can hear of the errors of this queue and its side queues.
        return writer_.total();
    }

private:
    DecompressedPiece& piece_at(std::size_t number) {
        std::optional<DecompressedPiece>& piece = pieces_.at(number % decompressed_pieces);
        return piece ? *piece : piece.emplace(DecompressedPiece{.queue = decoding_.side_queue()});
    }

    Buffer<std::uint8_t>& content_of(std::size_t number) { return contents_.at(number % content_buffers); }

    /// Scans and uploads the next batch of blocks, and queues their measuring.
    void read_piece() {
        DecompressedPiece& piece = piece_at(read_);
        piece.measuring = {};  // Its scratch memory serves again.
        input_.start_piece(piece.queue, piece.input_room);
        piece.batch = scanner_.next_batch(limits_);
        piece.input = input_.end_piece();
        piece.measuring = Decoder(piece.queue, piece.input, tuning_).start_measuring(piece.batch);
        ++read_;
    }

    /// Waits for the oldest measuring, and with it for that piece's uploads. Queues its decoding and its download.
    void decode_piece() {
        DecompressedPiece& piece = piece_at(decoded_);
        try {
            const Decoder measurer(piece.queue, piece.input, tuning_);
            placer_.place(piece.batch, measurer.await_measures(piece.measuring, piece.batch), history_size);
        } catch (const CorruptData&) {
            if (written_ < decoded_) write_piece();
            throw;
        }

        Buffer<std::uint8_t>& content = content_of(decoded_);
        if (content.size() < piece.content_end()) {
            content = Buffer<std::uint8_t>(decoding_.device(), scanner_.at_end() ? piece.content_end() : capacity_);
        }
        if (decoded_ != 0) {
            const std::size_t history_start = piece_at(decoded_ - 1).content_end() - history_size;
            decoding_.copy(content_of(decoded_ - 1).slice(history_start, history_size), content);
        }
        Decoder(decoding_, piece.input, tuning_).decode(piece.batch, content);
        piece.decoded = decoding_.mark(Timing::off);
        downloader_.add(content.slice(history_size, piece.content_end() - history_size), piece.decoded);
        ++decoded_;
    }

    /// Passes the oldest piece's content to the sink, and to the checksums of the frames that have one.
    void write_piece() {
        const DecompressedPiece& piece = piece_at(written_++);
        piece.decoded.wait();  // It throws what the decoder found.
        Chunk rest;            // Of the last chunk, after the frames so far.
        for (const FramePart& part : piece.batch.parts) {
            const std::vector<Block>& blocks = piece.batch.blocks;
            const bool has_checksum = part.header.checksums.content;
            for (std::size_t left = blocks[part.end_block].target - blocks[part.first_block].target; left != 0;) {
                if (rest.empty()) {
                    rest = downloader_.take();
                    writer_.write(rest);
                }
                const std::size_t size = std::min(left, rest.size());
                if (has_checksum) checksum_.add(rest.slice(0, size));
                rest = rest.slice(size, rest.size() - size);
                left -= size;
            }
            if (has_checksum && part.ends_frame) check_content(part.position, part.content_checksum, checksum_.take());
        }
    }

    void finish_pieces() {
        while (written_ < read_) {
            if (decoded_ < read_) decode_piece();
            write_piece();
        }
    }

    Queue decoding_;
    Tuning tuning_;
    BatchLimits limits_;
    std::size_t capacity_;
    TaskThreads copiers_;
    SourceReader reader_;
    StreamInput input_;
    Scanner scanner_;
    Placer placer_;
    ChunkDownloader downloader_;
    SinkWriter writer_;
    ChecksumThread checksum_;
    std::array<std::optional<DecompressedPiece>, decompressed_pieces> pieces_;
    std::array<Buffer<std::uint8_t>, content_buffers> contents_;
    // The numbers of pieces that have passed each step.
    std::size_t read_ = 0;
    std::size_t decoded_ = 0;
    std::size_t written_ = 0;
};

}  // namespace

std::size_t decompress_stream_memory(const Device& device, std::size_t piece_size) {
    const Tuning tuning = tuning_for(device);
    const std::size_t capacity = piece_capacity(piece_size, tuning);
    const std::size_t measuring = Decoder::scratch_bytes(tuning.batch_blocks, 0, tuning);
    return decompressed_pieces * (capacity + measuring) + content_buffers * capacity +
           decompress_scratch_bytes(device, capacity);
}

std::uint64_t decompress_stream(const Device& device, const Source& source, const Sink& sink,
                                const StreamOptions& options, const Tuning& tuning) {
    return StreamDecompressor(device, source, sink, piece_size(device, options), tuning).run();
}

std::uint64_t decompress_stream(const Device& device, const Source& source, const Sink& sink,
                                const StreamOptions& options) {
    return decompress_stream(device, source, sink, options, tuning_for(device));
}

}  // namespace rondo::lz4
