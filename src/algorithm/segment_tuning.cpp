#include "algorithm/segment_tuning.hpp"

#include <algorithm>

namespace rondo::algorithm {

namespace {

/// Below this many keys, large tiles are too few to fill the device.
constexpr std::size_t few_radix_keys = std::size_t{1} << 21;
/// From this many, the tiles are enough for one group at a time to keep a compute unit busy.
constexpr std::size_t many_radix_keys = std::size_t{1} << 26;

/// Larger tiles write longer runs. OpenCL allows a group only 48 KiB.
Shape nvidia_radix_shape(const SortSizes& sizes) {
    const bool is_wide = std::max(sizes.key_bytes, sizes.value_bytes) == 8;
    const bool has_values = sizes.value_bytes != 0;
    if (sizes.count < few_radix_keys || sizes.is_segmented || sizes.local_memory < std::size_t{96} * 1024) {
        if (is_wide) return has_values ? Shape{384, 11} : Shape{256, 18};
        return has_values ? Shape{384, 22} : Shape{256, sizes.is_segmented ? 32U : 36U};
    }
    if (is_wide) return has_values ? Shape{512, 16} : Shape{256, 32};
    if (!has_values) return {256, 44};
    return {sizes.count < many_radix_keys ? 384U : 512U, 32};
}

Shape nvidia_merge_shape(const SortSizes& sizes) {
    if (sizes.is_segmented) return {256, sizes.key_bytes == 8 ? 11U : 15U};
    return {512, sizes.key_bytes == 8 ? 7U : 9U};
}

}  // namespace

// An odd number of items keeps a work-item's neighbouring elements on different banks of local memory.

SortTuning sort_tuning(DeviceClass device, const SortSizes& sizes) {
    switch (device) {
        case DeviceClass::nvidia:
            return {nvidia_radix_shape(sizes), nvidia_merge_shape(sizes), 16, 4};
        case DeviceClass::cpu:
            return {{1, 65536}, {1, 65536}, 1, 4};
        default:
            return {{256, 8}, {256, 7}, 16, 4};
    }
}

// Shares are fastest when all run at once. On NVIDIA these rows do so with up to 64 registers a work-item.

ShareTuning segmented_reduce_tuning(DeviceClass device, std::size_t value_bytes) {
    if (device == DeviceClass::cpu) return {{1, 1024}, 8};
    return {{128, value_bytes == 8 ? 9 : std::min<std::size_t>(15, (60 / value_bytes) | 1)}, 8};
}

ShareTuning spmv_tuning(DeviceClass device, Backend backend, std::size_t value_bytes) {
    if (device == DeviceClass::cpu) return {{1, 1024}, 8};
    if (value_bytes == 8) return {{256, 7}, 4};
    return {{256, backend == Backend::cuda ? 13U : 9U}, 4};
}

}  // namespace rondo::algorithm
