extern "C" {
#include <libavutil/pixdesc.h>
}

#include "files/video_program.hpp"
#include "video/commands.hpp"
#include "video/json.hpp"

namespace rondo::tool {

namespace {

struct Findings {
    ffmpeg::SourceInfo info;
    video::FrameFormat format;
    ffmpeg::Properties first;
    std::optional<std::size_t> frames;
    std::optional<double> seconds;
    bool is_counted = false;  ///< Otherwise those two are as the source states them.
    ffmpeg::Losses losses;
    std::string problem;
};

void decode_rest(ffmpeg::Reader& reader, Findings& found) {
    const auto end_of = [](const ffmpeg::Properties& frame) {
        return frame.seconds() + static_cast<double>(frame.duration) * av_q2d(frame.time_base);
    };
    found.frames = 1;
    found.seconds = end_of(found.first);
    try {
        for (; const auto frame = reader.read(); ++*found.frames) found.seconds = end_of(frame->properties);
    } catch (const CorruptData& error) {
        found.problem = error.what();
    } catch (const FileError& error) {
        found.problem = error.what();
    }
}

Findings examine(const ProbeRequest& request, Reading reading) {
    reading.options.as_stored = true;
    reading.options.prefers_device = false;
    ffmpeg::Reader reader = open_input(Queue(Device::open()), request.input, reading);
    const std::optional<ffmpeg::DecodedFrame> first = reader.read();
    if (!first) throw CorruptData("the video of " + reader.info().name + " has no frames");
    Findings found{reader.info(), first->format(), first->properties};

    const bool is_quick_to_count = found.info.is_seekable && !names_url(request.input);
    found.is_counted = request.decodes_all || is_quick_to_count;
    if (request.decodes_all) {
        decode_rest(reader, found);
    } else if (is_quick_to_count) {
        found.frames = reader.frame_count();
        found.seconds = reader.duration();
    } else {
        if (reader.expected_frames() > 0) found.frames = reader.expected_frames();
        found.seconds = found.info.stated_seconds;
    }
    found.losses = reader.losses();
    if (found.problem.empty() && !found.losses.damage.empty()) {
        found.problem = fmt::format("{} is damaged: {}", found.info.name, found.losses.damage);
    }
    return found;
}

/// A file's text must not drive the terminal.
std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
    return text;
}

void print_findings(const Findings& found) {
    const auto row = [](const std::string& label, const std::string& value) {
        fmt::print("{:<11} {}\n", printable(label), printable(value));
    };
    const char* const about = found.is_counted ? "" : "about ";
    row("source", fmt::format("{} ({}{})", found.info.name, found.info.container, found.info.is_live ? ", live" : ""));
    row("picture", to_string(found.format));
    if (found.frames) row("frames", fmt::format("{}{}", about, *found.frames));
    if (found.seconds) row("duration", fmt::format("{}{:.3f} s", about, *found.seconds));
    if (found.info.frame_rate.num > 0) row("rate", fmt::format("{:.6g} frames/s", av_q2d(found.info.frame_rate)));
    for (const ffmpeg::StreamInfo& stream : found.info.streams) {
        std::string text = stream.kind + ", " + stream.codec;
        if (stream.width > 0) text += fmt::format(", {}x{}", stream.width, stream.height);
        if (stream.sample_rate > 0)
            text += fmt::format(", {} Hz, {} channel{}", stream.sample_rate, stream.channels,
                                stream.channels == 1 ? "" : "s");
        if (!stream.language.empty() && stream.language != "und") text += ", " + stream.language;
        row(fmt::format("stream {}", stream.index), text);
    }
    for (const auto& [key, value] : found.info.metadata) row("tag", key + ": " + value);
}

Json picture_json(const Findings& found) {
    const video::FrameFormat& format = found.format;
    const auto tag = [](const char* name) {
        return Json::unless_empty(name == nullptr || name == std::string_view("unknown") ? "" : name);
    };
    const bool is_top_first = format.fields == video::Fields::top_first;
    return Json::object({{"stream", found.info.video_stream},
                         {"codec", found.info.streams[found.info.video_stream].codec},
                         {"width", format.width},
                         {"height", format.height},
                         {"pixel_format", std::string(pixel_info(format.pixels).name)},
                         {"has_alpha", pixel_info(format.pixels).has_alpha()},
                         {"matrix", tag(av_color_space_name(*found.first.matrix))},
                         {"range", format.colour.range == video::ColourRange::full ? "full" : "limited"},
                         {"primaries", tag(av_color_primaries_name(found.first.primaries))},
                         {"transfer", tag(av_color_transfer_name(found.first.transfer))},
                         {"peak_nits", double{format.colour.peak_nits}},
                         {"fields", !is_interlaced(format.fields) ? "progressive"
                                    : is_top_first                ? "top_first"
                                                                  : "bottom_first"},
                         {"pixel_aspect", format.pixel_aspect.ratio()},
                         {"clockwise_degrees", double{format.orientation.clockwise_degrees}},
                         {"mirrored", format.orientation.mirrored},
                         {"description", to_string(format)}});
}

Json findings_json(const Findings& found) {
    std::vector<Json> streams;
    for (const ffmpeg::StreamInfo& stream : found.info.streams) {
        Json::Members members{{"index", stream.index},
                              {"kind", stream.kind},
                              {"codec", stream.codec},
                              {"language", Json::unless_empty(stream.language)}};
        if (stream.width > 0) members.insert(members.end(), {{"width", stream.width}, {"height", stream.height}});
        if (stream.sample_rate > 0)
            members.insert(members.end(), {{"sample_rate", stream.sample_rate}, {"channels", stream.channels}});
        streams.push_back(Json::object(members));
    }
    return Json::object({{"source", found.info.name},
                         {"container", found.info.container},
                         {"live", found.info.is_live},
                         {"frames", found.frames},
                         {"seconds", found.seconds},
                         {"counted", found.is_counted},
                         {"frame_rate", av_q2d(found.info.frame_rate)},
                         {"start_seconds", found.info.start_seconds},
                         {"video", picture_json(found)},
                         {"streams", Json::array(streams)},
                         {"metadata", Json::object({found.info.metadata.begin(), found.info.metadata.end()})},
                         {"problem", Json::unless_empty(found.problem)},
                         {"losses", found.losses}});
}

}  // namespace

ExitStatus run_probe(const ProbeRequest& request, const Reading& reading) {
    files::end_at_signals(ffmpeg::remove_unfinished_files);
    const Findings found = examine(request, reading);
    reading.prints_json ? fmt::print("{}\n", findings_json(found).text()) : print_findings(found);
    return files::tell_outcome("rondo", {.problem = found.problem}) ? success : incomplete;
}

}  // namespace rondo::tool
