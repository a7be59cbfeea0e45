#include "ffmpeg/video_files.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include <fmt/ranges.h>

#include <cstdlib>
#include <sstream>

#include "ffmpeg/av.hpp"
#include "support/frames.hpp"

namespace rondo::test {

std::string test_picture(int frames, const std::string& size) {
    return fmt::format("-f lavfi -i testsrc=size={}:rate=25,trim=end_frame={},format=yuv420p", size, frames);
}

std::string noisy_picture(int frames) {
    return test_picture(frames) + ",noise=alls=30:allf=t";
}

std::string on_device(const Device& device, const std::string& command) {
    return fmt::format("RONDO_BACKEND={} RONDO_DEVICE={} {}", to_string(device.info().backend), device.info().index,
                       command);
}

std::string hdr10_options(const std::string& x265_parameters) {
    return " -pix_fmt yuv420p10le -c:v libx265 -preset ultrafast -x265-params " +
           shell_word("log-level=none:colorprim=bt2020:transfer=smpte2084:colormatrix=bt2020nc:" + x265_parameters);
}

std::string mastering_display(double nits) {
    return fmt::format("master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L({:.0f},50)",
                       nits * 10000);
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

std::size_t VideoFolder::frames_in(const std::string& name) const {
    const std::string lines =
        run(fmt::format("ffmpeg -v quiet -i file:{} -map 0:V:0 -fps_mode passthrough -f framecrc - | grep -v '^#'",
                        shell_word(name)))
            .out;
    return std::ranges::count(lines, '\n');
}

std::string VideoFolder::listing() const {
    return output_of("LC_ALL=C ls -A -I .out -I .err | xargs");
}

std::vector<std::pair<std::size_t, std::size_t>> packets_of(const VideoFolder& folder, const std::string& name,
                                                            const std::string& streams) {
    std::vector<std::pair<std::size_t, std::size_t>> packets;
    std::istringstream lines(folder.probe(name, "packet=size,pos", streams));
    for (std::string line; std::getline(lines, line);) {
        if (line.ends_with("N/A")) continue;
        packets.emplace_back(std::stoul(line.substr(line.find(',') + 1)), std::stoul(line));
    }
    return packets;
}

std::vector<double> numbers_in(const std::string& lines) {
    std::vector<double> numbers;
    std::istringstream text(lines);
    for (std::string line; std::getline(text, line);) {
        if (!line.empty() && (line[0] == '-' || (line[0] >= '0' && line[0] <= '9'))) numbers.push_back(std::stod(line));
    }
    return numbers;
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

std::string as_software_gives(const Queue& queue, const rondo::video::ConstDeviceFrame& frame, PixelFormat pixels) {
    const auto chain = rondo::video::Chain().convert(pixels);
    const auto planar = rondo::video::allocate_frame(queue.device(), chain.output_format(frame.format()));
    chain.run(queue, frame, planar);
    const std::vector<std::uint8_t> bytes = frame_to_host(queue, planar);
    return {bytes.begin(), bytes.end()};
}

std::string has_nvdec(const DeviceInfo& info) {
    if (info.backend != Backend::cuda) return "the back end is not CUDA";
    return unless(rondo::ffmpeg::OwnedBuffer(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)) != nullptr,
                  "FFmpeg was built without CUDA");
}

Reading::Reading(const Queue& queue, const std::filesystem::path& path, const rondo::ffmpeg::ReaderOptions& options)
    : Reading(Reader(queue, path, options)) {}

Reading::Reading(Reader reader) {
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

std::string notes_of(const Writer& writer) {
    return fmt::format("{}", fmt::join(writer.notes(), "; "));
}

void write_noise(Writer& writer, const FrameFormat& format, const Properties& properties) {
    std::vector<std::uint8_t> bytes = random_frame_bytes(format, static_cast<std::uint32_t>(properties.timestamp));
    writer.write(frame_over(format, bytes), properties);
}

std::string write_noise_file(const Device& device, const std::filesystem::path& path, const FrameFormat& format,
                             Properties properties, const WriterOptions& options) {
    Writer writer(device, path, options);
    for (properties.timestamp = 0; properties.timestamp < 3; ++properties.timestamp)
        write_noise(writer, format, properties);
    writer.finish();
    return notes_of(writer);
}

std::string transcode(const Queue& queue, const std::filesystem::path& from, const std::filesystem::path& to,
                      const WriterOptions& options) {
    Reader reader(queue, from);
    Writer writer(queue.device(), to, options);
    writer.carry_over(reader);
    while (const auto frame = reader.read()) writer.write(frame->host, frame->properties);
    writer.finish();
    return notes_of(writer);
}

void turn_mp4(const VideoFolder& folder, const std::string& name) {
    std::string bytes = folder.read(name);
    const std::size_t matrix = bytes.find("tkhd") + 44;
    bytes.replace(matrix, 20, std::string("\0\0\0\0\0\1\0\0\0\0\0\0\xFF\xFF\0\0\0\0\0\0", 20));
    folder.write(name, bytes);
}

boost::test_tools::assertion_result mentions(const std::string& text, const std::string& words) {
    boost::test_tools::assertion_result result(text.find(words) != std::string::npos);
    result.message() << "'" << text << "' lacks '" << words << "'";
    return result;
}

}  // namespace rondo::test
