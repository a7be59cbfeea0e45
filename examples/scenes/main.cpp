// Lists the cuts of any video file.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <deque>
#include <exception>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "frames.hpp"
#include "program.hpp"

namespace {

namespace video = rondo::video;

/// Scores frames on the device, and prints the cuts as their scores come back.
class CutFinder {
public:
    CutFinder(const rondo::Queue& queue, float threshold)
        : ring_(queue, video::scene_window), scores_(queue, /*depth=*/4, 1), threshold_(threshold) {}

    void add(const rondo::ffmpeg::DecodedFrame& frame) {
        time_base_ = frame.properties.time_base;
        score(ring_.push(frame));
    }

    void flush() {
        score(ring_.flush());
        while (!scores_.empty()) report_oldest();
    }

private:
    struct Scored {
        std::uint64_t number;
        double seconds;
        bool has_new_format;
    };

    void score(const std::vector<video::FrameWindow>& windows) {
        for (const video::FrameWindow& window : windows) {
            if (scores_.full()) report_oldest();
            video::scene_score_into(window, scores_.next());
            scores_.submit();
            const double seconds = static_cast<double>(window.timestamp()) * av_q2d(time_base_);
            unreported_.push_back({window.number(), seconds, window.format_changed()});
        }
    }

    void report_oldest() {
        const Scored frame = unreported_.front();
        unreported_.pop_front();
        const float measured = scores_.pop()[0];
        // Frames of two sizes cannot be compared.
        const float score = frame.has_new_format ? 1.0F : measured;
        if (frame.number > 0 && score >= threshold_)
            fmt::print("{} {:.6f} {:.3f}\n", frame.number, frame.seconds, score);
    }

    example::DecodedRing ring_;
    rondo::Readback<float> scores_;
    float threshold_;
    AVRational time_base_{1, 1};
    std::deque<Scored> unreported_;
};

void list_cuts(const std::string& input, const rondo::ffmpeg::ReaderOptions& reading, float threshold) {
    const rondo::Queue queue(rondo::Device::open());
    rondo::ffmpeg::Reader reader(queue, input, reading);
    CutFinder finder(queue, threshold);
    const std::exception_ptr damage =
        example::read_all(reader, [&](const rondo::ffmpeg::DecodedFrame& frame) { finder.add(frame); });
    finder.flush();
    example::flush_output();
    if (damage) std::rethrow_exception(damage);
}

}  // namespace

int main(int argc, char** argv) try {
    std::string input;
    rondo::ffmpeg::ReaderOptions reading;
    float threshold = video::default_scene_threshold;
    CLI::App app("Prints a line for each cut of a video: the new scene's first frame from 0, its time and the score.");
    app.add_option("INPUT", input, "Any video file")->required();
    app.add_option("--threshold", threshold, fmt::format("The lowest score of a cut (default: {})", threshold))
        ->check(CLI::Range(0.0, 1.0));
    if (const auto status = example::start(app, argc, argv, reading)) return *status;

    list_cuts(input, reading, threshold);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "scenes: %s\n", error.what());
    return 1;
}
