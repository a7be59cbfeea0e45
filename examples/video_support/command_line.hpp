#pragma once

// What the programs on video files share of their command lines.

#include <CLI/CLI.hpp>
#include <optional>
#include <rondo/ffmpeg.hpp>

#include "program.hpp"

namespace example {

/// Adds --nvdec and --verbose to `app`, reads the command line and sets up the process.
///
/// @return The exit status if the program is to end: 0 after --help, 2 after a wrong command line.
[[nodiscard]] inline std::optional<int> start(CLI::App& app, int argc, char** argv,
                                              rondo::ffmpeg::ReaderOptions& reading) {
    app.add_flag("--nvdec", reading.on_device, "Decode on the GPU (CUDA back end)");
    const CLI::Option* verbose = app.add_flag("--verbose")->description("Show FFmpeg's own messages");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    set_up_process(verbose->as<bool>());
    return std::nullopt;
}

}  // namespace example
