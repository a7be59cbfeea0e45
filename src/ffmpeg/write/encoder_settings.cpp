#include "ffmpeg/write/encoder_settings.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <vector>

#include "ffmpeg/formats.hpp"

namespace rondo::ffmpeg {

namespace {

Settings default_speed(std::string_view encoder) {
    if (is_one_of(encoder, {"libx264", "libx264rgb", "libx265"})) return {{"preset", "veryfast"}};
    if (is_one_of(encoder, {"libvpx-vp9", "libaom-av1"})) return {{"cpu-used", "5"}, {"row-mt", "1"}};
    if (encoder == "rawvideo") return {{"threads", "1"}};
    return {};
}

Settings default_quality(const AVCodec& codec) {
    const std::string_view encoder = codec.name;
    const auto fixed_scale = [](int scale) {
        return Settings{{"flags", "+qscale"}, {"global_quality", std::to_string(scale * FF_QP2LAMBDA)}};
    };
    if (is_one_of(encoder, {"libx264", "libx264rgb", "libx265"})) return {{"crf", "18"}};
    if (is_one_of(encoder, {"libvpx-vp9", "libaom-av1"})) return {{"crf", "24"}, {"b", "0"}};
    if (encoder == "libvpx") return {{"crf", "8"}, {"b", "50M"}};
    if (encoder.ends_with("_nvenc")) return {{"rc", "vbr"}, {"cq", "21"}, {"b", "0"}};
    if (encoder.ends_with("_qsv")) return {{"global_quality", "21"}};
    if (encoder == "libtheora") return fixed_scale(9);
    // These would aim at 200 kbit/s.
    if (is_one_of(encoder, {"mpeg1video", "mpeg2video", "mpeg4", "msmpeg4", "wmv2", "flv", "h263", "mjpeg"})) {
        return fixed_scale(2);
    }
    return {};
}

/// As x264 and x265 spell it.
std::string mastering_display_text(const AVMasteringDisplayMetadata& display) {
    const auto scaled = [](AVRational value, double scale) { return std::llround(av_q2d(value) * scale); };
    const auto point = [&](const AVRational* xy) {
        return fmt::format("({},{})", scaled(xy[0], 50000), scaled(xy[1], 50000));
    };
    return fmt::format("G{}B{}R{}WP{}L({},{})", point(display.display_primaries[1]),
                       point(display.display_primaries[2]), point(display.display_primaries[0]),
                       point(display.white_point), scaled(display.max_luminance, 10000),
                       scaled(display.min_luminance, 10000));
}

/// Puts HDR tags into the bitstream, where players look for them, and keeps x265 from printing.
void add_library_parameters(Settings& settings, std::string_view encoder, const Properties& tags) {
    const bool is_x265 = encoder == "libx265";
    if (!is_x265 && encoder != "libx264") return;
    std::vector<std::string> parameters;
    if (is_x265) parameters.emplace_back("log-level=none");
    if (const auto& display = tags.mastering_display;
        display && display->has_primaries != 0 && display->has_luminance != 0) {
        parameters.push_back((is_x265 ? "master-display=" : "mastering-display=") + mastering_display_text(*display));
    }
    if (const auto& light = tags.content_light) {
        parameters.push_back(fmt::format("{}={},{}", is_x265 ? "max-cll" : "cll", light->MaxCLL, light->MaxFALL));
    }
    const char* const key = is_x265 ? "x265-params" : "x264-params";
    if (settings.contains(key)) parameters.push_back(settings[key]);
    if (!parameters.empty()) settings[key] = fmt::format("{}", fmt::join(parameters, ":"));
}

}  // namespace

Settings encoder_settings(const AVCodec& codec, AVPixelFormat pixels, const Properties& tags, Settings given) {
    const bool has_quality = std::ranges::any_of(given, [](const auto& setting) {
        return is_one_of<std::string_view>(setting.first, {"b", "crf", "qp", "cq", "global_quality", "lossless"});
    });
    if (!has_quality) given.merge(default_quality(codec));
    given.merge(default_speed(codec.name));
    // Containers store durations in the order of decoding, so with B-frames they would go to other frames.
    given.merge(Settings{{"bf", "0"}, {"threads", "auto"}});
    // VP8 refuses alpha together with hidden reference frames.
    if (std::string_view(codec.name) == "libvpx" && has_alpha(pixels)) given.try_emplace("auto-alt-ref", "0");
    if (can_keep_captions(codec)) given.try_emplace("a53cc", "1");
    add_library_parameters(given, codec.name, tags);
    return given;
}

bool can_keep_captions(const AVCodec& encoder) {
    return encoder.priv_class != nullptr && av_opt_find(const_cast<const AVClass**>(&encoder.priv_class), "a53cc",
                                                        nullptr, 0, AV_OPT_SEARCH_FAKE_OBJ) != nullptr;
}

bool borrows_frames(const AVCodecContext& encoder) {
    const std::string_view name = encoder.codec->name;
    if (name == "rawvideo") return encoder.thread_count == 1;
    return is_one_of(name,
                     {"libx264", "libx264rgb", "libx265", "libvpx", "libvpx-vp9", "libaom-av1", "wrapped_avframe"});
}

}  // namespace rondo::ffmpeg
