#include <algorithm>
#include <array>
#include <future>

#include "lz4/checksum.hpp"
#include "lz4/decoder.hpp"
#include "lz4/scanner.hpp"
#include "lz4/stream_ends.hpp"

namespace rondo::lz4 {
namespace {

/// A batch may pass its limit by one block. The room before a piece holds the history of the output, and a header's
/// worth of the input, which the kernels may touch.
std::size_t piece_capacity(std::size_t piece_size, const Tuning& tuning) {
    return history_size + piece_size + largest_block + tuning.batch_blocks * field_size;
}

/// Gathers the blocks that are taken in pinned memory.
class GatheringInput final : public Input {
public:
    GatheringInput(const Device& device, const Source& source, std::size_t capacity)
        : device_(device), reader_(source), capacity_(capacity) {}

    void gather_in(Staging& staging) {
        staging_ = &staging;
        gathered_ = field_size;
        staging.reserve(device_, gathered_, capacity_);
    }
    std::size_t gathered() const { return gathered_; }

    std::size_t read(std::span<std::uint8_t> into) override { return reader_.read(into); }

    bool skip(std::uint64_t count) override {
        std::vector<std::uint8_t> unwanted(std::min<std::uint64_t>(count, 65536));
        while (count != 0 && !reader_.at_end()) {
            count -= read(std::span(unwanted).first(std::min<std::uint64_t>(count, unwanted.size())));
        }
        return count == 0;
    }

    std::optional<std::uint64_t> take_block(std::size_t count) override {
        const std::size_t start = gathered_;
        staging_->reserve(device_, start + count, capacity_, start);
        if (read(staging_->host.slice(start, count).span()) < count) return std::nullopt;
        gathered_ += count;
        return start;
    }

private:
    Device device_;
    SourceReader reader_;
    std::size_t capacity_;
    Staging* staging_ = nullptr;
    std::size_t gathered_ = 0;
};

/// One of the two pieces under way.
struct DecompressedPiece {
    Staging packed;
    Staging plain;  ///< The piece's content follows `history_size` bytes of what came before.
    Batch batch;
    Event decoded;
    Event downloaded;

    std::size_t end() const { return batch.blocks.back().target; }
};

class StreamDecompressor {
public:
    StreamDecompressor(const Device& device, const Source& source, const Sink& sink, std::size_t piece_size,
                       const Tuning& tuning)
        : kernels_(device),
          uploads_(kernels_.side_queue()),
          downloads_(kernels_.side_queue()),
          tuning_(tuning),
          limits_{.blocks = tuning.batch_blocks, .bytes = piece_size},
          capacity_(piece_capacity(piece_size, tuning)),
          input_(device, source, capacity_),
          scanner_(input_),
          writer_(sink) {}

    std::uint64_t run() {
        start(pieces_[0], nullptr);
        std::size_t oldest = 0;
        for (; !scanner_.at_end(); oldest = 1 - oldest) {
            start(pieces_.at(1 - oldest), &pieces_.at(oldest));
            finish(pieces_.at(oldest));
        }
        finish(pieces_.at(oldest));
        kernels_.finish();  // nobody else can hear of these queues' errors
        return writer_.total();
    }

private:
    void start(DecompressedPiece& piece, const DecompressedPiece* previous) {
        input_.gather_in(piece.packed);
        piece.batch = scanner_.next_batch(limits_);
        const auto packed = piece.packed.buffer.slice(0, input_.gathered());
        kernels_.wait(uploads_.upload(piece.packed.host.slice(0, packed.size()), packed));

        const Decoder decoder(kernels_, packed, tuning_);
        const std::size_t end = placer_.place(piece.batch, decoder.measure(piece.batch), history_size);
        piece.plain.reserve(kernels_.device(), end, capacity_);
        if (previous != nullptr) {
            kernels_.copy(previous->plain.buffer.slice(previous->end() - history_size, history_size),
                          piece.plain.buffer);
        }
        decoder.decode(piece.batch, piece.plain.buffer);

        piece.decoded = kernels_.mark(Timing::off);
        downloads_.wait(piece.decoded);
        const std::size_t size = end - history_size;
        downloads_.download(piece.plain.buffer.slice(history_size, size), piece.plain.host.slice(history_size, size));
        piece.downloaded = downloads_.mark(Timing::off);
    }

    void finish(const DecompressedPiece& piece) {
        piece.decoded.wait();  // throws what the decoder found
        piece.downloaded.wait();
        const Bytes plain = piece.plain.host.span().first(piece.end());
        std::future<void> verified = std::async(std::launch::async, [&] { verify(piece.batch, plain); });
        writer_.write(plain.subspan(history_size));
        verified.get();
    }

    void verify(const Batch& batch, Bytes plain) {
        for (const FramePart& part : batch.parts) {
            if (!part.header.checksums.content) continue;
            content_.add(
                plain.first(batch.blocks[part.end_block].target).subspan(batch.blocks[part.first_block].target));
            if (part.ends_frame) check_content(part.position, part.content_checksum, content_.take());
        }
    }

    Queue kernels_;
    Queue uploads_;
    Queue downloads_;
    Tuning tuning_;
    BatchLimits limits_;
    std::size_t capacity_;
    GatheringInput input_;
    Scanner scanner_;
    Placer placer_;
    SinkWriter writer_;
    Checksum content_;
    std::array<DecompressedPiece, 2> pieces_;
};

}  // namespace

std::size_t decompress_stream_memory(const Device& device, std::size_t piece_size) {
    const std::size_t capacity = piece_capacity(piece_size, tuning_for(device));
    return 4 * capacity + decompress_scratch_bytes(device, capacity);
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
