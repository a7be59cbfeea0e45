#include "files/video_program.hpp"
#include "video/commands.hpp"
#include "video/head_start.hpp"
#include "video/json.hpp"

namespace rondo::tool {

namespace {

Json json_of(const ffmpeg::SourceBoundary& boundary) {
    return Json::object({{"frame", std::size_t{boundary.frame}},
                         {"seconds", boundary.seconds},
                         {"score", double{boundary.score}},
                         {"kind", std::string(to_string(boundary.kind))},
                         {"first_frame", std::size_t{boundary.first}},
                         {"end_frame", std::size_t{boundary.end}},
                         {"first_seconds", boundary.first_seconds},
                         {"end_seconds", boundary.end_seconds}});
}

}  // namespace

ExitStatus run_scenes(const ScenesRequest& request, const Reading& reading) {
    files::end_at_signals(ffmpeg::remove_unfinished_files);
    const Device device = Device::open();
    HeadStart head_start(device, {request.input}, reading);
    head_start.add([](const Queue& queue, const video::FrameFormat& format) {
        static_cast<void>(video::SceneDetector().push(blank_window(queue, format, video::WindowShape::last(1))));
    });
    const ffmpeg::Reader reader = open_input(Queue(device), request.input, reading);
    files::ProgressLine line;
    ffmpeg::PipelineOptions options{.from = reading.from, .to = reading.to};
    if (reading.shows_progress() && isatty(STDERR_FILENO) != 0) options.progress = line.drawer();

    std::vector<Json> cuts;
    const auto tell = [&](const ffmpeg::SourceBoundary& boundary) {
        if (reading.prints_json) return cuts.push_back(json_of(boundary));
        line.clear();
        fmt::print("{} {:.6f} {:.3f}\n", boundary.frame, boundary.seconds, boundary.score);
        if (std::fflush(stdout) != 0) throw FileError("cannot write standard output", {errno, std::generic_category()});
    };
    const ffmpeg::Report report = ffmpeg::find_scenes(reader, tell, {request.threshold}, options);
    line.clear();
    if (reading.prints_json) {
        const Json result = Json::object({{"cuts", Json::array(cuts)},
                                          {"frames", report.progress.frames},
                                          {"complete", report.is_complete()},
                                          {"problem", Json::unless_empty(report.problem)},
                                          {"losses", report.losses}});
        fmt::print("{}\n", result.text());
    }
    return files::tell_outcome("rondo", report) ? success : incomplete;
}

}  // namespace rondo::tool
