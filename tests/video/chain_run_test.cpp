// Batches, queues and threads, the steady state, and what a chain refuses.

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <random>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "support/gate.hpp"
#include "support/refusal.hpp"
#include "video/chain/state.hpp"
#include "video/chain_support.hpp"
#include "video/limited_device.hpp"
#include "video/overlap.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(chain_runs)

using namespace rondo;
using namespace rondo::video;
namespace reference = test::reference;
using test::FrameBytes;
using test::GuardedFrame;
using test::refused;

namespace {

/// Frames that differ in size, pitch and colour.
struct Cameras {
    Cameras(const Queue& queue, PixelFormat pixels, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const Colour colour{static_cast<ColourMatrix>(i % 3), static_cast<ColourRange>(i % 2),
                                static_cast<ChromaSiting>(i % 6)};
            const FrameFormat format{pixels, 1 + i % 6 * 61, 90 - i % 6 * 17, colour};
            bytes.push_back(test::random_frame_bytes(format, static_cast<std::uint32_t>(i)));
            frames.push_back(test::padded_frame(queue, format, i % 4, bytes.back()).frame());
        }
    }

    std::vector<FrameBytes> bytes;
    std::vector<DeviceFrame> frames;
};

reference::Recipe network_input() {
    return {{reference::Letterbox{44, 30, {.fill = {0.45F, 0.4F, 0.5F}}},
             reference::Convert{PixelFormat::rgb_planar_float},
             reference::Normalise{{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}}}};
}

constexpr std::size_t network_elements = 3 * 44 * 30;

DeviceFrame flat_grey(const Queue& queue, std::size_t width, std::size_t height, std::uint8_t level) {
    return test::frame_to_device(queue, {PixelFormat::grey, width, height}, FrameBytes(width * height, level));
}

/// Runs a chain between frames of three planes, which start where `input` and `output` do, in both ways to pass them.
void check_planes_at(const Queue& queue, const std::array<Buffer<std::uint8_t>, 3>& input,
                     const std::array<Buffer<std::uint8_t>, 3>& output) {
    const FrameFormat format{PixelFormat::yuv420p, 16, 8};
    const DeviceFrame from(format, {{input[0]}, {input[1]}, {input[2]}});
    const DeviceFrame to(format, {{output[0]}, {output[1]}, {output[2]}});
    const reference::Recipe recipe{{reference::Flip{false}}};
    for (const bool shares_pointers : {false, true}) {
        const Chain chain = recipe.chain();
        fusion::Tuning tuning = fusion::Tuning::of(queue.device().info());
        tuning.shares_pointers = shares_pointers;
        rondo::detail::ChainState::of(chain).force_tuning(tuning);
        FrameBytes bytes = test::random_frame_bytes(format, shares_pointers ? 1 : 2);
        upload(queue, test::frame_over(format, bytes), from).wait();
        chain.run(queue, from, to);
        BOOST_TEST(test::matches_reference(recipe, format, bytes, test::frame_to_host(queue, to)));
    }
}

}  // namespace

RONDO_DEVICE_TEST(a_batch_fills_a_tensor_in_one_launch) {
    const reference::Recipe recipe = network_input();
    const Chain chain = recipe.chain();
    chain.prepare_batch(device, PixelFormat::nv12);
    // The second has more allocations than any launch takes.
    for (const std::size_t count : {32, 140}) {
        const Cameras cameras(queue, PixelFormat::nv12, count);
        const Buffer<float> tensor = to_device(std::vector<float>(count * network_elements + 1, 7));
        const Counters before = device.counters();
        chain.run(queue, cameras.frames, tensor);
        BOOST_TEST((device.counters().launches == before.launches + 1) == (count == 32));
        BOOST_TEST(device.counters().compilations == before.compilations);

        BOOST_TEST(to_host(tensor).back() == 7);
        for (std::size_t i = 0; i < count; ++i) {
            const FrameBytes result = to_host(tensor.slice(i * network_elements, network_elements).as<std::uint8_t>());
            BOOST_TEST(test::matches_reference(recipe, cameras.frames[i].format(), cameras.bytes[i], result));
        }
    }
}

RONDO_DEVICE_TEST(a_batch_of_two_passes_fills_frames_of_their_own_sizes) {
    const auto recipe_with = [](float gain) {
        return reference::Recipe{{test::vignette(gain), reference::Blur{1, 2}}};
    };
    const Chain chain = recipe_with(0.5F).chain();
    BOOST_TEST(chain.kernel_count() == 2U);
    Cameras cameras(queue, PixelFormat::grey, 5);
    cameras.frames.push_back(allocate_frame(device, {PixelFormat::grey, 0, 9}));
    std::vector<GuardedFrame> guarded;
    std::vector<DeviceFrame> outputs;
    outputs.reserve(cameras.frames.size());
    for (const DeviceFrame& input : cameras.frames) {
        outputs.push_back(guarded.emplace_back(test::padded_frame(queue, input.format(), guarded.size() % 3)).frame());
    }

    chain.prepare_batch(device, PixelFormat::grey);
    const Counters before = device.counters();
    for (const float gain : {0.9F, 0.7F}) {
        chain.with("gain", gain).run(queue, cameras.frames, outputs);
        for (std::size_t i = 0; i < cameras.bytes.size(); ++i) {
            BOOST_TEST(
                test::matches_reference(recipe_with(gain), outputs[i].format(), cameras.bytes[i], guarded[i].read()));
        }
    }
    BOOST_TEST(device.counters().launches == before.launches + 4);
    BOOST_TEST(device.counters().compilations == before.compilations);
}

RONDO_DEVICE_TEST(a_batch_runs_in_parts_where_its_floats_exceed_an_allocation) {
    DeviceInfo info = device.info();
    info.max_allocation = std::size_t{1} << 20;
    const Queue limited(test::limited_device(device, info));
    const reference::Recipe recipe{{test::vignette(0.5F), reference::Blur{1, 2}}};
    const FrameFormat format{PixelFormat::grey, 512, 256};  // Half an allocation of floats.
    std::vector<DeviceFrame> inputs(5);
    std::vector<DeviceFrame> outputs(5);
    for (std::uint32_t i = 0; i < inputs.size(); ++i) {
        inputs[i] = test::frame_to_device(limited, format, test::random_frame_bytes(format, i));
        outputs[i] = allocate_frame(limited.device(), format);
    }
    recipe.chain().run(limited, inputs, outputs);
    BOOST_TEST(limited.device().counters().launches == 6U);
    for (std::uint32_t i = 0; i < inputs.size(); ++i) {
        BOOST_TEST(test::matches_reference(recipe, format, test::random_frame_bytes(format, i),
                                           test::frame_to_host(limited, outputs[i])));
    }
}

RONDO_DEVICE_TEST(an_operators_parameters_take_their_room_from_a_batch) {
    Op op("x * last.s0");
    for (const char* name : {"first", "second", "third", "last"}) op = op.with(name, Vec<float, 16>{2});
    const Chain chain = Chain().map(op);
    DeviceInfo plain = device.info();
    plain.nvidia_architecture = 0;
    plain.max_argument_bytes = 1024;
    rondo::detail::ChainState::of(chain).force_tuning(fusion::Tuning::of(plain));

    // 1,024 bytes leave 35 slots: the tensor and 34 inputs.
    const FrameFormat format{PixelFormat::grey, 1, 1, {.range = ColourRange::full}};
    std::vector<DeviceFrame> inputs;
    FrameBytes expected;
    for (std::uint8_t level = 0; level < 35; ++level) {
        inputs.push_back(test::frame_to_device(queue, format, {level}));
        expected.push_back(static_cast<std::uint8_t>(2 * level));
    }
    const Buffer<std::uint8_t> tensor(device, inputs.size());
    for (const std::size_t count : {34, 35}) {
        const std::uint64_t before = device.counters().launches;
        chain.run(queue, std::span(inputs).first(count), tensor);
        BOOST_TEST(device.counters().launches - before == count - 33);
    }
    BOOST_TEST(to_host(tensor) == expected);
}

RONDO_DEVICE_TEST(the_quicker_kernels_take_batches) {
    const Cameras cameras(queue, PixelFormat::grey, 4);
    for (const reference::Stage& stage :
         {reference::Stage{reference::Blur{1, 2}}, {reference::Resize{50, 9, {ResizeFilter::nearest}}}}) {
        const reference::Recipe recipe{{stage}};
        std::vector<DeviceFrame> outputs;
        outputs.reserve(cameras.frames.size());
        for (const DeviceFrame& input : cameras.frames)
            outputs.push_back(allocate_frame(device, recipe.chain().output_format(input.format())));
        recipe.chain().run(queue, cameras.frames, outputs);
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            BOOST_TEST(test::matches_reference(recipe, cameras.frames[i].format(), cameras.bytes[i],
                                               test::frame_to_host(queue, outputs[i])));
        }
    }
}

RONDO_DEVICE_TEST(planes_may_lie_in_any_allocations_in_any_order) {
    constexpr std::size_t room = 131;
    std::mt19937 random(5);
    for (int round = 0; round < 24; ++round) {
        std::vector<Buffer<std::uint8_t>> places;
        for (int allocation = 0; allocation <= round % 3; ++allocation) {
            const Buffer<std::uint8_t> memory(device, 6 * room);
            for (std::size_t i = 0; i < 6; ++i) places.push_back(memory.slice(i * room, room));
        }
        std::ranges::shuffle(places, random);
        BOOST_TEST_INFO_SCOPE("round " << round);
        check_planes_at(queue, {places[0], places[1], places[2]}, {places[3], places[4], places[5]});
    }
}

RONDO_DEVICE_TEST(an_operator_reads_a_table) {
    FrameBytes inverted(256);
    std::generate(inverted.begin(), inverted.end(), [level = 255]() mutable { return level--; });
    const Buffer<std::uint8_t> table = to_device(inverted);
    const Chain chain = Chain().map(Op("curve[(int)round(x.x * 255)] * (1.0f / 255)").with("curve", table));
    const FrameFormat format{PixelFormat::grey, 3, 1, {.range = ColourRange::full}};
    BOOST_TEST(test::run_chain(queue, chain, format, {0, 100, 255}) == FrameBytes({255, 155, 0}));
    BOOST_TEST(refused([&] { chain.run(queue, allocate_frame(device, format), DeviceFrame(format, {{table}})); },
                       {"\"curve\" overlaps the output"}));
}

RONDO_DEVICE_TEST(the_steady_state_neither_allocates_nor_waits) {
    const Cameras cameras(queue, PixelFormat::nv12, 4);
    const Buffer<float> tensor(device, 4 * network_elements);
    const Chain batch = network_input().chain();
    const Chain single = Chain().resize(20, 10);
    const DeviceFrame output = allocate_frame(device, single.output_format(cameras.frames[1].format()));
    const auto run = [&] {
        batch.run(queue, cameras.frames, tensor);
        single.run(queue, cameras.frames[1], output);
    };
    run();
    queue.finish();

    test::Gate gate(queue);
    const Event held_back = queue.mark();
    const Counters before = device.counters();
    for (int i = 0; i < 5; ++i) run();
    BOOST_TEST(!held_back.ready());
    gate.open();
    const Counters after = device.counters();
    BOOST_TEST(after.device_allocations == before.device_allocations);
    BOOST_TEST(after.host_allocations == before.host_allocations);
    BOOST_TEST(after.pageable_bytes == before.pageable_bytes);
    BOOST_TEST(after.launches == before.launches + 10);
}

RONDO_DEVICE_TEST(new_sizes_and_parameters_neither_compile_nor_allocate_nor_wait) {
    FrameFormat hdr{PixelFormat::p010, 96, 64, {ColourMatrix::bt2020}};
    hdr.colour.transfer = Transfer::pq;
    const DeviceFrame input = test::frame_to_device(queue, hdr, test::random_frame_bytes(hdr, 1));
    const DeviceFrame room = allocate_frame(device, {PixelFormat::rgb, 64, 64});
    const Buffer<std::uint8_t> tensor(device, 2 * 3 * 64 * 64);
    // Each chain is new, as in a program that follows a moving box.
    const auto run = [&](std::size_t i) {
        FrameFormat format = input.crop({0, 0, 96 - 2 * i, 64 - i}).format();
        format.colour.peak_nits = 150.0F * static_cast<float>(i);
        format.fields = static_cast<Fields>(i % 4);
        const std::vector frames(2, input.crop({0, 0, format.width, format.height}).described_as(format));
        const Chain chain =
            Chain()
                .crop({i, i, 40 + i, 30 - i})
                .letterbox(64 - 5 * i, 1 + 6 * i, {ResizeFilter::lanczos})
                .adjust({.contrast = 0.25F * static_cast<float>(i), .gamma = 1 + 0.1F * static_cast<float>(i)})
                .convert(PixelFormat::rgb);
        chain.run(queue, frames[0], room.crop({0, 0, 64 - 5 * i, 1 + 6 * i}));
        chain.run(queue, frames, tensor);
    };
    run(0);
    queue.finish();

    test::Gate gate(queue);
    const Event held_back = queue.mark();
    const Counters before = device.counters();
    for (std::size_t i = 1; i < 10; ++i) run(i);
    BOOST_TEST(!held_back.ready());
    gate.open();
    const Counters after = device.counters();
    BOOST_TEST(after.compilations == before.compilations);
    BOOST_TEST(after.device_allocations == before.device_allocations);
    BOOST_TEST(after.host_allocations == before.host_allocations);
    BOOST_TEST(after.launches == before.launches + 18);
}

RONDO_DEVICE_TEST(a_batch_may_hold_frames_of_different_formats) {
    const reference::Recipe recipe = network_input();
    const Cameras nv12(queue, PixelFormat::nv12, 3);
    const Cameras yuyv(queue, PixelFormat::yuyv, 3);
    const std::vector<DeviceFrame> frames{nv12.frames[0], yuyv.frames[0], nv12.frames[1],
                                          yuyv.frames[1], nv12.frames[2], yuyv.frames[2]};
    const Buffer<float> tensor(device, frames.size() * network_elements);
    const std::uint64_t launches = device.counters().launches;
    recipe.chain().run(queue, frames, tensor);
    BOOST_TEST(device.counters().launches == launches + 2);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const FrameBytes result = to_host(tensor.slice(i * network_elements, network_elements).as<std::uint8_t>());
        BOOST_TEST(
            test::matches_reference(recipe, frames[i].format(), (i % 2 == 0 ? nv12 : yuyv).bytes[i / 2], result));
    }
}

RONDO_DEVICE_TEST(threads_share_a_chain) {
    const Chain chain = Chain().resize(8, 8, {ResizeFilter::bicubic});
    const auto count_faults = [&](std::size_t thread) {
        const Queue own(device);
        const DeviceFrame output = allocate_frame(device, {PixelFormat::grey, 8, 8});
        int faults = 0;
        for (std::size_t i = 0; i < 100; ++i) {  // More sizes in all than a chain keeps.
            const auto level = static_cast<std::uint8_t>(i + thread);
            chain.run(own, flat_grey(own, 1 + i, i % 4 == 0 ? 9 : 5 + thread, level), output);
            faults += test::frame_to_host(own, output) == FrameBytes(64, level) ? 0 : 1;
        }
        return faults;
    };
    std::vector<std::future<int>> threads(4);
    for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = std::async(std::launch::async, count_faults, i);
    for (std::future<int>& thread : threads) BOOST_TEST(thread.get() == 0);
}

RONDO_DEVICE_TEST(empty_frames_launch_nothing) {
    const std::uint64_t launches = device.counters().launches;
    Chain().blur(1).run(queue, DeviceFrame(), DeviceFrame());
    Chain().letterbox(0, 4).run(queue, flat_grey(queue, 3, 3, 1), allocate_frame(device, {PixelFormat::grey, 0, 4}));
    Chain().run(queue, std::vector<DeviceFrame>(), Buffer<float>());
    Chain().run(queue, std::vector<DeviceFrame>(2), std::vector<DeviceFrame>(2));
    BOOST_TEST(device.counters().launches == launches);
    BOOST_TEST(refused([] { return Chain().resize(8, 8).output_format({}); }, {"0x0 has no pixels"}));
}

RONDO_DEVICE_TEST(only_true_overlap_is_refused) {
    const Chain flip = Chain().flip_horizontally();
    const DeviceFrame whole = test::frame_to_device(queue, {PixelFormat::grey, 4, 2}, {1, 2, 0, 0, 3, 4, 0, 0});
    const DeviceFrame left = whole.crop({0, 0, 2, 2});
    const std::vector halves{whole.crop({2, 0, 2, 2}), whole.crop({1, 0, 2, 2})};
    BOOST_TEST(refused([&] { flip.run(queue, whole, whole); }, {"overlap"}));
    BOOST_TEST(refused([&] { flip.run(queue, left, halves[1]); }, {"overlap"}));
    BOOST_TEST(refused([&] { flip.run(queue, halves[1], left); }, {"overlap"}));
    BOOST_TEST(refused([&] { flip.run(queue, std::vector{left, left}, halves); }, {"input 0 and output 1 overlap"}));
    BOOST_TEST(
        refused([&] { flip.run(queue, std::vector(2, flat_grey(queue, 2, 2, 1)), halves); }, {"outputs 0 and 1"}));
    BOOST_TEST(refused([&] { flip.run(queue, std::vector{left}, whole.plane(0).bytes); }, {"the tensor overlap"}));

    flip.run(queue, left, halves[0]);
    BOOST_TEST(test::frame_to_host(queue, whole) == FrameBytes({1, 2, 2, 1, 3, 4, 4, 3}));
}

RONDO_DEVICE_TEST(a_batchs_first_overlap_is_that_of_comparing_every_pair) {
    const FrameFormat format{PixelFormat::nv12, 32, 32};
    const std::array wholes{allocate_frame(device, format), allocate_frame(device, format)};
    std::mt19937 random(1);
    const auto part = [&] {
        return wholes[random() % 2].crop(Rectangle{random() % 14 * 2, random() % 14 * 2, random() % 7, 5});
    };
    const auto by_pairs = [](const auto& inputs, const auto& outputs) -> std::vector<std::size_t> {
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            for (std::size_t other = 0; other < inputs.size(); ++other) {
                if (overlap(inputs[other], outputs[i])) return {i, other, 0};
                if (other < i && overlap(outputs[other], outputs[i])) return {i, other, 1};
            }
        }
        return {};
    };
    for (int round = 0; round < 300; ++round) {
        std::vector<DeviceFrame> inputs(1 + round % 9);
        std::vector<DeviceFrame> outputs(inputs.size());
        std::ranges::generate(inputs, part);
        std::ranges::generate(outputs, part);
        std::vector<std::size_t> found;
        if (const auto first = first_overlap(inputs, outputs))
            found = {first->output, first->other, first->other_is_output ? 1U : 0U};
        BOOST_TEST(found == by_pairs(inputs, outputs));
    }
}

RONDO_DEVICE_TEST(frames_that_do_not_fit_are_refused) {
    const DeviceFrame grey = flat_grey(queue, 4, 2, 1);
    const std::vector sizes{grey, flat_grey(queue, 2, 2, 1)};
    const std::vector formats{grey, allocate_frame(device, {PixelFormat::rgb, 4, 2})};
    const Buffer<std::uint8_t> bytes(device, 100);
    const std::uint64_t launches = device.counters().launches;
    BOOST_TEST(refused([&] { Chain().turn(1).run(queue, grey, sizes[1]); }, {"makes 2x4 grey", "output is 2x2"}));
    BOOST_TEST(refused([&] { Chain().crop({3, 0, 2, 2}).run(queue, grey, sizes[1]); }, {"2x2 at (3, 0)", "4x2"}));
    BOOST_TEST(refused([&] { Chain().run(queue, sizes, std::vector{grey}); }, {"2 inputs but 1 outputs"}));
    BOOST_TEST(refused([&] { Chain().run(queue, formats, bytes); }, {"one pixel format"}));
    BOOST_TEST(refused([&] { Chain().run(queue, sizes, bytes); }, {"one size", "2x2"}));
    BOOST_TEST(
        refused([&] { Chain().run(queue, std::vector{grey}, bytes.slice(0, 7)); }, {"need 8 elements", "has 7"}));
    BOOST_TEST(refused([&] { Chain().run(queue, std::vector{grey}, bytes.as<float>()); }, {"uchar", "float"}));
    BOOST_TEST(device.counters().launches == launches);
}

RONDO_DEVICE_TEST(a_faulty_operator_is_quoted) {
    BOOST_TEST(refused<CompileError>([&] { Chain().map(Op("x * gian")).prepare(device, PixelFormat::grey); },
                                     {"\"x * gian\""}));
}

BOOST_AUTO_TEST_CASE(senseless_stages_are_refused) {
    const Chain gained = Chain().map(Op("x * gain").with("gain", 1.0F));
    BOOST_TEST(refused([] { return Chain().resize(65537, 1); }, {"65537"}));
    BOOST_TEST(refused([] { return Chain().resize(1, 1, {static_cast<ResizeFilter>(9)}); }, {"9 is not"}));
    BOOST_TEST(refused([] { return Chain().letterbox(1, 1, {.fill = {NAN}}); }, {"finite"}));
    BOOST_TEST(refused([] { return Chain().convert(static_cast<PixelFormat>(99)); }, {"99"}));
    BOOST_TEST(refused([] { return Chain().normalise({}, {1, 0, 1}); }, {"(1, 0, 1)"}));
    BOOST_TEST(refused([] { return Chain().blur(-1); }, {"-1"}));
    BOOST_TEST(refused([] { return Chain().blur(100); }, {"300", "255"}));
    BOOST_TEST(
        refused([] { return Chain().crop({SIZE_MAX, 0, 2, 1}).mapping({PixelFormat::grey, 4, 4}); }, {"does not fit"}));
    BOOST_TEST(refused([&] { return gained.with("gian", 2.0F); }, {"\"gian\""}));
    BOOST_TEST(refused([&] { return gained.with("gain", 2.0); }, {"float", "double"}));
}

RONDO_DEVICE_TEST_IF(a_frame_may_lie_past_4_gib, test::room_for<(std::size_t{5} << 30)>) {
    // Two frames side by side, whose last rows start 4.5 GiB on.
    constexpr std::ptrdiff_t pitch = std::ptrdiff_t{3} << 29;
    const Buffer<std::uint8_t> memory(device, 3 * pitch + 64);
    const FrameFormat format{PixelFormat::grey, 16, 4};
    const DeviceFrame input(format, {{memory, pitch}});
    const DeviceFrame output(format, {{memory.slice(32, memory.size() - 32), pitch}});
    const FrameBytes bytes = test::random_frame_bytes(format, 4);
    for (std::size_t y = 0; y < 4; ++y) queue.write(std::span(bytes).subspan(16 * y, 16), input.row(0, y));
    for (const reference::Stage& stage : {reference::Stage{reference::Flip{false}}, {reference::Blur{1, 2}}}) {
        const reference::Recipe recipe{{stage}};
        recipe.chain().run(queue, input, output);
        FrameBytes result(bytes.size());
        for (std::size_t y = 0; y < 4; ++y) queue.read(output.row(0, y), std::span(result).subspan(16 * y, 16));
        BOOST_TEST(test::matches_reference(recipe, format, bytes, result));
    }

    // Planes as far apart, both before and after the first.
    const auto front = [&](std::size_t i) { return memory.slice(128 * i, 128); };
    const auto back = [&](std::size_t i) { return memory.slice(memory.size() - 128 * (i + 1), 128); };
    check_planes_at(queue, {front(0), back(0), front(1)}, {back(1), front(2), back(2)});
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
