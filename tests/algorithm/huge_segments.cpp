// Counts past 2^32. The inputs are made on the device, and the answers known by formula.

#include "algorithm/segment_support.hpp"
#include "rondo/algorithm/segmented_reduce.hpp"
#include "rondo/algorithm/sort.hpp"
#include "rondo/algorithm/spmv.hpp"

namespace rondo::test::segments {

BOOST_AUTO_TEST_SUITE(algorithm)

namespace {

constexpr std::size_t past_32_bits = (std::size_t{1} << 32) + 5;

/// A sort's lease holds a copy of the keys and more.
std::string room_for_huge_words(const DeviceInfo& info) {
    if (info.total_memory < 10 * past_32_bits) return "it has less than 40 GiB";
    return room_for(info, 9 * past_32_bits / 2);
}

std::string room_for_huge_wide_keys(const DeviceInfo& info) {
    if (info.total_memory < 18 * past_32_bits) return "it has less than 72 GiB";
    return room_for(info, 8 * past_32_bits);
}

}  // namespace

RONDO_DEVICE_TEST_IF(a_sort_that_leaves_out_passes_counts_past_32_bits, room_for_huge_wide_keys) {
    const Program kernels = program("algorithm/huge_segments.cl");
    const auto found = to_device<std::uint32_t>({0});
    {
        const Buffer<std::uint64_t> keys(device, past_32_bits);
        queue.launch(kernels.kernel("shuffle_wide_keys"), {past_32_bits}, keys);
        sort(queue, keys, Order::ascending, {Schedule::single_pass});
        queue.launch(kernels.kernel("find_misplaced_wide"), {past_32_bits}, keys, found);
    }
    BOOST_TEST(to_host(found)[0] == 0U);
    device.trim();
}

RONDO_DEVICE_TEST_IF(sorts_count_past_32_bits, room_for_huge_words) {
    const Program kernels = program("algorithm/huge_segments.cl");
    const Buffer<std::uint32_t> keys(device, past_32_bits);
    const auto offsets = to_device<std::uint64_t>({0, 2, 5, past_32_bits});
    const auto check = [&](const std::function<void()>& sort_keys) {
        const auto found = to_device<std::uint32_t>({0});
        queue.launch(kernels.kernel("shuffle_keys"), {past_32_bits}, keys);
        sort_keys();
        queue.launch(kernels.kernel("find_misplaced"), {past_32_bits}, keys, found);
        BOOST_TEST(to_host(found)[0] == 0U);
        device.trim();
    };
    for (const Schedule schedule : {Schedule::single_pass, Schedule::multi_pass}) {
        check([&] { sort(queue, keys, Order::ascending, {schedule}); });
        check([&] { segmented_sort(queue, keys, offsets, Order::ascending, {schedule}); });
    }
}

RONDO_DEVICE_TEST_IF(segments_reach_past_32_bits, room_for_huge_words) {
    const Buffer<std::uint8_t> ones(device, past_32_bits);
    const Buffer<float> values(device, past_32_bits);
    queue.launch(program("algorithm/huge_segments.cl").kernel("make_entries"), {past_32_bits}, ones, values);
    const auto offsets = to_device<std::uint64_t>({0, 1, past_32_bits - 3, past_32_bits});
    const Buffer<std::uint64_t> sums(device, 3);
    segmented_reduce(queue, ones, offsets, sums);
    BOOST_TEST(to_host(sums) == (std::vector<std::uint64_t>{1, past_32_bits - 4, 3}));

    const Buffer<float> y(device, 3);
    spmv(queue, CsrMatrix<float, std::uint8_t, std::uint64_t>{3, 2, offsets, ones, values}, to_device<float>({9, 2}),
         y);
    BOOST_TEST(to_host(y) == (std::vector<float>{2, 60, 24}));

    queue.write(std::vector<std::uint8_t>{9, 8, 7, 6}, ones.slice(past_32_bits - 4, 4));
    segmented_sort(queue, ones, offsets.slice(2, 2));
    BOOST_TEST(to_host(ones.slice(past_32_bits - 5, 5)) == (std::vector<std::uint8_t>{1, 9, 6, 7, 8}));
    device.trim();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test::segments
