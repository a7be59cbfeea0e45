#pragma once

#include <cstring>
#include <limits>

#include "regions/sample_reference.hpp"
#include "support/device_test.hpp"
#include "support/refusal.hpp"
#include "video/chain_dice.hpp"

namespace rondo::test {

/// The packed result for each region. It fails the test if a byte around the tensor changes.
inline std::vector<FrameBytes> run_on_regions(const Queue& queue, const video::Chain& chain, video::FrameList frames,
                                              const video::RegionList& regions) {
    constexpr std::size_t guard = 64;
    const video::FrameFormat format = chain.region_format(frames[0].format());
    const std::size_t bytes = video::FrameLayout::packed(format).size_bytes();
    const Buffer<std::uint8_t> memory(queue.device(), bytes * regions.size() + 2 * guard);
    queue.fill(memory, 0xA5);
    const Buffer<std::uint8_t> tensor = memory.slice(guard, bytes * regions.size());
    const video::SampleType type = pixel_info(format.pixels).sample;
    if (type == video::SampleType::uint8) chain.run(queue, frames, regions, tensor);
    if (type == video::SampleType::uint16) chain.run(queue, frames, regions, tensor.as<std::uint16_t>());
    if (type == video::SampleType::float16) chain.run(queue, frames, regions, tensor.as<half>());
    if (type == video::SampleType::float32) chain.run(queue, frames, regions, tensor.as<float>());

    FrameBytes all(memory.size());
    queue.read(memory, all);
    BOOST_TEST((FrameBytes(all.begin(), all.begin() + guard) == FrameBytes(guard, 0xA5)));
    BOOST_TEST((FrameBytes(all.end() - guard, all.end()) == FrameBytes(guard, 0xA5)));
    std::vector<FrameBytes> slots;
    slots.reserve(regions.size());
    for (std::size_t i = 0; i < regions.size(); ++i)
        slots.emplace_back(&all[guard + i * bytes], &all[guard + (i + 1) * bytes]);
    return slots;
}

/// From `lowest` to `highest`, in steps that are no power of two.
inline float number_between(Dice& dice, double lowest, double highest) {
    return static_cast<float>(lowest + (highest - lowest) * static_cast<double>(dice.below(9973)) / 9973);
}

/// Mostly in a frame of that size, and often over its edge.
inline video::Region region_near(Dice& dice, std::uint32_t frame, const video::FrameFormat& format) {
    const auto width = static_cast<double>(format.width);
    const auto height = static_cast<double>(format.height);
    const float x = number_between(dice, -width / 4, width * 0.9);
    const float y = number_between(dice, -height / 4, height * 0.9);
    return {frame, x, y, number_between(dice, 3, width) - std::min(x, 0.0F),
            number_between(dice, 3, height) - std::min(y, 0.0F)};
}

/// Often a value that no program means.
inline float wild_number(Dice& dice) {
    using Limits = std::numeric_limits<float>;
    constexpr std::array odd{0.0F,   Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::denorm_min(),
                             1e-20F, 2147483648.0F,       16777216.0F,        262144.0F,     1e5F,
                             1.0F};
    const float size = dice.below(3) == 0 ? odd[dice.below(odd.size())] : number_between(dice, 0, 60);
    return dice.below(4) == 0 ? -size : size;
}

inline std::vector<video::Region> wild_regions(Dice& dice, std::size_t count) {
    std::vector<video::Region> regions(count);
    for (video::Region& region : regions) {
        region = {dice.below(8) == 0 ? ~std::uint32_t{0} >> dice.below(32) : 0, wild_number(dice), wild_number(dice),
                  wild_number(dice), wild_number(dice)};
    }
    return regions;
}

/// Those that show nothing of a first frame of 40x30, which is the only one.
inline std::vector<video::Region> regions_of_nothing() {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    return {{0, 5, 5, 0, 9},   {0, 5, 5, 9, -1},       {0, nan, 5, 9, 9},
            {0, 5, 5, 9, nan}, {0, 5, 5, infinity, 9}, {0, -infinity, 5, infinity, 9},
            {0, 40, 5, 9, 9},  {0, 5, -9, 9, 9},       {0, 3e38F, 5, 3e38F, 9},
            {1, 5, 5, 9, 9},   {~0U, 5, 5, 9, 9}};
}

/// The counters that a program's steady state leaves alone.
inline std::array<std::uint64_t, 5> costly_counters(const Device& device) {
    const Counters all = device.counters();
    return {all.device_allocations, all.host_allocations, all.compilations, all.pageable_bytes, all.downloaded_bytes};
}

}  // namespace rondo::test
