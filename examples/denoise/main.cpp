// Removes the noise from any video file, and keeps its timestamps, tags and sound.

#include "command_line.hpp"

namespace ffmpeg = rondo::ffmpeg;
namespace video = rondo::video;

int main(int argc, char** argv) {
    std::string input;
    std::string output;
    video::DenoiseOptions denoising;
    ffmpeg::WriterOptions writing;
    std::vector<std::string> settings;
    CLI::App app("Removes the noise from a video.", "denoise");
    app.add_option("INPUT", input, "Any video file")->required();
    app.add_option("OUTPUT", output, "A video file, of the kind that its extension says, or /dev/null")->required();
    app.add_option("--sigma", denoising.sigma, "The noise's deviation, in 8-bit steps (default: estimated)");
    app.add_option("--container", writing.container, "One of `ffmpeg -muxers`");
    app.add_option("--encoder", writing.encoder, "One of `ffmpeg -encoders`");
    app.add_option("--pixel-format", writing.pixel_format, "One of `ffmpeg -pix_fmts`");
    app.add_option("--option", settings, "NAME=VALUE for the encoder; may be repeated")->allow_extra_args(false);

    return example::run(app, argc, argv, [&](const ffmpeg::ReaderOptions& reading) {
        for (const std::string& setting : settings) {
            const std::size_t equals = setting.find('=');
            if (equals == std::string::npos) throw std::runtime_error("--option " + setting + " is not NAME=VALUE");
            writing.encoder_options[setting.substr(0, equals)] = setting.substr(equals + 1);
        }
        example::check_distinct(input, output);
        const rondo::Device device = rondo::Device::open();
        const ffmpeg::Reader reader(rondo::Queue(device), input, reading);
        ffmpeg::Writer writer(device, output, writing);

        example::ProgressLine line;
        video::Denoiser denoiser(denoising);
        ffmpeg::Pipeline pipeline(reader, {.window = video::denoise_window, .progress = line.drawer()});
        ffmpeg::Report report = pipeline.run(writer, [&](ffmpeg::PipelineFrame& frame) {
            const video::DeviceFrame clean = pipeline.scratch_frame(frame.format());
            denoiser.run(*frame.window, clean);
            frame.pixels = clean;
        });
        line.finish(report, device);
        return report;
    });
}
