#include "files/video_program.hpp"
#include "video/commands.hpp"
#include "video/json.hpp"

namespace rondo::tool {

ExitStatus run_scenes(const ScenesRequest& request, const Reading& reading) {
    files::end_at_signals(ffmpeg::remove_unfinished_files);
    const ffmpeg::Reader reader = open_input(Queue(Device::open()), request.input, reading);
    files::ProgressLine line;
    ffmpeg::PipelineOptions options{.from = reading.from, .to = reading.to, .window = video::scene_window};
    if (reading.shows_progress() && isatty(STDERR_FILENO) != 0) options.progress = line.drawer();

    std::vector<Json> cuts;
    const ffmpeg::Report report = ffmpeg::Pipeline(reader, options).run([&](const ffmpeg::PipelineFrame& frame) {
        // Frames of two sizes cannot be compared.
        const double score = frame.window->format_changed() ? 1 : video::scene_score(*frame.window);
        if (frame.window->number() == 0 || score < request.threshold) return;
        const double seconds = frame.properties.seconds();
        if (reading.prints_json) {
            return cuts.push_back(Json::object({{"frame", frame.number()}, {"seconds", seconds}, {"score", score}}));
        }
        line.clear();
        fmt::print("{} {:.6f} {:.3f}\n", frame.number(), seconds, score);
        if (std::fflush(stdout) != 0) throw FileError("cannot write standard output", {errno, std::generic_category()});
    });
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
