#pragma once

// How the examples on video files start and end.

#include <CLI/CLI.hpp>
#include <functional>
#include <rondo/ffmpeg.hpp>

#include "files/video_program.hpp"

namespace example {

using rondo::files::check_distinct;
using rondo::files::ProgressLine;

/// Adds --nvdec and --verbose to `app`, reads the command line, and calls `work`.
///
/// @return The exit status: 1 after a failure or a loss, 2 after a wrong command line.
inline int run(CLI::App& app, int argc, char** argv,
               const std::function<rondo::ffmpeg::Report(const rondo::ffmpeg::ReaderOptions&)>& work) {
    const char* const name = app.get_name().c_str();
    try {
        rondo::ffmpeg::ReaderOptions reading;
        app.add_flag("--nvdec", reading.on_device, "Decode on the GPU (CUDA back end)");
        const CLI::Option* verbose = app.add_flag("--verbose")->description("Show FFmpeg's own messages");
        app.parse(argc, argv);
        rondo::files::end_at_signals(rondo::ffmpeg::remove_unfinished_files);
        rondo::files::set_up_messages(verbose->as<bool>());
        return rondo::files::status_after_printing(name, rondo::files::tell_outcome(name, work(reading)) ? 0 : 1);
    } catch (const CLI::ParseError& error) {
        return rondo::files::status_after_printing(name, app.exit(error) == 0 ? 0 : 2);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", name, error.what());
        return 1;
    }
}

}  // namespace example
