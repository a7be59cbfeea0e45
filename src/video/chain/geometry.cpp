#include "video/chain/geometry.hpp"

#include <utility>

namespace rondo::video::fusion {

namespace {

void crop_axis(AxisPath& path, bool is_resampled, std::size_t first, std::size_t count) {
    if (is_resampled) {
        path.offset += path.direction * static_cast<std::ptrdiff_t>(first);
    } else {
        path.steps.emplace_back(AxisCrop{first, count});
        path.resampled_size = count;
    }
    path.size = count;
}

void flip_axis(AxisPath& path, bool is_resampled) {
    if (is_resampled) {
        path.offset += path.direction * static_cast<std::ptrdiff_t>(path.size - 1);
        path.direction = -path.direction;
    } else {
        path.steps.emplace_back(AxisFlip{});
    }
}

void resize_axis(AxisPath& path, const ResizeOptions& options, AxisCrop picture, std::size_t size) {
    path.options = options;
    path.resizes = true;
    path.resampled_size = picture.count;
    path.offset = -static_cast<std::ptrdiff_t>(picture.first);
    path.size = size;
}

}  // namespace

std::array<AxisPath, 2> trace_axes(Stages pass, FrameFormat input, ResizeFilter chroma_filter) {
    std::array paths{AxisPath(input.width, chroma_filter), AxisPath(input.height, chroma_filter)};
    AxisPath* x = &paths.front();
    AxisPath* y = &paths.back();
    bool is_resampled = false;
    for (const Stage& stage : pass) {
        if (const auto* crop = stage.as<Crop>()) {
            crop_axis(*x, is_resampled, crop->part.x, crop->part.width);
            crop_axis(*y, is_resampled, crop->part.y, crop->part.height);
        } else if (const auto* flip = stage.as<Flip>()) {
            flip_axis(flip->axis == 0 ? *x : *y, is_resampled);
        } else if (stage.as<Transpose>() != nullptr) {
            std::swap(x, y);
        } else if (const auto* blur = stage.as<Blur>()) {
            for (AxisPath& path : paths) path.steps.emplace_back(*blur);
        } else if (const auto* resize = stage.as<Resize>()) {
            const Rectangle picture = resize->picture(input);
            resize_axis(*x, resize->options, {picture.x, picture.width}, resize->width);
            resize_axis(*y, resize->options, {picture.y, picture.height}, resize->height);
            is_resampled = true;
        } else if (stage.as<Map>() != nullptr) {
            is_resampled = true;  // An operator needs its components at one place.
        }
        input = format_after({&stage, 1}, input);
    }
    return paths;
}

std::array<Sampling, 2> chroma_sampling(const PixelInfo& pixels, ChromaSiting siting) {
    using enum ChromaSiting;
    const double along_x = siting == left || siting == top_left || siting == bottom_left ? 0 : 0.5;
    const double along_y = siting == left || siting == centre ? 0.5 : siting == top_left || siting == top ? 0 : 1;
    const auto sampling = [](unsigned shift, double along) {
        const std::size_t step = std::size_t{1} << shift;
        return Sampling{step, along * static_cast<double>(step - 1)};
    };
    return {sampling(pixels.chroma_shift_x, along_x), sampling(pixels.chroma_shift_y, along_y)};
}

}  // namespace rondo::video::fusion
