#include <algorithm>
#include <limits>
#include <random>

#include "support/gate.hpp"
#include "support/refusal.hpp"
#include "temporal/videos.hpp"

namespace rondo::test::over_time {
namespace {

using Windows = std::vector<FrameWindow>;

constexpr FrameFormat small_yuv{PixelFormat::yuv420p, 7, 5};

Windows push_flat(FrameRing& ring, const FrameFormat& format, int value, std::int64_t timestamp = 0) {
    Bytes bytes = flat_frame(format, value);
    Windows windows = ring.push(frame_over(format, bytes), timestamp);
    ring.last_push().wait();
    return windows;
}

/// The first sample of each frame.
Bytes first_samples(const FrameWindow& window) {
    Bytes samples;
    for (std::size_t i = 0; i < window.shape().size(); ++i) {
        const auto offset = static_cast<std::ptrdiff_t>(i - window.shape().before);
        samples.push_back(frame_to_host(window.queue(), window[offset])[0]);
    }
    return samples;
}

/// Drives a ring, and checks each window against a list of all that was pushed.
class CheckedRing {
public:
    CheckedRing(const Queue& queue, WindowShape shape, std::size_t spare) : ring_(queue, shape, {spare}) {}

    void push(const FrameFormat& format, bool from_device) {
        const bool changed = !pushed_.empty() && pushed_.back().format != format;
        if (changed) ++history_;
        const auto number = static_cast<std::uint32_t>(pushed_.size());
        pushed_.push_back({format, random_frame_bytes(format, number), history_, changed});
        Bytes& bytes = pushed_.back().bytes;
        check(from_device ? ring_.push(frame_to_device(ring_.queue(), format, bytes), time_of(number))
                          : ring_.push(frame_over(format, bytes), time_of(number)));
        ring_.last_push().wait();
        const auto in_history = static_cast<std::size_t>(std::ranges::count(pushed_, history_, &Pushed::history));
        BOOST_TEST(ring_.pending() == std::min(in_history, ring_.shape().after));
        BOOST_TEST(next_ + ring_.pending() == pushed_.size());
    }

    void flush() {
        check(ring_.flush());
        BOOST_TEST(next_ == pushed_.size());
        ++history_;
    }

    void clear() {
        ring_.clear();
        next_ = pushed_.size();
        ++history_;
    }

private:
    struct Pushed {
        FrameFormat format;
        Bytes bytes;
        int history;
        bool changed;
    };

    static std::int64_t time_of(std::size_t number) {
        return std::numeric_limits<std::int64_t>::max() - static_cast<std::int64_t>(number * number);
    }

    std::size_t neighbour(std::size_t number, std::ptrdiff_t offset) const {
        for (std::ptrdiff_t i = 0; i < std::abs(offset); ++i) {
            const std::size_t other = offset < 0 ? number - 1 : number + 1;
            if (other < pushed_.size() && pushed_[other].history == pushed_[number].history) number = other;
        }
        return number;
    }

    void check(const Windows& windows) {
        for (const FrameWindow& window : windows) {
            BOOST_TEST_REQUIRE(window.number() == next_);
            BOOST_TEST((window.format() == pushed_[next_].format));
            BOOST_TEST(window.starts_history() == (neighbour(next_, -1) == next_));
            BOOST_TEST(window.format_changed() == pushed_[next_].changed);
            if (previous_) BOOST_TEST(window.follows(*previous_) == !window.starts_history());
            for (std::size_t i = 0; i < ring_.shape().size(); ++i) {
                const auto offset = static_cast<std::ptrdiff_t>(i - ring_.shape().before);
                const std::size_t expected = neighbour(next_, offset);
                BOOST_TEST(window.timestamp(offset) == time_of(expected));
                BOOST_TEST(frame_to_host(ring_.queue(), window[offset]) == pushed_[expected].bytes);
            }
            previous_ = window;
            ++next_;
        }
    }

    FrameRing ring_;
    std::vector<Pushed> pushed_;
    std::optional<FrameWindow> previous_;
    std::size_t next_ = 0;
    int history_ = 0;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(temporal)
BOOST_AUTO_TEST_SUITE(frame_ring)

RONDO_DEVICE_TEST(a_centred_window_repeats_the_frames_at_both_ends) {
    FrameRing ring(queue, WindowShape::centred(2));
    BOOST_TEST(push_flat(ring, small_yuv, 10).empty());
    BOOST_TEST(push_flat(ring, small_yuv, 20).empty());
    BOOST_TEST(first_samples(push_flat(ring, small_yuv, 30).at(0)) == (Bytes{10, 10, 10, 20, 30}));
    const Windows rest = ring.flush();
    BOOST_TEST_REQUIRE(rest.size() == 2);
    BOOST_TEST(first_samples(rest[0]) == (Bytes{10, 10, 20, 30, 30}));
    BOOST_TEST(first_samples(rest[1]) == (Bytes{10, 20, 30, 30, 30}));
    BOOST_TEST(ring.flush().empty());
}

RONDO_DEVICE_TEST(a_window_never_mixes_two_sizes) {
    FrameRing ring(queue, WindowShape::centred(1));
    BOOST_TEST(push_flat(ring, {PixelFormat::grey, 64, 48}, 10).empty());
    const FrameWindow first = push_flat(ring, {PixelFormat::grey, 48, 64}, 20).at(0);
    BOOST_TEST(first_samples(first) == Bytes(3, 10));
    BOOST_TEST(!first.format_changed());
    const FrameWindow second = push_flat(ring, {PixelFormat::grey, 128, 96}, 30).at(0);
    BOOST_TEST(first_samples(second) == Bytes(3, 20));
    BOOST_TEST(second.format_changed());
    BOOST_TEST(second.format().width == 48);
    BOOST_TEST(first_samples(ring.flush().at(0)) == Bytes(3, 30));
}

RONDO_DEVICE_TEST(any_order_of_calls_gives_one_window_a_frame) {
    const std::vector<FrameFormat> formats{small_yuv,
                                           {PixelFormat::yuv420p, 7, 5, {.range = ColourRange::full}},
                                           {PixelFormat::p010, 7, 5},
                                           {PixelFormat::rgb, 33, 2},
                                           {PixelFormat::nv12, 0, 4}};
    std::mt19937 random(1);
    for (int round = 0; round < 24; ++round) {
        CheckedRing ring(queue, {random() % 4, random() % 4}, random() % 3);
        std::size_t format = 0;
        for (int step = 0; step < 40; ++step) {
            const auto choice = random() % 24;
            if (choice == 0) ring.flush();
            if (choice == 1) ring.clear();
            if (choice < 4) format = random() % formats.size();
            ring.push(formats[format], random() % 2 == 0);
        }
        ring.flush();
    }
}

RONDO_DEVICE_TEST(pooled_frames_of_any_pitch_need_no_allocation_or_host_copy) {
    const FrameFormat format{PixelFormat::nv12, 33, 9};
    for (const std::ptrdiff_t pitch : {47, -47}) {
        const FrameLayout layout{format, {{{3, pitch}, {500, pitch}}}};
        const HostPool<std::uint8_t> pool(device, layout.size_bytes());
        FrameRing ring(queue, WindowShape::last(2));
        for (std::uint32_t i = 0; i < 12; ++i) {
            Bytes bytes = random_frame_bytes(format, i);
            const HostFrame frame(layout, pool.acquire());
            for (std::size_t plane = 0; plane < 2; ++plane) {
                for (std::size_t y = 0; y < format.plane_height(plane); ++y) {
                    std::ranges::copy(frame_over(format, bytes).row(plane, y), frame.row(plane, y).begin());
                }
            }
            const Counters before = device.counters();
            const FrameWindow window = ring.push(frame).at(0);
            const Counters after = device.counters();
            if (i >= 2) {
                BOOST_TEST(after.device_allocations == before.device_allocations);
                BOOST_TEST(after.host_allocations == before.host_allocations);
                BOOST_TEST(after.host_copied_bytes == before.host_copied_bytes);
                BOOST_TEST(after.pageable_bytes == before.pageable_bytes);
            }
            BOOST_TEST(frame_to_host(queue, window[0]) == bytes);
        }
    }
}

RONDO_DEVICE_TEST(uploads_pass_busy_kernels_but_overwrite_nothing_in_use) {
    const HostFrame frame = allocate_host_frame(device, small_yuv);
    const DeviceFrame kept = allocate_frame(device, small_yuv);
    FrameRing ring(queue, WindowShape::last(1), {.spare = 2});
    const FrameWindow first = push_flat(ring, small_yuv, 10).at(0);
    queue.finish();

    Gate gate(queue);
    copy(queue, first[0], kept);
    for (int i = 0; i < 2; ++i) {
        BOOST_TEST(ring.can_push());
        BOOST_TEST(ring.push(frame).size() == 1);
        BOOST_TEST(ring.last_push().wait_for(std::chrono::seconds(5)));
    }
    BOOST_TEST(!ring.can_push());
    gate.open_soon();
    BOOST_TEST(ring.push(frame).size() == 1);
    BOOST_TEST(frame_to_host(queue, kept) == flat_frame(small_yuv, 10));
}

RONDO_DEVICE_TEST(a_slot_can_be_written_in_place_and_a_failure_adds_no_frame) {
    const FrameFormat format{PixelFormat::grey, 5, 3};
    const auto fill_with = [&](std::uint8_t value) {
        return [this, value](const DeviceFrame& slot) { queue.fill(slot.plane(0).bytes, value); };
    };
    const auto fail = [&](const DeviceFrame& slot) {
        fill_with(99)(slot);
        throw InvalidArgument("the chain failed");
    };
    FrameRing ring(queue, WindowShape::centred(1), {.spare = 0});
    BOOST_TEST(ring.push_with(format, 1, fill_with(10)).empty());
    BOOST_TEST(ring.push_with(format, 2, fill_with(20)).size() == 1);
    BOOST_TEST(ring.push_with(format, 3, fill_with(30)).size() == 1);
    BOOST_TEST(refused([&] { return ring.push_with(format, 4, fail); }, {"the chain failed"}));
    BOOST_TEST(refused([&] { return ring.push_with(small_yuv, 4, fail); }, {"the chain failed"}));
    BOOST_TEST(
        refused([&] { return ring.push_with(format, 4, [&](const auto&) { ring.clear(); }); }, {"being written"}));
    const FrameWindow window = push_flat(ring, format, 40, 5).at(0);
    BOOST_TEST(first_samples(window) == (Bytes{20, 30, 40}));
    BOOST_TEST(window.timestamp(1) == 5);
}

RONDO_DEVICE_TEST(a_kernel_finds_every_frame_of_a_window) {
    const Kernel pick = program("temporal/window.cl").kernel("pick");
    const Video video = random_video(small_yuv, 11, 1);
    const Buffer<std::uint8_t> out(device, 4);
    for_each_window(queue, video, {.before = 2, .after = 1}, [&](const FrameWindow& window) {
        const PlaneLayout chroma = window.layout().planes[1];
        queue.launch(pick, {4}, window.frames(), window.index(), -2, chroma.offset + chroma.pitch, out);
        Bytes expected;
        for (const int offset : {-2, -1, 0, 1}) {
            expected.push_back(video.clamped(static_cast<int>(window.number()) + offset)[7 * 5 + 4]);
        }
        BOOST_TEST(to_host(out) == expected);
    });
}

RONDO_DEVICE_TEST(misuse_is_refused) {
    constexpr std::size_t huge = std::numeric_limits<std::size_t>::max();
    BOOST_TEST(refused([] { return WindowShape::last(0); }, {"0 frames"}));
    BOOST_TEST(refused([&] { return FrameRing(queue, WindowShape::last(256)); }, {"255"}));
    BOOST_TEST(refused([&] { return FrameRing(queue, {1, huge}); }, {"255"}));
    BOOST_TEST(FrameRing(queue, WindowShape::centred(127)).shape().size() == max_window_frames);

    FrameRing ring(queue, WindowShape::last(2));
    const FrameWindow window = push_flat(ring, small_yuv, 10, -7).at(0);
    BOOST_TEST(refused([&] { return window[1]; }, {"-1 to 0"}));
    BOOST_TEST(refused([&] { return window.timestamp(-2); }, {"-1 to 0"}));
    BOOST_TEST(
        refused([&] { return ring.push_with({PixelFormat{99}, 2, 2}, 0, [](const auto&) {}); }, {"pixel format"}));
    BOOST_TEST(refused([&] { return ring.push_with(small_yuv, 0, {}); }, {"empty"}));
    BOOST_TEST(first_samples(window) == Bytes(2, 10));

    push_flat(ring, small_yuv, 20);
    BOOST_TEST(refused([&] { return window[0]; }, {"before the next push"}));
    BOOST_TEST(refused([&] { mean(window, allocate_frame(device, small_yuv)); }, {"before the next push"}));
    BOOST_TEST(window.timestamp() == -7);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test::over_time
