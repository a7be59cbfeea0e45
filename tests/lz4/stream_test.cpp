#include <fstream>
#include <random>

#include "lz4/samples.hpp"
#include "support/work_folder.hpp"

using namespace rondo::test;
using rondo::lz4::compress_stream;
using rondo::lz4::decompress_stream;
using rondo::lz4::sink_to;
using rondo::lz4::source_from;

namespace {

/// Gives a few bytes at a time and states no size, as a pipe does.
rondo::lz4::Source trickle_from(const Data& bytes) {
    return {[read = source_from(bytes).read](std::span<std::uint8_t> into) {
        return read(into.first(std::min<std::size_t>(into.size(), 4001)));
    }};
}

/// Frames of all kinds in a row, with skippable ones between them, and what they hold.
std::pair<Data, Data> random_frames(std::mt19937& random) {
    Data frames;
    Data content;
    for (std::size_t left = 1 + random() % 12; left != 0; --left) {
        const auto size = static_cast<std::uint32_t>(random() % (std::size_t{400000} >> (random() % 16)));
        if (random() % 4 == 0) {
            frames = joined({frames, fields({0x184D2A53, size}), Data(size, 0xEE)});
            continue;
        }
        LZ4F_frameInfo_t kind{};
        kind.blockMode = random() % 2 == 0 ? LZ4F_blockLinked : LZ4F_blockIndependent;
        kind.blockChecksumFlag = random() % 2 == 0 ? LZ4F_blockChecksumEnabled : LZ4F_noBlockChecksum;
        kind.contentChecksumFlag = random() % 2 == 0 ? LZ4F_contentChecksumEnabled : LZ4F_noContentChecksum;
        const Data part = sample(all_samples.at(random() % all_samples.size()), size, random());
        frames = joined({frames, liblz4_compress(part, kind)});
        content = joined({content, part});
    }
    return {frames, content};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(lz4)
BOOST_AUTO_TEST_SUITE(streams)

RONDO_DEVICE_TEST_IF(give_the_same_frame_as_buffers_for_any_piece, real_device) {
    for (const std::size_t size : {0, 1, 131071, 131072, 131073, 1500000}) {
        const Data content = sample(Sample::patchwork, size);
        for (const std::size_t piece : {std::size_t{0}, 2 * lz4_block}) {
            Data frame;
            const std::uint64_t written =
                compress_stream(device, source_from(content), sink_to(frame), {.piece_size = piece});
            BOOST_TEST(written == frame.size());
            BOOST_TEST((frame == rondo_compress(queue, content, {.blocks = true, .content = true})), size);

            Data piped;
            Data back;
            compress_stream(device, trickle_from(content), sink_to(piped), {.piece_size = piece});
            BOOST_TEST((liblz4_decompress(piped) == content));
            BOOST_TEST(decompress_stream(device, trickle_from(piped), sink_to(back), {.piece_size = piece}) == size);
            BOOST_TEST((back == content));
        }
    }
}

RONDO_DEVICE_TEST_IF(give_the_same_bytes_in_chunks_of_any_size, real_device) {
    for (unsigned seed = 0; seed < 16; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        std::mt19937 random(seed);
        const auto [frames, content] = random_frames(random);
        rondo::lz4::Tuning tuning = lz4_tunings(device).front();
        tuning.chunk_size = 500 + random() % (std::size_t{300000} >> (seed % 8));
        tuning.copy_threads = seed % 5;
        const rondo::lz4::StreamOptions options{.checksums = {.content = seed % 3 == 0},
                                                .piece_size = (1 + seed % 3) * lz4_block};

        Data back(content.size() + 1, 0xA5);
        const std::span room = std::span(back).first(content.size());
        BOOST_TEST(decompress_stream(device, source_from(frames), sink_to(room), options, tuning) == content.size());
        BOOST_TEST((back == joined({content, Data{0xA5}})));
        Data frame(rondo::lz4::compress_bound(content.size()));
        const rondo::lz4::Source source = seed % 4 == 0 ? trickle_from(content) : source_from(content);
        frame.resize(compress_stream(device, source, sink_to(std::span(frame)), options, tuning));
        BOOST_TEST((liblz4_decompress(frame) == content));
    }
}

RONDO_DEVICE_TEST_IF(the_sink_gets_the_pieces_before_the_damage, real_device) {
    const Data content = sample(Sample::noise, 8 * lz4_block);  // Its blocks are stored, so they lie evenly.
    const Data frame = rondo_compress(queue, content, {.blocks = true});
    const std::size_t in_sixth_block = 5 * lz4_block + 1000;
    Data changed = frame;
    changed[in_sixth_block] ^= 1;
    for (const Data& damaged : {changed, Data(frame.begin(), frame.begin() + in_sixth_block)}) {
        Data back;
        BOOST_TEST(refused<rondo::CorruptData>(
            [&] { decompress_stream(device, source_from(damaged), sink_to(back), {.piece_size = lz4_block}); },
            {"block 5"}));
        BOOST_TEST((back == Data(content.begin(), content.begin() + 5 * lz4_block)));
    }
}

RONDO_DEVICE_TEST_IF(memory_does_not_grow_with_the_input, real_device) {
    const auto allocations_for = [&](std::size_t blocks) {
        const Data content = sample(Sample::picture, blocks * lz4_block);
        const rondo::Counters before = device.counters();
        Data frame;
        Data back;
        compress_stream(device, source_from(content), sink_to(frame), {.piece_size = lz4_block});
        decompress_stream(device, source_from(frame), sink_to(back), {.piece_size = lz4_block});
        BOOST_TEST((back == content));
        return device.counters().device_allocations - before.device_allocations;
    };
    allocations_for(4);  // the first use of a device allocates what later ones share
    const std::uint64_t pinned_before = device.counters().host_allocations;
    BOOST_TEST(allocations_for(120) == allocations_for(4));
    // How many chunks are under way at once depends on timing: uploads, downloads, the checksum and copies hold some.
    const std::size_t most_chunks =
        4 * rondo::lz4::chunks_in_flight + rondo::lz4::tuning_for(device).copies_in_flight();
    BOOST_TEST(device.counters().host_allocations - pinned_before <= most_chunks);
    BOOST_TEST(rondo::lz4::stream_memory_bytes(device) <= 512U << 20);
}

RONDO_DEVICE_TEST_IF(files_make_the_round_trip, real_device) {
    const WorkFolder folder;
    folder.write("plain", "header" + std::string(100000, 'z'));
    std::ifstream plain(folder.path("plain"), std::ios::binary);
    plain.exceptions(std::ios::failbit | std::ios::badbit);
    plain.ignore(6);
    BOOST_TEST((source_from(plain).size == 100000U));
    std::ofstream packed(folder.path("packed"), std::ios::binary);
    compress_stream(device, source_from(plain), sink_to(packed));

    std::ifstream again(folder.path("packed"), std::ios::binary);
    Data back;
    decompress_stream(device, source_from(again), sink_to(back));
    BOOST_TEST((back == Data(100000, 'z')));

    std::ifstream missing(folder.path("missing"));
    BOOST_TEST(refused([&] { source_from(missing); }, {"could be opened"}));
    std::ofstream full("/dev/full");
    BOOST_TEST(refused<rondo::Error>([&] { compress_stream(device, source_from(back), sink_to(full)); }, {"write"}));
}

RONDO_DEVICE_TEST_IF(wrong_arguments_are_refused, real_device) {
    const Data content(3 * lz4_block);
    Data frame;
    for (const std::uint64_t stated : {content.size() - 1, content.size() + 1}) {
        rondo::lz4::Source source = source_from(content);
        source.size = stated;
        BOOST_TEST(refused([&] { compress_stream(device, source, sink_to(frame), {.piece_size = lz4_block}); },
                           {std::to_string(stated), "196608"}));
    }
    BOOST_TEST(refused([&] { compress_stream(device, source_from(content), sink_to(frame), {.piece_size = 1000}); },
                       {"multiple of 65536"}));
    Data small(20);
    BOOST_TEST(refused([&] { compress_stream(device, source_from(content), sink_to(std::span(small))); },
                       {"room for 20 bytes"}));
    BOOST_TEST(refused([&] { compress_stream(device, {}, sink_to(frame)); }, {"source"}));
    BOOST_TEST(refused([&] { decompress_stream(device, source_from(content), {}); }, {"sink"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
