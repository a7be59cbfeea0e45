#include "rondo/algorithm/segmented_reduce.hpp"

#include <numeric>

#include "algorithm/segment_support.hpp"

namespace rondo::test::segments {

BOOST_AUTO_TEST_SUITE(algorithm)

namespace {

void check_composition(const Queue& queue, const Tuning& tuning, std::size_t count, std::size_t tile) {
    const Affine init{3, 4, 0};
    std::size_t mix = 0;
    for (const std::vector<std::size_t>& lengths : length_mixes(count, tile)) {
        BOOST_TEST_INFO_SCOPE("mix " << mix << ", groups of " << tuning.group_size);
        const std::size_t outside = mix++ % 2 == 0 ? 0 : 37;
        const auto offsets = offsets_of<std::int32_t>(lengths, outside);
        const std::vector<Affine> maps = random_elements<Affine>(offsets.back() + outside);
        std::vector<Affine> expected(lengths.size());
        const Guarded out(queue, expected);
        for (std::size_t i = 0; i < lengths.size(); ++i) {
            expected[i] = std::accumulate(maps.begin() + offsets[i], maps.begin() + offsets[i + 1], init, compose);
        }
        segmented_reduce(queue, Guarded(queue, maps).buffer(), Guarded(queue, offsets).buffer(), out.buffer(), init,
                         compose_op(), tuning);
        expect_same_bits(out.read(), expected);
    }
}

}  // namespace

RONDO_DEVICE_TEST(segmented_reduce_keeps_the_order_in_any_mix_of_lengths) {
    check_composition(queue, {}, many(device), 1280);
}

RONDO_DEVICE_TEST(segmented_reduce_is_right_in_small_tiles_and_short_runs) {
    check_composition(queue, small_tiles(device), some(device, 10007), 120);
    check_composition(queue, small_tiles(device, Schedule::single_pass), some(device, 10007), 120);
    check_composition(queue, short_runs, some(device, 10007), 100);
}

RONDO_DEVICE_TEST_IF(segmented_reduce_is_right_with_many_tiles_in_a_share, quick_device) {
    check_composition(queue, small_tiles(device), 1000003, 120);
    check_composition(queue, {.group_size = 64, .items = 37}, many(device), 64 * 37);
}

RONDO_DEVICE_TEST(segmented_reduce_adds_up_in_the_type_of_its_output) {
    const auto in = to_device<std::uint8_t>({200, 100, 255, 7});
    const auto offsets = to_device<std::uint64_t>({0, 3, 3, 4});
    const auto out = to_device<std::uint32_t>({9, 9, 9, 9});
    segmented_reduce(queue, in, offsets, out);
    BOOST_TEST(to_host(out) == (std::vector<std::uint32_t>{555, 0, 7, 9}));
    segmented_reduce(queue, in, Buffer<std::uint64_t>(), out, 1);
    BOOST_TEST(to_host(out) == (std::vector<std::uint32_t>{555, 0, 7, 9}));
    segmented_reduce(queue, Buffer<std::uint8_t>(), to_device<std::uint64_t>({0, 0, 0}), out, 7);
    BOOST_TEST(to_host(out) == (std::vector<std::uint32_t>{7, 7, 7, 9}));
}

RONDO_DEVICE_TEST(segmented_reduce_works_in_place_and_with_parameters) {
    const auto data = to_device<int>({1, 2, 3, 4, 5});
    const auto offsets = to_device<int>({0, 0, 2, 5});
    segmented_reduce(queue, data, offsets, data, 0, Op{"min(a + b, limit)"}.with("limit", 10));
    BOOST_TEST(to_host(data) == (std::vector{0, 3, 10, 4, 5}));
    BOOST_TEST(refused([&] { segmented_reduce(queue, data, offsets, data.slice(1, 3)); }, {"overlaps"}));
    BOOST_TEST(refused([&] { segmented_reduce(queue, data, offsets, offsets); }, {"overlap"}));
    BOOST_TEST(refused([&] { segmented_reduce(queue, data, offsets, Buffer<int>(device, 2)); }, {"needs 3"}));
    BOOST_TEST(
        refused<CompileError>([&] { segmented_reduce(queue, data, offsets, data, 0, Op{"a +* c"}); }, {"a +* c"}));
}

RONDO_DEVICE_TEST(segmented_reduce_repeats_floats_and_allocates_nothing_once_warm) {
    const std::vector<std::size_t> lengths{5, 20 * many(device), 0, many(device), 300};
    const auto offsets = offsets_of<std::int32_t>(lengths, 0);
    std::vector<float> values(offsets.back());
    std::mt19937 random(2);
    for (float& value : values) value = std::uniform_real_distribution<float>(0, 1)(random);
    const auto in = to_device(values);
    const auto device_offsets = to_device(offsets);
    const Buffer<float> out(device, lengths.size());

    segmented_reduce(queue, in, device_offsets, out);
    const std::vector<float> first = to_host(out);
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        const double sum = std::accumulate(values.begin() + offsets[i], values.begin() + offsets[i + 1], 0.0);
        BOOST_TEST(std::abs(first[i] - sum) <= 1e-5 * sum);
    }
    const Counters warm = device.counters();
    for (int round = 0; round < 20; ++round) segmented_reduce(queue, in, device_offsets, out);
    expect_same_bits(to_host(out), first);
    BOOST_TEST(device.counters().device_allocations == warm.device_allocations);
    BOOST_TEST(device.counters().host_allocations == warm.host_allocations);
    BOOST_TEST(device.counters().compilations == warm.compilations);
    BOOST_TEST(segmented_reduce_scratch_bytes<float>(device, std::size_t{1} << 33, 1 << 30) < 1U << 20);
}

RONDO_DEVICE_TEST(segmented_reduce_reports_wrong_offsets) {
    const auto in = to_device(random_elements<Affine>(3001));
    const auto expect_report = [&](const std::vector<std::int32_t>& offsets, const Tuning& tuning, const char* words) {
        const Guarded out(queue, std::vector<Affine>(offsets.size() - 1));
        segmented_reduce(queue, in, to_device(offsets), out.buffer(), {}, compose_op(), tuning);
        BOOST_TEST(refused([&] { queue.finish(); }, {words}));
        out.read();
    };
    expect_report({0, 9, 5, 20}, {}, "segmented_reduce: offsets[2] is 5, but the one before it is 9");
    expect_report({0, 3002}, {}, "offsets[1] is 3002, but must be from 0 to 3001");
    expect_report({-4, 3}, {}, "offsets[0] is -4");
    for (const std::vector<std::int32_t>& offsets : wrong_offsets(3001)) {
        for (const Tuning& tuning :
             {Tuning{}, short_runs, small_tiles(device), small_tiles(device, Schedule::single_pass)}) {
            expect_report(offsets, tuning, "offsets[");
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test::segments
