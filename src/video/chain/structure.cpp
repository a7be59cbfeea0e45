#include "video/chain/structure.hpp"

#include <algorithm>

#include "video/chain/colours.hpp"
#include "video/chain/geometry.hpp"

namespace rondo::video::fusion {

namespace {

/// Notes what the stages are.
void read_stages(Structure& structure) {
    const ResizeFilter chroma_filter = structure.chroma_filter;
    const bool has_chroma = structure.source.chroma_shift_x + structure.target.chroma_shift_x > 0;
    bool filters = has_chroma && chroma_filter != ResizeFilter::nearest && chroma_filter != ResizeFilter::bilinear;
    bool is_mapped = false;
    bool is_blurred = false;
    bool gathers = false;
    for (const Stage& stage : structure.stages) {
        if (const auto* crop = stage.as<Crop>()) {
            filters = filters || is_mapped || crop->part.x % (1U << structure.source.chroma_shift_x) != 0;
        } else if (const auto* flip = stage.as<Flip>()) {
            filters = filters || flip->axis == 0;
        } else if (const auto* resize = stage.as<Resize>()) {
            filters = true;
            structure.has_bars = resize->bars.has_value();
            gathers = has_two_taps(resize->options);
        } else if (stage.as<Transpose>() != nullptr) {
            filters = true;
            structure.transposes = !structure.transposes;
        } else if (stage.as<Blur>() != nullptr) {
            filters = true;
            is_blurred = true;
        } else if (const auto* map = stage.as<Map>()) {
            is_mapped = true;
            structure.parameter_count += detail::parameters_of(map->op).size();
        }
    }
    if (filters) structure.method = gathers && !is_blurred ? Method::gather : Method::filter;
}

void prefer_short_blur(Structure& structure) {
    constexpr std::size_t longest_radius = 6;
    const Blur* const blur = structure.stages.size() == 1 ? structure.stages.front().as<Blur>() : nullptr;
    if (blur == nullptr || blur->radius > longest_radius) return;
    structure.method = Method::blur;
    structure.blur_radius = blur->radius;
}

unsigned channels_needed(const Structure& structure, std::size_t grid) {
    const bool needs_every_row = structure.grid_count() == 1 || structure.terms.size() > 1;
    unsigned needed = 0;
    for (std::size_t row = 0; row < most_channels; ++row) {
        if (needs_every_row || (row == 0) == (grid == 0)) needed |= structure.terms.front() >> most_channels * row;
    }
    return needed & ((1U << most_channels) - 1);
}

}  // namespace

Shape Shape::of(const DeviceInfo& info) {
    const bool is_nvidia = info.nvidia_architecture != 0;
    const std::size_t slots = is_nvidia ? 128 : 48;
    const std::size_t argument_bytes = is_nvidia ? 4096 : 1024;  // OpenCL guarantees the latter.
    const std::size_t most = info.type == DeviceType::cpu ? 1 : std::min(info.max_group_size, info.max_group_extent[0]);
    Shape shape = Shape{32, 8, true, slots, argument_bytes, info.compute_units}.within(most);
    if (shape.lanes > 1) shape.resident_groups *= 6;
    return shape;
}

Shape Shape::within(std::size_t group_size) const {
    Shape smaller = *this;
    if (lanes * lines > group_size) smaller.lines = 1;
    if (lanes > group_size) {
        smaller.lanes = 1;
        smaller.moves_words = false;
    }
    return smaller;
}

std::vector<Structure> structures_of(std::span<const Stages> passes, PixelFormat input, ResizeFilter chroma_filter) {
    std::vector<Structure> structures;
    const SampleType sample = pixel_info(input).sample;
    FrameFormat format{input};
    for (const Stages& pass : passes) {
        format = colour_after(pass, format);
        Structure structure;
        structure.stages = pass;
        structure.chroma_filter = chroma_filter;
        structure.has_float_input = sample == SampleType::float16 || sample == SampleType::float32;
        structure.source = structures.empty() ? pixel_info(input) : structures.back().target;
        structure.target = &pass == &passes.back() ? pixel_info(format.pixels) : intermediate_pixels(format.pixels);
        if (!structures.empty()) {
            structure.first_parameter = structures.back().first_parameter + structures.back().parameter_count;
        }
        read_stages(structure);
        if (passes.size() == 1) prefer_short_blur(structure);
        structures.push_back(structure);
    }

    for (const ColourMatrix matrix : {ColourMatrix::bt601, ColourMatrix::bt709, ColourMatrix::bt2020}) {
        const std::vector<ColourProgram> programs = colour_programs(passes, {input, 0, 0, {matrix}});
        for (std::size_t pass = 0; pass < programs.size(); ++pass) {
            Structure& structure = structures[pass];
            structure.clips = programs[pass].limits.has_value();
            structure.terms.resize(programs[pass].maps.size());
            for (std::size_t i = 0; i < structure.terms.size(); ++i)
                structure.terms[i] |= programs[pass].maps[i].terms();
        }
    }
    for (Structure& structure : structures) {
        for (std::size_t grid = 0; grid < structure.grid_count(); ++grid) {
            structure.needs[grid] = channels_needed(structure, grid);
        }
    }
    return structures;
}

}  // namespace rondo::video::fusion
