#include <cmath>

#include "algorithm/fixtures.hpp"

BOOST_AUTO_TEST_SUITE(algorithm)
BOOST_AUTO_TEST_SUITE(transforms)

using namespace rondo;
using namespace rondo::test;
using rondo::algorithm::Table;

RONDO_DEVICE_TEST(buffers_and_scalars_of_mixed_types_at_every_size_and_offset) {
    const std::size_t most = most_elements(device.info()) + 4;
    const auto bytes = random_elements<std::uint8_t>(most, 1);
    const auto shorts = random_elements<std::int16_t>(most, 2);
    const auto first = to_device(bytes);
    const auto second = to_device(shorts);
    for (const Tuning& tuning :
         {Tuning{}, Tuning{.group_size = tunings_for(device.info())[1].group_size, .items = 8}}) {
        for (const std::size_t count : awkward_sizes(Table::transform, device.info(), tuning, 4)) {
            for (const std::size_t offset : {0, 1}) {
                std::vector<int> expected(count + 8, -1);
                const auto padded = to_device(expected);
                for (std::size_t i = 0; i < count; ++i) expected[4 + i] = bytes[offset + i] * 3 - shorts[i];
                transform(queue, padded.slice(4, count + 4), Op{"a * b - c"}, first.slice(offset, count), 3,
                          second.slice(0, count), tuning);
                BOOST_TEST_INFO(describe(tuning, count));
                BOOST_TEST(same_bits(to_host(padded), expected));
            }
        }
    }
}

RONDO_DEVICE_TEST(an_expression_is_one_launch) {
    const auto angles = to_device(random_elements<float>(5003));
    const Buffer<float> out(device, angles.size());
    const std::uint64_t before = device.counters().launches;
    transform(queue, out, Op{"cos(a) * cos(a) + sin(b) * sin(b)"}, angles, angles);
    BOOST_TEST(device.counters().launches == before + 1);
    const std::vector<float> ones = to_host(out);
    BOOST_TEST(std::all_of(ones.begin(), ones.end(), [](float one) { return std::abs(one - 1) < 1e-5F; }));
}

RONDO_DEVICE_TEST(structs_are_transformed_in_place) {
    auto values = random_elements<Affine>(5003);
    const auto data = to_device(values);
    const Affine then{7, 9, 1};
    transform(queue, data, compose_op(), data, then);
    for (Affine& value : values) value = compose(value, then);
    BOOST_TEST(same_bits(to_host(data), values));
}

RONDO_DEVICE_TEST(iota_counts_from_any_start_by_any_step) {
    const Buffer<std::int8_t> bytes(device, 5003);
    iota(queue, bytes, 100, -3);
    std::vector<std::int8_t> expected(bytes.size());
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<std::int8_t>(100 - 3 * i);
    BOOST_TEST(same_bits(to_host(bytes), expected));

    const Buffer<float> floats(device, 4);
    iota(queue, floats);
    BOOST_TEST(same_bits(to_host(floats), {0, 1, 2, 3}));
    iota(queue, floats, 1, -0.25F);
    BOOST_TEST(same_bits(to_host(floats), {1, 0.75F, 0.5F, 0.25F}));
}

RONDO_DEVICE_TEST(unequal_or_overlapping_buffers_are_refused) {
    const auto data = to_device(std::vector{1, 2, 3, 4});
    const auto error = [&](const auto& out, const auto&... inputs) {
        return [=, this] { transform(queue, out, Op{"a + b"}, inputs...); };
    };
    BOOST_TEST(refused(error(data, data, data.slice(0, 3)), {"4 elements in the first buffer, but 3"}));
    BOOST_TEST(refused(error(data.slice(0, 2), data, data), {"has 2 elements, but needs 4"}));
    BOOST_TEST(refused(error(data.slice(1, 3), data.slice(0, 3), 1), {"overlaps"}));
    BOOST_TEST(same_bits(to_host(data), {1, 2, 3, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
