#include "video/chain/emitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <set>
#include <string>

#include "algorithm/preamble.hpp"
#include "common/rounding.hpp"
#include "library/cache_key.hpp"
#include "library/kernel_files.hpp"
#include "rondo/error.hpp"
#include "rondo/library/tables.hpp"
#include "rondo/vec.hpp"
#include "video/chain/job.hpp"
#include "video/chain/tiling.hpp"
#include "video/pixel_arguments.hpp"

namespace rondo::video::fusion {

namespace {

enum class Filters : bool { short_ones, any_length };

using Constants = std::vector<library::Constant>;

void add_surfaces(Constants& constants, const PixelInfo& source, const PixelInfo& target) {
    constants.insert(constants.end(), {
                                          {"SAMPLE_BYTES", source.sample_bytes},
                                          {"IN_FLOATS", !source.has_integers()},
                                          {"IN_SHIFT", source.shift},
                                          {"IN_COMPONENTS", source.component_count},
                                          {"IN_PLANES", digits_of(source, &Component::plane)},
                                          {"IN_OFFSETS", digits_of(source, &Component::offset)},
                                          {"IN_STEPS", digits_of(source, &Component::step)},
                                          {"IN_SHIFT_X", source.chroma_shift_x},
                                          {"IN_SHIFT_Y", source.chroma_shift_y},
                                          {"IS_MOSAIC", source.model == ColourModel::bayer},
                                          {"RED_COLUMN", source.red_site[0]},
                                          {"RED_ROW", source.red_site[1]},
                                          {"SOURCE_COUNT", source.plane_count},
                                          {"OUT_BYTES", target.sample_bytes},
                                          {"OUT_FLOATS", !target.has_integers()},
                                          {"OUT_BITS", target.bits},
                                          {"OUT_SHIFT", target.shift},
                                          {"OUT_COMPONENTS", target.component_count},
                                          {"OUT_PLANES", digits_of(target, &Component::plane)},
                                          {"OUT_OFFSETS", digits_of(target, &Component::offset)},
                                          {"OUT_STEPS", digits_of(target, &Component::step)},
                                          {"OUT_SHIFT_X", target.chroma_shift_x},
                                          {"OUT_SHIFT_Y", target.chroma_shift_y},
                                          {"TARGET_COUNT", target.plane_count},
                                      });
}

void add_layers(Constants& constants, const Structure& structure) {
    const auto bits_of = [&](auto has_bit) {
        unsigned bits = 0;
        for (const Layer& layer : structure.layers)
            bits |= (has_bit(layer) ? 1U : 0U) << (most_layers * layer.grid + layer.index);
        return bits;
    };
    unsigned components = 0;
    for (const Layer& layer : structure.layers) {
        components |= layer.components << 4 * (most_layers * layer.grid + layer.index);
    }
    const unsigned used = bits_of([](const Layer&) { return true; });
    // The filter method reads the number of taps from its Job.
    const bool knows_taps = structure.method != Method::filter;
    constants.insert(
        constants.end(),
        {
            {"LAYER_COMPONENTS", components},
            {"USED_LAYERS", used},
            {"WEIGHED_LAYERS", bits_of([](const Layer& layer) { return layer.is_weighed; })},
            {"ONE_TAP_ACROSS", bits_of([&](const Layer& layer) { return knows_taps && layer.takes_one_tap[0]; })},
            {"ONE_TAP_DOWN", bits_of([&](const Layer& layer) { return knows_taps && layer.takes_one_tap[1]; })},
            {"MOST_GRID_LAYERS", std::max(std::popcount(used & 15), std::popcount(used >> most_layers))},
            {"FILTER_COUNT", filter_count(structure)},
        });
}

void add_method(Constants& constants, const Pass& pass, const Structure& structure, Filters filters) {
    const Tuning& tuning = structure.tuning;
    const bool is_mosaic = pass.source.pixels.model == ColourModel::bayer;
    const std::size_t rows_in_flight = std::max<std::size_t>(
        tuning.bytes_in_flight[filters == Filters::any_length ? 1 : 0] / 16 / pass.source.pixels.sample_bytes, 1);
    const auto is_fill = [](const PixelStep& step) { return std::holds_alternative<Fill>(step.action); };
    constants.insert(constants.end(),
                     {
                         {"METHOD", static_cast<int>(structure.method)},
                         {"LONG_FILTERS", filters == Filters::any_length},
                         {"HAS_WINDOW", structure.method == Method::runs && pass.has_window},
                         {"TRANSPOSES", pass.mapping.swaps_axes},
                         {"BLURS", pass.smooth.has_value()},
                         {"RADIUS", structure.method == Method::blur ? pass.smooth->radius : 0},
                         {"FILLS", std::ranges::any_of(pass.steps, is_fill)},
                         {"USUAL_SHAPE", structure.filters_in_groups() ? static_cast<int>(pass.filter.shape) : 0},
                         {"LANES", tuning.lanes},
                         {"LINES", structure.group_size(filters == Filters::any_length) / tuning.lanes},
                         {"MOVES_WORDS", tuning.lanes > 1},
                         {"RUN_LENGTH", structure.run_length},
                         {"TILE_WIDTH", structure.tile_width},
                         {"TILE_HEIGHT", structure.tile_height},
                         {"FILTERED_COLUMNS", tuning.filtered_columns},
                         {"SPAN_COLUMNS", tuning.span_columns},
                         {"TABLE_WEIGHTS", tuning.table_weights},
                         {"ROWS_IN_FLIGHT", is_mosaic ? 1 : rows_in_flight},
                         {"DOWN_BLOCK", down_block},
                         {"MOST_BLOCK_SUMS", most_block_sums},
                     });
}

/// The values are those of kernels/video/chain/sample_view.cl.
void add_sample(Constants& constants, const Pass& pass) {
    const Sample& sample = pass.sample.value();
    const auto* fit = std::get_if<RegionFit>(&sample.map);
    const auto* coordinates = std::get_if<Coordinates>(&sample.map);
    const std::size_t map =
        fit != nullptr ? static_cast<std::size_t>(fit->kind)
                       : 2 + sample.map.index() + (coordinates != nullptr && coordinates->are_relative ? 1 : 0);
    constexpr std::array borders_of_edges{Border::mirrored, Border::repeated, Border::repeated};
    const Border border =
        fit != nullptr ? borders_of_edges.at(static_cast<std::size_t>(sample.filter.edges)) : sample.border;
    constants.insert(constants.end(), {
                                          {"MAP", map},
                                          {"SOURCE_SWAPS", pass.sample_swaps_axes},
                                          {"SHAPE", static_cast<int>(sample.filter.shape)},
                                          {"WIDENS", sample.filter.is_ever_wide()},
                                          {"BORDER", static_cast<int>(border)},
                                          {"IGNORES_BORDER", sample.filter.edges == ResizeEdges::ignored},
                                          {"TAKES_REGION", sample.region_moves.has_value()},
                                          {"READS_AROUND", sample.reads_around},
                                      });
}

/// A macro that calls its argument for each index with a bit in `bits`, or for each below `count`.
std::string list_macro(std::string_view name, std::size_t count, unsigned bits = ~0U) {
    std::string text = fmt::format("#define {}(M)", name);
    for (std::size_t i = 0; i < count; ++i) {
        if (i >= most_layers || (bits >> i & 1) != 0) text += fmt::format(" M({})", i);
    }
    return text + '\n';
}

/// The calls of a pass's steps, and what they need.
class StepCalls {
public:
    explicit StepCalls(const Pass& pass) : table_count_(table_of_sample(pass) ? 1 : 0) {
        for (const PixelStep& step : pass.steps) {
            std::visit(*this, step.action);
            if (first_number_ == 0 && pass.has_second_source) {
                calls_ += fmt::format(" M(apply_affine(run->second, numbers, {}, FIRST_AFFINE_SCALE))",
                                      std::get<Affine>(step.action).terms);
            }
            first_number_ += number_count(step);
        }
    }

    void operator()(const Affine& map) {
        calls_ += fmt::format(" M(apply_affine(run->x, numbers + {}, {}, {}))", first_number_, map.terms,
                              first_number_ == 0 ? "FIRST_AFFINE_SCALE" : "1.0f");
    }

    void operator()(const Fill&) { calls_ += fmt::format(" M(fill_outside(run, numbers + {}))", first_number_); }

    void operator()(const Cover& cover) {
        calls_ += fmt::format(" M(cover(run, numbers + {}, {}))", first_number_, cover.weighs);
    }

    void operator()(const Compute& step) {
        files_.insert(step.file);
        const std::string table = step.table || step.inset ? fmt::format(", frames->tables[{}]", table_count_++) : "";
        calls_ += fmt::format(" M({}(run, numbers + {}{}))", step.function, first_number_, table);
    }

    void operator()(const Operator& step) {
        const detail::ElementType* const pixel = &detail::element_type<Vec<float, 4>>;
        const detail::ElementType* const pair = &detail::element_type<Vec<float, 2>>;
        const std::string& name = names_.emplace_back(fmt::format("map_{}", operators_.size()));
        operators_.push_back({name, step.op, pixel, {{"x", pixel}, {"position", pair}, {"frame_size", pair}}});
        calls_ += fmt::format(" M(APPLY_OPERATOR({}, run, numbers + {}, frames->context))", name, first_number_);
    }

    std::string macros() const {
        return fmt::format("#define EACH_STEP(M){}\n#define TABLE_COUNT {}\n{}", calls_, table_count_,
                           list_macro("EACH_TABLE", table_count_));
    }

    std::string includes() const {
        std::string text;
        for (const std::string_view file : files_) text += fmt::format("#include \"video/stages/{}\"\n", file);
        return text;
    }

    const std::vector<algorithm::Function>& operators() const { return operators_; }

    /// With the hidden arguments of every launch.
    std::size_t argument_bytes() const {
        constexpr std::size_t range_bytes = 144;
        std::size_t bytes = range_bytes + table_count_ * buffer_bytes;
        for (const algorithm::Function& function : operators_) {
            for (const detail::OpParameter& parameter : detail::parameters_of(*function.op)) {
                const DataType& type = parameter.type->data;
                bytes =
                    parameter.table ? round_up(bytes, 8) + buffer_bytes : round_up(bytes, type.alignment) + type.size;
            }
        }
        return bytes;
    }

    static constexpr std::size_t buffer_bytes = 16;  ///< A pointer and its offset.

private:
    std::string calls_;
    std::set<std::string_view> files_;
    std::deque<std::string> names_;
    std::vector<algorithm::Function> operators_;
    std::size_t first_number_ = 0;
    std::size_t table_count_;
};

/// A Job too large to be an argument goes in a buffer, as a batch's do. There are never fewer slots than one frame
/// needs.
std::size_t slots_for(const Pass& pass, const Structure& structure, const StepCalls& calls, Launch launch) {
    const Tuning& tuning = structure.tuning;
    const std::size_t planes = pass.source.pixels.plane_count + pass.target.pixels.plane_count;
    const std::size_t room = tuning.argument_bytes - std::min(calls.argument_bytes(), tuning.argument_bytes);
    const std::size_t layout_bytes = (tuning.shares_pointers ? 4 : 2) * sizeof(Vec<std::uint64_t, max_planes>);
    const std::size_t own_bytes =
        round_up(job_bytes(pass, structure), 32) + layout_bytes + planes * StepCalls::buffer_bytes;
    if (launch == Launch::one_frame && own_bytes <= room) return 0;
    // The entries; for regions also those, their count, and four numbers.
    const std::size_t others = takes_regions(launch) ? 4 : 1;
    const std::size_t few = few_frames * pass.source.pixels.plane_count + 1;
    const std::size_t most = std::max(launch == Launch::regions_of_few_frames ? few : tuning.slots, planes);
    return std::clamp(room / StepCalls::buffer_bytes, planes + others, most + others) - others;
}

/// The tunings are made for the 32 KiB of OpenCL's full profile.
bool lacks_local_memory(const Device& device) {
    return device.info().local_memory < std::size_t{32} * 1024;
}

/// Its kernel may still be compiling.
Program program_for(const Device& device, const Pass& pass, const Structure& structure, const StepCalls& calls,
                    std::size_t slots, Launch launch, Filters filters) {
    Constants constants{{"BATCH", slots != 0},
                        {"REGIONS", takes_regions(launch)},
                        {"SHARES_POINTERS", slots == 0 && structure.tuning.shares_pointers},
                        {"LACKS_LOCAL_MEMORY", lacks_local_memory(device)},
                        {"STEP_COUNT", pass.steps.size()},
                        {"NUMBER_COUNT", number_count(pass)}};
    add_surfaces(constants, pass.source.pixels, pass.target.pixels);
    add_layers(constants, structure);
    add_method(constants, pass, structure, filters);
    if (pass.sample) add_sample(constants, pass);

    const algorithm::Preamble operators("Chain::map", {}, calls.operators());
    operators.check_support(device.info());
    unsigned layers = 0;
    for (const Layer& layer : structure.layers) layers |= 1U << layer.index;
    // With no contraction, sums and products round alike on every device.
    const std::string preamble = "#pragma OPENCL FP_CONTRACT OFF\n" + operators.source() + calls.macros() +
                                 list_macro("EACH_LAYER", most_layers, layers) +
                                 list_macro("EACH_SOURCE", pass.source.pixels.plane_count) +
                                 list_macro("EACH_TARGET", pass.target.pixels.plane_count);

    constexpr std::string_view file = "video/chain/chain.cl";
    library::CacheKey key;
    key.add(file);
    for (const library::Constant& constant : constants) key.add(constant.value);
    key.add(static_cast<std::int64_t>(slots));
    key.add(preamble);
    for (const auto& [name, text] : operators.options().headers) key.add(text);

    const auto build = [&] {
        BuildOptions options = operators.options();
        options.headers["stage_files.cl"] = calls.includes();
        return library::build_file(device, file, constants, preamble + list_macro("EACH_SLOT", slots), options);
    };
    return Program::cached(device, key.text(), std::cref(build));
}

/// The usual kernel and the one for long filters, compiled side by side.
std::pair<Kernel, Kernel> kernels_for(const Device& device, const Pass& pass, const Structure& structure,
                                      const StepCalls& calls, std::size_t slots, Launch launch) try {
    const auto program = [&](Filters filters) {
        return program_for(device, pass, structure, calls, slots, launch, filters);
    };
    const Program general = program(Filters::any_length);
    const Program usual = structure.filters_in_groups() ? program(Filters::short_ones) : general;
    if (slots != 0) library::Tables::prepare(device);
    return {usual.kernel("run_chain"), general.kernel("run_chain")};
} catch (const CompileError&) {
    algorithm::Preamble("Chain::map", {}, calls.operators()).blame(device);
    throw;
}

}  // namespace

PassKernel emit_kernel(const Device& device, const Pass& pass, Tuning tuning, Launch launch) {
    const StepCalls calls(pass);
    if (lacks_local_memory(device) && Structure(pass, tuning).filters_in_groups()) tuning = tuning.within(1);
    while (true) {
        Structure structure(pass, tuning);
        const std::size_t slots = slots_for(pass, structure, calls, launch);
        // A batch's kernel needs more registers, which small groups share out better.
        if (slots != 0 && structure.filters_in_groups()) structure.lines = std::min<std::size_t>(structure.lines, 4);
        const auto [usual, general] = kernels_for(device, pass, structure, calls, slots, launch);
        if (structure.group_size(true) <= general.max_group_size() &&
            structure.group_size(false) <= usual.max_group_size())
            return {usual, general, std::move(structure), slots};
        tuning = tuning.within(std::min(general.max_group_size(), usual.max_group_size()));
    }
}

}  // namespace rondo::video::fusion
