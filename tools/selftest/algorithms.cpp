#include <numeric>

#include "rondo/algorithm.hpp"
#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

/// Enough for many tiles, of which the last is short.
Words algorithm_input() {
    return random_values<std::uint32_t>(1'000'003, 11);
}

void check_sum(const Queue& queue) {
    const Words in = algorithm_input();
    expect_equal("the sum", std::vector{sum(queue, to_device(queue, in))},
                 std::vector{std::accumulate(in.begin(), in.end(), std::uint64_t{0})});
}

void check_scan(const Queue& queue) {
    Words values = algorithm_input();
    const Buffer<std::uint32_t> buffer = to_device(queue, values);
    // The second run must not take the totals that the first has left in scratch memory.
    for (int run = 0; run < 2; ++run) {
        inclusive_scan(queue, buffer, buffer);
        std::partial_sum(values.begin(), values.end(), values.begin());
    }
    expect_equal("the running sums", to_host(queue, buffer), values);
}

void check_selection(const Queue& queue) {
    Words values = algorithm_input();
    const Buffer<std::uint32_t> out(queue.device(), values.size());
    const std::size_t kept = select_if(queue, to_device(queue, values), out, Op{"x % 3 == 0"});
    std::erase_if(values, [](std::uint32_t value) { return value % 3 != 0; });
    expect_equal("the count", std::vector{kept}, std::vector{values.size()});
    expect_equal("what was kept", to_host(queue, out.slice(0, kept)), values);
}

void check_sort(const Queue& queue) {
    Words keys = random_values<std::uint32_t>(200'003, 19);
    for (std::uint32_t& key : keys) key &= 0x8f0f0f1f;  // Equal keys show whether it is stable.
    Words places(keys.size());
    std::iota(places.begin(), places.end(), 0);
    const Buffer<std::uint32_t> device_keys = to_device(queue, keys);
    const Buffer<std::uint32_t> device_places = to_device(queue, places);
    sort_by_key(queue, device_keys, device_places);
    std::ranges::stable_sort(places, {}, [&](std::uint32_t place) { return keys[place]; });
    std::ranges::sort(keys);
    expect_equal("the keys", to_host(queue, device_keys), keys);
    expect_equal("the values", to_host(queue, device_places), places);
}

void check_bins(const Queue& queue) {
    const Words in = algorithm_input();
    Words expected(256);
    for (const std::uint32_t value : in) ++expected[value >> 24];
    const Buffer<std::uint32_t> bins(queue.device(), expected.size());
    histogram(queue, to_device(queue, in), bins, Op{"x >> 24"});
    expect_equal("the bins", to_host(queue, bins), expected);
}

void check_segments(const Queue& queue) {
    const Words in = algorithm_input();
    Words offsets{0};
    Words expected;
    for (std::uint32_t length = 0; offsets.back() + length <= in.size(); ++length) {
        const std::uint32_t* const first = &in[offsets.back()];
        expected.push_back(std::accumulate(first, first + length, 0U));
        offsets.push_back(offsets.back() + length);
    }
    const Buffer<std::uint32_t> sums(queue.device(), expected.size());
    segmented_reduce(queue, to_device(queue, in), to_device(queue, offsets), sums);
    expect_equal("the segments' sums", to_host(queue, sums), expected);
}

}  // namespace

Part algorithm_part() {
    return {"algorithms",
            {{"sum", check_sum},
             {"scan", check_scan},
             {"select", check_selection},
             {"sort", check_sort},
             {"histogram", check_bins},
             {"segmented reduce", check_segments}}};
}

}  // namespace rondo::selftest
