#include "rondo/lz4.hpp"

#include <fmt/format.h>
#include <lz4frame.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "lz4/cases.hpp"
#include "lz4/data.hpp"

namespace rondo::bench::lz4 {
namespace {

using rondo::lz4::Checksums;

struct DataOnDevice {
    DataOnDevice(const Device& device, std::string_view kind) : queue(device), host(data_of(kind, size_for(device))) {
        require_room(device, rondo::lz4::compress_bound(host.size()), 3);
        plain = upload(queue, host);
    }

    Queue queue;
    const Bytes& host;
    Buffer<std::uint8_t> plain;
};

Work compress_work(const Device& device, std::string_view kind, Checksums checksums) {
    const DataOnDevice data(device, kind);
    const Buffer<std::uint8_t> packed(device, rondo::lz4::compress_bound(data.host.size()));
    const auto run = [=] { return rondo::lz4::compress(data.queue, data.plain, packed, {checksums}); };
    if (!checksums.blocks) report_size(kind, to_string(device.info().backend), data.host.size(), run());
    return {.run = run, .amount = data.host.size(), .unit = "B"};
}

Work decompress_work(const DataOnDevice& data, const Buffer<const std::uint8_t>& frame) {
    const auto run = [=] { rondo::lz4::decompress(data.queue, frame, data.plain); };
    data.queue.fill(data.plain, 0xA5);
    run();
    check_equal(data.queue, data.plain, data.host);
    return {.run = run, .amount = data.host.size(), .unit = "B"};
}

Work decompress_own_work(const Device& device, std::string_view kind, Checksums checksums) {
    const DataOnDevice data(device, kind);
    const Buffer<std::uint8_t> packed(device, rondo::lz4::compress_bound(data.host.size()));
    return decompress_work(data, packed.slice(0, rondo::lz4::compress(data.queue, data.plain, packed, {checksums})));
}

/// The frames of the lz4 command, which are those of liblz4.
struct CommandFrame {
    std::string_view options;
    LZ4F_blockSizeID_t block_size = LZ4F_max64KB;
    LZ4F_blockMode_t block_mode = LZ4F_blockIndependent;
    LZ4F_contentChecksum_t checksum = LZ4F_noContentChecksum;
};

constexpr std::array command_frames{
    CommandFrame{"B4"},
    CommandFrame{"B4-BD", LZ4F_max64KB, LZ4F_blockLinked},
    CommandFrame{"B7", LZ4F_max4MB},
    CommandFrame{"default", LZ4F_max4MB, LZ4F_blockIndependent, LZ4F_contentChecksumEnabled},
};

std::size_t liblz4_compress(const Bytes& plain, Bytes& frame, const CommandFrame& kind) {
    LZ4F_preferences_t preferences{};
    preferences.frameInfo.blockSizeID = kind.block_size;
    preferences.frameInfo.blockMode = kind.block_mode;
    preferences.frameInfo.contentChecksumFlag = kind.checksum;
    frame.resize(LZ4F_compressFrameBound(plain.size(), &preferences));
    const std::size_t size = LZ4F_compressFrame(frame.data(), frame.size(), plain.data(), plain.size(), &preferences);
    if (LZ4F_isError(size) != 0) throw std::runtime_error(LZ4F_getErrorName(size));
    return size;
}

/// It keeps the last frame, which both back ends ask for.
const Bytes& command_frame(std::string_view kind, const Bytes& plain, const CommandFrame& frame_kind) {
    static std::string kept_name;
    static Bytes kept;
    const std::string name = fmt::format("{} {} {}", kind, frame_kind.options, plain.size());
    if (name != kept_name) kept.resize(liblz4_compress(plain, kept, frame_kind));
    kept_name = name;
    return kept;
}

Work decompress_foreign_work(const Device& device, std::string_view kind, const CommandFrame& frame_kind) {
    const DataOnDevice data(device, kind);
    return decompress_work(data, upload(data.queue, command_frame(kind, data.host, frame_kind)));
}

Work stream_compress_work(const Device& device, std::string_view kind, Checksums checksums) {
    const Bytes& plain = data_of(kind, size_for(device));
    const auto run = [=, &plain, frame = std::make_shared<Bytes>(rondo::lz4::compress_bound(plain.size()))] {
        rondo::lz4::compress_stream(device, rondo::lz4::source_from(plain), rondo::lz4::sink_to(std::span(*frame)),
                                    {.checksums = checksums});
    };
    return {.run = run, .amount = plain.size(), .unit = "B"};
}

/// Memory that a stream fills: in place, or by appending to a vector that already has the capacity.
enum class Destination : std::uint8_t { span, vector };

Work stream_decompress_work(const Device& device, const Bytes& plain, Bytes frame, Destination destination) {
    const auto out = std::make_shared<Bytes>(plain.size());
    const auto run = [=, kept = std::make_shared<Bytes>(std::move(frame))] {
        if (destination == Destination::vector) out->clear();
        const auto sink =
            destination == Destination::span ? rondo::lz4::sink_to(std::span(*out)) : rondo::lz4::sink_to(*out);
        rondo::lz4::decompress_stream(device, rondo::lz4::source_from(*kept), sink);
    };
    run();
    if (*out != plain) throw std::runtime_error("the data did not come back as it was");
    return {.run = run, .amount = plain.size(), .unit = "B"};
}

struct OwnStream {
    Checksums checksums;
    Destination destination = Destination::span;
};

Work stream_decompress_own_work(const Device& device, std::string_view kind, const OwnStream& stream) {
    const Bytes& plain = data_of(kind, size_for(device));
    Bytes frame;
    frame.reserve(rondo::lz4::compress_bound(plain.size()));
    rondo::lz4::compress_stream(device, rondo::lz4::source_from(plain), rondo::lz4::sink_to(frame),
                                {.checksums = stream.checksums});
    return stream_decompress_work(device, plain, std::move(frame), stream.destination);
}

Work stream_decompress_foreign_work(const Device& device, std::string_view kind, const CommandFrame& frame_kind) {
    const Bytes& plain = data_of(kind, size_for(device));
    return stream_decompress_work(device, plain, command_frame(kind, plain, frame_kind), Destination::span);
}

/// The limit of a stream: its uncompressed bytes cross the bus, to or from memory that is pinned already.
Work bus_work(Backend backend, bool uploads) {
    const Queue queue(device_for(backend));
    const auto host = allocate_host<std::uint8_t>(queue.device(), size_for(queue.device()) / 8);
    const Buffer<std::uint8_t> buffer(queue.device(), host.size());
    std::ranges::fill(host, 0x5A);
    queue.upload(host, buffer).wait();
    const auto run = [=] { (uploads ? queue.upload(host, buffer) : queue.download(buffer, host)).wait(); };
    return {.run = run, .amount = host.size(), .unit = "B"};
}

void add_bus_peers(const std::string& name, bool uploads) {
    for (const Backend backend : {Backend::cuda, Backend::opencl}) {
        add(name, fmt::format("bus-{}", to_string(backend)), [=] { return bus_work(backend, uploads); });
    }
}

/// The limit of a stream with a content checksum: the hash on one core, of bytes that are in its cache.
Work hash_work() {
    constexpr std::size_t size = std::size_t{1} << 20;
    const auto run = [bytes = std::make_shared<Bytes>(size, 0x5A)] {
        bytes->front() = static_cast<std::uint8_t>(XXH32(bytes->data(), size, 0));
    };
    return {.run = run, .amount = size, .unit = "B"};
}

const Bytes& data_for_liblz4(std::string_view kind) {
    return data_of(kind, size_for(device_for(Backend::opencl)));
}

Work liblz4_compress_work(std::string_view kind) {
    const Bytes& plain = data_for_liblz4(kind);
    const auto run = [&plain, frame = std::make_shared<Bytes>()] { return liblz4_compress(plain, *frame, {}); };
    report_size(kind, "liblz4", plain.size(), run());
    return {.run = run, .amount = plain.size(), .unit = "B"};
}

Work liblz4_decompress_work(std::string_view kind) {
    const auto plain = std::make_shared<Bytes>(data_for_liblz4(kind));
    const auto frame = std::make_shared<Bytes>();
    frame->resize(liblz4_compress(*plain, *frame, {}));
    const auto run = [=] {
        LZ4F_dctx* context = nullptr;
        LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
        std::size_t written = plain->size();
        std::size_t read = frame->size();
        const std::size_t wanted = LZ4F_decompress(context, plain->data(), &written, frame->data(), &read, nullptr);
        LZ4F_freeDecompressionContext(context);
        if (wanted != 0) throw std::runtime_error("liblz4 did not finish its own frame");
    };
    return {.run = run, .amount = plain->size(), .unit = "B"};
}

/// Cases run in the order in which they are first added, and the data of one kind is kept at a time.
bool add_own_cases() {
    for (const std::string_view kind : kinds) {
        const auto add_case = [&](std::string_view name, auto work, auto option) {
            add_rondo(fmt::format("lz4/{}/{}", kind, name),
                      [=](const Device& device) { return work(device, kind, option); });
        };
        add_case("compress", compress_work, Checksums{});
        add_case("decompress", decompress_own_work, Checksums{});
        add_case("compress-block-checksums", compress_work, Checksums{.blocks = true});
        add_case("decompress-block-checksums", decompress_own_work, Checksums{.blocks = true});
        add_case("stream-compress", stream_compress_work, Checksums{});
        add_bus_peers(fmt::format("lz4/{}/stream-compress", kind), true);
        add_case("stream-decompress", stream_decompress_own_work, OwnStream{});
        add_bus_peers(fmt::format("lz4/{}/stream-decompress", kind), false);
        if (kind != "text") continue;
        constexpr Checksums both{.blocks = true, .content = true};
        add_case("compress-both-checksums", compress_work, both);
        add_case("decompress-both-checksums", decompress_own_work, both);
        add_case("stream-compress-both-checksums", stream_compress_work, both);
        add("lz4/text/stream-compress-both-checksums", "xxh32", hash_work);
        add_case("stream-decompress-both-checksums", stream_decompress_own_work, OwnStream{both});
        add("lz4/text/stream-decompress-both-checksums", "xxh32", hash_work);
        add_case("stream-decompress-to-vector", stream_decompress_own_work, OwnStream{{}, Destination::vector});
        add_case("stream-decompress-B4", stream_decompress_foreign_work, command_frames.front());
        add_case("stream-decompress-default", stream_decompress_foreign_work, command_frames.back());
        for (const CommandFrame& frame : command_frames) {
            add_case(fmt::format("foreign-{}", frame.options), decompress_foreign_work, frame);
        }
    }
    return true;
}

const Registration lz4_cases([] { add_peer("liblz4", liblz4_compress_work, liblz4_decompress_work); });

}  // namespace

void add_peer(const std::string& who, Work (*compress)(std::string_view), Work (*decompress)(std::string_view)) {
    [[maybe_unused]] static const bool own_cases_come_first = add_own_cases();
    for (const std::string_view kind : kinds) {
        add(fmt::format("lz4/{}/compress", kind), who, [=] { return compress(kind); });
        add(fmt::format("lz4/{}/decompress", kind), who, [=] { return decompress(kind); });
    }
}

}  // namespace rondo::bench::lz4
