#include "lz4/stream_ends.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <ostream>

#include "lz4/format.hpp"
#include "rondo/error.hpp"

namespace rondo::lz4 {
namespace {

std::optional<std::uint64_t> bytes_left(std::streambuf& stream) {
    const std::streamoff position = stream.pubseekoff(0, std::ios::cur, std::ios::in);
    if (position < 0) return std::nullopt;
    const std::streamoff end = stream.pubseekoff(0, std::ios::end, std::ios::in);
    stream.pubseekpos(position, std::ios::in);
    // Devices and the files of /proc and /sys claim a small size that is not theirs. A short stream is measured as it
    // is read.
    constexpr std::streamoff least_believed = 1 << 16;
    if (end - position < least_believed) return std::nullopt;
    return end - position;
}

}  // namespace

Source source_from(std::span<const std::uint8_t> bytes) {
    const auto read = [bytes](std::span<std::uint8_t> into) mutable {
        const std::size_t count = std::min(into.size(), bytes.size());
        std::copy_n(bytes.begin(), count, into.begin());
        bytes = bytes.subspan(count);
        return count;
    };
    return {read, bytes.size()};
}

Source source_from(std::istream& stream) {
    if (!stream) throw InvalidArgument("lz4::source_from: the stream has failed; check that its file could be opened");
    const auto read = [&stream](std::span<std::uint8_t> into) {
        // The stream's own `read` would count the end as a failure, and throw for it if asked to.
        try {
            return static_cast<std::size_t>(
                stream.rdbuf()->sgetn(reinterpret_cast<char*>(into.data()), std::ssize(into)));
        } catch (const std::ios::failure& error) {
            throw Error(fmt::format("lz4: cannot read from the stream: {}", error.code().message()));
        }
    };
    return {read, bytes_left(*stream.rdbuf())};
}

Sink sink_to(std::vector<std::uint8_t>& bytes) {
    return [&bytes](Bytes next) { bytes.insert(bytes.end(), next.begin(), next.end()); };
}

Sink sink_to(std::ostream& stream) {
    if (!stream) throw InvalidArgument("lz4::sink_to: the stream has failed; check that its file could be opened");
    return [&stream](Bytes next) {
        if (!stream.write(reinterpret_cast<const char*>(next.data()), std::ssize(next)).flush()) {
            throw Error(fmt::format("lz4: cannot write {} bytes to the stream; check that it has room", next.size()));
        }
    };
}

std::size_t piece_size(const Device& device, const StreamOptions& options) {
    constexpr std::size_t mebibyte = std::size_t{1} << 20;
    if (options.piece_size == 0) return device.info().type == DeviceType::cpu ? 16 * mebibyte : 64 * mebibyte;
    if (options.piece_size % written_block_size != 0 || options.piece_size > 1024 * mebibyte) {
        throw InvalidArgument(
            fmt::format("lz4: a piece of {} bytes was asked for; give a multiple of {} up to {}, or 0",
                        options.piece_size, written_block_size, 1024 * mebibyte));
    }
    return options.piece_size;
}

std::size_t stream_memory_bytes(const Device& device, const StreamOptions& options) {
    const std::size_t piece = piece_size(device, options);
    return std::max(compress_stream_memory(device, piece), decompress_stream_memory(device, piece));
}

SourceReader::SourceReader(const Source& source) : source_(source) {
    if (!source.read) throw InvalidArgument("lz4: the source has no function to read with; use source_from");
}

std::size_t SourceReader::read(std::span<std::uint8_t> into) {
    std::size_t done = 0;
    while (done < into.size() && !at_end_) {
        const std::size_t count = source_.read(into.subspan(done));
        if (count > into.size() - done) {
            throw InvalidArgument(fmt::format("lz4: the source was asked for {} bytes, and claims to have given {}",
                                              into.size() - done, count));
        }
        at_end_ = count == 0;
        done += count;
    }
    total_ += done;
    return done;
}

SinkWriter::SinkWriter(const Sink& sink) : sink_(sink) {
    if (!sink) throw InvalidArgument("lz4: the sink is an empty function; use sink_to");
}

void SinkWriter::write(std::span<const std::uint8_t> bytes) {
    if (!bytes.empty()) sink_(bytes);
    total_ += bytes.size();
}

void Staging::reserve(const Device& device, std::size_t size, std::size_t most, std::size_t kept) {
    if (size <= host.size()) return;
    constexpr std::size_t small = std::size_t{1} << 20;
    const std::size_t capacity = size <= small ? std::min(small, most) : most;
    const auto larger = allocate_host<std::uint8_t>(device, capacity);
    std::copy_n(host.begin(), kept, larger.begin());
    host = larger;
    buffer = Buffer<std::uint8_t>(device, capacity);
}

}  // namespace rondo::lz4
