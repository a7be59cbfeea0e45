#include "video/chain/stages.hpp"

#include <algorithm>
#include <utility>

#include "core/refuse.hpp"

namespace rondo::video::fusion {

namespace {

/// `length * numerator / denominator`, rounded, and at least 1.
std::size_t scaled_length(std::size_t length, std::size_t numerator, std::size_t denominator) {
    return std::max<std::size_t>((length * numerator + denominator / 2) / denominator, 1);
}

bool lies_within(std::size_t first, std::size_t count, std::size_t size) {
    return first <= size && count <= size - first;
}

FrameFormat size_after(const Stage& stage, FrameFormat format) {
    if (const auto* crop = stage.as<Crop>()) {
        const auto [x, y, width, height] = crop->part;
        if (!lies_within(x, width, format.width) || !lies_within(y, height, format.height)) {
            detail::refuse("Chain: a crop of {}x{} at ({}, {}) does not fit the picture, which is {}x{} at that stage",
                           width, height, x, y, format.width, format.height);
        }
        format.width = width;
        format.height = height;
    } else if (const auto* resize = stage.as<Resize>()) {
        if (format.empty() && resize->width != 0 && resize->height != 0) {
            detail::refuse("Chain: a picture of {}x{} has no pixels to resize to {}x{}; leave empty frames out",
                           format.width, format.height, resize->width, resize->height);
        }
        format.width = resize->width;
        format.height = resize->height;
    } else if (stage.as<Transpose>() != nullptr) {
        std::swap(format.width, format.height);
    }
    return format;
}

void scale_and_move(Mapping& mapping, Point scale, Point offset) {
    mapping.scale = {mapping.scale.x * scale.x, mapping.scale.y * scale.y};
    mapping.offset = {mapping.offset.x * scale.x + offset.x, mapping.offset.y * scale.y + offset.y};
}

Point point(std::size_t x, std::size_t y) {
    return {static_cast<double>(x), static_cast<double>(y)};
}

}  // namespace

Rectangle Resize::picture(const FrameFormat& input) const {
    Rectangle part{0, 0, width, height};
    if (!bars || input.empty() || width == 0 || height == 0) return part;
    if (input.width * height >= input.height * width) {
        part.height = scaled_length(input.height, width, input.width);
    } else {
        part.width = scaled_length(input.width, height, input.height);
    }
    if (bars->centred) {
        part.x = (width - part.width) / 2;
        part.y = (height - part.height) / 2;
    }
    return part;
}

FrameFormat colour_after(Stages stages, FrameFormat format) {
    for (const Stage& stage : stages) {
        if (const auto* convert = stage.as<Convert>()) {
            format.pixels = convert->pixels;
            format.colour = convert->colour.value_or(format.colour);
        }
    }
    return format;
}

FrameFormat format_after(Stages stages, FrameFormat format) {
    for (const Stage& stage : stages) format = size_after(stage, format);
    return colour_after(stages, format);
}

Mapping mapping_of(Stages stages, FrameFormat format) {
    Mapping mapping;
    for (const Stage& stage : stages) {
        const FrameFormat before = std::exchange(format, size_after(stage, format));
        const Point size = point(before.width, before.height);
        if (const auto* crop = stage.as<Crop>()) {
            const Point corner = point(crop->part.x, crop->part.y);
            scale_and_move(mapping, {1, 1}, {-corner.x, -corner.y});
        } else if (const auto* resize = stage.as<Resize>(); resize != nullptr && !format.empty()) {
            const Rectangle part = resize->picture(before);
            const Point extent = point(part.width, part.height);
            scale_and_move(mapping, {extent.x / size.x, extent.y / size.y}, point(part.x, part.y));
        } else if (const auto* flip = stage.as<Flip>()) {
            if (flip->axis == 0) scale_and_move(mapping, {-1, 1}, {size.x, 0});
            if (flip->axis == 1) scale_and_move(mapping, {1, -1}, {0, size.y});
        } else if (stage.as<Transpose>() != nullptr) {
            mapping = {{mapping.scale.y, mapping.scale.x}, {mapping.offset.y, mapping.offset.x}, !mapping.swaps_axes};
        }
    }
    return mapping;
}

std::vector<Stages> split_into_passes(Stages stages) {
    std::vector<Stages> passes;
    std::size_t first = 0;
    bool is_resampled = false;
    std::size_t blur_radius = 0;  // Blurs merge into one filter, which is kept short.
    for (std::size_t i = 0; i < stages.size(); ++i) {
        const auto* blur = stages[i].as<Blur>();
        const bool resizes = stages[i].as<Resize>() != nullptr;
        const std::size_t radius = blur != nullptr ? blur->radius : 0;
        if (((resizes || blur != nullptr) && is_resampled) || blur_radius + radius > max_blur_radius) {
            passes.push_back(stages.subspan(first, i - first));
            first = i;
            is_resampled = false;
            blur_radius = 0;
        }
        is_resampled = is_resampled || resizes || stages[i].as<Map>() != nullptr;
        blur_radius += radius;
    }
    passes.push_back(stages.subspan(first));
    return passes;
}

PixelInfo intermediate_pixels(PixelFormat format) {
    const PixelInfo& stored = pixel_info(format);
    PixelInfo info{format, stored.name, stored.model, SampleType::float32, sizeof(float), 32};
    info.component_count = stored.component_count;
    for (unsigned i = 0; i < info.component_count; ++i) info.components[i] = {0, i, info.component_count};
    return info;
}

}  // namespace rondo::video::fusion
