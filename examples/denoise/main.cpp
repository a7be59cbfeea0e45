// Removes the noise from any video file, and keeps its timestamps, tags and sound.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "pipeline.hpp"
#include "program.hpp"

namespace {

struct Arguments {
    std::string input;
    std::string output;
    rondo::video::DenoiseOptions denoising;
    rondo::ffmpeg::ReaderOptions reading;
    rondo::ffmpeg::WriterOptions writing;
    std::vector<std::string> encoder_options;
};

void parse_encoder_options(Arguments& arguments) {
    for (const std::string& option : arguments.encoder_options) {
        const std::size_t equals = option.find('=');
        if (equals == std::string::npos) throw std::runtime_error("--option " + option + " is not NAME=VALUE");
        arguments.writing.encoder_options[option.substr(0, equals)] = option.substr(equals + 1);
    }
}

void denoise_file(const Arguments& arguments) {
    example::check_distinct(arguments.input, arguments.output);
    const rondo::Device device = rondo::Device::open();
    const rondo::Queue queue(device);
    rondo::ffmpeg::Reader reader(queue, arguments.input, arguments.reading);
    rondo::ffmpeg::Writer writer(device, arguments.output, arguments.writing);
    writer.carry_over(reader);

    example::DenoisePipeline pipeline(queue, arguments.denoising, writer);
    example::Progress progress(reader.expected_frames());
    const std::exception_ptr damage = example::read_all(reader, [&](const rondo::ffmpeg::DecodedFrame& frame) {
        pipeline.add(frame);
        progress.add_frame(frame.format());
    });
    pipeline.flush();
    writer.finish();

    progress.finish(device);
    if (pipeline.has_turned_frames()) {
        fmt::print(stderr, "denoise: note: the container cannot store a rotation, so the frames were turned upright\n");
    }
    for (const std::string& note : writer.notes()) fmt::print(stderr, "denoise: note: {}\n", note);
    if (damage) std::rethrow_exception(damage);
}

}  // namespace

int main(int argc, char** argv) try {
    Arguments arguments;
    CLI::App app("Removes the noise from a video.");
    app.add_option("INPUT", arguments.input, "Any video file")->required();
    app.add_option("OUTPUT", arguments.output, "A video file, of the kind that its extension says, or /dev/null")
        ->required();
    app.add_option("--sigma", arguments.denoising.sigma, "The noise's deviation, in 8-bit steps (default: estimated)");
    app.add_option("--container", arguments.writing.container, "One of `ffmpeg -muxers`");
    app.add_option("--encoder", arguments.writing.encoder, "One of `ffmpeg -encoders`");
    app.add_option("--pixel-format", arguments.writing.pixel_format, "One of `ffmpeg -pix_fmts`");
    app.add_option("--option", arguments.encoder_options, "NAME=VALUE for the encoder; may be repeated")
        ->allow_extra_args(false);
    if (const auto status = example::start(app, argc, argv, arguments.reading)) return *status;

    parse_encoder_options(arguments);
    denoise_file(arguments);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "denoise: %s\n", error.what());
    return 1;
}
