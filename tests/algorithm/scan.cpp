#include <cmath>
#include <numeric>

#include "algorithm/fixtures.hpp"

BOOST_AUTO_TEST_SUITE(algorithm)
BOOST_AUTO_TEST_SUITE(scans)

using namespace rondo;
using namespace rondo::test;
using rondo::algorithm::Table;

RONDO_DEVICE_TEST(a_non_commutative_operator_keeps_the_order_at_every_size) {
    const auto values = random_elements<Affine>(most_elements(device.info()));
    const auto in = to_device(values);
    const Affine init{3, 5, 0};
    const Affine guard{0xA5, 0xA5, 0xA5};
    const std::vector<Tuning> tunings = tunings_for(device.info());
    for (std::size_t i = 0; i < tunings.size(); ++i) {
        for (const bool exclusive : {false, true}) {
            if (!is_quick(device.info()) && exclusive != (i % 3 == 0)) continue;
            for (const std::size_t count : awkward_sizes(Table::scan, device.info(), tunings[i], sizeof(Affine))) {
                std::vector<Affine> expected(count + 8, guard);
                const auto padded = to_device(expected);
                const auto out = padded.slice(4, count + 4);
                if (exclusive) {
                    std::exclusive_scan(values.data(), values.data() + count, &expected[4], init, compose);
                    exclusive_scan(queue, in.slice(0, count), out, init, compose_op(), tunings[i]);
                } else {
                    std::inclusive_scan(values.data(), values.data() + count, &expected[4], compose);
                    inclusive_scan(queue, in.slice(0, count), out, compose_op(), tunings[i]);
                }
                BOOST_TEST_INFO(describe(tunings[i], count));
                BOOST_TEST(same_bits(to_host(padded), expected));
            }
        }
    }
}

RONDO_DEVICE_TEST(in_place_at_every_size_and_offset) {
    std::vector<Tuning> tunings = tunings_for(device.info());
    if (!is_quick(device.info())) tunings = {{}, {Schedule::multi_pass, tunings[1].group_size, 6}};
    for (const Tuning& tuning : tunings) {
        for (const std::size_t count : awkward_sizes(Table::scan, device.info(), tuning, 4)) {
            for (const std::size_t first : {0, 3}) {
                auto values = random_elements<std::uint32_t>(count + 4, count);
                const auto data = to_device(values);
                std::inclusive_scan(&values[first], &values[first] + count, &values[first]);
                inclusive_scan(queue, data.slice(first, count), data.slice(first, count), Op{"a + b"}, tuning);
                BOOST_TEST_INFO(describe(tuning, count));
                BOOST_TEST(same_bits(to_host(data), values));
            }
        }
    }
}

RONDO_DEVICE_TEST_IF(every_type_matches_the_standard_library, quick_device) {
    for_each_number_type(device.info(), [&]<class T>(T) {
        auto values = random_elements<T>(70'001);
        if constexpr (std::signed_integral<T> && sizeof(T) >= 4) {
            for (T& value : values) value >>= 20;
        }
        const Buffer<T> out(device, values.size());
        exclusive_scan(queue, to_device(values), out, 3);
        std::exclusive_scan(values.begin(), values.end(), values.begin(), T{3}, std::plus<T>());
        BOOST_TEST_INFO(to_string(data_type_of<T>));
        BOOST_TEST(same_bits(to_host(out), values));
    });
}

RONDO_DEVICE_TEST(the_first_operand_is_the_earlier_element) {
    std::vector<int> values(100'003);
    std::iota(values.begin(), values.end(), 1);
    const auto in = to_device(values);
    const Buffer<int> out(device, values.size());
    inclusive_scan(queue, in, out, Op{"a"});
    BOOST_TEST(same_bits(to_host(out), std::vector<int>(values.size(), 1)));
    inclusive_scan(queue, in, out, Op{"b"});
    BOOST_TEST(same_bits(to_host(out), values));
}

RONDO_DEVICE_TEST(a_scan_accumulates_in_the_type_of_its_output) {
    const Buffer<std::uint32_t> out(device, 20'011);
    inclusive_scan(queue, to_device(std::vector<std::uint8_t>{200, 100, 255}), out);
    BOOST_TEST(same_bits(to_host(out.slice(0, 3)), {200, 300, 555}));

    const auto bytes = random_elements<std::uint8_t>(out.size());
    std::vector<std::uint32_t> expected(bytes.size());
    std::inclusive_scan(bytes.begin(), bytes.end(), expected.begin(), std::plus<>(), 0U);
    inclusive_scan(queue, to_device(bytes), out);
    BOOST_TEST(same_bits(to_host(out), expected));
}

RONDO_DEVICE_TEST(vectors_scan_lane_by_lane) {
    using Pair = Vec<std::int16_t, 2>;
    using Wide = Vec<float, 2>;
    const Buffer<Wide> out(device, 3);
    exclusive_scan(queue, to_device(std::vector<Pair>{{1, 9}, {7, -2}, {0, 0}}), out, {2, 2}, Op{"fmax(a, b)"});
    BOOST_TEST(same_bits(to_host(out), {{2, 2}, {2, 9}, {7, 9}}));
    BOOST_TEST(refused([&] { inclusive_scan(queue, Buffer<int>(), out); }, {"int does not convert to float2"}));
}

RONDO_DEVICE_TEST(float_scans_are_close_and_repeat) {
    std::mt19937 random(5);
    std::vector<float> values(is_quick(device.info()) ? 10'000'019 : most_elements(device.info()));
    for (float& value : values) value = std::uniform_real_distribution<float>(0, 1)(random);
    const auto in = to_device(values);
    const Buffer<float> out(device, values.size());
    std::vector<Tuning> tunings{{}};
    if (tunings_for(device.info()).size() > 2) tunings.push_back({Schedule::single_pass, 1, 50});

    for (const Tuning& tuning : tunings) {
        inclusive_scan(queue, in, out, Op{"a + b"}, tuning);
        const std::vector<float> first = to_host(out);
        double exact = 0;
        double worst = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            exact += values[i];
            worst = std::max(worst, std::abs(first[i] - exact) / exact);
        }
        BOOST_TEST(worst <= 1e-4);
        for (int run = 0; run < 4; ++run) {
            inclusive_scan(queue, in, out, Op{"a + b"}, tuning);
            BOOST_TEST(same_bits(to_host(out), first));
        }
    }
}

RONDO_DEVICE_TEST_IF(small_terms_still_count_after_a_large_total, real_device) {
    const Buffer<float> ones(device, std::size_t{1} << 25);
    queue.fill(ones, 1);
    inclusive_scan(queue, ones, ones);
    const std::size_t first = ones.size() - 100'000;
    const std::vector<float> last = to_host(ones.slice(first, 100'000));
    double worst = 0;
    for (std::size_t i = 0; i < last.size(); ++i) {
        worst = std::max(worst, std::abs(last[i] / static_cast<double>(first + i + 1) - 1));
    }
    BOOST_TEST(worst <= 1e-5);
}

RONDO_DEVICE_TEST(a_short_or_overlapping_output_is_refused) {
    const std::vector<std::uint32_t> values{1, 2, 3, 4, 5};
    const auto data = to_device(values);
    const auto scan_error = [&](const auto& in, const auto& out) {
        return [=, this] { inclusive_scan(queue, in, out); };
    };
    BOOST_TEST(refused(scan_error(data, data.slice(0, 4)), {"has 4 elements, but needs 5"}));
    BOOST_TEST(refused(scan_error(data.slice(0, 4), data.slice(1, 4)), {"overlaps"}));
    BOOST_TEST(refused(scan_error(data.as<std::uint8_t>().slice(0, 5), data), {"overlaps"}));
    BOOST_TEST(same_bits(to_host(data), values));
}

RONDO_DEVICE_TEST(scratch_memory_is_a_small_part_of_the_input) {
    for (const Schedule schedule : {Schedule::single_pass, Schedule::multi_pass}) {
        BOOST_TEST(scan_scratch_bytes<std::uint8_t>(device, (1U << 31) - 1, {schedule}) < (1U << 30));
        BOOST_TEST(select_scratch_bytes<int>(device, 1U << 28, {schedule}) < (1U << 28));
        BOOST_TEST(reduce_scratch_bytes<float>(device, std::size_t{1} << 40, {schedule}) < (1U << 20));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
