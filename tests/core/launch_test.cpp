#include <array>
#include <numeric>
#include <random>
#include <thread>

#include "support/device_test.hpp"
#include "support/refusal.hpp"

namespace rondo::test {
namespace {

struct LaunchSettings {
    std::int8_t tag;
    std::array<float, 10> weights;
    std::int64_t count;
};

void check_visits(const DeviceFixture& on, const Kernel& kernel, const Range& range) {
    constexpr std::size_t guard = 1024;
    const Extent& size = range.size();
    const auto& first = range.offset();
    std::vector<std::uint32_t> expected(size[0] * size[1] * size[2] + guard);
    const auto cells = on.to_device(expected);
    for (std::size_t i = 0; i < expected.size() - guard; ++i) {
        const std::size_t ids = i % size[0] + i / size[0] % size[1] + i / size[0] / size[1];
        expected[i] = static_cast<std::uint32_t>(1 + ids + first[0] + first[1] + first[2] + size.dimensions());
    }
    on.queue.launch(kernel, range, cells);
    BOOST_TEST((on.to_host(cells) == expected), kernel.name()
                                                    << " over " << size[0] << " x " << size[1] << " x " << size[2]);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(core)

RONDO_DEVICE_TEST(a_range_runs_exactly_its_work_items) {
    const Program built = program("core/launch.cl");
    for (const Range& range :
         {Range{1}, Range{255}, Range{257}, Range{100'003}.starting_at((1ULL << 32) - 7), Range{33, 9},
          Range{161, 121}.starting_at(5, 1ULL << 40), Range{7, 5, 67}, Range{97, 35, 21}, Range{1, 1, 300}}) {
        check_visits(*this, built.kernel("visit"), range);
    }
    for (const Range& range : {Range{1009}, Range{30, 14, 3}.starting_at(1, 2, 3), Range{16, 6}.in_groups_of(8, 2)}) {
        check_visits(*this, built.kernel("visit_in_groups"), range);
    }
}

RONDO_DEVICE_TEST(no_limit_of_a_grid_shows_through) {
    const Program built = program("core/launch.cl");
    check_visits(*this, built.kernel("visit"), Range{2, 140'001}.in_groups_of(2, 1));
    check_visits(*this, built.kernel("visit_in_groups"), Range{1, 2, 70'001}.in_groups_of(1));
    check_visits(*this, built.kernel("visit_in_groups"), Range{1, 140'009}.in_groups_of(1).starting_at(0, 9));
}

RONDO_DEVICE_TEST(a_group_size_is_checked) {
    const Program built = program("core/launch.cl");
    const Kernel add = built.kernel("add");
    const Buffer<int> out(device, 1);
    const std::size_t most = device.info().max_group_size;
    BOOST_TEST(refused([&] { queue.launch(add, Range{100}.in_groups_of(64), out, 1); }, {"add", "100", "64"}));
    BOOST_TEST(refused([&] { queue.launch(add, Range{100}.in_groups_of(0), out, 1); }));
    BOOST_TEST(refused([&] { queue.launch(add, Range{most, 2}.in_groups_of(most, 2), out, 1); }));
    BOOST_TEST(refused([&] { queue.launch(add, Range{2}.starting_at(SIZE_MAX), out, 1); }, {"overflow"}));
    BOOST_TEST(refused([&] { queue.launch(add, {-1}, out, 1); }, {"negative"}));

    const Kernel fixed = built.kernel("fixed_groups");
    BOOST_TEST(refused([&] { queue.launch(fixed, Range{8, 2}.in_groups_of(8, 2), out); }, {"4 x 2"}));
    BOOST_TEST(refused([&] { queue.launch(fixed, {6, 2}, out); }, {"multiple"}));
    queue.launch(fixed, {8, 2}, out);
    BOOST_TEST(to_host(out).at(0) == 42);
}

RONDO_DEVICE_TEST(a_slice_at_any_element_is_an_argument) {
    const auto values = to_device(std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    queue.launch(program("core/launch.cl").kernel("add"), {3}, values.slice(1, 3), 10);
    BOOST_TEST((to_host(values) == std::vector{0, 11, 12, 13, 4, 5, 6, 7, 8, 9}));
}

RONDO_DEVICE_TEST(local_arguments_are_apart_and_bounded) {
    const Kernel reverse = program("core/launch.cl").kernel("reverse_in_group");
    const auto values = to_device(std::vector{1, 2, 3, 4, 5, 6});
    const Range range = Range{6}.in_groups_of(3);
    queue.launch(reverse, range, values, Local<char>{3}, Local<int>{3});
    BOOST_TEST((to_host(values) == std::vector{3, 2, 1, 6, 5, 4}));

    const std::size_t most = device.info().local_memory;
    queue.launch(reverse, range, values, Local<char>{most - 256}, Local<int>{3});
    BOOST_TEST((to_host(values) == std::vector{1, 2, 3, 4, 5, 6}));
    BOOST_TEST(
        refused([&] { queue.launch(reverse, range, values, Local<char>{most}, Local<int>{3}); }, {"local memory"}));
    BOOST_TEST(refused([&] { queue.launch(reverse, range, values, Local<char>{1}, Local<float>{3}); }, {"tile"}));
}

RONDO_DEVICE_TEST(arguments_are_checked_against_the_signature) {
    const Kernel kernel = program("core/launch.cl").kernel("take_values");
    const Buffer<float> out(device, 7);
    // Longer than the 64 KiB that a device must offer as `constant` memory: only the slice counts.
    std::vector<float> numbers(100'000);
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    const Buffer<const float> table = to_device(numbers);
    const std::vector<Argument> good{
        out,     std::size_t{200},       -5,
        0.1,     Vec<float, 3>{1, 2, 3}, LaunchSettings{1, {0, 0, 0, 0, 0, 0, 0, 0, 0, 20}, 300},
        nullptr, table.slice(90'000, 4)};
    queue.launch(kernel, {1}, good);
    BOOST_TEST(to_host(out) == (std::vector<float>{200, -5, 0.1F, 3, 321, 1, 90'003}),
               boost::test_tools::per_element());

    const auto with = [&](std::size_t index, const Argument& other) {
        return [&, index, other] {
            std::vector<Argument> arguments = good;
            arguments[index] = other;
            queue.launch(kernel, {1}, arguments);
        };
    };
    const std::uint64_t launches = device.counters().launches;
    BOOST_TEST(refused([&] { queue.launch(kernel, {1}, out); }, {"take_values", "8", "1"}));
    BOOST_TEST(refused(with(0, out.as<int>()), {"take_values", "out", "int", "float"}));
    BOOST_TEST(refused(with(0, table), {"out", "const"}));
    BOOST_TEST(refused(with(0, 0), {"out"}));
    BOOST_TEST(refused(with(1, 256), {"small", "256"}));
    BOOST_TEST(refused(with(1, -1), {"small", "-1"}));
    BOOST_TEST(refused(with(1, 0.5), {"small", "0.5"}));
    BOOST_TEST(refused(with(1, out), {"small"}));
    BOOST_TEST(refused(with(2, UINT64_MAX), {"large", "18446744073709551615"}));
    BOOST_TEST(refused(with(3, 16'777'217), {"real"}));
    BOOST_TEST(refused(with(3, 1e300), {"real"}));
    BOOST_TEST(refused(with(4, Vec<float, 4>{}), {"point", "float4"}));
    BOOST_TEST(refused(with(5, std::array<int, 3>{}), {"settings", "12"}));
    BOOST_TEST(refused(with(7, table.slice(1, 4)), {"table", "16"}));
    BOOST_TEST(device.counters().launches == launches);
    static_assert(!std::is_convertible_v<float*, Argument> && !std::is_convertible_v<std::span<float>, Argument>);
}

RONDO_DEVICE_TEST(three_lanes_take_the_room_of_four) {
    const Buffer<float> out(device, 3);
    queue.launch(program("core/launch.cl").kernel("three_lanes"), {1},
                 to_device(std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7}), out);
    BOOST_TEST((to_host(out) == std::vector<float>{16, 4, 4}));
}

RONDO_DEVICE_TEST(threads_share_a_kernel_and_a_queue) {
    const Kernel add = program("core/launch.cl").kernel("add");
    const auto totals = to_device(std::vector<int>(8, 0));
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int i = 0; i < 8; ++i) {
        const Buffer<int> own = i % 2 == 0 ? totals.slice(i, 1) : to_device(std::vector{0});
        threads.emplace_back([&, i, own] {
            const Queue mine = i % 2 == 0 ? queue : Queue(device);
            for (int round = 0; round < 200; ++round) mine.launch(add, {1}, own, i);
            mine.finish();
            if (i % 2 != 0) queue.copy(own, totals.slice(i, 1));
        });
    }
    threads.clear();
    BOOST_TEST((to_host(totals) == std::vector{0, 200, 400, 600, 800, 1000, 1200, 1400}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
