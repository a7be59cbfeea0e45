#pragma once

// The tuning tables of the sorts and the segmented algorithms.

#include <cstddef>

#include "algorithm/shape.hpp"

namespace rondo::algorithm {

struct SortSizes {
    std::size_t key_bytes;
    std::size_t value_bytes;  ///< 0 without values.
    std::size_t count;
    bool is_segmented;
    std::size_t local_memory;
};

struct SortTuning {
    Shape radix;
    Shape merge;                    ///< For short segments and small inputs.
    std::size_t most_merged_tiles;  ///< An input of more tiles than this goes to the radix sort.
    std::size_t groups_per_unit;    ///< Of the kernels whose groups take one tile after another.
};

SortTuning sort_tuning(DeviceClass device, const SortSizes& sizes);

struct ShareTuning {
    Shape shape;
    std::size_t shares_per_unit;
};

ShareTuning segmented_reduce_tuning(DeviceClass device, std::size_t value_bytes);
ShareTuning spmv_tuning(DeviceClass device, Backend backend, std::size_t value_bytes);

}  // namespace rondo::algorithm
