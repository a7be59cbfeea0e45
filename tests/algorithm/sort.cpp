#include "algorithm/sort_job.hpp"
#include "algorithm/sort_support.hpp"

namespace rondo::test::segments {

BOOST_AUTO_TEST_SUITE(algorithm)

namespace {

using rondo::algorithm::SortPlan;
using rondo::algorithm::SortRequest;

template <class Value, class Key>
void check_sort(const Queue& queue, const std::vector<Key>& keys, Order order, const Tuning& tuning) {
    BOOST_TEST_INFO_SCOPE(keys.size() << ' ' << to_string(data_type_of<Key>) << " keys, order "
                                      << static_cast<int>(order) << ", schedule " << static_cast<int>(tuning.schedule)
                                      << ", groups of " << tuning.group_size);
    expect_sorted<Value>(queue, keys, std::vector<std::size_t>{0, keys.size()}, order, [&](const auto&... buffers) {
        if constexpr (std::is_void_v<Value>) {
            sort(queue, buffers..., order, tuning);
        } else {
            sort_by_key(queue, buffers..., order, tuning);
        }
    });
}

/// The orders take turns.
template <class Key, class Value = void>
void check_sizes(const Queue& queue, const Tuning& tuning, const std::vector<std::size_t>& counts) {
    bool descends = false;
    for (const std::size_t count : counts) {
        check_sort<Value>(queue, random_keys<Key>(count), descends ? Order::descending : Order::ascending, tuning);
        descends = !descends;
    }
}

/// Each side of every size at which the plan for `tuning` changes, and of the end of a radix tile from `large` on.
template <class Key, class Value = void>
void check_edges(const Queue& queue, const Tuning& tuning, std::size_t large = 0) {
    SortRequest request{"test", &detail::element_type<Key>, nullptr, large, std::nullopt, tuning};
    if constexpr (!std::is_void_v<Value>) request.value = &detail::element_type<Value>;
    const auto plan = [&] { return SortPlan(queue.device().info(), request); };
    std::vector<std::size_t> edges;
    if (large == 0) {
        edges = {1, plan().merge.tile(), 2 * plan().merge.tile()};
        while (!plan().uses_radix) request.count += plan().merge.tile();
        edges.push_back(request.count - plan().merge.tile());
    }
    edges.push_back(rondo::round_up(request.count + 1, plan().radix.tile()));
    for (const std::size_t edge : edges) check_sizes<Key, Value>(queue, tuning, {edge - 1, edge, edge + 1});
}

template <class Value, class... Keys>
void check_types(const Queue& queue, const Tuning& tuning, const std::vector<std::size_t>& counts) {
    (check_sizes<Keys, Value>(queue, tuning, counts), ...);
}

/// Keys in which each byte is random, constant or one of two values, and of which some share their high bytes. So any
/// passes may be left out, and the runs that are left to sort have any length.
template <class Key>
std::vector<Key> patterned_keys(std::size_t count, std::mt19937_64& random) {
    std::uint64_t varying = 0;
    const std::array<std::uint64_t, 6> byte_masks{0, 0x80, 0xFF, 0xFF, 0xFF, 0xFF};
    for (int byte = 0; byte < 8; ++byte) varying = varying << 8 | byte_masks.at(random() % byte_masks.size());
    const std::uint64_t constant = random() & ~varying;
    const std::uint64_t low_bits = (std::uint64_t{1} << (random() % 48)) - 1;
    const std::size_t sharing = random() % 3 == 0 ? 0 : count >> (random() % 8);
    const std::size_t prefixes = 1 + (sharing >> (random() % 8));

    std::vector<std::uint64_t> bits(count);
    for (std::uint64_t& key : bits) key = constant | (random() & varying);
    for (std::size_t i = 0; i < sharing; ++i) bits[i] = (bits[i % prefixes] & ~low_bits) | (bits[i] & low_bits);
    std::shuffle(bits.begin(), bits.end(), random);
    std::vector<Key> keys(count);
    std::memcpy(keys.data(), bits.data(), count * sizeof(Key));
    return keys;
}

/// Sorts with a plan that leaves out passes however few the keys are.
template <class Value, class Key>
void check_surveyed_sort(const Queue& queue, const std::vector<Key>& keys, Order order, const Tuning& tuning) {
    SortRequest request{"test", &detail::element_type<Key>, nullptr, keys.size(), std::nullopt, tuning};
    if constexpr (!std::is_void_v<Value>) request.value = &detail::element_type<Value>;
    request.fewest_surveyed_keys = 0;
    const SortPlan plan(queue.device().info(), request);
    BOOST_TEST(plan.skips_passes);
    const auto sort_all = [&](const auto& device_keys, const auto&... values) {
        run_sort(queue, plan, device_keys.template as<std::byte>(),
                 Buffer<std::byte>(values.template as<std::byte>()...), std::nullopt, order);
    };
    expect_sorted<Value>(queue, keys, std::vector<std::size_t>{0, keys.size()}, order, sort_all);
}

template <class Key, class Value>
void check_patterned_keys(const Queue& queue, const Tuning& tuning, std::size_t count, int rounds) {
    check_surveyed_sort<Value>(queue, std::vector<Key>(count, 7), Order::ascending, tuning);
    for (int seed = 0; seed < rounds; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        std::mt19937_64 random(seed);
        const Order order = seed % 2 == 0 ? Order::ascending : Order::descending;
        check_surveyed_sort<Value>(queue, patterned_keys<Key>(count + seed, random), order, tuning);
    }
}

}  // namespace

RONDO_DEVICE_TEST(sort_of_nothing_does_nothing) {
    const auto eight = to_device<int>({8, 7, 6, 5, 4, 3, 2, 1});
    const std::uint64_t launches = device.counters().launches;
    sort(queue, Buffer<int>(device, 0));
    sort(queue, Buffer<int>());
    sort(queue, eight.slice(8, 0));
    sort_by_key(queue, eight.slice(8, 0), Buffer<float>());
    BOOST_TEST(device.counters().launches == launches);
    BOOST_TEST(to_host(eight) == (std::vector{8, 7, 6, 5, 4, 3, 2, 1}));
}

RONDO_DEVICE_TEST(sort_takes_both_zeros_as_equal_and_nans_as_last) {
    const auto check = [&](const std::vector<float>& keys, Order order, const std::vector<std::uint32_t>& origins) {
        std::vector<std::uint32_t> numbers(keys.size());
        std::iota(numbers.begin(), numbers.end(), 0);
        const auto device_keys = to_device(keys);
        const auto values = to_device(numbers);
        sort_by_key(queue, device_keys, values, order);
        BOOST_TEST(to_host(values) == origins, boost::test_tools::per_element());
        expect_same_bits(to_host(device_keys), permuted(keys, origins));
    };
    check({0.0F, -0.0F, 0.0F, -1}, Order::ascending, {3, 0, 1, 2});
    check({0.0F, -0.0F, 0.0F, -1}, Order::descending, {0, 1, 2, 3});
    check({3, NAN, 1, -NAN, -INFINITY, 2}, Order::ascending, {4, 2, 5, 0, 1, 3});
    check({3, NAN, 1, -NAN, -INFINITY, 2}, Order::descending, {0, 5, 2, 4, 1, 3});
}

RONDO_DEVICE_TEST(sort_orders_narrow_keys) {
    check_types<std::uint32_t, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>(
        queue, {}, {47, 5003, many(device), many(device) + 2});
}

RONDO_DEVICE_TEST(sort_orders_32_bit_keys) {
    check_types<std::uint32_t, std::int32_t, std::uint32_t, float>(queue, {},
                                                                   {47, 5003, many(device), many(device) + 2});
}

RONDO_DEVICE_TEST(sort_orders_64_bit_keys) {
    check_types<std::uint32_t, std::int64_t, std::uint64_t, double>(queue, {},
                                                                    {47, 5003, many(device), many(device) + 2});
}

RONDO_DEVICE_TEST(sort_is_right_at_the_edges_of_its_own_tiles) {
    check_edges<std::uint32_t>(queue, {});
}

RONDO_DEVICE_TEST(sort_is_right_in_small_tiles_in_a_single_pass) {
    check_edges<float, std::uint32_t>(queue, small_tiles(device, Schedule::single_pass));
}

RONDO_DEVICE_TEST(sort_is_right_in_small_tiles_in_several_passes) {
    check_edges<float, std::uint32_t>(queue, small_tiles(device));
    if (is_quick(device.info())) check_edges<std::int8_t>(queue, small_tiles(device));
}

RONDO_DEVICE_TEST(sort_is_right_in_short_runs) {
    check_edges<float, std::uint32_t>(queue, short_runs);
}

RONDO_DEVICE_TEST_IF(sort_is_right_in_large_tiles_in_a_single_pass, quick_device) {
    check_edges<std::uint32_t>(queue, {Schedule::single_pass}, 1 << 21);
    check_sizes<float, std::uint32_t>(queue, {Schedule::single_pass}, {2100001});
    check_sizes<double, std::uint64_t>(queue, {Schedule::single_pass}, {2100001});
    if (device.info().local_memory >= std::size_t{96} * 1024) {
        check_sizes<std::uint32_t, std::uint32_t>(queue, {Schedule::single_pass, 512, 32}, {1000003});
    }
}

RONDO_DEVICE_TEST_IF(sort_is_right_in_large_tiles_in_several_passes, quick_device) {
    check_edges<std::uint32_t>(queue, {Schedule::multi_pass});
    check_sizes<float, std::uint32_t>(queue, {Schedule::multi_pass}, {2100001});
    check_sizes<std::int64_t>(queue, {Schedule::multi_pass}, {2100001});
}

RONDO_DEVICE_TEST_IF(sort_is_right_whichever_passes_it_leaves_out, real_device) {
    check_patterned_keys<std::int64_t, std::uint32_t>(queue, small_tiles(device, Schedule::single_pass), 3001, 40);
    if (!is_quick(device.info())) return;
    check_patterned_keys<double, std::uint64_t>(queue, {Schedule::single_pass}, 100003, 24);
    std::mt19937_64 random(1);
    check_sort<std::uint64_t>(queue, patterned_keys<double>(2100001, random), Order::ascending, {});
    check_patterned_keys<std::uint64_t, void>(queue, {Schedule::single_pass}, 100003, 12);
}

RONDO_DEVICE_TEST(sort_takes_equal_sorted_and_reversed_keys) {
    for (const Tuning& tuning : {Tuning{}, small_tiles(device, Schedule::single_pass), small_tiles(device)}) {
        std::vector<float> keys(tuning.group_size == 0 ? many(device) : 5003, 2.5F);
        check_sort<std::uint32_t>(queue, keys, Order::ascending, tuning);
        std::iota(keys.begin(), keys.end(), -1000.0F);
        check_sort<std::uint32_t>(queue, keys, Order::ascending, tuning);
        check_sort<std::uint32_t>(queue, keys, Order::descending, tuning);
    }
}

RONDO_DEVICE_TEST(sort_moves_values_of_any_size) {
    check_sizes<float, std::array<std::uint8_t, 3>>(queue, {}, {1, 2, many(device)});
    check_sizes<float, std::array<std::uint64_t, 5>>(queue, {}, {1009});
    check_sizes<float, std::uint8_t>(queue, {}, {1009});
    check_sizes<std::uint8_t, std::uint64_t>(queue, {}, {many(device)});
}

RONDO_DEVICE_TEST(sort_counts_in_64_bits_when_it_must) {
    const std::vector<std::uint64_t> keys = random_keys<std::uint64_t>(5003);
    std::vector<Tuning> tunings{short_runs};
    if (is_quick(device.info())) tunings.push_back(small_tiles(device, Schedule::single_pass));
    for (const Tuning& tuning : tunings) {
        const SortPlan plan(device.info(),
                            {"test", &detail::element_type<std::uint64_t>, nullptr, keys.size(), {}, tuning, 1000});
        BOOST_TEST(plan.index_bytes == 8U);
        expect_sorted<void>(queue, keys, std::vector{0, 5003}, Order::ascending, [&](const auto& buffer) {
            run_sort(queue, plan, buffer.template as<std::byte>(), {}, std::nullopt, Order::ascending);
        });
    }
}

RONDO_DEVICE_TEST(sort_allocates_and_compiles_nothing_once_warm) {
    const auto keys = to_device(random_keys<std::uint32_t>(many(device)));
    sort(queue, keys);
    const Counters warm = device.counters();
    for (int round = 0; round < 3; ++round) sort(queue, keys, Order::descending);
    queue.finish();
    BOOST_TEST(device.counters().device_allocations == warm.device_allocations);
    BOOST_TEST(device.counters().compilations == warm.compilations);
}

RONDO_DEVICE_TEST(sort_tells_its_scratch_size) {
    constexpr std::size_t count = (std::size_t{1} << 32) + 5;
    const auto is_about = [](std::size_t bytes, std::size_t data) { return bytes >= data && bytes < data * 3 / 2; };
    BOOST_TEST(sort_scratch_bytes<float>(device, 0) == 0U);
    BOOST_TEST(is_about(sort_scratch_bytes<float>(device, count), 4 * count));
    BOOST_TEST(is_about(sort_by_key_scratch_bytes<float, double>(device, count), 12 * count));
    BOOST_TEST(is_about(segmented_sort_scratch_bytes<double>(device, 1 << 26, 1000), 8 << 26));
    BOOST_TEST(is_about(segmented_sort_by_key_scratch_bytes<int, int>(device, 1 << 26, 1 << 26), 8 << 26));
    BOOST_CHECK_THROW(sort_scratch_bytes<double>(device, SIZE_MAX), InvalidArgument);
}

RONDO_DEVICE_TEST(sort_refuses_wrong_arguments) {
    const auto data = to_device<int>({4, 3, 2, 1});
    BOOST_TEST(
        refused([&] { sort_by_key(queue, data.slice(0, 3), data.slice(3, 1)); }, {"3 elements in the keys, but 1"}));
    BOOST_TEST(refused([&] { sort_by_key(queue, data.slice(0, 2), data.slice(1, 2)); }, {"overlap"}));
    BOOST_TEST(refused([&] { sort_by_key(queue, data, data); }, {"overlap"}));
    BOOST_TEST(refused([&] { segmented_sort(queue, data, data.slice(2, 2)); }, {"overlap"}));
    BOOST_TEST(refused([&] { sort(queue, data, Order::ascending, {.group_size = 1 << 20}); }, {"1048576"}));
    BOOST_TEST(to_host(data) == (std::vector{4, 3, 2, 1}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test::segments
