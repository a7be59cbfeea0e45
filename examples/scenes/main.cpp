// Lists the cuts of any video file.

#include "command_line.hpp"

namespace ffmpeg = rondo::ffmpeg;
namespace video = rondo::video;

int main(int argc, char** argv) {
    std::string input;
    float threshold = video::default_scene_threshold;
    CLI::App app("Prints a line for each cut of a video: the new scene's first frame from 0, its time and the score.",
                 "scenes");
    app.add_option("INPUT", input, "Any video file")->required();
    app.add_option("--threshold", threshold, fmt::format("The lowest score of a cut (default: {})", threshold))
        ->check(CLI::Range(0.0, 1.0));

    return example::run(app, argc, argv, [&](const ffmpeg::ReaderOptions& reading) {
        const ffmpeg::Reader reader(rondo::Queue(rondo::Device::open()), input, reading);
        return ffmpeg::Pipeline(reader, {.window = video::scene_window}).run([&](const ffmpeg::PipelineFrame& frame) {
            // Frames of two sizes cannot be compared.
            const float score = frame.window->format_changed() ? 1.0F : video::scene_score(*frame.window);
            if (frame.number() == 0 || score < threshold) return;
            fmt::print("{} {:.6f} {:.3f}\n", frame.number(), frame.properties.seconds(), score);
        });
    });
}
