#include "rondo/video/frame_format.hpp"

#include <algorithm>
#include <bit>

#include "core/refuse.hpp"
#include "core/rounding.hpp"
#include "video/format_checks.hpp"

namespace rondo::video {

namespace {

constexpr std::array<std::string_view, 3> matrix_names{"bt601", "bt709", "bt2020"};
constexpr std::array<std::string_view, 2> range_names{"limited", "full"};
constexpr std::array<std::string_view, 6> siting_names{"left", "centre", "top left", "top", "bottom left", "bottom"};
constexpr std::size_t max_row_alignment = std::size_t{1} << 30;

template <class Enum>
bool is_listed(std::span<const std::string_view> names, Enum value) {
    return static_cast<std::size_t>(value) < names.size();
}

template <class Enum>
std::string_view listed_name(std::span<const std::string_view> names, Enum value) {
    return is_listed(names, value) ? names[static_cast<std::size_t>(value)] : "unknown";
}

const PixelInfo& info_with_plane(const FrameFormat& format, std::size_t plane) {
    const PixelInfo& info = pixel_info(format.pixels);
    if (plane >= info.plane_count) detail::refuse("{} has no plane {}, only {}", info.name, plane, info.plane_count);
    return info;
}

std::size_t shifted_up(std::size_t size, unsigned shift) {
    return size == 0 ? 0 : ((size - 1) >> shift) + 1;
}

/// `format` with the parts of its colour that mean nothing at their defaults.
FrameFormat without_idle_colour(FrameFormat format) {
    const PixelInfo& info = pixel_info(format.pixels);
    if (info.model == ColourModel::rgb) format.colour = {};
    if (info.model == ColourModel::grey) format.colour = {.range = format.colour.range};
    if (info.chroma_shift_x == 0) format.colour.siting = Colour{}.siting;
    return format;
}

}  // namespace

std::size_t FrameFormat::plane_width(std::size_t plane) const {
    const PixelInfo& info = info_with_plane(*this, plane);
    return plane == 0 ? width : shifted_up(width, info.chroma_shift_x);
}

std::size_t FrameFormat::plane_height(std::size_t plane) const {
    const PixelInfo& info = info_with_plane(*this, plane);
    return plane == 0 ? height : shifted_up(height, info.chroma_shift_y);
}

std::size_t FrameFormat::row_bytes(std::size_t plane) const {
    const PixelInfo& info = info_with_plane(*this, plane);
    return plane_width(plane) * info.components[plane].step * info.sample_bytes;
}

std::string to_string(const FrameFormat& format) {
    const PixelInfo& info = pixel_info(format.pixels);
    std::string text = fmt::format("{}x{} {}", format.width, format.height, info.name);
    if (info.model == ColourModel::rgb) return text;
    const std::string_view range = listed_name(range_names, format.colour.range);
    if (info.model == ColourModel::grey) return fmt::format("{} ({})", text, range);
    const std::string_view matrix = listed_name(matrix_names, format.colour.matrix);
    if (info.chroma_shift_x == 0) return fmt::format("{} ({}, {})", text, matrix, range);
    return fmt::format("{} ({}, {}, {})", text, matrix, range, listed_name(siting_names, format.colour.siting));
}

void check_format(const char* action, const FrameFormat& format) {
    if (static_cast<std::size_t>(format.pixels) >= pixel_formats().size()) {
        detail::refuse("{}: {} is not a known pixel format", action, static_cast<unsigned>(format.pixels));
    }
    if (std::max(format.width, format.height) > max_frame_side) {
        detail::refuse("{}: {}x{} is past the limit of {} pixels a side", action, format.width, format.height,
                       max_frame_side);
    }
    const Colour& colour = format.colour;
    if (!is_listed(matrix_names, colour.matrix) || !is_listed(range_names, colour.range) ||
        !is_listed(siting_names, colour.siting)) {
        detail::refuse("{}: matrix {}, range {} and siting {} are not a known colour", action,
                       static_cast<unsigned>(colour.matrix), static_cast<unsigned>(colour.range),
                       static_cast<unsigned>(colour.siting));
    }
}

bool equivalent(const FrameFormat& a, const FrameFormat& b) {
    return a == b || without_idle_colour(a) == without_idle_colour(b);
}

void check_same_format(const char* action, const FrameFormat& a, const FrameFormat& b) {
    if (!equivalent(a, b)) {
        detail::refuse("{}: the frames must have one format, but are {} and {}; convert one with a Chain", action,
                       to_string(a), to_string(b));
    }
}

std::size_t plane_bytes(const char* action, const FrameFormat& format, std::size_t plane, std::ptrdiff_t pitch) {
    if (format.empty()) return 0;
    const std::size_t row = format.row_bytes(plane);
    const std::size_t step = pitch == 0 ? row : magnitude(pitch);
    if (step < row) {
        detail::refuse("{}: the pitch of plane {} is {}, but a row of {} has {} bytes there", action, plane, pitch,
                       to_string(format), row);
    }
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(format.plane_height(plane) - 1, step, &bytes) ||
        __builtin_add_overflow(bytes, row, &bytes)) {
        detail::refuse("{}: {} rows with a pitch of {} overflow 64 bits", action, format.plane_height(plane), pitch);
    }
    return bytes;
}

FrameLayout FrameLayout::aligned(const FrameFormat& format, std::size_t alignment) {
    check_format("FrameLayout", format);
    if (!std::has_single_bit(alignment) || alignment > max_row_alignment) {
        detail::refuse("FrameLayout: the alignment is {}, but must be a power of two up to {}", alignment,
                       max_row_alignment);
    }
    FrameLayout layout{format};
    std::size_t offset = 0;
    for (std::size_t plane = 0; plane < format.plane_count() && !format.empty(); ++plane) {
        const std::size_t pitch = round_up(format.row_bytes(plane), alignment);
        layout.planes[plane] = {offset, static_cast<std::ptrdiff_t>(pitch)};
        offset += pitch * format.plane_height(plane);
    }
    return layout;
}

std::size_t FrameLayout::size_bytes() const {
    check_format("FrameLayout", format);
    std::size_t size = 0;
    for (std::size_t plane = 0; plane < format.plane_count(); ++plane) {
        std::size_t end = plane_bytes("FrameLayout", format, plane, planes[plane].pitch);
        if (__builtin_add_overflow(end, planes[plane].offset, &end)) {
            detail::refuse("FrameLayout: plane {} at offset {} overflows 64 bits", plane, planes[plane].offset);
        }
        size = std::max(size, end);
    }
    return size;
}

}  // namespace rondo::video
