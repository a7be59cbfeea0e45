#include "ffmpeg/write/sink.hpp"

namespace rondo::ffmpeg {

void Shaping::add_upright(const video::FrameFormat& input) {
    const video::FrameOrientation orientation = result(input).orientation;
    turns = orientation.mirrored || std::lround(orientation.clockwise_degrees / 90) % 4 != 0;
    if (turns) add(so_far().upright(), /*needed=*/true);
}

void Shaping::add_showing(const video::FrameFormat& input, bool makes_pixels_square) {
    const double aspect = input.pixel_aspect.ratio();
    const double square_width = std::round(static_cast<double>(input.width) * aspect);
    const auto width = static_cast<std::size_t>(std::clamp(square_width, 1.0, double{video::max_frame_side}));
    // A letterbox takes the first field, and gives square pixels. The crop takes off what rounding leaves of its bars.
    if (is_interlaced(input.fields)) {
        const std::size_t room = std::min(width + 1, video::max_frame_side);
        add(so_far()
                .letterbox(room, input.height, {.filter = video::ResizeFilter::bicubic, .centred = false})
                .crop({0, 0, width, input.height}),
            /*needed=*/true);
    }
    const std::size_t wanted = makes_pixels_square ? width : input.width;
    if (result(input).width != wanted) {
        add(so_far().resize(wanted, input.height, {.filter = video::ResizeFilter::bicubic}), /*needed=*/true);
    }
    add_upright(input);

    const video::PixelInfo& info = pixel_info(input.pixels);
    const bool is_plain_grey = info.model == video::ColourModel::grey && input.colour.range == video::ColourRange::full;
    if (info.model == video::ColourModel::rgb || is_plain_grey) return;
    if (info.model == video::ColourModel::grey) {
        add(so_far().convert(input.pixels, video::ConvertOptions{.range = video::ColourRange::full}), /*needed=*/true);
    } else {
        add(so_far().convert(info.has_alpha() ? video::PixelFormat::rgba : video::PixelFormat::rgb), /*needed=*/true);
    }
}

void note_extras_left_behind(const Properties& tags, bool keeps_captions, bool keeps_layouts, Notes& notes) {
    if (!keeps_captions && !tags.captions.empty()) {
        notes.add("the closed captions were left out: H.264 and MPEG-2 keep them");
    }
    if (!tags.origin.extras) return;
    for (const std::string& name : tags.origin.extras->left_behind) notes.add(name + " was left out");
    if (keeps_layouts) return;
    for (const auto& layout : tags.origin.extras->layouts)
        notes.add(fmt::format("{} was left out", layout_name(layout.type)));
}

}  // namespace rondo::ffmpeg
