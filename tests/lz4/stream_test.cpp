#include <fstream>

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

RONDO_DEVICE_TEST_IF(memory_does_not_grow_with_the_input, real_device) {
    const auto allocations_for = [&](std::size_t blocks) {
        const Data content = sample(Sample::picture, blocks * lz4_block);
        const rondo::Counters before = device.counters();
        Data frame;
        Data back;
        compress_stream(device, source_from(content), sink_to(frame), {.piece_size = lz4_block});
        decompress_stream(device, source_from(frame), sink_to(back), {.piece_size = lz4_block});
        BOOST_TEST((back == content));
        const rondo::Counters after = device.counters();
        return after.device_allocations - before.device_allocations + after.host_allocations - before.host_allocations;
    };
    allocations_for(4);  // the first use of a device allocates what later ones share
    BOOST_TEST(allocations_for(40) == allocations_for(4));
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
    BOOST_TEST(refused([&] { compress_stream(device, {}, sink_to(frame)); }, {"source"}));
    BOOST_TEST(refused([&] { decompress_stream(device, source_from(content), {}); }, {"sink"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
