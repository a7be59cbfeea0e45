#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <string>

#include "algorithm/preamble.hpp"
#include "core/rounding.hpp"
#include "library/cache_key.hpp"
#include "library/kernel_files.hpp"
#include "rondo/error.hpp"
#include "rondo/vec.hpp"
#include "video/chain/job.hpp"
#include "video/chain/structure.hpp"

namespace rondo::video::fusion {

namespace {

std::vector<library::Constant> kernel_constants(const Structure& structure, const Shape& shape, Launch launch) {
    const PixelInfo& source = structure.source;
    const PixelInfo& target = structure.target;
    return {
        {"BATCH", launch == Launch::batch},
        {"LANES", shape.lanes},
        {"LINES", structure.lines(shape)},
        {"WORDS", shape.moves_words},
        {"TILE_ROWS", tile_rows},
        {"WIDEST_TILE", widest_tile},
        {"SPAN", structure.method == Method::filter ? span_columns : 0},
        {"FILTERED_COLUMNS", filtered_columns},
        {"TAP_BLOCK", tap_block},
        {"FLOAT_INPUT", structure.has_float_input},
        {"IN_TYPE", static_cast<int>(source.sample)},
        {"IN_SHIFT", source.shift},
        {"IN_PLANES", source.plane_count},
        {"IN_CHANNELS", source.component_count},
        {"IN_SHIFT_X", source.chroma_shift_x},
        {"IN_SHIFT_Y", source.chroma_shift_y},
        {"OUT_TYPE", static_cast<int>(target.sample)},
        {"OUT_BITS", target.bits},
        {"OUT_SHIFT", target.shift},
        {"OUT_PLANES", target.plane_count},
        {"OUT_CHANNELS", target.component_count},
        {"OUT_SHIFT_X", target.chroma_shift_x},
        {"OUT_SHIFT_Y", target.chroma_shift_y},
        {"METHOD", static_cast<int>(structure.method)},
        {"RADIUS", structure.blur_radius},
        {"NEAREST_CHROMA", structure.method == Method::runs && structure.chroma_filter == ResizeFilter::nearest},
        {"TRANSPOSES", structure.transposes},
        {"HAS_BARS", structure.has_bars},
        {"CLIPS", structure.clips},
        {"COLOUR_TERMS", structure.terms.front()},
        {"FIRST_GRID_NEEDS", structure.needs[0]},
        {"SECOND_GRID_NEEDS", structure.needs[1]},
    };
}

algorithm::Preamble operators_of(Stages stages) {
    const detail::ElementType* const pixel = &detail::element_type<Vec<float, 4>>;
    const detail::ElementType* const pair = &detail::element_type<Vec<float, 2>>;
    std::deque<std::string> names;
    std::vector<algorithm::Function> functions;
    for (const Stage& stage : stages) {
        if (const auto* map = stage.as<Map>()) {
            const std::string& name = names.emplace_back(fmt::format("map_{}", functions.size()));
            functions.push_back({name, &map->op, pixel, {{"x", pixel}, {"position", pair}, {"frame_size", pair}}});
        }
    }
    return {"Chain::map", {}, functions};
}

std::string list_macros(const Structure& structure, std::size_t slots) {
    std::string text = "#define EACH_MAP(M)";
    for (std::size_t i = 1; i < structure.terms.size(); ++i)
        text += fmt::format(" M({}, {})", i - 1, structure.terms[i]);
    text += "\n#define EACH_SLOT(M)";
    for (std::size_t i = 0; i < slots; ++i) text += fmt::format(" M({})", i);
    return text + '\n';
}

/// The slots that fit beside the operators' parameters, but no fewer than one frame may need.
std::size_t slots_beside_parameters(const Structure& structure, const Shape& shape) {
    constexpr std::size_t buffer_bytes = 16;  // A pointer and its offset.
    constexpr std::size_t range_bytes = 144;  // What every launch is told of its range.
    std::size_t bytes = range_bytes + buffer_bytes;
    for (const Stage& stage : structure.stages) {
        const auto* map = stage.as<Map>();
        if (map == nullptr) continue;
        for (const detail::OpParameter& parameter : detail::parameters_of(map->op)) {
            const DataType& type = parameter.type->data;
            bytes = parameter.table ? round_up(bytes, 8) + buffer_bytes : round_up(bytes, type.alignment) + type.size;
        }
    }
    const std::size_t room = shape.argument_bytes - std::min(bytes, shape.argument_bytes);
    return std::clamp(room / buffer_bytes, 1 + 2 * kernel_planes, shape.slots);
}

Kernel kernel_of_shape(const Device& device, const Structure& structure, const Shape& shape, Launch launch) {
    const algorithm::Preamble operators = operators_of(structure.stages);
    operators.check_support(device.info());
    // With no contraction, an operator's sums and products round alike on every device.
    const std::string preamble = "#pragma OPENCL FP_CONTRACT OFF\n" + operators.source() +
                                 list_macros(structure, launch == Launch::batch ? shape.slots : 0);
    const std::vector<library::Constant> constants = kernel_constants(structure, shape, launch);

    constexpr std::string_view file = "video/chain/chain.cl";
    library::CacheKey key;
    key.add(file);
    for (const library::Constant& constant : constants) key.add(constant.value);
    key.add(preamble);
    for (const auto& [name, text] : operators.options().headers) key.add(text);

    const auto build = [&] {
        try {
            return library::build_file(device, file, constants, preamble, operators.options());
        } catch (const CompileError&) {
            operators.blame(device);
            throw;
        }
    };
    return Program::cached(device, key.text(), build).kernel("run_chain");
}

}  // namespace

ShapedKernel build_kernel(const Device& device, const Structure& structure, Shape shape, Launch launch) {
    shape.slots = slots_beside_parameters(structure, shape);
    while (true) {
        const Kernel kernel = kernel_of_shape(device, structure, shape, launch);
        if (shape.lanes * structure.lines(shape) <= kernel.max_group_size()) return {kernel, shape};
        shape = shape.within(kernel.max_group_size());
    }
}

}  // namespace rondo::video::fusion
