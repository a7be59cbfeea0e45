// Turns any video file into a neural network's input: batches of upright, normalised, planar RGB floats.

#include "command_line.hpp"

namespace ffmpeg = rondo::ffmpeg;
namespace video = rondo::video;

int main(int argc, char** argv) {
    std::string input;
    std::string output;
    std::size_t width = 224;
    std::size_t height = 224;
    std::size_t batch_size = 8;
    CLI::App app("Turns a video into batches of normalised planar RGB floats.", "tensor");
    app.add_option("INPUT", input, "Any video file")->required();
    app.add_option("OUTPUT", output, "A NumPy file for all frames; their times go to standard output");
    app.add_option("--width", width, "Of the tensor (default: 224)")->check(CLI::Range(1, 16384));
    app.add_option("--height", height, "Of the tensor (default: 224)")->check(CLI::Range(1, 16384));
    app.add_option("--batch", batch_size, "Frames in a launch (default: 8)")->check(CLI::Range(1, 256));

    return example::run(app, argc, argv, [&](const ffmpeg::ReaderOptions& reading) {
        example::check_distinct(input, output);
        const rondo::Queue queue(rondo::Device::open());
        const ffmpeg::Reader reader(queue, input, reading);
        std::optional<ffmpeg::Writer> array;
        if (!output.empty()) array.emplace(queue.device(), output, ffmpeg::WriterOptions{.container = "npy"});

        // With ImageNet's mean and deviation, which most networks are trained with.
        const auto chain = video::Chain()
                               .upright()
                               .resize(width, height)
                               .convert(video::PixelFormat::rgb_planar_float)
                               .normalise({0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F});
        const auto layout = video::FrameLayout::packed({video::PixelFormat::rgb_planar_float, width, height});
        const rondo::Buffer<float> tensor(queue.device(), batch_size * 3 * width * height);
        std::vector<video::ConstDeviceFrame> batch;
        const auto run_batch = [&] {
            chain.run(queue, batch, tensor);  // A network would take `tensor` here, on the device.
            for (std::size_t i = 0; array && i < batch.size(); ++i) {
                const auto bytes = tensor.as<std::uint8_t>().slice(i * layout.size_bytes(), layout.size_bytes());
                array->write(queue, video::DeviceFrame(layout, bytes), {});
            }
            batch.clear();
        };

        example::ProgressLine line;
        ffmpeg::Pipeline pipeline(reader, {.held_frames = batch_size, .progress = line.drawer()});
        ffmpeg::Report report = pipeline.run([&](const ffmpeg::PipelineFrame& frame) {
            if (array) fmt::print("{:.6f}\n", frame.properties.seconds());
            batch.push_back(frame.pixels);
            if (batch.size() == batch_size) run_batch();
        });
        if (!batch.empty()) run_batch();
        queue.finish();
        if (array) ffmpeg::finish(*array, report);
        line.finish(report, queue.device());
        return report;
    });
}
