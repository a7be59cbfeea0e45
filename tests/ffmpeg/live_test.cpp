// Live streams from real servers, which stall, die and come back.

#include <future>
#include <thread>

#include "ffmpeg/flashes.hpp"
#include "ffmpeg/servers.hpp"

namespace rondo::test {
namespace {

using namespace std::chrono_literals;

/// Has FFmpeg start with the first frames, where it would first measure their rate.
ReaderOptions quick_to_open(ReaderOptions options) {
    options.container_options["fpsprobesize"] = "3";
    return options;
}

void read_some(Reader& reader, int count) {
    for (int i = 0; i < count; ++i) BOOST_TEST_REQUIRE(reader.read().value().format().width == 64U);
}

/// What ends the reading; empty if that is the source's end.
std::string ending_of(Reader& reader) try {
    while (reader.read()) {
    }
    return {};
} catch (const Error& error) {
    return error.what();
}

void check_stalling(const Queue& queue, const std::string& protocol) {
    const LiveSource source(protocol);
    Reader reader = Reader::from_url(queue, source.url(), quick_to_open({.timeout = 2s}));
    BOOST_TEST((reader.info().is_live && !reader.info().is_seekable));
    read_some(reader, 5);
    BOOST_TEST(refused<Unsupported>([&] { reader.frame_count(); }, {"only once"}));
    source.stall();
    BOOST_TEST(mentions(ending_of(reader), "timed out after 2 s"));
    try {
        static_cast<void>(reader.read());
    } catch (const FileError& error) {
        BOOST_TEST((error.code() == std::errc::timed_out));
    }
}

void check_restarting(const Queue& queue, const std::string& protocol) {
    const VideoFolder folder;
    LiveSource source(protocol);
    Reader reader = Reader::from_url(queue, source.url(), quick_to_open({.timeout = 2s, .reconnect = 30s}));
    Writer writer(queue.device(), folder.path("out.mp4"));
    writer.carry_over(reader);
    std::optional<double> last;
    std::size_t frames = 0;
    for (int after_restart = 0; after_restart < 30; ++frames) {
        const DecodedFrame frame = reader.read().value();
        const double time = frame.properties.seconds();
        if (last)
            BOOST_TEST((time > *last && time < *last + 0.6),
                       "frame " << frames << " at " << time << " after " << *last);
        last = time;
        writer.write(frame.host, frame.properties);
        if (frames == 25) {
            source.kill();
            source.start();
        }
        // Without a connection, UDP just goes on.
        after_restart += (protocol == "udp" ? frames > 60 : reader.losses().reconnections > 0) ? 1 : 0;
    }
    writer.finish();
    BOOST_TEST(folder.frames_in("out.mp4") == frames);
    const double sound = numbers_in(folder.probe("out.mp4", "stream=duration", "a")).at(0);
    BOOST_TEST(std::abs(sound - *last) < 0.4, sound << " s of sound for " << *last);
}

Report record_until_killed(const Queue& queue, const std::string& protocol, const std::filesystem::path& path) {
    LiveSource source(protocol);
    Writer writer(queue.device(), path);
    Pipeline pipeline(Reader::from_url(queue, source.url(), quick_to_open({.timeout = 2s})));
    return pipeline.run(writer, [&](PipelineFrame& frame) {
        if (frame.number() == 5) source.kill();
    });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(live)

RONDO_DEVICE_TEST_IF(a_stalled_http_server_times_out, has_ffmpeg) {
    check_stalling(queue, "http");
}

RONDO_DEVICE_TEST_IF(a_stalled_udp_sender_times_out, has_ffmpeg) {
    check_stalling(queue, "udp");
}

RONDO_DEVICE_TEST_IF(a_stalled_srt_server_times_out, has_srt) {
    check_stalling(queue, "srt");
}

RONDO_DEVICE_TEST_IF(a_stalled_rtsp_server_times_out, has_rtsp_server) {
    check_stalling(queue, "rtsp");
}

RONDO_DEVICE_TEST_IF(a_restarted_http_server_goes_on_in_one_timeline, has_ffmpeg) {
    check_restarting(queue, "http");
}

RONDO_DEVICE_TEST_IF(a_restarted_udp_sender_goes_on_in_one_timeline, has_ffmpeg) {
    check_restarting(queue, "udp");
}

RONDO_DEVICE_TEST_IF(a_restarted_rtsp_server_goes_on_in_one_timeline, has_rtsp_server) {
    check_restarting(queue, "rtsp");
}

RONDO_DEVICE_TEST_IF(a_killed_rtsp_server_is_a_failure_and_its_recording_replaces_nothing, has_rtsp_server) {
    const VideoFolder folder;
    folder.write("out.mkv", "precious");
    const Report report = record_until_killed(queue, "rtsp", folder.path("out.mkv"));
    BOOST_TEST(mentions(report.problem, "cannot read rtsp://"));
    BOOST_TEST((folder.read("out.mkv") == "precious"));
    BOOST_TEST(folder.frames_in("out.rescued.mkv") == report.progress.frames);
}

// Between two chunks, HTTP's death looks like its end.
RONDO_DEVICE_TEST_IF(all_that_came_from_a_killed_http_server_or_udp_sender_is_kept, has_ffmpeg) {
    const VideoFolder folder;
    for (const std::string protocol : {"http", "udp"}) {
        const Report report = record_until_killed(queue, protocol, folder.path(protocol + ".mkv"));
        BOOST_TEST((protocol == "http" || mentions(report.problem, "timed out")));
        BOOST_TEST((report.progress.frames > 5 && folder.frames_in(protocol + ".mkv") == report.progress.frames));
    }
}

RONDO_DEVICE_TEST_IF(another_thread_cancels_a_read_and_an_opening, has_ffmpeg) {
    const LiveSource source("http");
    Reader reader = Reader::from_url(queue, source.url(), quick_to_open({.timeout = 1h}));
    source.stall();
    const std::jthread canceller([reader] {
        std::this_thread::sleep_for(300ms);
        reader.cancel();
    });
    BOOST_TEST(mentions(ending_of(reader), "cancelled"));
    BOOST_TEST(refused<rondo::ffmpeg::Cancelled>([&] { static_cast<void>(reader.read()); }));

    const std::string silent = fmt::format("udp://127.0.0.1:{}?localaddr=127.0.0.1", free_port());
    std::stop_source stop;
    const std::jthread stopper([&] {
        std::this_thread::sleep_for(200ms);
        stop.request_stop();
    });
    BOOST_TEST(refused<rondo::ffmpeg::Cancelled>(
        [&] { Reader::from_url(queue, silent, {.timeout = 1h, .stop = stop.get_token()}); }));
    BOOST_TEST(refused<FileError>([&] { Reader::from_url(queue, silent, {.timeout = 200ms}); }, {"timed out"}));
}

RONDO_DEVICE_TEST_IF(live_mode_drops_the_oldest_frames_and_counts_them, has_ffmpeg) {
    const LiveSource source("udp");
    Reader reader = Reader::from_url(queue, source.url(), quick_to_open({.live = true}));
    std::size_t number = 0;
    for (std::size_t read = 0; read < 4; ++read) {
        number = reader.read().value().number();
        BOOST_TEST(reader.losses().dropped_frames >= number - read);
        std::this_thread::sleep_for(300ms);
    }
    BOOST_TEST(number > 10U);
    BOOST_TEST(reader.losses().damage == "");
}

RONDO_DEVICE_TEST(a_failure_to_connect_shows_no_secret) {
    const std::string place = fmt::format("127.0.0.1:{}/main", free_port());
    for (const std::string scheme : {"rtsp", "HTTP"}) {
        const auto open = [&] { Reader::from_url(queue, scheme + "://admin:se/cret@" + place + "?key=secret"); };
        BOOST_TEST(!refused<Error>(open, {"cret"}));
    }
    BOOST_TEST(refused<FileError>([&] { Reader::from_url(queue, "http://admin:secret@" + place); },
                                  {"http://...@" + place, "refused"}));
    BOOST_TEST(refused([&] { Reader::from_url(queue, "clip.mp4"); }, {"no URL"}));
    BOOST_TEST(refused<Unsupported>([&] { Reader::from_url(queue, "carrier-pigeon://127.0.0.1/"); }, {"protocol"}));
}

RONDO_DEVICE_TEST_IF(an_interrupt_ends_a_recording_and_keeps_it, has_ffmpeg) {
    const VideoFolder folder;
    const LiveSource source("udp");
    const CommandResult result =
        folder.run(on_device(device, "env --default-signal=INT rondo video '" + source.url() + "' out.mp4 2>log & ") +
                   "until grep -q frame log || ! kill -0 $!; do sleep 0.05; done; kill -INT $!; wait $!");
    BOOST_TEST(result.status == 130, folder.read("log"));
    BOOST_TEST(mentions(folder.read("log"), "was stopped"));
    BOOST_TEST(folder.frames_in("out.mp4") > 0U);
    BOOST_TEST(folder.listing() == "log out.mp4\n");
}

RONDO_DEVICE_TEST_IF(a_writer_sends_to_a_server, has_ffmpeg) {
    const VideoFolder folder;
    const auto input = folder.make("in.mp4", flashes_and_beeps(1, 1));
    for (const auto& [protocol, listening] :
         {std::pair{"http", "-listen 1"}, {"rtsp", "-rtsp_flags listen -listen_timeout 60"}}) {
        BOOST_TEST_INFO_SCOPE(protocol);
        const int port = free_port();
        const std::string url = fmt::format("{}://127.0.0.1:{}/in", protocol, port);
        Background receiver(fmt::format("ffmpeg -v quiet -y {} -i {} -c copy {}", listening, url,
                                        shell_word(folder.path("got.mkv").string())));
        wait_for_port(port);
        Writer writer = Writer::to_url(device, url);
        BOOST_TEST(Pipeline(Reader(queue, input)).run(writer).problem == "");
        receiver.wait();
        BOOST_TEST(folder.frames_in("got.mkv") >= 24U);
        BOOST_TEST(beep_times(folder, "got.mkv").size() == 1U);
    }
    const std::string nobody = fmt::format("http://127.0.0.1:{}/in", free_port());
    BOOST_TEST(refused<FileError>([&] { Writer::to_url(device, nobody); }, {nobody, "refused"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
