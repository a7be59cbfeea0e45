#include <cmath>

#include "algorithm/fixtures.hpp"

BOOST_AUTO_TEST_SUITE(algorithm)
BOOST_AUTO_TEST_SUITE(selections)

using namespace rondo;
using namespace rondo::test;
using rondo::algorithm::Table;

namespace {

/// Checks `on_device(in, out)` against `on_host(values)`, which leaves what is written and gives how many are kept:
/// into another buffer and in place, at every awkward size, with guards.
template <class OnDevice, class OnHost>
void check_selection(const DeviceFixture& fixture, const Tuning& tuning, const std::vector<std::uint32_t>& values,
                     const OnDevice& on_device, const OnHost& on_host) {
    for (const std::size_t count : awkward_sizes(Table::select, fixture.device.info(), tuning, 4)) {
        BOOST_TEST_INFO_SCOPE(describe(tuning, count));
        const std::vector<std::uint32_t> input(values.data(), values.data() + count);
        std::vector<std::uint32_t> result = input;
        const std::size_t kept = on_host(result);

        const auto in = fixture.to_device(input);
        std::vector<std::uint32_t> expected(count + 2, 0xA5A5A5A5);
        const auto padded = fixture.to_device(expected);
        std::copy(result.begin(), result.end(), expected.begin() + 1);
        BOOST_TEST(on_device(in, padded.slice(1, count)) == kept);
        BOOST_TEST(same_bits(fixture.to_host(padded), expected));

        expected = input;
        std::copy(result.begin(), result.end(), expected.begin());
        BOOST_TEST(on_device(in, in) == kept);
        BOOST_TEST(same_bits(fixture.to_host(in), expected));
    }
}

/// All tunings on a GPU; else those at `places`.
std::vector<Tuning> some_tunings(const DeviceInfo& info, std::initializer_list<std::size_t> places) {
    std::vector<Tuning> all = tunings_for(info);
    if (is_quick(info) || all.size() <= places.size()) return all;
    std::vector<Tuning> some;
    for (const std::size_t place : places) some.push_back(all.at(place));
    return some;
}

}  // namespace

RONDO_DEVICE_TEST(select_if_keeps_none_some_or_all_in_order) {
    const auto values = random_elements<std::uint32_t>(most_elements(device.info()));
    for (const Tuning& tuning : tunings_for(device.info())) {
        for (const std::uint32_t limit : {0, 3, 8}) {
            const Op test = Op{"x % 8 < limit"}.with("limit", limit);
            check_selection(
                *this, tuning, values,
                [&](const auto& in, const auto& out) { return select_if(queue, in, out, test, tuning); },
                [&](auto& host) {
                    std::erase_if(host, [&](std::uint32_t x) { return x % 8 >= limit; });
                    return host.size();
                });
        }
    }
}

RONDO_DEVICE_TEST(partition_keeps_the_order_of_both_parts) {
    const auto values = random_elements<std::uint32_t>(most_elements(device.info()));
    const auto holds = [](std::uint32_t x) { return (x & 0x300) != 0; };
    for (const Tuning& tuning : some_tunings(device.info(), {0, 3})) {
        check_selection(
            *this, tuning, values,
            [&](const auto& in, const auto& out) { return partition(queue, in, out, Op{"x & 0x300"}, tuning); },
            [&](auto& host) { return std::stable_partition(host.begin(), host.end(), holds) - host.begin(); });
    }
}

RONDO_DEVICE_TEST(unique_keeps_the_first_of_each_run) {
    auto values = random_elements<std::uint32_t>(most_elements(device.info()));
    for (std::uint32_t& value : values) value %= 2;
    std::fill(values.begin() + 1000, values.begin() + 3000, 7);
    for (const Tuning& tuning : some_tunings(device.info(), {2, 3})) {
        check_selection(
            *this, tuning, values, [&](const auto& in, const auto& out) { return unique(queue, in, out, tuning); },
            [](auto& host) {
                host.erase(std::unique(host.begin(), host.end()), host.end());
                return host.size();
            });
    }
}

RONDO_DEVICE_TEST(select_flagged_keeps_what_is_marked) {
    const auto values = random_elements<std::uint32_t>(most_elements(device.info()));
    auto flags = random_elements<std::uint8_t>(values.size(), 2);
    for (std::uint8_t& flag : flags) flag &= 0x80;
    const auto marks = to_device(flags);
    for (const Tuning& tuning : some_tunings(device.info(), {2, 3})) {
        check_selection(
            *this, tuning, values,
            [&](const auto& in, const auto& out) {
                return select_flagged(queue, in, marks.slice(0, in.size()), out, tuning);
            },
            [&](auto& host) {
                std::erase_if(host, [&](const std::uint32_t& x) { return flags[&x - host.data()] == 0; });
                return host.size();
            });
    }
}

RONDO_DEVICE_TEST_IF(every_type_matches_the_standard_library, quick_device) {
    for_each_number_type(device.info(), [&]<class T>(T) {
        auto values = random_elements<T>(70'001);
        const auto data = to_device(values);
        const std::size_t kept = select_if(queue, data, data, Op{"(long)x & 2"});
        std::erase_if(values, [](T x) { return (static_cast<std::int64_t>(x) & 2) == 0; });
        BOOST_TEST_INFO(to_string(data_type_of<T>));
        BOOST_TEST(same_bits(to_host(data.slice(0, kept)), values));
    });
}

RONDO_DEVICE_TEST(structs_are_selected_by_their_members) {
    auto values = random_elements<Affine>(most_elements(device.info()));
    const auto in = to_device(values);
    const Buffer<Affine> out(device, values.size());
    const Buffer<std::uint64_t> kept(device, 1);
    unique_into(queue, in, out, kept, Op{"a.shift % 3 == b.shift % 3"});
    const auto same = [](const Affine& a, const Affine& b) { return a.shift % 3 == b.shift % 3; };
    values.erase(std::unique(values.begin(), values.end(), same), values.end());
    BOOST_TEST(same_bits(to_host(out.slice(0, to_host(kept)[0])), values));
}

RONDO_DEVICE_TEST(unique_compares_floats_as_the_host_does) {
    using Point = Vec<float, 2>;
    const float nan = std::nanf("");
    const auto data = to_device(std::vector<Point>{{-0.0F, 1}, {0.0F, 1}, {0.0F, 2}, {nan, 2}, {nan, 2}});
    const std::size_t kept = unique(queue, data, data);
    BOOST_TEST(same_bits(to_host(data.slice(0, kept)), {{-0.0F, 1}, {0.0F, 2}, {nan, 2}, {nan, 2}}));
}

RONDO_DEVICE_TEST(an_empty_input_keeps_nothing) {
    const auto eight = to_device(std::vector<int>(8, 1));
    BOOST_TEST(select_if(queue, eight.slice(8, 0), eight, Op{"x > 0"}) == 0U);
    BOOST_TEST(select_if(queue, Buffer<int>(), Buffer<int>(), Op{"x > 0"}) == 0U);
}

RONDO_DEVICE_TEST(short_or_overlapping_buffers_are_refused) {
    const std::vector<std::uint64_t> values{1, 2, 3, 4, 5, 6};
    const auto data = to_device(values);
    const auto front = data.slice(0, 3);
    const auto back = data.slice(3, 3);
    const Op any{"true"};
    BOOST_TEST(refused([&] { select_if(queue, data, front, any); }, {"has 3 elements, but needs 6"}));
    BOOST_TEST(refused([&] { partition(queue, front, data.slice(1, 3), any); }, {"overlaps"}));
    BOOST_TEST(refused([&] { select_flagged(queue, front, back, back); }, {"the flags"}));
    BOOST_TEST(refused([&] { select_flagged(queue, front, data, back); }, {"6 in the flags"}));
    BOOST_TEST(refused([&] { select_if_into(queue, front, back, back, any); }, {"the count"}));
    BOOST_TEST(same_bits(to_host(data), values));
}

RONDO_DEVICE_TEST(a_selection_that_may_not_wait_changes_nothing) {
    const std::vector values{-1, 2, -3, 4};
    const auto data = to_device(values);
    queue.on_done([&] { select_if(queue, data, data, Op{"x > 0"}); });
    BOOST_TEST(refused([&] { queue.finish(); }, {"select_if", "callback"}));
    BOOST_TEST(to_host(data) == values);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
