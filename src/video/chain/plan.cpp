#include "video/chain/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <optional>

#include "core/rounding.hpp"
#include "rondo/error.hpp"
#include "video/chain/colours.hpp"
#include "video/chain/job.hpp"
#include "video/chain/taps.hpp"

namespace rondo::video::fusion {

namespace {

using Samplings = std::array<Sampling, 2>;

std::int32_t to_word(std::size_t value) {
    return static_cast<std::int32_t>(value);
}

template <std::size_t Count>
std::array<float, Count> to_floats(const std::array<double, Count>& values) {
    std::array<float, Count> floats{};
    std::transform(values.begin(), values.end(), floats.begin(), [](double v) { return static_cast<float>(v); });
    return floats;
}

AffineJob to_job(const Affine& map) {
    AffineJob job{};
    std::transform(map.rows.begin(), map.rows.end(), job.begin(), to_floats<most_channels + 1>);
    return job;
}

/// The most source samples that a tile of `width` holds at a time, as filter.cl counts them.
std::size_t widest_span(const TapTable& across, std::size_t step, std::size_t width) {
    const bool is_one_block = across.taps <= tap_block;
    std::size_t widest = 0;
    for (std::size_t left = 0; left < across.first.size(); left += width) {
        const auto [low, high] =
            std::minmax(across.first[left], across.first[std::min(left + width, across.first.size()) - 1]);
        const std::size_t skipped = is_one_block ? static_cast<std::size_t>(low) * step % run_length : run_length - 1;
        widest = std::max(widest,
                          skipped + (static_cast<std::size_t>(high - low) + std::min(across.taps, tap_block)) * step);
    }
    return widest;
}

/// The taps across for runs.cl, which repeat: those of the first samples that are clear of an edge.
void set_repeating_taps(FilterJob& filter, const AxisPath& path, const Sampling& source, const Sampling& target) {
    std::size_t first_pixel = 0;
    for (const auto& step : path.steps) first_pixel += std::get<AxisCrop>(step).first;
    filter.first_pixel = to_word(first_pixel / source.step);
    filter.kept_pixels = to_word(source.count(path.size));

    const std::size_t up = std::max<std::size_t>(source.step / target.step, 1);
    const std::size_t down = std::max<std::size_t>(target.step / source.step, 1);
    const std::size_t reach = source.step == 1 ? down - 1 : down;
    const std::size_t lead = path.options.filter == ResizeFilter::nearest ? 0 : reach;
    const std::size_t taps = down + 2 * lead;
    TapTable table = tap_table(AxisPath(64, path.options.filter), source, target);
    for (std::size_t phase = 0; phase < up; ++phase) {
        const std::size_t sample = run_length + phase;
        const std::size_t start = static_cast<std::size_t>(table.first[sample]) + lead - sample / up * down;
        for (std::size_t tap = 0; tap < table.taps && start + tap < taps; ++tap) {
            filter.repeating_weights.at(phase * taps + start + tap) = table.weight(sample, tap);
        }
    }
}

/// The weights for blur.cl, from the middle outwards: those of a sample that is clear of both edges.
void set_bell(FilterJob& filter, const Blur& blur, const Sampling& sampling) {
    AxisPath path(128, ResizeFilter::nearest);
    path.steps.emplace_back(blur);
    TapTable table = tap_table(path, sampling, sampling);
    const std::size_t sample = table.first.size() / 2;
    const std::size_t middle = sample - static_cast<std::size_t>(table.first[sample]);
    for (std::size_t tap = middle; tap < table.taps; ++tap)
        filter.repeating_weights.at(tap - middle) = table.weight(sample, tap);
}

class PassPlanner {
public:
    PassPlanner(const Structure& structure, const Shape& shape, const FrameFormat& input)
        : structure_(structure),
          shape_(shape),
          input_(input),
          result_(format_after(structure.stages, input)),
          paths_(trace_axes(structure.stages, input, structure.chroma_filter)),
          sources_{Samplings{}, chroma_sampling(structure.source, input.colour.siting)},
          targets_{Samplings{}, chroma_sampling(structure.target, result_.colour.siting)} {}

    PassPlan plan(const Queue& queue, const ColourProgram& colours) {
        Job job;
        job.colour = to_job(colours.maps.front());
        job.fill = to_floats(colours.fill);
        if (colours.limits) {
            job.lowest = to_floats(colours.limits->front());
            job.highest = to_floats(colours.limits->back());
        }
        append(std::span(&job, 1));
        append_maps(colours);

        std::size_t tiles_across = 0;
        std::size_t tiles_down = 0;
        for (std::size_t grid = 0; grid < structure_.grid_count(); ++grid) {
            const GridJob& made = job.grids[grid] = make_grid(grid);
            tiles_across = std::max(tiles_across, divide_up(made.width, made.tile_width));
            tiles_down += static_cast<std::size_t>(made.tile_rows);
        }
        std::memcpy(words_.data(), &job, sizeof(job));

        const Buffer<std::int32_t> tables(queue.device(), words_.size());
        queue.write(words_, tables);
        return {result_, job, tables, tiles_across, tiles_down};
    }

private:
    template <class Contiguous>
    void append(const Contiguous& values) {
        const auto bytes = std::as_bytes(std::span(values));
        const std::size_t place = words_.size();
        words_.resize(place + bytes.size() / sizeof(std::int32_t));
        std::memcpy(&words_[place], bytes.data(), bytes.size());
    }

    AxisJob append_table(const TapTable& table) {
        if (structure_.method == Method::gather && table.taps > 2) {
            throw Unsupported(fmt::format("Chain: a filter for {} has {} taps, but its kernel reads 2; use antialias",
                                          to_string(input_), table.taps));
        }
        const std::size_t first_taps = words_.size();
        append(table.first);
        const std::size_t weights = divide_up(words_.size(), 4);
        words_.resize(4 * weights);
        append(table.weights);
        return {to_word(first_taps), to_word(weights), to_word(table.taps)};
    }

    void append_maps(const ColourProgram& colours) {
        const Stages stages = structure_.stages;
        std::size_t index = 0;
        for (std::size_t i = 0; i < stages.size(); ++i) {
            if (stages[i].as<Map>() == nullptr) continue;
            const FrameFormat seen = format_after(stages.first(i), input_);
            const Mapping rest = mapping_of(stages.subspan(i), seen);
            MapJob job{
                {}, {static_cast<float>(seen.width), static_cast<float>(seen.height)}, to_job(colours.maps[++index])};
            for (std::size_t grid = 0; grid < targets_.size(); ++grid) {
                const auto [x, y] = targets_[grid];
                const Point first{x.site + 0.5, y.site + 0.5};
                const Point origin = rest.to_input(first);
                const Point beside = rest.to_input({first.x + static_cast<double>(x.step), first.y});
                const Point below = rest.to_input({first.x, first.y + static_cast<double>(y.step)});
                job.position[grid] = {to_floats<3>({beside.x - origin.x, below.x - origin.x, origin.x}),
                                      to_floats<3>({beside.y - origin.y, below.y - origin.y, origin.y})};
            }
            append(std::span(&job, 1));
        }
    }

    GridJob make_grid(std::size_t grid) {
        const Sampling& x = targets_[grid][structure_.transposes ? 1 : 0];
        const Sampling& y = targets_[grid][structure_.transposes ? 0 : 1];
        GridJob job;
        job.width = to_word(x.count(paths_[0].size));
        job.height = to_word(y.count(paths_[1].size));
        job.tile_rows = to_word(divide_up(job.height, tile_rows));
        const AxisCrop columns = picture_samples(paths_[0], x);
        const AxisCrop rows = picture_samples(paths_[1], y);
        job.left = to_word(columns.first);
        job.right = to_word(columns.first + columns.count);
        job.top = to_word(rows.first);
        job.bottom = to_word(rows.first + rows.count);

        job.tile_width = widest_tile;
        if (structure_.method == Method::blur) {
            job.width *= to_word(structure_.step_of(grid));
            set_bell(job.filters[0], *structure_.stages.front().as<Blur>(), x);
            set_bell(job.filters[1], *structure_.stages.front().as<Blur>(), y);
        } else {
            add_filters(grid, x, y, job);
        }
        return job;
    }

    void add_filters(std::size_t grid, const Sampling& x, const Sampling& y, GridJob& job) {
        std::array<TapTable, 2> across;
        for (std::size_t plane = 0; plane < structure_.source.plane_count; ++plane) {
            const std::size_t index = structure_.filter_of(plane);
            FilterJob& filter = job.filters[index];
            if (!structure_.needs_plane(grid, plane) || filter.row_pixels != 0) continue;
            const Samplings& source = sources_[index];
            filter.row_pixels = to_word(source[0].count(input_.width));
            filter.down = append_table(tap_table(paths_[1], source[1], y));
            if (structure_.method != Method::runs) {
                across[index] = tap_table(paths_[0], source[0], x);
                filter.across = append_table(across[index]);
            } else {
                set_repeating_taps(filter, paths_[0], source[0], x);
            }
        }
        if (structure_.method != Method::runs) job.tile_width = to_word(best_tile_width(grid, job, across));
    }

    /// An estimate of the time for a grid, in loads of a run; nothing if such a tile does not fit local memory.
    std::optional<std::size_t> cost_of(std::size_t grid, const GridJob& job, const std::array<TapTable, 2>& across,
                                       std::size_t width) const {
        constexpr std::size_t overhead = 4;
        std::size_t tile_cost = overhead;
        for (std::size_t plane = 0; plane < structure_.source.plane_count; ++plane) {
            if (!structure_.needs_plane(grid, plane)) continue;
            if (structure_.method == Method::gather) {
                tile_cost += divide_up(width, shape_.lanes) * overhead;
                continue;
            }
            const std::size_t index = structure_.filter_of(plane);
            const std::size_t span = widest_span(across[index], structure_.step_of(plane), width);
            if (span > span_columns) return std::nullopt;
            tile_cost += divide_up(span, run_length * shape_.lanes) * (job.filters[index].down.taps + overhead);
        }
        return tile_cost * std::max(divide_up(job.width, width) * job.tile_rows, shape_.resident_groups);
    }

    std::size_t best_tile_width(std::size_t grid, const GridJob& job, const std::array<TapTable, 2>& across) const {
        const auto channels = static_cast<std::size_t>(std::max(std::popcount(structure_.needs[grid]), 1));
        const std::size_t widest = std::min(widest_tile, filtered_columns / channels);
        std::size_t best = 1;
        std::size_t least = std::numeric_limits<std::size_t>::max();
        for (std::size_t width = 1; width <= widest; width += width < run_length ? width : run_length) {
            if (const auto cost = cost_of(grid, job, across, width); cost && *cost <= least) {
                best = width;
                least = *cost;
            }
        }
        return best;
    }

    const Structure& structure_;
    const Shape& shape_;
    FrameFormat input_;
    FrameFormat result_;
    std::array<AxisPath, 2> paths_;
    /// Of luma and of chroma.
    std::array<Samplings, 2> sources_;
    std::array<Samplings, 2> targets_;
    std::vector<std::int32_t> words_;
};

}  // namespace

std::size_t Plan::table_bytes() const {
    std::size_t bytes = 0;
    for (const PassPlan& pass : passes) bytes += pass.tables.size_bytes();
    return bytes;
}

Plan make_plan(const Queue& queue, std::span<const Structure> structures, const Shape& shape,
               const FrameFormat& input) {
    Plan plan{input, {}};
    std::vector<Stages> passes;
    for (const Structure& structure : structures) {
        passes.push_back(structure.stages);
        plan.output = format_after(structure.stages, plan.output);
    }
    if (plan.output.empty()) return plan;

    const std::vector<ColourProgram> colours = colour_programs(passes, input);
    for (std::size_t i = 0; i < structures.size(); ++i) {
        const FrameFormat source = i == 0 ? input : plan.passes.back().result;
        plan.passes.push_back(PassPlanner(structures[i], shape, source).plan(queue, colours[i]));
    }
    return plan;
}

}  // namespace rondo::video::fusion
