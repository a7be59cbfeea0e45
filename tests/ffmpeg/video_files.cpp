#include "ffmpeg/video_files.hpp"

#include <cstdlib>

namespace rondo::test {

std::string test_picture(int frames, const std::string& size) {
    return fmt::format("-f lavfi -i testsrc=size={}:rate=25,trim=end_frame={},format=yuv420p", size, frames);
}

VideoFolder::VideoFolder() {
    av_log_set_level(AV_LOG_QUIET);
}

std::string VideoFolder::output_of(const std::string& command) const {
    const CommandResult result = run(command);
    BOOST_TEST_REQUIRE(result.status == 0, command << ": " << result.err);
    return result.out;
}

std::filesystem::path VideoFolder::make(const std::string& name, const std::string& arguments) const {
    output_of(fmt::format("ffmpeg -v error -y {} file:{}", arguments, shell_word(name)));
    return path(name);
}

std::string VideoFolder::probe(const std::string& name, const std::string& entries, const std::string& streams) const {
    // Side data would add empty fields and lines.
    return output_of(
        fmt::format("ffprobe -v error -threads 0 -select_streams {} -show_entries {} -of csv=p=0 file:{} | "
                    "sed 's/^,*//; s/,*$//; /^$/d'",
                    streams, entries, shell_word(name)));
}

std::string VideoFolder::decoded(const std::string& name, const std::string& pixel_format) const {
    return output_of(
        fmt::format("ffmpeg -v error -noautorotate -i file:{} -fps_mode passthrough -pix_fmt {} -f rawvideo -",
                    shell_word(name), pixel_format));
}

std::string VideoFolder::listing() const {
    return output_of("LC_ALL=C ls -A -I .out -I .err | xargs");
}

std::string packed_bytes(const rondo::video::ConstHostFrame& frame) {
    std::string bytes;
    for (std::size_t plane = 0; plane < frame.planes().size(); ++plane) {
        for (std::size_t y = 0; y < frame.format().plane_height(plane); ++y) {
            const auto row = frame.row(plane, y);
            bytes.append(reinterpret_cast<const char*>(row.data()), row.size());
        }
    }
    return bytes;
}

Reading::Reading(const Queue& queue, const std::filesystem::path& path, const rondo::ffmpeg::ReaderOptions& options) {
    Reader reader(queue, path, options);
    try {
        while (const auto frame = reader.read()) {
            frames.push_back(packed_bytes(frame->host));
            formats.push_back(frame->format());
            properties.push_back(frame->properties);
        }
    } catch (const CorruptData& error) {
        damage = error.what();
    }
}

std::string Reading::all_pixels() const {
    std::string bytes;
    for (const std::string& frame : frames) bytes += frame;
    return bytes;
}

boost::test_tools::assertion_result mentions(const std::string& text, const std::string& words) {
    boost::test_tools::assertion_result result(text.find(words) != std::string::npos);
    result.message() << "'" << text << "' lacks '" << words << "'";
    return result;
}

}  // namespace rondo::test
