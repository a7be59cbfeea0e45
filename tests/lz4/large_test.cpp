#include "lz4/samples.hpp"

using namespace rondo::test;

namespace {

constexpr std::size_t lz4_gibibyte = std::size_t{1} << 30;

}  // namespace

BOOST_AUTO_TEST_SUITE(lz4)
BOOST_AUTO_TEST_SUITE(large)

RONDO_DEVICE_TEST_IF(sizes_around_and_past_4_gib_make_the_round_trip, room_for<6 * lz4_gibibyte>) {
    const rondo::Program kernels = program("lz4/large.cl");
    for (const std::size_t size : {4 * lz4_gibibyte - 1, 4 * lz4_gibibyte, 5 * lz4_gibibyte + 3}) {
        const rondo::Buffer<std::uint8_t> plain(device, size);
        const rondo::Buffer<std::uint8_t> room(device, rondo::lz4::compress_bound(size));
        queue.launch(kernels.kernel("make_bytes"), {size}, plain);
        const auto packed = room.slice(0, rondo::lz4::compress(queue, plain, room, {.checksums = {.blocks = true}}));
        BOOST_TEST(packed.size() < size / 2);

        const std::size_t index_size = 16 + 4 * ((size + lz4_block - 1) / lz4_block);
        for (const auto& frame : {packed, packed.slice(0, packed.size() - index_size)}) {
            queue.fill(plain, 0);
            BOOST_TEST(rondo::lz4::decompressed_size(queue, frame) == size);
            BOOST_TEST(rondo::lz4::decompress(queue, frame, plain) == size);
            const auto differs = to_device(std::vector<std::uint32_t>{0});
            queue.launch(kernels.kernel("compare_bytes"), {size}, plain, differs);
            BOOST_TEST(to_host(differs).front() == 0U);
        }
    }
}

RONDO_DEVICE_TEST_IF(marks_among_4_gib_of_zeros_come_back_in_place, room_for<5 * lz4_gibibyte>) {
    const rondo::Buffer<std::uint8_t> plain(device, 4 * lz4_gibibyte + 17);
    const std::array marks{plain.slice(2 * lz4_gibibyte, 1), plain.slice(4 * lz4_gibibyte + 16, 1)};
    queue.fill(plain, 0);
    for (const auto& mark : marks) queue.fill(mark, 0x5A);
    const rondo::Buffer<std::uint8_t> packed(device, rondo::lz4::compress_bound(plain.size()));
    const std::size_t size = rondo::lz4::compress(queue, plain, packed);

    queue.fill(plain, 0xFF);
    BOOST_TEST(rondo::lz4::decompress(queue, packed.slice(0, size), plain) == plain.size());
    for (const auto& mark : marks) BOOST_TEST(to_host(mark).front() == 0x5A);
    const auto count = to_device(std::vector<std::uint32_t>{0});
    queue.launch(program("lz4/large.cl").kernel("count_nonzero"), {plain.size()}, plain, count);
    BOOST_TEST(to_host(count).front() == 2U);
}

RONDO_DEVICE_TEST_IF(spans_past_4_gib_stream_there_and_back, room_for<5 * lz4_gibibyte>) {
    rondo::lz4::Tuning tuning = rondo::lz4::tuning_for(device);
    tuning.copy_threads = 2;
    Data plain(4 * lz4_gibibyte + 3 * lz4_block + 17);
    const std::array marks{std::size_t{5}, 2 * lz4_gibibyte, plain.size() - 1};
    for (const std::size_t mark : marks) plain[mark] = 0x5A;
    Data frame(plain.size() / 100);
    frame.resize(rondo::lz4::compress_stream(device, rondo::lz4::source_from(plain),
                                             rondo::lz4::sink_to(std::span(frame)), {.checksums = {}}, tuning));

    std::ranges::fill(plain, 0xFF);
    BOOST_TEST(rondo::lz4::decompress_stream(device, rondo::lz4::source_from(frame),
                                             rondo::lz4::sink_to(std::span(plain)), {}, tuning) == plain.size());
    for (const std::size_t mark : marks) BOOST_TEST(plain[mark] == 0x5A);
    BOOST_TEST(std::ranges::count(plain, 0) == std::ssize(plain) - std::ssize(marks));
}

RONDO_DEVICE_TEST_IF(a_frame_past_4_gib_makes_the_round_trip, room_for<6 * lz4_gibibyte>) {
    const Data noise = sample(Sample::noise, 3 * lz4_block + 1);
    const rondo::Buffer<std::uint8_t> plain(device, 4 * lz4_gibibyte + 5 * lz4_block);
    queue.write(noise, plain);
    for (std::size_t done = noise.size(); done < plain.size(); done *= 2) {
        const std::size_t count = std::min(done, plain.size() - done);
        queue.copy(plain.slice(0, count), plain.slice(done, count));
    }
    const auto end = plain.slice(plain.size() - 9 * lz4_block, 9 * lz4_block);
    const Data expected = to_host(end);
    const rondo::Buffer<std::uint8_t> packed(device, rondo::lz4::compress_bound(plain.size()));
    const std::size_t size = rondo::lz4::compress(queue, plain, packed, {.checksums = {.blocks = true}});
    BOOST_TEST(size > plain.size());
    queue.fill(plain, 0);
    BOOST_TEST(rondo::lz4::decompress(queue, packed.slice(0, size), plain) == plain.size());
    BOOST_TEST((to_host(end) == expected));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
