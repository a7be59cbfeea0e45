#include "rondo/video/pixel_format.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <locale>
#include <vector>

#include "core/refuse.hpp"

namespace rondo::video {

namespace {

constexpr PixelInfo integer_pixels(PixelFormat format, std::string_view name, ColourModel model, unsigned bits) {
    const bool wide = bits > 8;
    return {format, name, model, wide ? SampleType::uint16 : SampleType::uint8, wide ? 2U : 1U, bits};
}

constexpr PixelInfo in_three_planes(PixelInfo info) {
    info.plane_count = info.component_count = 3;
    info.components = {{{0}, {1}, {2}}};
    return info;
}

constexpr PixelInfo planar_yuv(PixelFormat format, std::string_view name, unsigned bits, unsigned shift_x,
                               unsigned shift_y) {
    PixelInfo info = in_three_planes(integer_pixels(format, name, ColourModel::yuv, bits));
    info.chroma_shift_x = shift_x;
    info.chroma_shift_y = shift_y;
    return info;
}

constexpr PixelInfo semi_planar_yuv(PixelFormat format, std::string_view name, unsigned bits) {
    PixelInfo info = planar_yuv(format, name, bits, 1, 1);
    info.shift = 8 * info.sample_bytes - bits;
    info.plane_count = 2;
    info.components = {{{0}, {1, 0, 2}, {1, 1, 2}}};
    return info;
}

constexpr PixelInfo packed_rgb(PixelFormat format, std::string_view name) {
    PixelInfo info = integer_pixels(format, name, ColourModel::rgb, 8);
    info.component_count = static_cast<unsigned>(name.size());
    for (unsigned i = 0; i < info.component_count; ++i) {
        info.components[i] = {0, static_cast<unsigned>(name.find("rgba"[i])), info.component_count};
    }
    return info;
}

/// In the order of PixelFormat.
constexpr std::array pixel_table{
    planar_yuv(PixelFormat::yuv420p, "yuv420p", 8, 1, 1),
    planar_yuv(PixelFormat::yuv422p, "yuv422p", 8, 1, 0),
    planar_yuv(PixelFormat::yuv444p, "yuv444p", 8, 0, 0),
    planar_yuv(PixelFormat::yuv411p, "yuv411p", 8, 2, 0),
    planar_yuv(PixelFormat::yuv420p10, "yuv420p10", 10, 1, 1),
    planar_yuv(PixelFormat::yuv422p10, "yuv422p10", 10, 1, 0),
    planar_yuv(PixelFormat::yuv444p10, "yuv444p10", 10, 0, 0),
    planar_yuv(PixelFormat::yuv420p16, "yuv420p16", 16, 1, 1),
    planar_yuv(PixelFormat::yuv422p16, "yuv422p16", 16, 1, 0),
    planar_yuv(PixelFormat::yuv444p16, "yuv444p16", 16, 0, 0),
    semi_planar_yuv(PixelFormat::nv12, "nv12", 8),
    semi_planar_yuv(PixelFormat::p010, "p010", 10),
    semi_planar_yuv(PixelFormat::p016, "p016", 16),
    integer_pixels(PixelFormat::grey, "grey", ColourModel::grey, 8),
    integer_pixels(PixelFormat::grey10, "grey10", ColourModel::grey, 10),
    integer_pixels(PixelFormat::grey16, "grey16", ColourModel::grey, 16),
    packed_rgb(PixelFormat::rgb, "rgb"),
    packed_rgb(PixelFormat::bgr, "bgr"),
    packed_rgb(PixelFormat::rgba, "rgba"),
    packed_rgb(PixelFormat::bgra, "bgra"),
    in_three_planes({PixelFormat::rgb_planar_float, "rgb_planar_float", ColourModel::rgb, SampleType::float32, 4, 32}),
    in_three_planes({PixelFormat::rgb_planar_half, "rgb_planar_half", ColourModel::rgb, SampleType::float16, 2, 16}),
};

}  // namespace

const PixelInfo& pixel_info(PixelFormat format) {
    const auto index = static_cast<std::size_t>(format);
    if (index >= pixel_table.size()) detail::refuse("{} is not a known pixel format", index);
    return pixel_table[index];
}

std::span<const PixelInfo> pixel_formats() {
    return pixel_table;
}

PixelFormat pixel_format_named(std::string_view name) {
    std::vector<std::string_view> names;
    for (const PixelInfo& info : pixel_table) {
        if (boost::iequals(info.name, name, std::locale::classic())) return info.format;
        names.push_back(info.name);
    }
    detail::refuse("\"{}\" is not a known pixel format; use one of {}", name, fmt::join(names, ", "));
}

}  // namespace rondo::video
