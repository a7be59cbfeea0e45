// A Reader's sources beside files and servers, and its options.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ffmpeg/video_files.hpp"

namespace rondo::test {
namespace {

/// Callbacks over a string, which give a few bytes at a time.
struct Trickle {
    std::string bytes;
    std::size_t position = 0;

    rondo::ffmpeg::ReadBytes reader() {
        return [this](std::span<std::uint8_t> into) {
            const std::size_t count = std::min({into.size(), bytes.size() - position, std::size_t{777}});
            std::copy_n(bytes.data() + std::exchange(position, position + count), count, into.data());
            return count;
        };
    }

    rondo::ffmpeg::SeekBytes seeker() {
        return [this](std::int64_t offset, int whence) {
            position = (whence == SEEK_END ? bytes.size() : 0) + offset;
            return static_cast<std::int64_t>(position);
        };
    }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(sources)

RONDO_DEVICE_TEST_IF(memory_and_callbacks_give_the_files_frames_and_seek, has_ffmpeg) {
    const VideoFolder folder;
    const Reading file(queue, folder.make("in.mp4", noisy_picture(30) + " -g 10"));
    Trickle trickle{folder.read("in.mp4")};
    const std::vector<std::uint8_t> vector(trickle.bytes.begin(), trickle.bytes.end());
    for (Reader reader : {Reader::from_memory(queue, vector), Reader::from_memory(queue, folder.read("in.mp4")),
                          Reader::from_memory(queue, std::as_bytes(std::span(vector))),
                          Reader::from_memory(queue, HostView<const std::uint8_t>::wrap(vector.data(), vector.size())),
                          Reader::from_stream(queue, trickle.reader(), trickle.seeker())}) {
        reader.seek_frame(25);
        BOOST_TEST((packed_bytes(reader.read().value().host) == file.frames[25]));
        BOOST_TEST(reader.frame_count() == 30U);
        reader.seek_frame(0);
        BOOST_TEST((Reading(reader).frames == file.frames));
    }
    BOOST_TEST(refused<CorruptData>([&] { Reader::from_memory(queue, std::string()); }, {"empty"}));
}

RONDO_DEVICE_TEST_IF(a_stream_without_seeking_goes_only_forward, has_ffmpeg) {
    const VideoFolder folder;
    const Reading file(queue, folder.make("in.mkv", noisy_picture(30)));
    Trickle trickle{folder.read("in.mkv")};
    Reader reader = Reader::from_stream(queue, trickle.reader());
    reader.seek_frame(4);
    BOOST_TEST((packed_bytes(reader.read().value().host) == file.frames[4]));
    reader.seek(0.43);
    BOOST_TEST((packed_bytes(reader.read().value().host) == file.frames[10]));
    BOOST_TEST(refused<Unsupported>([&] { reader.seek(0.1); }, {"forward"}));
    BOOST_TEST(refused<Unsupported>([&] { reader.seek_frame(3); }, {"forward"}));
    BOOST_TEST(reader.read().value().number() == 11U);
    reader.seek(1.19);
    BOOST_TEST(reader.read().value().number() == 29U);
    BOOST_TEST(!reader.read());

    Trickle index_last{folder.read(folder.make("in.mp4", noisy_picture(30) + " -qp 0"))};
    BOOST_TEST(mentions(Reading(Reader::from_stream(queue, index_last.reader())).damage, "index at the end"));
}

RONDO_DEVICE_TEST_IF(what_a_callback_throws_is_passed_on_after_the_frames_so_far, has_ffmpeg) {
    const VideoFolder folder;
    Trickle trickle{folder.read(folder.make("in.y4m", test_picture(30)))};
    const auto failing = [&](std::span<std::uint8_t> into) {
        if (trickle.position > trickle.bytes.size() / 2) throw std::domain_error("unplugged");
        return trickle.reader()(into);
    };
    Reader reader = Reader::from_stream(queue, failing);
    std::size_t frames = 0;
    BOOST_TEST(refused<std::domain_error>(
        [&] {
            while (reader.read()) ++frames;
        },
        {"unplugged"}));
    BOOST_TEST(frames >= 14U);
}

RONDO_DEVICE_TEST_IF(a_stalled_pipe_ends_at_its_timeout, has_ffmpeg) {
    using namespace std::chrono_literals;
    const VideoFolder folder;
    const std::string bytes = folder.read(folder.make("in.y4m", test_picture(3)));
    BOOST_TEST_REQUIRE(mkfifo(folder.path("pipe").c_str(), 0600) == 0);
    BOOST_TEST(refused<FileError>([&] { Reader(queue, folder.path("pipe"), {.timeout = 100ms}); }, {"timed out"}));

    const int pipe = open(folder.path("pipe").c_str(), O_RDWR);
    BOOST_TEST_REQUIRE(write(pipe, bytes.data(), bytes.size()) == std::ssize(bytes));
    Reader reader(queue, folder.path("pipe"), {.timeout = 200ms});
    std::size_t frames = 0;
    BOOST_TEST(refused<FileError>(
        [&] {
            while (reader.read()) ++frames;
        },
        {"timed out"}));
    BOOST_TEST(frames == 3U);

    // A Pipeline that is dropped does not wait for the next frame.
    BOOST_TEST_REQUIRE(write(pipe, bytes.data(), bytes.size()) == std::ssize(bytes));
    Pipeline pipeline(Reader(queue, folder.path("pipe"), {.threads = 1}));
    for (int i = 0; i < 3; ++i) BOOST_TEST(pipeline.next().has_value());
    close(pipe);
}

RONDO_DEVICE_TEST_IF(only_a_playlist_that_is_a_file_opens_others, has_ffmpeg) {
    const VideoFolder folder;
    folder.make("a.ts", test_picture(3));
    folder.write("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nfile:" + folder.path("a.ts").string() +
                                  "\n#EXT-X-ENDLIST\n");
    BOOST_TEST(Reading(queue, folder.path("list.m3u8")).frames.size() == 3U);
    BOOST_TEST(refused<Error>([&] { Reader::from_memory(queue, folder.read("list.m3u8"), {.container = "hls"}); }));
}

RONDO_DEVICE_TEST_IF(a_capture_device_is_read, has_ffmpeg) {
    const VideoFolder folder;
    Reader reader =
        Reader::from_capture(queue, "testsrc=size=64x48:duration=0.2,format=yuyv422", {.container = "lavfi"});
    BOOST_TEST(reader.info().is_live);
    const Reading reading(reader);
    BOOST_TEST(reading.frames.size() == 5U);
    BOOST_TEST((reading.formats.at(0).pixels == PixelFormat::yuv422p));
    BOOST_TEST(
        refused<FileError>([&] { Reader::from_capture(queue, folder.path("video9")); }, {"video9", "No such file"}));
    BOOST_TEST(refused([&] { Reader(queue, "/dev/null", {.container = "lavfi"}); }, {"from_capture"}));
}

RONDO_DEVICE_TEST_IF(a_stream_is_chosen_by_its_index, has_ffmpeg) {
    const VideoFolder folder;
    const auto path = folder.make("in.mkv", test_picture(2) + " -f lavfi -i sine=duration=0.1 " +
                                                test_picture(3, "32x16") + " -map 0 -map 1 -map 2");
    BOOST_TEST(Reading(queue, path).formats.at(0).width == 64U);
    const Reader reader(queue, path, {.stream = 2});
    BOOST_TEST(Reading(reader).frames.size() == 3U);
    BOOST_TEST((reader.info().streams.size() == 3U && reader.info().streams[1].kind == "audio"));
    BOOST_TEST(refused([&] { Reader(queue, path, {.stream = 1}); }, {"stream 1", "no video"}));
    BOOST_TEST(refused([&] { Reader(queue, path, {.stream = 3}); }, {"3 streams"}));
}

RONDO_DEVICE_TEST_IF(the_demuxer_and_the_decoder_take_options, has_ffmpeg) {
    const VideoFolder folder;
    folder.write("in.bin", std::string(3 * 8 * 4, 'x'));
    const Reading raw(
        queue, folder.path("in.bin"),
        {.container = "RawVideo", .container_options = {{"video_size", "8x4"}, {"pixel_format", "gray"}}});
    BOOST_TEST((raw.frames == std::vector<std::string>(3, std::string(32, 'x'))));

    const auto path = folder.make("in.mp4", test_picture(20) + " -g 5 -sc_threshold 0");
    Reader keys(queue, path, {.decoder_options = {{"skip_frame", "nokey"}}});
    BOOST_TEST(keys.frame_count() == 4U);
    BOOST_TEST(Reading(keys).frames.size() == 4U);
    BOOST_TEST(refused([&] { Reader(queue, path, {.container = "box"}); }, {"no container box"}));
    BOOST_TEST(refused([&] { Reader(queue, path, {.container_options = {{"colour", "red"}}}); }, {"no option colour"}));
    BOOST_TEST(refused([&] { Reader(queue, path, {.decoder = "vp9"}); }, {"no decoder vp9", "h264"}));
    BOOST_TEST(refused([&] { Reader(queue, path, {.decoder_options = {{"colour", "red"}}}); }, {"no option colour"}));
    BOOST_TEST(refused([&] { Reader(queue, path, {.timeout = std::chrono::seconds(0)}); }, {"timeout"}));
}

RONDO_DEVICE_TEST_IF(numbered_pictures_need_their_option, has_ffmpeg) {
    const VideoFolder folder;
    folder.output_of("mkdir 100%d");
    folder.make("100%%d/a%%20b%02d.png", test_picture(3));
    const auto pattern = folder.path("100%d/a%20b%02d.png");
    BOOST_TEST(Reading(queue, pattern, {.numbered = true}).frames.size() == 3U);
    BOOST_TEST(refused<FileError>([&] { Reader(queue, pattern); }, {"No such file"}));
    BOOST_TEST(
        refused<FileError>([&] { Reader(queue, folder.path("b%d.png"), {.numbered = true}); }, {"No such file"}));
    BOOST_TEST(refused([&] { Reader(queue, folder.path("100%d/a.png"), {.numbered = true}); }, {"%d or %0Nd"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
