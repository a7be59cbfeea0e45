#include "video/chain/tuning.hpp"

#include <algorithm>

namespace rondo::video::fusion {

namespace {

/// A work-item makes a run of pixels. A long run works out the filter's vertical taps once for more pixels; a short one
/// keeps the reads of neighbouring work-items within few lines of the cache.
constexpr std::array<SampleTiles, 4> gpu_samples{{{.lines = 4, .run_length = 2, .runs_across = 32, .height = 32},
                                                  {.lines = 2, .run_length = 4, .runs_across = 8, .height = 32},
                                                  {.lines = 4, .run_length = 1, .runs_across = 32, .height = 32},
                                                  {.lines = 4, .run_length = 2, .runs_across = 32, .height = 16}}};

constexpr Tuning nvidia_gpu{.lanes = 32,
                            .lines = 8,
                            .run_tile_width = 256,
                            .run_tile_height = 8,
                            .filtered_columns = 640,
                            .bytes_in_flight = {64, 128},
                            .busy_groups = 2,
                            .samples = gpu_samples,
                            .slots = 128};

/// Within the 32 KiB of local memory that OpenCL promises.
constexpr Tuning other_gpu{.lanes = 32,
                           .lines = 8,
                           .run_tile_width = 256,
                           .run_tile_height = 8,
                           .filtered_columns = 192,
                           .bytes_in_flight = {64, 128},
                           .busy_groups = 2,
                           .samples = gpu_samples};

/// For groups of one work-item, as on a CPU. Tiles are wide, since the processor prefetches along a row. The filters'
/// tables fit 32 KiB of local memory; `cpu_with` enlarges them where there is more.
constexpr Tuning lone_item{.run_tile_width = 4096,
                           .run_tile_height = 16,
                           .filtered_columns = 96,
                           .span_columns = 384,
                           .table_weights = 640,
                           .tile_bands = 8,
                           .busy_groups = 4};

Tuning cpu_with(std::size_t local_memory) {
    const std::size_t shares = std::clamp<std::size_t>(local_memory >> 15, 1, 16);
    Tuning roomy = lone_item;
    roomy.filtered_columns *= shares;
    roomy.span_columns *= shares;
    roomy.table_weights *= shares;
    return roomy;
}

}  // namespace

Tuning Tuning::of(const DeviceInfo& info) {
    const Tuning& gpu = info.nvidia_architecture != 0 ? nvidia_gpu : other_gpu;
    Tuning tuning = info.type == DeviceType::cpu ? cpu_with(info.local_memory)
                                                 : gpu.within(std::min(info.max_group_size, info.max_group_extent[0]));
    tuning.argument_bytes = info.max_argument_bytes;
    tuning.shares_pointers = info.nvidia_architecture != 0 && info.backend == Backend::opencl;
    return tuning;
}

Tuning Tuning::within(std::size_t most_items) const {
    if (2 * lanes > most_items) return lone_item;
    Tuning smaller = *this;
    while (smaller.group_size() > most_items) smaller.lines /= 2;
    return smaller;
}

}  // namespace rondo::video::fusion
