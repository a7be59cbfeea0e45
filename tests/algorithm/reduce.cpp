#include <cmath>
#include <limits>
#include <numeric>
#include <thread>

#include "algorithm/fixtures.hpp"

BOOST_AUTO_TEST_SUITE(algorithm)
BOOST_AUTO_TEST_SUITE(reductions)

using namespace rondo;
using namespace rondo::test;
using rondo::algorithm::Table;

RONDO_DEVICE_TEST(a_non_commutative_operator_keeps_the_order_at_every_size) {
    const auto values = random_elements<Affine>(most_elements(device.info()) + 1);
    const auto in = to_device(values);
    const Affine init{3, 5, 0};
    for (const Tuning& tuning : tunings_for(device.info())) {
        for (const std::size_t count : awkward_sizes(Table::reduce, device.info(), tuning, sizeof(Affine))) {
            const Affine expected = std::accumulate(&values[1], &values[1] + count, init, compose);
            BOOST_TEST((reduce(queue, in.slice(1, count), init, compose_op(), tuning) == expected),
                       describe(tuning, count));
        }
    }
}

RONDO_DEVICE_TEST(sums_are_right_at_every_size_and_offset) {
    const auto values = random_elements<std::int32_t>(most_elements(device.info()) + 1);
    const auto in = to_device(values);
    std::vector<Tuning> tunings = tunings_for(device.info());
    if (!is_quick(device.info())) tunings = {{}, {Schedule::multi_pass, tunings[1].group_size, 8}};
    for (const Tuning& tuning : tunings) {
        for (const std::size_t count : awkward_sizes(Table::sum, device.info(), tuning, 4)) {
            for (const std::size_t first : {0, 1}) {
                const auto expected = std::accumulate(&values[first], &values[first] + count, std::int64_t{0});
                BOOST_TEST(sum(queue, in.slice(first, count), tuning) == expected, describe(tuning, count));
            }
        }
    }
}

RONDO_DEVICE_TEST_IF(every_type_matches_the_standard_library, quick_device) {
    for_each_number_type(device.info(), [&]<class T>(T) {
        BOOST_TEST_INFO_SCOPE(to_string(data_type_of<T>));
        auto values = random_elements<T>(70'001);
        if constexpr (std::same_as<T, std::int64_t>) {
            for (T& value : values) value >>= 20;
        }
        const auto in = to_device(values);
        const auto least = std::min_element(values.begin(), values.end());
        BOOST_TEST(sum(queue, in) == std::accumulate(values.begin(), values.end(), SumType<T>{}));
        BOOST_TEST(maximum(queue, in) == *std::max_element(values.begin(), values.end()));
        BOOST_TEST((argmin(queue, in) == Indexed<T>{static_cast<std::size_t>(least - values.begin()), *least}));
    });
}

RONDO_DEVICE_TEST(an_empty_input_gives_the_initial_value_or_an_error) {
    const auto eight = to_device(std::vector<int>(8, 1));
    for (const Buffer<int>& empty : {Buffer<int>(), Buffer<int>(device, 0), eight.slice(8, 0)}) {
        BOOST_TEST(reduce(queue, empty, 7, Op{"b"}) == 7);
        BOOST_TEST(sum(queue, empty) == 0);
        BOOST_TEST(refused([&] { minimum(queue, empty); }, {"minimum: the input is empty"}));
        BOOST_CHECK_THROW(argmax(queue, empty), InvalidArgument);
    }
}

RONDO_DEVICE_TEST(the_second_operand_is_the_later_element) {
    std::vector<int> values(100'003);
    std::iota(values.begin(), values.end(), 1);
    BOOST_TEST(reduce(queue, to_device(values), 0, Op{"b"}) == 100'003);
}

RONDO_DEVICE_TEST(a_slice_sums_its_own_elements) {
    const auto digits = to_device(std::vector<int>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    BOOST_TEST(sum(queue, Buffer<const int>(digits).slice(1, 3)) == 6);
}

RONDO_DEVICE_TEST(sums_go_on_after_running_out_of_memory) {
    for (int i = 0; i < 100; ++i) {
        BOOST_CHECK_THROW(Buffer<std::byte>(device, std::size_t{1} << 50), OutOfMemory);
        BOOST_TEST(sum(queue, to_device(std::vector<int>{1, 2, 3})) == 6);
    }
}

RONDO_DEVICE_TEST(a_device_opened_again_sums_the_same) {
    for (int i = 0; i < 20; ++i) {
        const DeviceFixture again(device.info());
        BOOST_TEST(sum(again.queue, again.to_device(std::vector<int>{1, 2, 3})) == 6);
    }
}

namespace {

std::string one_of_several_devices(const DeviceInfo&) {
    return unless(devices().size() > 1, "it needs two devices");
}

}  // namespace

RONDO_DEVICE_TEST_IF(two_devices_sum_at_once_but_share_no_buffer, one_of_several_devices) {
    const DeviceFixture other(devices().at(device.info().index == 0 ? 1 : 0));
    const auto theirs = other.to_device(std::vector<int>{1, 2, 3});
    std::int64_t their_sum = 0;
    std::thread thread([&] { their_sum = sum(other.queue, theirs); });
    BOOST_TEST(sum(queue, to_device(std::vector<int>{1, 2, 3})) == 6);
    thread.join();
    BOOST_TEST(their_sum == 6);
    BOOST_TEST(refused([&] { sum(queue, theirs); }, {"the input belongs to"}));
}

RONDO_DEVICE_TEST_IF(bytes_add_up_in_64_bits, real_device) {
    const Buffer<std::uint8_t> plane(device, std::size_t{7680} * 4320);
    queue.fill(plane, 255);
    BOOST_TEST(sum(queue, plane) == 8'460'288'000U);
}

RONDO_DEVICE_TEST_IF(the_first_of_equal_extremes_wins, real_device) {
    std::vector<int> values(100'003, 5);
    values[300] = values[301] = values[70'000] = 1;
    const auto in = to_device(values);
    for (int run = 0; run < 3; ++run) {
        BOOST_TEST((argmin(queue, in) == Indexed<int>{300, 1}));
        BOOST_TEST((argmax(queue, in) == Indexed<int>{0, 5}));
    }
    const Buffer<Indexed<int>> result(device, 1);
    argmin_into(queue, in, result);
    BOOST_TEST(to_host(result)[0].index == 300U);
}

RONDO_DEVICE_TEST(extremes_skip_nan_unless_all_are) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    BOOST_TEST(minimum(queue, to_device(std::vector{nan, 1.0F})) == 1);
    BOOST_TEST(minimum(queue, to_device(std::vector{1.0F, nan})) == 1);

    std::vector<float> values(20'011, nan);
    BOOST_TEST(std::isnan(minimum(queue, to_device(values))));
    BOOST_TEST(argmax(queue, to_device(values)).index == 0U);
    values[9001] = values[15'000] = -infinity;
    BOOST_TEST((argmax(queue, to_device(values)) == Indexed<float>{9001, -infinity}));

    for (const float first : {0.0F, -0.0F}) {
        std::fill(values.begin() + 77, values.end(), -first);
        values[76] = first;
        BOOST_TEST(std::signbit(minimum(queue, to_device(values))) == std::signbit(first));
        BOOST_TEST(argmax(queue, to_device(values)).index == 76U);
    }
}

RONDO_DEVICE_TEST(float_sums_are_close_and_repeat_at_any_offset) {
    std::mt19937 random(5);
    std::vector<float> values(most_elements(device.info()) * 8);
    for (float& value : values) value = std::uniform_real_distribution<float>(0, 1)(random);
    const double exact = std::accumulate(values.begin(), values.end(), 0.0);
    const Buffer<float> room(device, values.size() + 8);

    queue.write(values, room);
    const float first = sum(queue, room.slice(0, values.size()));
    BOOST_TEST(std::abs(first - exact) <= 1e-5 * exact);
    for (std::size_t offset = 0; offset < 8; ++offset) {
        queue.write(values, room.slice(offset, values.size()));
        BOOST_TEST(sum(queue, room.slice(offset, values.size())) == first);
    }
}

RONDO_DEVICE_TEST(dot_widens_before_it_multiplies) {
    const auto first = random_elements<std::uint32_t>(9001, 1);
    const auto second = random_elements<std::uint32_t>(9001, 2);
    std::uint64_t expected = 0;
    for (std::size_t i = 0; i < first.size(); ++i) expected += std::uint64_t{first[i]} * second[i];
    const auto in = to_device(first);
    BOOST_TEST(dot(queue, in, to_device(second)) == expected);
    BOOST_TEST(refused([&] { dot(queue, in, in.slice(0, 5)); }, {"9001 elements"}));
}

RONDO_DEVICE_TEST(a_transform_is_fused_in_front) {
    const auto pixels = random_elements<std::uint8_t>(9001, 1);
    const auto weights = random_elements<std::int16_t>(9001, 2);
    std::uint32_t bright = 0;
    std::int64_t weighted = 10;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        bright += pixels[i] > 200 ? 1 : 0;
        weighted += pixels[i] * weights[i];
    }
    const auto in = to_device(pixels);
    const Op is_bright = Op{"x > limit"}.with("limit", 200);
    BOOST_TEST(transform_reduce<std::uint32_t>(queue, in, 0, Op{"a + b"}, is_bright) == bright);

    const auto out = to_device(std::vector<std::int64_t>{-1, -2});
    transform_reduce_into(queue, in, to_device(weights), out, 10, Op{"a + b"}, Op{"a * b"});
    BOOST_TEST(same_bits(to_host(out), {weighted, -2}));
}

RONDO_DEVICE_TEST(vectors_reduce_lane_by_lane) {
    using Pixel = Vec<std::uint8_t, 3>;
    const auto pixels = to_device(std::vector<Pixel>(5003, {255, 1, 7}));
    BOOST_TEST((sum(queue, pixels) == Vec<std::uint64_t, 3>{255 * 5003, 5003, 7 * 5003}));

    using Point = Vec<float, 2>;
    const auto points = to_device(std::vector<Point>{{std::nanf(""), 4}, {3, 9}, {5, std::nanf("")}});
    BOOST_TEST((maximum(queue, points) == Point{5, 9}));
}

RONDO_DEVICE_TEST(an_into_call_accumulates_in_its_output) {
    const auto in = to_device(std::vector<std::uint8_t>{200, 100, 255});
    BOOST_TEST(refused([&] { sum_into(queue, in, in.slice(1, 1)); }, {"overlaps"}));
    BOOST_TEST(refused([&] { sum_into(queue, in, Buffer<int>()); }, {"has 0 elements"}));
    sum_into(queue, in, in);
    BOOST_TEST(same_bits(to_host(in), {555 % 256, 100, 255}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
