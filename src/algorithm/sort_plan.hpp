#pragma once

// All that is decided about a sort before anything is queued: its steps, their shapes and their scratch memory.

#include <cstddef>
#include <optional>

#include "algorithm/scratch_layout.hpp"
#include "algorithm/segment_tuning.hpp"

namespace rondo::algorithm {

/// For the scan in each pass of the multi-pass schedule.
inline constexpr Tuning count_scan_tuning{Schedule::multi_pass};

struct SortRequest {
    const char* action;
    const ElementType* key;
    const ElementType* value;  ///< Null without values.
    std::size_t count;
    std::optional<std::size_t> segments;
    Tuning tuning;
    /// The most keys that the radix sort counts in 32 bits, with two to spare for flags.
    std::size_t most_narrow_keys = (std::size_t{1} << 30) - 1;
    /// The fewest 64-bit keys for which passes may be left out. Below it, the launches take as long as the passes.
    std::size_t fewest_surveyed_keys = std::size_t{1} << 21;
};

struct SortPlan {
    /// @throws InvalidArgument for a Tuning that the device cannot run.
    SortPlan(const DeviceInfo& info, const SortRequest& wanted);

    SortRequest request;
    bool is_trivial = false;  ///< There is nothing to queue.

    /// The size of what moves with each key, or 0. For a value that is not one aligned word, that is its position.
    std::size_t value_bytes = 0;
    bool gathers = false;

    bool by_runs = false;  ///< The path for CPUs.
    Shape merge;
    Shape radix;
    bool uses_radix = false;
    bool is_single_pass = false;
    std::size_t passes = 0;
    bool skips_passes = false;      ///< The device leaves out the passes that it finds needless; see radix_survey.cl.
    std::size_t samples = 0;        ///< The keys that it looks at for that.
    std::size_t segments_each = 1;  ///< For a work-item of map_segments.
    std::size_t index_bytes = 4;
    std::size_t most_tiles = 0;
    std::size_t looping_groups = 0;   ///< For kernels whose groups take one tile after another.
    std::size_t ordering_groups = 0;  ///< For order_runs.

    ScratchLayout layout;
    ScratchPart zeroed;  ///< The parts that start as zeros.
    ScratchPart report;
    ScratchPart census;
    ScratchPart tickets;
    ScratchPart heads;
    ScratchPart histograms;
    ScratchPart survey;
    ScratchPart sample_table;
    ScratchPart digit_table;  ///< A word for each tile and digit: its status, or its count.
    ScratchPart owners;
    // The bytes of the large parts. Each is a lease of its own, since together they may pass the largest allocation.
    std::size_t spare_keys = 0;
    std::size_t spare_values = 0;
    std::size_t positions = 0;
    std::size_t gathered = 0;

    std::size_t scratch_bytes() const { return layout.bytes() + spare_keys + spare_values + positions + gathered; }

private:
    void choose_shapes(const DeviceInfo& info);
    void lay_out();
};

}  // namespace rondo::algorithm
