// Turns any video file into a neural network's input: batches of upright, normalised, planar RGB floats.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cstdio>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "frames.hpp"
#include "npy_file.hpp"
#include "program.hpp"

namespace {

namespace video = rondo::video;

// ImageNet's, which most networks are trained with.
constexpr std::array<float, 3> mean{0.485F, 0.456F, 0.406F};
constexpr std::array<float, 3> deviation{0.229F, 0.224F, 0.225F};

struct Arguments {
    std::string input;
    std::string output;
    std::size_t width = 224;
    std::size_t height = 224;
    std::size_t batch = 8;
    rondo::ffmpeg::ReaderOptions reading;
};

/// Gathers frames on the device, and makes a tensor of each batch. Their formats may differ.
class Batcher {
public:
    Batcher(const rondo::Queue& queue, const Arguments& arguments)
        : queue_(queue),
          width_(arguments.width),
          height_(arguments.height),
          chain_(video::Chain()
                     .upright()
                     .resize(width_, height_)
                     .convert(video::PixelFormat::rgb_planar_float)
                     .normalise(mean, deviation)),
          slots_(arguments.batch),
          tensor_(queue.device(), arguments.batch * frame_size()) {
        if (arguments.output.empty()) return;
        file_.emplace(arguments.output, width_, height_);
        on_host_ = rondo::allocate_host<float>(queue.device(), tensor_.size());
    }

    void add(const rondo::ffmpeg::DecodedFrame& frame) {
        batch_.push_back(slots_[batch_.size()].on_device(queue_, frame));
        if (batch_.size() == slots_.size()) flush();
    }

    void flush() {
        if (batch_.empty()) return;
        const rondo::Buffer<float> tensor = tensor_.slice(0, batch_.size() * frame_size());
        chain_.run(queue_, batch_, tensor);
        batch_.clear();
        // A network would take `tensor` here, on the device.
        if (!file_) return;
        const rondo::HostView<float> values = on_host_.slice(0, tensor.size());
        queue_.download(tensor, values).wait();
        file_->append(values.span());
    }

private:
    std::size_t frame_size() const { return 3 * width_ * height_; }

    rondo::Queue queue_;
    std::size_t width_;
    std::size_t height_;
    video::Chain chain_;
    std::vector<example::FrameSlot> slots_;
    rondo::Buffer<float> tensor_;

    std::vector<video::ConstDeviceFrame> batch_;
    std::optional<example::NpyFile> file_;
    rondo::HostView<float> on_host_;
};

void make_tensors(const Arguments& arguments) {
    example::check_distinct(arguments.input, arguments.output);
    const rondo::Queue queue(rondo::Device::open());
    rondo::ffmpeg::ReaderOptions reading = arguments.reading;
    if (reading.on_device) {  // A batch is read where it was decoded, and NVDEC has 32 surfaces.
        if (arguments.batch > 32 - reading.held_frames) {
            throw std::runtime_error(fmt::format("with --nvdec, --batch is at most {}", 32 - reading.held_frames));
        }
        reading.held_frames += arguments.batch;
    }
    rondo::ffmpeg::Reader reader(queue, arguments.input, reading);

    Batcher batcher(queue, arguments);
    example::Progress progress(reader.expected_frames());
    const std::exception_ptr damage = example::read_all(reader, [&](const rondo::ffmpeg::DecodedFrame& frame) {
        batcher.add(frame);
        if (!arguments.output.empty()) fmt::print("{:.6f}\n", frame.properties.seconds());
        progress.add_frame(frame.format());
    });
    batcher.flush();
    queue.finish();
    example::flush_output();
    progress.finish(queue.device());
    if (damage) std::rethrow_exception(damage);
}

}  // namespace

int main(int argc, char** argv) try {
    Arguments arguments;
    CLI::App app("Turns a video into batches of normalised planar RGB floats.");
    app.add_option("INPUT", arguments.input, "Any video file")->required();
    app.add_option("OUTPUT", arguments.output, "A NumPy file for all frames; their times go to standard output");
    app.add_option("--width", arguments.width, "Of the tensor (default: 224)")->check(CLI::Range(1, 16384));
    app.add_option("--height", arguments.height, "Of the tensor (default: 224)")->check(CLI::Range(1, 16384));
    app.add_option("--batch", arguments.batch, "Frames in a launch (default: 8)")->check(CLI::Range(1, 256));
    if (const auto status = example::start(app, argc, argv, arguments.reading)) return *status;

    make_tensors(arguments);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "tensor: %s\n", error.what());
    return 1;
}
