#include "regions/suppression_reference.hpp"
#include "video/limited_device.hpp"

BOOST_AUTO_TEST_SUITE(regions)
BOOST_AUTO_TEST_SUITE(suppression)

using namespace rondo;
using namespace rondo::video;
using test::Candidates;
using test::refused;

namespace {

template <class T>
Buffer<T> uploaded(const Queue& queue, const std::vector<T>& values) {
    Buffer<T> buffer(queue.device(), values.size());
    queue.write(values, buffer);
    return buffer;
}

std::vector<std::uint32_t> kept_on_device(const Queue& queue, const Candidates& all,
                                          const SuppressionOptions& options = {}) {
    const KeptDetections kept{{queue.device(), 1}, {queue.device(), all.regions.size()}};
    suppress_overlaps(queue, {uploaded(queue, all.regions), uploaded(queue, all.scores), uploaded(queue, all.classes)},
                      kept, options);
    std::array<std::uint64_t, 1> count{};
    queue.read(kept.count, count);
    std::vector<std::uint32_t> indices(count[0]);
    queue.read(kept.indices.slice(0, indices.size()), indices);
    return indices;
}

}  // namespace

RONDO_DEVICE_TEST(it_agrees_with_the_reference_on_every_class_of_device) {
    DeviceInfo other = device.info();
    other.type = other.type == DeviceType::cpu ? DeviceType::gpu : DeviceType::cpu;
    for (const Queue& own : {queue, Queue(test::limited_device(device, other))}) {
        std::uint32_t seed = 0;
        for (const std::size_t count : {0, 1, 255, 256, 257, 512, 3000}) {
            for (const auto& [groups, overlap] : {std::pair{1, 0.5F}, {1, 0.7F}, {3, 0.3F}, {20, 0.0F}, {1, 1.0F}}) {
                if (count > 300 && test::is_simulator(device.info())) continue;
                const Candidates all(++seed, count, groups, groups);
                const SuppressionOptions options{overlap, seed % 2 == 0 ? 0.25F : -1};
                BOOST_TEST((kept_on_device(own, all, options) == all.kept(options)), count << " boxes, seed " << seed);
            }
        }
    }
}

RONDO_DEVICE_TEST(a_box_that_was_suppressed_suppresses_no_other) {
    Candidates row(0, 0, 1, 1);
    std::vector<std::uint32_t> even;
    for (std::uint32_t i = 0; i < 601; ++i) {
        row.regions.push_back({0, 3.0F * static_cast<float>(i), 0, 10, 10});
        if (i % 2 == 0) even.push_back(i);
    }
    row.scores.resize(601, 1);
    row.classes.resize(601, 7);
    BOOST_TEST(kept_on_device(queue, row) == even);
}

RONDO_DEVICE_TEST(wild_boxes_overlap_nothing) {
    Candidates all(0, 0, 1, 1);
    all.regions = {{0, 0, 0, INFINITY, 9}, {0, NAN, 0, 9, 9}, {0, 9, 9, -9, -9}, {0, 0, 0, 0, 9},
                   {0, 0, 0, 9, 9},        {0, 0, 0, 9, 9},   {0, 50, 0, 9, 9}};
    all.scores = {9, 8, 7, 6, 5, 4, NAN};
    all.classes.resize(7);
    BOOST_TEST(kept_on_device(queue, all, {.overlap = 0}) == std::vector<std::uint32_t>({0, 1, 2, 3, 4}));
}

RONDO_DEVICE_TEST(the_best_that_fit_are_gathered) {
    const Detections found{
        to_device<Region>({{0, 0, 0, 9, 9}, {0, 1, 0, 9, 9}, {1, 1, 0, 9, 9}, {0, 50, 0, 9, 9}, {0, 90, 0, 9, 9}}),
        to_device<float>({0.5F, 0.6F, 0.7F, 0.1F, 0.9F}),
        {},
        to_device<std::uint64_t>({4})};
    for (const std::size_t room : {2, 4}) {
        const KeptDetections kept{
            {device, 1}, {}, {device, room}, to_device(std::vector<float>(room, -1)), {device, room}};
        suppress_overlaps(queue, found, kept);
        BOOST_TEST(to_host(kept.count)[0] == std::min<std::size_t>(room, 3));
        BOOST_TEST((to_host(kept.regions.slice(0, 2)) == std::vector<Region>{{1, 1, 0, 9, 9}, {0, 1, 0, 9, 9}}));
        BOOST_TEST(to_host(kept.classes.slice(0, 2)) == std::vector<std::uint32_t>(2, 0));
        std::vector<float> scores{0.7F, 0.6F, 0.1F, -1};
        scores.resize(room);
        BOOST_TEST(to_host(kept.scores) == scores);
    }
}

RONDO_DEVICE_TEST(buffers_that_disagree_are_refused) {
    const Buffer<Region> regions(device, 4);
    const Buffer<float> scores(device, 4);
    const Buffer<std::uint64_t> count(device, 1);
    BOOST_TEST(refused([&] { suppress_overlaps(queue, {regions, scores.slice(0, 3)}, {count}); }, {"3 scores"}));
    BOOST_TEST(refused([&] { suppress_overlaps(queue, {regions, scores}, {}); }, {"count"}));
    BOOST_TEST(refused([&] { suppress_overlaps(queue, {regions, scores}, {count, {}, regions}); }, {"overlap"}));
    BOOST_TEST(
        refused([&] { suppress_overlaps(queue, {regions, scores}, {count, {device, 2}, {device, 3}}); }, {"one size"}));
    BOOST_TEST(refused([&] { suppress_overlaps(queue, {regions, scores}, {count}, {.overlap = 45}); }, {"45"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
