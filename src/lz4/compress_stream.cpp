#include <fmt/format.h>

#include <array>
#include <future>
#include <optional>

#include "lz4/checksum.hpp"
#include "lz4/encoder.hpp"
#include "lz4/index.hpp"
#include "lz4/stream_ends.hpp"
#include "rondo/error.hpp"

namespace rondo::lz4 {
namespace {

/// One of the two pieces under way. Each has its own queue, so the transfers of one overlap the kernels of the other.
struct CompressedPiece {
    explicit CompressedPiece(const Device& device) : queue(device) {}

    Queue queue;
    Staging plain;
    Staging packed;
    std::optional<Encoding> encoding;
};

class StreamCompressor {
public:
    StreamCompressor(const Device& device, const Source& source, const Sink& sink, const StreamOptions& options)
        : device_(device),
          piece_size_(piece_size(device, options)),
          reader_(source),
          writer_(sink),
          frame_{.checksums = options.checksums, .content_size = source.size},
          pieces_{CompressedPiece(device), CompressedPiece(device)} {}

    std::uint64_t run() {
        start(pieces_[0]);
        if (reader_.at_end()) frame_.content_size = reader_.total();
        writer_.write(header_bytes(frame_));
        for (std::size_t oldest = 0; pieces_.at(oldest).encoding; oldest = 1 - oldest) {
            if (!reader_.at_end()) start(pieces_.at(1 - oldest));
            finish(pieces_.at(oldest));
        }
        for (const CompressedPiece& piece : pieces_) piece.queue.finish();  // nobody else can hear of their errors
        await_checksum();
        writer_.write(ending_bytes(frame_, block_headers_, content_.take()));
        return writer_.total();
    }

private:
    std::size_t read_piece(Staging& plain) {
        std::size_t size = 0;
        while (size < piece_size_ && !reader_.at_end()) {
            plain.reserve(device_, size + 1, piece_size_, size);
            size += reader_.read(plain.host.span().subspan(size));
        }
        const std::uint64_t stated = frame_.content_size.value_or(reader_.total());
        if (reader_.total() > stated || (reader_.at_end() && reader_.total() < stated)) {
            throw InvalidArgument(fmt::format(
                "lz4::compress_stream: the source was to have {} bytes, but has {}{}; if it may change, state no size",
                stated, reader_.at_end() ? "" : "at least ", reader_.total()));
        }
        return size;
    }

    void start(CompressedPiece& piece) {
        const std::size_t size = read_piece(piece.plain);
        if (size == 0) return;
        const auto plain = piece.plain.host.slice(0, size);
        piece.packed.reserve(device_, Encoding::room_for(size), Encoding::room_for(piece_size_));
        piece.queue.upload(plain, piece.plain.buffer);
        piece.encoding.emplace(piece.queue, piece.plain.buffer.slice(0, size), piece.packed.buffer,
                               tuning_for(device_));
        if (!frame_.checksums.content) return;
        await_checksum();
        checksum_added_ = std::async(std::launch::async, [this, plain] { content_.add(plain.span()); });
    }

    void await_checksum() {
        if (checksum_added_.valid()) checksum_added_.get();
    }

    void finish(CompressedPiece& piece) {
        const auto packed = piece.packed.host.slice(0, piece.encoding->pack(frame_));
        piece.queue.download(piece.packed.buffer, packed).wait();
        writer_.write(packed.span());
        if (index_size(frame_) != 0) {
            const std::vector<std::uint32_t>& headers = piece.encoding->block_headers();
            block_headers_.insert(block_headers_.end(), headers.begin(), headers.end());
        }
        piece.encoding.reset();
    }

    Device device_;
    std::size_t piece_size_;
    SourceReader reader_;
    SinkWriter writer_;
    FrameHeader frame_;
    std::array<CompressedPiece, 2> pieces_;
    Checksum content_;
    std::future<void> checksum_added_;  ///< Of the newest piece, while the next is read into the other one.
    std::vector<std::uint32_t> block_headers_;
};

}  // namespace

std::size_t compress_stream_memory(const Device& device, std::size_t piece_size) {
    return 2 * (piece_size + Encoding::room_for(piece_size) + compress_scratch_bytes(device, piece_size));
}

std::uint64_t compress_stream(const Device& device, const Source& source, const Sink& sink,
                              const StreamOptions& options) {
    return StreamCompressor(device, source, sink, options).run();
}

}  // namespace rondo::lz4
