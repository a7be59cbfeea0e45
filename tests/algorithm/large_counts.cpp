// Counts past 2^31 and 2^32. Inputs are computed on the device, and answers are known by formula.
#include <array>

#include "algorithm/fixtures.hpp"

BOOST_AUTO_TEST_SUITE(algorithm)
BOOST_AUTO_TEST_SUITE(large_counts)

using namespace rondo;
using namespace rondo::test;

namespace {

constexpr std::size_t two_to_32 = std::size_t{1} << 32;
constexpr std::size_t large_count = two_to_32 + 5;
constexpr std::array both_schedules{Tuning{Schedule::single_pass}, Tuning{Schedule::multi_pass}};

/// How many of `data` differ from `formula` of their index. `spare` is as long, and is overwritten.
std::uint64_t count_wrong(const Queue& queue, const Buffer<std::uint8_t>& data, const Buffer<std::uint8_t>& spare,
                          const Op& formula) {
    tabulate(queue, spare, formula);
    return transform_reduce<std::uint64_t>(queue, data, spare.slice(0, data.size()), 0, Op{"a + b"}, Op{"a != b"});
}

}  // namespace

RONDO_DEVICE_TEST_IF(reductions_and_histograms_reach_every_element, room_for<large_count>) {
    const Buffer<std::uint8_t> data(device, large_count);
    queue.fill(data, 1);
    const Buffer<std::uint64_t> bins(device, 2);
    histogram(queue, data, bins);
    BOOST_TEST(same_bits(to_host(bins), {0, large_count}));

    queue.fill(data.slice(two_to_32 + 2, 3), 9);
    for (const Tuning& tuning : both_schedules) {
        BOOST_TEST(sum(queue, data.slice(0, two_to_32 - 127), tuning) == 4'294'967'169U);
        BOOST_TEST(sum(queue, data.slice(0, two_to_32 + 1), tuning) == 4'294'967'297U);
        BOOST_TEST(argmax(queue, data, tuning).index == two_to_32 + 2);
        BOOST_TEST(reduce(queue, data, 0, Op{"b"}, tuning) == 9);
    }
}

RONDO_DEVICE_TEST_IF(scans_reach_every_element, room_for<large_count>) {
    const Buffer<std::uint8_t> data(device, large_count);
    const Buffer<std::uint8_t> spare(device, large_count);
    for (const Tuning& tuning : both_schedules) {
        queue.fill(data, 1);
        const auto ones = data.slice(0, two_to_32 / 2 - 1);
        inclusive_scan(queue, ones, ones, Op{"a + b"}, tuning);
        BOOST_TEST(to_host(ones.slice(ones.size() - 1, 1))[0] == 255);

        // The differences of a sequence whose period is no power of two.
        tabulate(queue, data, Op{"(x + 1) % 251 - x % 251"});
        inclusive_scan(queue, data, data, Op{"a + b"}, tuning);
        BOOST_TEST(count_wrong(queue, data, spare, Op{"(x + 1) % 251"}) == 0U);
    }
}

RONDO_DEVICE_TEST_IF(selections_reach_every_element, room_for<large_count>) {
    const Buffer<std::uint8_t> in(device, large_count);
    const Buffer<std::uint8_t> out(device, large_count);
    const Op from_limit{"x >= limit"};
    const std::size_t zeros = (large_count + 250) / 251;
    for (const Tuning& tuning : both_schedules) {
        tabulate(queue, in, Op{"x % 251"});
        BOOST_TEST(select_if(queue, in, out, from_limit.with("limit", 0), tuning) == large_count);
        BOOST_TEST(count_wrong(queue, out, in, Op{"x % 251"}) == 0U);
        BOOST_TEST(select_if(queue, in, out, from_limit.with("limit", 1), tuning) == large_count - zeros);
        BOOST_TEST(count_wrong(queue, out.slice(0, large_count - zeros), in, Op{"x % 250 + 1"}) == 0U);
    }
    tabulate(queue, in, Op{"x % 251"});
    BOOST_TEST(partition(queue, in, out, from_limit.with("limit", 1)) == large_count - zeros);
    BOOST_TEST(count_wrong(queue, out, in, Op{"x < kept ? x % 250 + 1 : 0"}.with("kept", large_count - zeros)) == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
