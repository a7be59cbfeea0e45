#include "video/chain/tiling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/rounding.hpp"

namespace rondo::video::fusion {

namespace {

constexpr std::size_t band_lines = 8;

/// Short blocks spread the few, long sums of a picture that shrinks far over a group. Long ones keep the rounding error
/// of the longest filters under half a code value at 16 bits.
std::size_t block_across(const AxisJob& across) {
    return across.stride() >= 32 && across.all_taps() <= 1024 ? 16 : 96;
}

/// The same for the sums down.
int part_shift_for(const AxisJob& down) {
    return std::min(static_cast<int>(std::bit_width(static_cast<std::size_t>(down.stride()) / 16)), 3);
}

/// The room that a layer has in local memory.
class LayerRoom {
public:
    LayerRoom(const Layer& layer, const AxisJob& across, const Tuning& tuning)
        : across_(across), channels_(layer.channels()), table_weights_(tuning.table_weights) {
        // A span starts on a whole run.
        const std::size_t run = tuning.lanes > 1 ? down_run(channels_) : 16;
        span_ = (tuning.lanes > 1 ? 32 * run : tuning.span_columns / channels_ / run * run) - (run - 1);
    }

    /// The taps across that a tile of this width can hold at a time.
    std::size_t taps_for(std::size_t width) const {
        const auto spread = static_cast<std::size_t>(std::ceil(static_cast<double>(width - 1) * across_.stride()));
        const std::size_t block = block_across(across_);
        const std::size_t most = table_weights_ != 0
                                     ? table_weights_ / round_up(width, 8)
                                     : block * std::max<std::size_t>(most_block_sums / (width * channels_), 1);
        return std::min(span_ - std::min(spread, span_), most);
    }

    /// How often such a tile is summed down; 0 if it does not fit.
    std::size_t chunks_for(std::size_t width) const {
        const std::size_t fit = taps_for(width);
        if (across_.all_taps() <= fit) return 1;
        const std::size_t chunk = fit / block_across(across_) * block_across(across_);
        return chunk == 0 ? 0 : 1 + divide_up(across_.all_taps() - fit, chunk);
    }

private:
    const AxisJob& across_;
    std::size_t channels_;
    std::size_t table_weights_;
    std::size_t span_;
};

/// The one that makes the most columns for each sum down.
std::size_t best_width(std::span<const LayerRoom> rooms, std::size_t widest) {
    std::size_t best = 1;
    double most = 0;
    for (std::size_t width = 1; width <= widest; width += width < 8 ? width : 8) {
        std::size_t chunks = 0;
        for (const LayerRoom& room : rooms) {
            if (room.chunks_for(width) == 0) return best;
            chunks += room.chunks_for(width);
        }
        const double columns = static_cast<double>(width) / static_cast<double>(std::max<std::size_t>(chunks, 1));
        if (columns <= most) continue;
        best = width;
        most = columns;
    }
    return best;
}

}  // namespace

void choose_tiles(GridJob& grid, std::span<const Layer> layers, std::span<FilterJob> filters, const Tuning& tuning,
                  std::size_t compute_units) {
    std::vector<LayerRoom> rooms;
    std::size_t channels = 0;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        rooms.emplace_back(layers[i], filters[i].across, tuning);
        channels += layers[i].channels();
        grid.part_shift = std::max(grid.part_shift, part_shift_for(filters[i].down));
    }
    const auto columns = static_cast<std::size_t>(grid.width);
    const auto rows = static_cast<std::size_t>(grid.height);
    const std::size_t room = tuning.filtered_columns / std::max<std::size_t>(channels, 1) / 8 * 8;
    std::size_t width = best_width(rooms, std::min(room, tuning.lanes > 1 ? tuning.group_size() : room));
    const std::size_t band_rows = band_lines >> grid.part_shift;
    std::size_t height = band_rows * tuning.tile_bands;

    const auto is_idle = [&] {
        return divide_up(columns, width) * divide_up(rows, height) < tuning.busy_groups * compute_units;
    };
    while (is_idle() && height > band_rows) height /= 2;
    while (is_idle() && tuning.lanes > 1 && width > 8) width = round_up(width / 2, 8);
    // Tiles of one width leave no sliver at the end of a row.
    if (width > 8) width = round_up(divide_up(columns, divide_up(columns, width)), 8);

    grid.tile_width = static_cast<std::int32_t>(width);
    grid.tile_height = static_cast<std::int32_t>(height);
    for (std::size_t i = 0; i < layers.size(); ++i) {
        AxisJob& across = filters[i].across;
        across.block = static_cast<std::int16_t>(block_across(across));
        across.fit = static_cast<std::int16_t>(rooms[i].taps_for(width));
        across.chunk = static_cast<std::int16_t>(across.fit / across.block * across.block);
    }
}

}  // namespace rondo::video::fusion
