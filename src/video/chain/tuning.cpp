#include "video/chain/tuning.hpp"

#include <algorithm>

namespace rondo::video::fusion {

namespace {

constexpr Tuning nvidia_gpu{.lanes = 32,
                            .lines = 8,
                            .run_tile_width = 256,
                            .run_tile_height = 32,
                            .filtered_columns = 384,
                            .bytes_in_flight = {64, 128},
                            .busy_groups = 2,
                            .slots = 128,
                            .argument_bytes = 4096};

/// Within the 32 KiB of local memory that OpenCL promises.
constexpr Tuning other_gpu{.lanes = 32,
                           .lines = 8,
                           .run_tile_width = 256,
                           .run_tile_height = 32,
                           .filtered_columns = 160,
                           .bytes_in_flight = {64, 128},
                           .busy_groups = 2};

/// Long rows, which the processor fetches ahead.
constexpr Tuning roomy_cpu{.run_tile_width = 4096,
                           .run_tile_height = 16,
                           .filtered_columns = 1024,
                           .span_columns = 2048,
                           .table_weights = 8192,
                           .tile_bands = 8,
                           .busy_groups = 8};
constexpr std::size_t roomy_local_memory = std::size_t{256} << 10;

constexpr Tuning lone_item{.run_tile_width = 1024,
                           .run_tile_height = 16,
                           .filtered_columns = 80,
                           .span_columns = 512,
                           .table_weights = 768,
                           .tile_bands = 8,
                           .busy_groups = 8};

}  // namespace

Tuning Tuning::of(const DeviceInfo& info) {
    if (info.type == DeviceType::cpu) return info.local_memory >= roomy_local_memory ? roomy_cpu : lone_item;
    return (info.nvidia_architecture != 0 ? nvidia_gpu : other_gpu)
        .within(std::min(info.max_group_size, info.max_group_extent[0]));
}

Tuning Tuning::within(std::size_t most_items) const {
    if (2 * lanes > most_items) return lone_item;
    Tuning smaller = *this;
    while (smaller.group_size() > most_items) smaller.lines /= 2;
    return smaller;
}

}  // namespace rondo::video::fusion
