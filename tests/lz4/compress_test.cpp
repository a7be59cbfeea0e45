#include <random>

#include "lz4/checksum.hpp"
#include "lz4/samples.hpp"
#include "video/limited_device.hpp"

using namespace rondo::test;

BOOST_AUTO_TEST_SUITE(lz4)
BOOST_AUTO_TEST_SUITE(compress)

RONDO_DEVICE_TEST_IF(liblz4_and_rondo_read_every_kind_and_size, real_device) {
    for (const Sample kind : all_samples) {
        for (const std::size_t size : {0, 1, 12, 13, 17, 18, 19, 300, 65535, 65536, 65537, 131071, 131072, 131073}) {
            BOOST_TEST_CONTEXT("kind " << static_cast<int>(kind) << ", size " << size) {
                const Data content = sample(kind, size);
                const Data frame = rondo_compress(queue, content, {.blocks = size % 2 == 1, .content = size % 3 == 0});
                BOOST_TEST((liblz4_decompress(frame) == content));
                BOOST_TEST((rondo_decompress(queue, frame, size) == content));
                BOOST_TEST(rondo_content_size(queue, frame) == size);
            }
        }
    }
}

RONDO_DEVICE_TEST_IF(kernels_that_allow_only_small_groups_write_the_same_bytes, runs_both_schedules) {
    rondo::DeviceInfo info = device.info();
    info.type = rondo::DeviceType::gpu;
    info.fits_required_group_size = false;
    const rondo::Queue limited(limited_device(device, info, 64));
    const Data content = sample(Sample::patchwork, 3 * lz4_block + 5);
    const Data frame = rondo_compress(limited, content);
    BOOST_TEST((frame == rondo_compress(queue, content)));
    BOOST_TEST((rondo_decompress(limited, frame, content.size()) == content));
}

RONDO_DEVICE_TEST_IF(both_schedules_write_the_same_bytes, runs_both_schedules) {
    std::mt19937 random(6);
    const int rounds = is_simulator(device.info()) ? 1 : 12;
    for (int round = 0; round < rounds; ++round) {
        for (const Sample kind : all_samples) {
            const std::size_t size = random() % (round % 2 == 0 ? 500 : 100000);
            const Data content = sample(kind, size, random());
            for (const rondo::lz4::Tuning& tuning : lz4_tunings(device)) {
                const Data frame = rondo_compress(queue, content, {.blocks = true}, tuning);
                BOOST_TEST((liblz4_decompress(frame) == content), "round " << round << ", size " << size);
                BOOST_TEST((frame == rondo_compress(queue, content, {.blocks = true})));
            }
        }
    }
}

RONDO_DEVICE_TEST_IF(every_device_and_run_writes_the_same_bytes, real_device) {
    const Data content = joined({sample(Sample::text, 500000), sample(Sample::patchwork, 500000),
                                 sample(Sample::noise, 99999), sample(Sample::picture, 500000)});
    for (int run = 0; run < 3; ++run) {
        rondo::lz4::Checksum checksum;
        checksum.add(rondo_compress(queue, content));
        BOOST_TEST(checksum.take() == 3745977952U);
    }
}

RONDO_DEVICE_TEST_IF(slots_in_the_output_are_packed_before_they_are_overwritten, real_device) {
    std::mt19937 random(7);
    for (int round = 0; round < 6; ++round) {
        // Blocks that barely shrink leave the least room between a slot and its place.
        Data content = sample(Sample::noise, 20 * lz4_block + random() % 100, random());
        for (std::size_t at = 0; at + lz4_block <= content.size(); at += lz4_block) {
            if (random() % 4 != 0) std::fill_n(&content[at], random() % 8 == 0 ? 60000 : 400, 0);
        }
        const Data frame = rondo_compress(queue, content, {.blocks = round % 2 == 0}, lz4_tunings(device).front());
        BOOST_TEST((liblz4_decompress(frame) == content));
    }
}

RONDO_DEVICE_TEST_IF(output_is_within_five_percent_of_liblz4, real_device) {
    LZ4F_frameInfo_t independent{};
    independent.blockMode = LZ4F_blockIndependent;
    for (const Sample kind : all_samples) {
        const Data content = sample(kind, 16 * lz4_block);
        BOOST_TEST(rondo_compress(queue, content).size() <= liblz4_compress(content, independent).size() * 105 / 100);
    }
}

RONDO_DEVICE_TEST_IF(random_input_fits_exactly_the_bound, real_device) {
    for (const std::size_t size : {0, 1, 15, 65533, 65534, 65535, 65536, 65537, 1 << 20}) {
        const Data content = sample(Sample::noise, size);
        BOOST_TEST((liblz4_decompress(rondo_compress(queue, content)) == content));
        BOOST_TEST((liblz4_decompress(rondo_compress(queue, content, {.blocks = true, .content = true})) == content));

        const std::size_t bound = rondo::lz4::compress_bound(size);
        const rondo::Buffer<std::uint8_t> smaller(device, bound - 1);
        BOOST_TEST(refused([&] { rondo::lz4::compress(queue, to_device(content), smaller); }, {std::to_string(bound)}));
    }
    BOOST_TEST(refused([] { rondo::lz4::compress_bound(SIZE_MAX - 9); }, {"does not fit"}));
}

RONDO_DEVICE_TEST(overlapping_buffers_are_refused) {
    const rondo::Buffer<std::uint8_t> both(device, 1000);
    BOOST_TEST(refused([&] { rondo::lz4::compress(queue, both.slice(0, 100), both.slice(99, 900)); }, {"overlap"}));
    BOOST_TEST(refused([&] { rondo::lz4::decompress(queue, both.slice(0, 100), both.slice(99, 900)); }, {"overlap"}));
}

RONDO_DEVICE_TEST(limits_can_be_asked_beforehand) {
    const std::size_t largest = rondo::lz4::max_input_size(device);
    const std::size_t bound = rondo::lz4::compress_bound(largest);
    BOOST_TEST(bound <= device.info().max_allocation);
    BOOST_TEST(largest + bound + rondo::lz4::compress_scratch_bytes(device, largest) <= device.info().total_memory);
    BOOST_TEST(largest >= std::min(device.info().max_allocation, device.free_memory() / 2) / 3);
    BOOST_TEST(rondo::lz4::compress_scratch_bytes(device, 0) == 0U);
    BOOST_TEST(rondo::lz4::compress_scratch_bytes(device, std::size_t{1} << 30) == (32U << 20) + 16384 * 12);
}

RONDO_DEVICE_TEST_IF(a_second_call_allocates_nothing, real_device) {
    const auto in = to_device(sample(Sample::text, 20 * lz4_block));
    const rondo::Buffer<std::uint8_t> packed(device, rondo::lz4::compress_bound(in.size()));
    const auto round_trip = [&] {
        const std::size_t size = rondo::lz4::compress(queue, in, packed);
        BOOST_TEST(rondo::lz4::decompress(queue, packed.slice(0, size), in) == in.size());
    };
    round_trip();
    const rondo::Counters before = device.counters();
    round_trip();
    BOOST_TEST(device.counters().device_allocations == before.device_allocations);
    BOOST_TEST(device.counters().host_allocations == before.host_allocations);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
