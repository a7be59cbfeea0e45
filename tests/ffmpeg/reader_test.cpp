#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "ffmpeg/video_files.hpp"

namespace rondo::test {
namespace {

/// Reads the first `size` bytes of a file whose frames are `whole`, and returns how many of those came.
std::size_t frames_before_cut(const Queue& queue, const VideoFolder& folder, const std::string& name,
                              const Reading& whole, std::size_t size) {
    folder.write("cut-" + name, folder.read(name).substr(0, size));
    const Reading cut(queue, folder.path("cut-" + name), {.threads = 3});
    BOOST_TEST(mentions(cut.damage, "cut off"));
    return std::ranges::count_if(cut.frames,
                                 [&](const auto& frame) { return std::ranges::count(whole.frames, frame) > 0; });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(reader)

RONDO_DEVICE_TEST_IF(frames_and_times_are_ffmpegs, has_ffmpeg) {
    const VideoFolder folder;
    const auto path = folder.make("in.mp4", test_picture(20) + " -vf setpts=N*N+N+3 -fps_mode passthrough -bf 3");
    const Reading reading(queue, path);
    BOOST_TEST(reading.damage == "");
    BOOST_TEST((reading.all_pixels() == folder.decoded("in.mp4", "yuv420p")));
    std::string times;
    const std::int64_t start = std::stoll(folder.probe("in.mp4", "stream=start_pts"));
    for (const Properties& frame : reading.properties) times += fmt::format("{}\n", start + frame.timestamp);
    BOOST_TEST((start > 0 && reading.properties.at(0).timestamp == 0));
    BOOST_TEST(times == folder.probe("in.mp4", "frame=pts"));
    BOOST_TEST(Reader(queue, path).expected_frames() == 20U);
}

RONDO_DEVICE_TEST_IF(a_raw_stream_gets_times_and_may_change_its_size, has_ffmpeg) {
    const VideoFolder folder;
    folder.make("a.h264", test_picture(4));
    folder.make("b.h264", test_picture(3, "128x96") + " -pix_fmt yuv444p");
    folder.write("in.h264", folder.read("a.h264") + folder.read("b.h264") + folder.read("a.h264"));
    const Reading reading(queue, folder.path("in.h264"));
    const std::string small = folder.decoded("a.h264", "yuv420p");
    BOOST_TEST((reading.all_pixels() == small + folder.decoded("b.h264", "yuv444p") + small));
    BOOST_TEST_REQUIRE(reading.frames.size() == 11U);
    BOOST_TEST(reading.formats[4].width == 128U);
    BOOST_TEST(std::abs(reading.properties[10].seconds() - reading.properties[0].seconds() - 0.4) < 1e-4);
}

RONDO_DEVICE_TEST_IF(other_pixel_formats_are_converted_and_the_copy_is_counted, has_ffmpeg) {
    const std::pair<const char*, const char*> cases[] = {{"pal8", "rgba"},
                                                         {"yuyv422", "yuv422p"},
                                                         {"gbrp", "rgb24"},
                                                         {"yuv420p12le", "yuv420p16le"},
                                                         {"monob", "gray"},
                                                         {"nv21", "yuv420p"},
                                                         {"rgb0", "rgb24"},
                                                         {"gray12le", "gray16le"},
                                                         {"argb", "rgba"},
                                                         {"gbrap16le", "rgba64le"},
                                                         {"yuva444p12le", "yuva444p16le"}};
    const VideoFolder folder;
    for (const auto& [stored, given] : cases) {
        BOOST_TEST_INFO_SCOPE(stored);
        const auto path = folder.make("in.nut", test_picture(2, "34x18") + " -c:v rawvideo -pix_fmt " + stored);
        const std::uint64_t before = device.counters().host_copied_bytes;
        const std::string pixels = Reading(queue, path).all_pixels();
        BOOST_TEST((pixels == folder.decoded("in.nut", given)));
        BOOST_TEST(device.counters().host_copied_bytes - before == pixels.size());
    }
}

RONDO_DEVICE_TEST(unusual_pixel_formats_come_as_stored_on_request) {
    const std::pair<PixelFormat, PixelFormat> cases[] = {
        {PixelFormat::uyvy, PixelFormat::yuv422p},    {PixelFormat::yuv422p12, PixelFormat::yuv422p16},
        {PixelFormat::bgrx, PixelFormat::rgb},        {PixelFormat::rgb48, PixelFormat::rgb_planar_float},
        {PixelFormat::bayer_grbg8, PixelFormat::rgb}, {PixelFormat::bayer_bggr16, PixelFormat::rgb},
        {PixelFormat::rgba64, PixelFormat::rgba64},   {PixelFormat::yuva420p, PixelFormat::yuva420p},
    };
    const VideoFolder folder;
    for (const auto& [stored, usual] : cases) {
        BOOST_TEST_INFO_SCOPE(pixel_info(stored).name);
        write_noise_file(device, folder.path("in.nut"), {stored, 32, 16}, {}, {.encoder = "rawvideo"});
        const std::uint64_t copied = device.counters().host_copied_bytes;
        BOOST_TEST((Reading(queue, folder.path("in.nut"), {.as_stored = true}).formats.at(0).pixels == stored));
        BOOST_TEST(device.counters().host_copied_bytes == copied);
        BOOST_TEST((Reading(queue, folder.path("in.nut")).formats.at(0).pixels == usual));
    }
}

RONDO_DEVICE_TEST_IF(a_cut_file_gives_its_whole_frames_and_then_an_error, has_ffmpeg) {
    const std::string sound = " -f lavfi -i sine=duration=0.5";
    const std::pair<const char*, std::string> files[] = {
        {"in.mp4", noisy_picture(12) + sound + " -movflags faststart"},
        {"fragments.mp4", noisy_picture(12) + " -g 4 -movflags frag_keyframe+empty_moov"},
        {"in.mkv", noisy_picture(12) + sound},
        {"live.webm", noisy_picture(12) + " -cpu-used 8 -live 1"},
        {"in.avi", noisy_picture(12)},
        {"in.dv", test_picture(4, "720x576")},
        {"in.y4m", noisy_picture(12)},
        {"in.h264", noisy_picture(12)},
        {"in.m2v", noisy_picture(12)},
        {"in.ivf", noisy_picture(12) + " -cpu-used 8"},
    };
    const VideoFolder folder;
    for (const auto& [name, arguments] : files) {
        BOOST_TEST_INFO_SCOPE(name);
        const Reading whole(queue, folder.make(name, arguments));
        BOOST_TEST(whole.damage == "");
        const auto packets = packets_of(folder, name);
        BOOST_TEST_REQUIRE(packets.size() == whole.frames.size());
        for (const std::size_t kept : {packets.size() / 2, packets.size() - 1}) {
            const auto [start, size] = packets[kept];
            BOOST_TEST(frames_before_cut(queue, folder, name, whole, start + size / 2) == kept);
        }
    }
}

RONDO_DEVICE_TEST_IF(a_container_that_states_its_length_is_cut_at_any_byte, has_ffmpeg) {
    const VideoFolder folder;
    std::mt19937 random(5);
    for (const char* name : {"in.mp4", "in.mkv", "in.avi"}) {
        const Reading whole(queue, folder.make(name, noisy_picture(12) + " -movflags faststart"));
        const auto packets = packets_of(folder, name);
        // Between two packets, where no decoder can tell, and anywhere.
        std::vector<std::size_t> sizes{packets[5].first, folder.read(name).size() - 1};
        while (sizes.size() < 12) sizes.push_back(packets[1].first + random() % (sizes[1] - packets[1].first));
        for (const std::size_t size : sizes) {
            BOOST_TEST_INFO_SCOPE(name << " at " << size);
            // Matroska's positions leave out a block's header of 4 bytes.
            const std::size_t header = std::string_view(name) == "in.mkv" ? 4 : 0;
            const std::size_t kept = std::ranges::count_if(
                packets, [&](auto packet) { return packet.first + header + packet.second <= size; });
            BOOST_TEST(frames_before_cut(queue, folder, name, whole, size) == kept);
        }
    }
}

RONDO_DEVICE_TEST_IF(a_container_of_pages_is_cut_inside_one, has_ffmpeg) {
    const VideoFolder folder;
    for (const char* name : {"in.ts", "in.ogv"}) {
        const Reading whole(queue, folder.make(name, noisy_picture(12) + " -g 2"));
        BOOST_TEST(whole.damage == "");
        BOOST_TEST(frames_before_cut(queue, folder, name, whole, folder.read(name).size() - 10) >= 10U);
    }
}

RONDO_DEVICE_TEST_IF(damage_in_the_middle_is_reported_after_the_last_frame, has_ffmpeg) {
    const VideoFolder folder;
    for (const char* name : {"in.mp4", "in.mkv"}) {
        BOOST_TEST_INFO_SCOPE(name);
        const Reading whole(
            queue, folder.make(name, noisy_picture(30) + " -coder 0 -g 10 -sc_threshold 0 -cluster_time_limit 300"));
        const auto [start, size] = packets_of(folder, name)[14];
        // Within the picture's data, and over what frames it.
        for (const std::size_t first : {start + size / 4, start - 3}) {
            std::string bytes = folder.read(name);
            bytes.replace(first, size / 2, size / 2, '\0');
            folder.write(std::string("bad-") + name, bytes);
            const Reading bad(queue, folder.path(std::string("bad-") + name), {.threads = 4});
            BOOST_TEST(mentions(bad.damage, "bad-in"));
            BOOST_TEST_REQUIRE((bad.frames.size() >= 23U && bad.frames.size() <= 30U));
            BOOST_TEST(std::equal(whole.frames.begin(), whole.frames.begin() + 11, bad.frames.begin()));
            BOOST_TEST(std::equal(whole.frames.rbegin(), whole.frames.rbegin() + 10, bad.frames.rbegin()));
        }
    }
}

RONDO_DEVICE_TEST_IF(a_path_is_a_file_whatever_its_characters, has_ffmpeg) {
    const VideoFolder folder;
    const Reading original(queue, folder.make("in.mkv", test_picture(2)));
    const std::filesystem::path home = std::filesystem::current_path();
    std::filesystem::current_path(folder.path(""));
    for (const char* name : {"pipe:0.mkv", "concat:a|b.mkv", "100%d.mkv", "-y.mkv", "my clip (é 映像).MKV"}) {
        Writer writer(device, name, {.encoder = "ffv1"});
        Reader reader(queue, "in.mkv");
        while (const auto frame = reader.read()) writer.write(frame->host, frame->properties);
        writer.finish();
        BOOST_TEST(std::filesystem::is_regular_file(folder.path(name)), name);
        BOOST_TEST((Reading(queue, name).frames == original.frames), name);
    }
    std::filesystem::current_path(home);

    folder.make("1.png", test_picture(1, "32x32"));
    folder.make("still.png", test_picture(1));
    std::filesystem::rename(folder.path("still.png"), folder.path("%d.png"));
    BOOST_TEST(Reading(queue, folder.path("%d.png")).formats.at(0).width == 64U);
    std::filesystem::rename(folder.path("%d.png"), folder.path("a%20day.png"));
    BOOST_TEST(Reading(queue, folder.path("a%20day.png")).frames.size() == 1U);
}

RONDO_DEVICE_TEST(a_playlist_does_not_reach_a_server) {
    const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    BOOST_TEST_REQUIRE(bind(server, reinterpret_cast<sockaddr*>(&address), size) == 0);
    BOOST_TEST_REQUIRE(listen(server, 1) == 0);
    BOOST_TEST_REQUIRE(getsockname(server, reinterpret_cast<sockaddr*>(&address), &size) == 0);
    const std::string url = fmt::format("http://127.0.0.1:{}/a.ts", ntohs(address.sin_port));

    const VideoFolder folder;
    folder.write("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + url + "\n#EXT-X-ENDLIST\n");
    BOOST_TEST(refused<Error>([&] { Reader(queue, folder.path("list.m3u8")); }, {"list.m3u8"}));
    BOOST_TEST(refused([&] { Reader(queue, url); }, {"No such file"}));
    BOOST_TEST(accept(server, nullptr, nullptr) == -1);
    close(server);
}

RONDO_DEVICE_TEST_IF(what_is_no_video_is_refused_with_the_cause, has_ffmpeg) {
    const VideoFolder folder;
    folder.write("empty.mp4", "");
    folder.write("words.mp4", "This is no video.");
    folder.make("whole.mp4", test_picture(5));
    folder.write("cut.mp4", folder.read("whole.mp4").substr(0, 1000));
    folder.make("song.m4a", test_picture(1) + " -f lavfi -i sine=duration=0.1 -c:v png -disposition:v attached_pic");

    BOOST_TEST(refused([&] { Reader(queue, folder.path("missing.mp4")); }, {"missing.mp4", "No such file"}));
    BOOST_TEST(refused<FileError>([&] { Reader(queue, folder.path("nofile%02d.png")); }, {"No such file"}));
    BOOST_TEST(refused([&] { Reader(queue, folder.path("")); }, {"directory"}));
    BOOST_TEST(refused([&] { Reader(queue, folder.path("song.m4a")); }, {"holds no video"}));
    BOOST_TEST(refused([&] { Reader(queue, folder.path("whole.mp4"), {.held_frames = 1}); }, {"held_frames"}));
    BOOST_TEST(refused<CorruptData>([&] { Reader(queue, folder.path("empty.mp4")); }, {"empty"}));
    BOOST_TEST(refused<CorruptData>([&] { Reader(queue, folder.path("words.mp4")); }, {"not a video"}));
    BOOST_TEST(refused<CorruptData>([&] { Reader(queue, folder.path("cut.mp4")); }, {"cut off"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
