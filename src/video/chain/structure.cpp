#include "video/chain/structure.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace rondo::video::fusion {

namespace {

constexpr unsigned chroma_components = 0b0110;
constexpr unsigned alpha_component = 1U << alpha_channel;

Terms terms_of(const PixelStep& step) {
    if (const auto* map = std::get_if<Affine>(&step.action)) return map->terms;
    if (const auto* compute = std::get_if<Compute>(&step.action)) return compute->terms;
    if (const auto* cover = std::get_if<Cover>(&step.action)) return cover->weighs ? own_and_alpha_terms : own_terms;
    return std::holds_alternative<Fill>(step.action) ? own_terms : all_terms;
}

/// Those of the source that a grid's own components are made of.
unsigned components_for(const Pass& pass, std::size_t grid) {
    unsigned needed = (1U << pass.target.channels()) - 1;
    if (pass.target.pixels.chroma_shift_x > 0) needed &= grid == 0 ? ~chroma_components : chroma_components;
    for (const PixelStep& step : std::views::reverse(pass.steps)) needed = inputs_for(terms_of(step), needed);
    needed &= (1U << pass.source.channels()) - 1;
    // A Sample learns from a layer how much of the picture it has found.
    return needed == 0 && pass.sample ? 1 : needed;
}

/// The pixels that a grid's sample covers along one of the source's axes.
std::size_t grid_step(const Pass& pass, std::size_t grid, std::size_t axis) {
    return pass.target.step(grid, pass.mapping.swaps_axes ? 1 - axis : axis);
}

Layer layer_for(const Pass& pass, std::size_t grid, std::size_t index) {
    Layer layer{grid, index, components_for(pass, grid)};
    const unsigned subsampled = pass.source.pixels.chroma_shift_x > 0 ? chroma_components : 0;
    layer.components &= layer.kind() == 0 ? ~subsampled : subsampled;
    layer.is_smoothed = pass.smooth && index < 2;
    for (const std::size_t axis : {0, 1}) {
        const bool is_one_grid = pass.source.step(layer.kind(), axis) == 1 && grid_step(pass, grid, axis) == 1;
        layer.takes_one_tap[axis] = pass.sample ? pass.sample->filter.shape == Shape::nearest
                                                : pass.filter.shape == Shape::nearest || (is_one_grid && !pass.scales);
    }
    const bool mixes = layer.is_smoothed || !layer.takes_one_tap[0] || !layer.takes_one_tap[1];
    layer.is_weighed = pass.weighs && mixes && (layer.components & ~alpha_component) != 0;
    if (layer.is_weighed) layer.components |= alpha_component;
    return layer;
}

bool is_short_blur(const Pass& pass) {
    constexpr std::size_t longest_radius = 6;
    const PixelInfo& pixels = pass.source.pixels;
    const bool has_only_own_samples =
        pixels.components[0].step == (pixels.plane_count == 1 ? pixels.component_count : 1);
    const bool stays_in_place = !pass.has_window && !pass.mapping.swaps_axes && pass.mapping.scale == Point{1, 1};
    if (!pass.smooth || pass.smooth->radius > longest_radius || !stays_in_place || pass.steps.size() > 1) return false;
    return pass.keeps_coding && has_only_own_samples && !pixels.has_alpha();
}

bool takes_two_taps(const Pass& pass, const Layer& layer, std::size_t axis) {
    if (layer.takes_one_tap[axis]) return true;
    if (pass.filter.shape != Shape::triangle || pass.filter.edges != ResizeEdges::repeated) return false;
    return pass.scales ? !pass.filter.widens
                       : grid_step(pass, layer.grid, axis) <= pass.source.step(layer.kind(), axis);
}

Method method_for(const Pass& pass, const std::vector<Layer>& layers, const Tuning& tuning) {
    if (pass.sample) return Method::sample;
    if (pass.smooth || pass.has_second_source) return is_short_blur(pass) ? Method::blur : Method::filter;

    const bool has_chroma = pass.source.pixels.chroma_shift_x + pass.target.pixels.chroma_shift_x > 0;
    const bool has_repeating_weights = !has_chroma || pass.filter.shape == Shape::triangle ||
                                       (pass.filter.shape == Shape::nearest && !pass.has_window);
    if (!pass.scales && !pass.mapping.swaps_axes && pass.mapping.scale.x > 0 && has_repeating_weights)
        return Method::runs;

    const bool gathers = std::ranges::all_of(
        layers, [&](const Layer& layer) { return takes_two_taps(pass, layer, 0) && takes_two_taps(pass, layer, 1); });
    // For a lone work-item it pays where the picture shrinks, as one for a network mostly does.
    const bool is_plain = pass.scales && pass.filter.shape == Shape::triangle && !pass.mapping.swaps_axes &&
                          !pass.weighs && !pass.target.pixels.has_integers();
    return gathers && (tuning.lanes > 1 || is_plain) && pass.source.pixels.model != ColourModel::bayer ? Method::gather
                                                                                                       : Method::filter;
}

const SampleTiles& tiles_for(const Sample& sample, const Tuning& tuning) {
    if (std::holds_alternative<RegionFit>(sample.map)) return tuning.samples[sample.filter.is_ever_wide() ? 1 : 0];
    return tuning.samples[std::holds_alternative<Coordinates>(sample.map) ? 3 : 2];
}

}  // namespace

std::size_t Layer::channels() const {
    return static_cast<std::size_t>(std::popcount(components));
}

Structure::Structure(const Pass& pass, const Tuning& chosen)
    : tuning(chosen), grid_count(pass.target.pixels.chroma_shift_x > 0 ? 2 : 1), lines(chosen.lines) {
    for (std::size_t grid = 0; grid < grid_count; ++grid) {
        for (std::size_t index = 0; index < (pass.has_second_source ? most_layers : 2); ++index) {
            if (const Layer layer = layer_for(pass, grid, index); layer.components != 0) layers.push_back(layer);
        }
    }
    method = method_for(pass, layers, tuning);
    if (method == Method::runs) {
        // Small groups start and end at different times, so that some compute while others wait for memory.
        lines = std::min<std::size_t>(lines, 4);
        tile_width = tuning.run_tile_width;
        tile_height = tuning.run_tile_height;
    } else if (method == Method::blur) {
        lines = 1;
        tile_width = 256;
        tile_height = 8;
    } else if (method == Method::gather && tuning.lanes == 1) {
        tile_width = 1024;
        tile_height = 32;
    } else if (method == Method::gather) {
        // A line of lanes stores whole sectors of memory, and as few pixels as that takes.
        run_length = pass.mapping.swaps_axes ? 8 : 4 / pass.target.pixels.sample_bytes;
        const std::size_t items_across = pass.mapping.swaps_axes ? 4 : tuning.lanes;
        tile_width = items_across * run_length;
        tile_height = tuning.group_size() / items_across;
    } else if (method == Method::sample) {
        const SampleTiles& tiles = tiles_for(pass.sample.value(), tuning);
        lines = std::min(lines, tiles.lines);
        run_length = tiles.run_length;
        tile_width = tiles.runs_across * run_length;
        tile_height = tiles.height;
    } else if (tuning.lanes > 1) {
        if (pass.target.pixels.sample_bytes == 4 && !pass.mapping.swaps_axes) run_length = 4;
        // With one layer a tile is wide even in half the room, and a smaller group has fewer work-items that wait at
        // its barriers.
        if (layers.size() == grid_count) {
            lines = std::max<std::size_t>(lines / 2, 1);
            tuning.filtered_columns /= 2;
            tuning.busy_groups *= 3;
        }
    }
    lines_for_long_filters = method == Method::filter ? tuning.lines : lines;
}

}  // namespace rondo::video::fusion
