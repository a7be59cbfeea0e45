#include "open_caps.hpp"

#include <array>

#include "pixel_formats.hpp"
#include "rondo/error.hpp"

namespace rondo::gstreamer {

namespace {

using video::FrameFormat;

/// Two frames that differ in every part, and what a chain makes of them.
struct Trial {
    std::array<FrameFormat, 2> inputs;
    std::array<FrameFormat, 2> outputs;

    template <class Part>
    bool keeps(Part FrameFormat::* part) const {
        return outputs[0].*part == inputs[0].*part && outputs[1].*part == inputs[1].*part;
    }

    template <class Part>
    bool fixes(Part FrameFormat::* part) const {
        return outputs[0].*part == outputs[1].*part;
    }
};

/// A crop refuses small frames, and a pad large ones.
std::optional<Trial> trial_of(const video::Chain& chain) {
    using enum video::PixelFormat;
    const video::Colour jpeg{video::ColourMatrix::bt601, video::ColourRange::full, video::ChromaSiting::centre};
    for (const std::size_t unit : {4096, 4}) {
        const FrameFormat plain{nv12, 4 * unit, 3 * unit, {}, video::Fields::progressive, {1, 1}};
        const FrameFormat odd{yuv422p, 3 * unit, 2 * unit, jpeg, video::Fields::top_first, {4, 3}, {false, 90}};
        try {
            return Trial{{plain, odd}, {chain.output_format(plain), chain.output_format(odd)}};
        } catch (const Error&) {
        }
    }
    return std::nullopt;
}

}  // namespace

OpenCaps::OpenCaps(const video::Chain& chain) {
    const std::optional<Trial> trial = trial_of(chain);
    const auto note = [&](auto part, std::initializer_list<const char*> fields) {
        if (!trial || !trial->keeps(part)) changed_fields_.insert(changed_fields_.end(), fields);
    };
    const std::initializer_list<const char*> colour_fields = {"colorimetry", "chroma-site", "mastering-display-info",
                                                              "content-light-level"};
    note(&FrameFormat::pixels, {"format"});
    note(&FrameFormat::pixels, colour_fields);
    note(&FrameFormat::colour, colour_fields);
    note(&FrameFormat::width, {"width"});
    note(&FrameFormat::height, {"height"});
    note(&FrameFormat::pixel_aspect, {"pixel-aspect-ratio"});
    note(&FrameFormat::fields, {"interlace-mode", "field-order"});
    if (!trial) return;

    const FrameFormat& output = trial->outputs[0];
    if (output.empty()) return;
    if (trial->fixes(&FrameFormat::pixels)) pixels_ = output.pixels;
    if (trial->fixes(&FrameFormat::width) && trial->fixes(&FrameFormat::height)) {
        size_.emplace(static_cast<int>(output.width), static_cast<int>(output.height));
    }
}

Owned<GstCaps> OpenCaps::inputs_for(const GstCaps* outputs) const {
    const Owned<GstCaps> opened(gst_caps_copy(outputs));
    for (guint i = 0; i < gst_caps_get_size(opened.get()); ++i) {
        for (const char* field : changed_fields_)
            gst_structure_remove_field(gst_caps_get_structure(opened.get(), i), field);
    }
    return Owned<GstCaps>(gst_caps_intersect_full(opened.get(), supported_caps().get(), GST_CAPS_INTERSECT_FIRST));
}

Owned<GstCaps> OpenCaps::outputs_for(const GstCaps* inputs) const {
    Owned<GstCaps> outputs(gst_caps_make_writable(inputs_for(inputs).release()));
    if (const auto format = pixels_ ? video_format_for(*pixels_) : std::nullopt) {
        gst_caps_set_simple(outputs.get(), "format", G_TYPE_STRING, gst_video_format_to_string(*format), nullptr);
    }
    if (size_) {
        gst_caps_set_simple(outputs.get(), "width", G_TYPE_INT, size_->first, "height", G_TYPE_INT, size_->second,
                            nullptr);
    }
    return outputs;
}

}  // namespace rondo::gstreamer
