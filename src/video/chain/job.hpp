#pragma once

// What a kernel is told of one picture. The structs are those of kernels/video/chain/job.cl, which says what their
// members mean.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "video/chain/structure.hpp"

namespace rondo::video::fusion {

inline constexpr int fraction_bits = 40;

struct AxisJob {
    std::uint64_t origin = 0;
    std::int64_t step = 0;
    float reach = 0;
    float unit = 0;
    std::int32_t taps = 0;
    std::int32_t lowest = 0;
    std::int32_t highest = 0;
    std::int32_t first_shown = 0;
    std::int32_t last_shown = 0;
    std::int16_t block = 0;
    std::int16_t chunk = 0;
    std::int16_t fit = 0;
    Shape shape{};
    ResizeEdges edges{};
    std::int32_t blur_reach = 0;
    float blur_exponent = 0;
    std::int32_t blurred_lowest = 0;
    std::int32_t blurred_highest = 0;

    std::size_t all_taps() const { return static_cast<std::size_t>(taps) + 2 * static_cast<std::size_t>(blur_reach); }
    /// Source samples for each of the grid's.
    double stride() const;
};

struct FilterJob {
    AxisJob across;
    AxisJob down;
    std::int32_t row_samples = 0;
    std::int32_t first_row = 0;
};

/// Follows a FilterJob for the methods that have them.
struct RepeatingWeights {
    std::int32_t first_sample = 0;
    std::array<float, 15> weights{};
};

struct GridJob {
    std::int32_t width = 0;
    std::int32_t height = 0;
    std::int32_t tile_width = 0;
    std::int32_t tile_height = 0;
    std::int32_t tile_rows = 0;
    std::int32_t part_shift = 0;
};

/// In place of a FilterJob for Method::sample.
struct SampledLayerJob {
    struct Axis {
        float first = 0;
        float per_pitch = 0;
        std::int32_t last = 0;
    };

    std::array<Axis, 2> axes;
    std::int32_t first_row = 0;
    std::int32_t unused = 0;
};

/// Follows those.
struct SamplerJob {
    struct Axis {
        std::array<float, 2> steps{};
        std::array<float, 2> sites{};
        std::array<float, 2> middles{};
        float size = 0;
        float per_size = 0;
        float centring = 0;
        float offset = 0;
        float shown_length = 0;
    };

    std::array<Axis, 2> axes;
    std::array<float, 2> start{};
    std::array<float, 2> length{};
    std::array<float, 2> direction{};
    std::array<float, 10> matrix{};
};

/// The start of a Job. Its filters and numbers follow.
struct JobHead {
    std::array<GridJob, 2> grids;
    std::int32_t source_width = 0;
    std::int32_t source_height = 0;
    std::int32_t source_row_step = 1;
    std::int32_t target_row_step = 1;
    std::int32_t first_target_row = 0;
    float least_alpha = 0;
};

struct LaunchNeeds {
    std::size_t tiles_across = 0;
    std::size_t tiles_down = 0;
    /// Whether a filter has more than one block of taps, or more than one part.
    bool has_long_filters = false;
};

struct Job {
    std::vector<std::byte> bytes;
    LaunchNeeds needs;
};

/// One, or one for each field of an interlaced target.
std::vector<Job> jobs_for(const Pass& pass, const Structure& structure, std::size_t compute_units);

// The layout, which a kernel is compiled for.
std::size_t number_count(const PixelStep& step);
std::size_t number_count(const Pass& pass);
std::size_t filter_count(const Structure& structure);
std::size_t job_bytes(const Pass& pass, const Structure& structure);

}  // namespace rondo::video::fusion
