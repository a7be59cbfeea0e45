// `rondo video`, `scenes`, `compare` and `probe`. The `rondo` command starts this program for them.

extern "C" {
#include <libavutil/parseutils.h>
}

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "files/video_program.hpp"
#include "video/command_names.hpp"
#include "video/commands.hpp"

namespace rondo::tool {
namespace {

constexpr const char* input_help = "A file, a URL, a camera, numbered pictures such as in%03d.png, or - for a pipe";

/// "90", "1:30", "0:01:30.5", "90s" or "200ms".
double seconds_in(const std::string& option, const std::string& given) {
    std::string text = CLI::detail::to_lower(given);
    std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
    if (text.starts_with('.')) text.insert(0, "0");
    std::int64_t microseconds = 0;
    if (text.empty() || av_parse_time(&microseconds, text.c_str(), /*duration=*/1) < 0 || microseconds < 0) {
        throw CLI::ValidationError(option, "'" + given + "' is no time; give seconds, or [HOURS:]MINUTES:SECONDS");
    }
    return static_cast<double>(microseconds) / 1e6;
}

CLI::Option* add_time(CLI::App& command, const std::string& name, const std::function<void(double)>& set,
                      const std::string& help) {
    const auto parse = [name, set](const std::string& text) { set(seconds_in(name, text)); };
    return command.add_option_function<std::string>(name, parse, help)->type_name("TIME");
}

CLI::Option* add_settings(CLI::App& command, const std::string& name, std::map<std::string, std::string>& settings,
                          const std::string& help) {
    const auto parse = [name, &settings](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            const std::size_t equals = text.find('=');
            if (equals == std::string::npos) throw CLI::ValidationError(name, "'" + text + "' is not NAME=VALUE");
            settings[CLI::detail::trim_copy(text.substr(0, equals))] = CLI::detail::trim_copy(text.substr(equals + 1));
        }
    };
    return command.add_option_function<std::vector<std::string>>(name, parse, help + "; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
}

CLI::App& add_command(CLI::App& app, const VideoCommand& kind, Reading& reading, bool& is_verbose) {
    CLI::App& command = *app.add_subcommand(kind.name, kind.help);
    command.add_flag("--json", reading.prints_json, "Print the result as JSON");
    command.add_flag("-q,--quiet", reading.is_quiet, "Show no progress");
    command.add_flag("--verbose", is_verbose, "Show FFmpeg's own messages");

    ffmpeg::ReaderOptions& options = reading.options;
    command.option_defaults()->group("Input");
    if (kind.name != std::string_view(probe_command.name)) {
        add_time(command, "--from", [&](double time) { reading.from = time; }, "Start at this time, as 90 or 1:30.5");
        add_time(command, "--to", [&](double time) { reading.to = time; }, "End at this time");
        command.add_flag("--live", options.live, "Drop the oldest frames rather than fall behind");
        command.add_flag_callback(
            "--no-nvdec", [&] { options.prefers_device = false; }, "Decode in software on CUDA too");
    }
    command.add_option("--stream", options.stream, "The video's index among the streams")
        ->type_name("N")
        ->check(CLI::Range(0, 1 << 20).description(""));
    add_time(
        command, "--timeout", [&](double time) { options.timeout.emplace(time); },
        "How long the source may be silent (default: 10 for a URL or a camera)");
    add_time(
        command, "--reconnect", [&](double time) { options.reconnect = std::chrono::duration<double>(time); },
        "How long to try to get a lost source back");
    command.add_option("--capture", reading.capture, "The input is a device of this kind; see `ffmpeg -devices`")
        ->type_name("KIND");
    command.add_option("--input-container", options.container, "One of `ffmpeg -demuxers`")->type_name("NAME");
    add_settings(command, "--input-option", options.container_options, "For the demuxer or the protocol");
    command.add_option("--decoder", options.decoder, "One of `ffmpeg -decoders`")->type_name("NAME");
    add_settings(command, "--decoder-option", options.decoder_options, "For the decoder");
    command.option_defaults()->group("Options");
    return command;
}

void add_deinterlace_options(CLI::App& command, std::optional<ffmpeg::Deinterlacing>& request) {
    const auto asked = [&request]() -> ffmpeg::Deinterlacing& { return request ? *request : request.emplace(); };
    command.add_flag_callback("--deinterlace", asked, "Make interlaced frames progressive, before all else");
    command.add_flag_callback(
        "--field-rate", [asked] { asked().at_field_rate = true; }, "Deinterlace, with a frame for each field");
    const auto set_order = [asked](const std::string& first) {
        asked().fields = first == "top" ? video::Fields::top_first : video::Fields::bottom_first;
    };
    command
        .add_option_function<std::string>("--first-field", set_order,
                                          "Deinterlace every frame with this field first, whatever its flags say")
        ->transform(CLI::IsMember({"top", "bottom"}, CLI::ignore_case).description(""))
        ->type_name("top|bottom");
}

void add_video_options(CLI::App& command, VideoRequest& request) {
    command.add_option("IN", request.input, input_help)->required()->type_name("");
    command
        .add_option("OUT", request.output,
                    "A video, a URL, a picture, pictures such as out%03d.png, .npy, or - for Y4M")
        ->required()
        ->type_name("");
    const auto set_chain = [&](const std::vector<std::string>& parts) {
        const video::Chain chain = video::Chain::parse(CLI::detail::join(parts, ","));
        if (!to_string(chain).empty()) request.chain = chain;
    };
    command
        .add_option_function<std::vector<std::string>>("--chain", set_chain, "The stages below, on the upright picture")
        ->allow_extra_args(false)
        ->type_name("TEXT");
    add_deinterlace_options(command, request.deinterlacing);
    const auto denoise = [&] { request.denoising = request.denoising.value_or(video::DenoiseOptions{}); };
    command.add_flag_callback("--denoise", denoise, "Remove noise, before the chain");
    command
        .add_option_function<double>(
            "--sigma", [&](double sigma) { request.denoising = {sigma}; },
            "Denoise for this deviation, in 8-bit steps (default: estimated)")
        ->type_name("S");
    command.add_flag("--keep-orientation", request.keeps_orientation, "Give the chain the picture as it is stored");

    ffmpeg::WriterOptions& writing = request.writing;
    command.option_defaults()->group("Output");
    command.add_flag("--video-only", request.is_video_only, "Leave out sound, subtitles, chapters and metadata");
    command.add_option("--container", writing.container, "One of `ffmpeg -muxers`")->type_name("NAME");
    command.add_option("--encoder", writing.encoder, "One of `ffmpeg -encoders`, such as h264_nvenc")
        ->type_name("NAME");
    command.add_option("--pixel-format", writing.pixel_format, "One of `ffmpeg -pix_fmts` (default: 4:2:0)")
        ->type_name("NAME");
    add_settings(command, "--option", writing.encoder_options, "For the encoder, as crf=23");
    add_settings(command, "--container-option", writing.container_options, "For the muxer or the protocol");
    command.footer(stages_help);
}

int run_video_command(int argc, char** argv) {
    CLI::App app("Works on videos.", "rondo");
    app.require_subcommand(1);
    Reading reading;
    bool is_verbose = false;

    VideoRequest processing;
    CLI::App& video = add_command(app, video_command, reading, is_verbose);
    add_video_options(video, processing);

    ScenesRequest finding;
    CLI::App& scenes = add_command(app, scenes_command, reading, is_verbose);
    scenes.add_option("IN", finding.input, input_help)->required()->type_name("");
    scenes
        .add_option("--threshold", finding.threshold,
                    fmt::format("The lowest score of a boundary (default: {})", finding.threshold))
        ->check(CLI::Range(0.0, 1.0).description(""));
    scenes.footer(
        "A line for each cut, fade or dissolve: the new scene's first frame, counted from 0, its time in seconds, and\n"
        "the score. --json also gives the kind and the extent.");

    CompareRequest comparing;
    CLI::App& compare = add_command(app, compare_command, reading, is_verbose);
    compare.add_option("A", comparing.first, "The reference")->required()->type_name("");
    compare.add_option("B", comparing.second, "It is converted to A's pixel format and colour")
        ->required()
        ->type_name("");
    compare.add_flag("--frames", comparing.lists_frames, "Also give each frame's number, PSNR and SSIM");

    ProbeRequest probing;
    CLI::App& probe = add_command(app, probe_command, reading, is_verbose);
    probe.add_option("IN", probing.input, input_help)->required()->type_name("");
    probe.add_flag("--check", probing.decodes_all, "Decode every frame, to find damage");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? success : cannot_run;
    }
    files::set_up_messages(is_verbose);
    if (video.parsed()) return run_video(processing, reading);
    if (scenes.parsed()) return run_scenes(finding, reading);
    return compare.parsed() ? run_compare(comparing, reading) : run_probe(probing, reading);
}

int status_after(const std::exception& error, ExitStatus status) {
    std::fprintf(stderr, "rondo: %s\n", error.what());
    return status;
}

}  // namespace
}  // namespace rondo::tool

int main(int argc, char** argv) {
    using namespace rondo::tool;
    try {
        return rondo::files::status_after_printing("rondo", run_video_command(argc, argv));
    } catch (const rondo::FileError& error) {
        return status_after(error, faulty_file);
    } catch (const rondo::CorruptData& error) {
        return status_after(error, faulty_file);
    } catch (const std::exception& error) {
        return status_after(error, cannot_run);
    }
}
