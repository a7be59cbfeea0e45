// Sound, subtitles and all else that goes from a Reader to a Writer beside the pictures.

extern "C" {
#include <libavutil/dovi_meta.h>
#include <libavutil/spherical.h>
#include <libavutil/stereo3d.h>
}

#include <fstream>

#include "ffmpeg/flashes.hpp"
#include "ffmpeg/own_decoder.hpp"
#include "ffmpeg/versions.hpp"

namespace rondo::test {
namespace {

/// Copies the video of `from` with more side data.
template <class T>
void copy_with_side_data(const std::filesystem::path& from, const std::filesystem::path& to, AVPacketSideDataType type,
                         const T& value) {
    OwnDemuxer input(from);
    AVFormatContext* output = nullptr;
    BOOST_TEST_REQUIRE(avformat_alloc_output_context2(&output, nullptr, nullptr, to.c_str()) >= 0);
    const rondo::ffmpeg::OwnedContainer owner(output);
    output->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    AVStream& stream = *avformat_new_stream(output, nullptr);
    BOOST_TEST_REQUIRE(avcodec_parameters_copy(stream.codecpar, input.video().codecpar) >= 0);
    stream.codecpar->codec_tag = 0;
    rondo::ffmpeg::set_side_data(stream, type, rondo::ffmpeg::bytes_of(value));
    BOOST_TEST_REQUIRE(avio_open(&output->pb, to.c_str(), AVIO_FLAG_WRITE) >= 0);
    BOOST_TEST_REQUIRE(avformat_write_header(output, nullptr) >= 0);
    while (const auto packet = input.next()) {
        av_packet_rescale_ts(packet.get(), input.video().time_base, stream.time_base);
        BOOST_TEST_REQUIRE(av_write_frame(output, packet.get()) >= 0);
    }
    BOOST_TEST_REQUIRE(av_write_trailer(output) >= 0);
    avio_closep(&output->pb);
}

/// The most memory that a command has had, in KiB.
double peak_memory_of(const VideoFolder& folder, const std::string& command) {
    return numbers_in(
               folder.output_of(
                   "python3 -c 'import resource, subprocess, sys; subprocess.run(sys.argv[1], shell=True, check=True); "
                   "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' " +
                   shell_word(command)))
        .at(0);
}

std::string has_ffmpeg_and_plain_heap([[maybe_unused]] const DeviceInfo& info) {
#ifdef __SANITIZE_ADDRESS__
    return "AddressSanitizer keeps freed memory";
#else
    return has_ffmpeg(info);
#endif
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(carrying)

RONDO_DEVICE_TEST_IF(two_writers_both_get_all_the_sound, has_ffmpeg) {
    const VideoFolder folder;
    std::optional<Reader> reader(std::in_place, queue, folder.make("in.mp4", flashes_and_beeps(2, 2)));
    Writer first(device, folder.path("first.mp4"));
    Writer second(device, folder.path("second.mkv"));
    first.carry_over(*reader);
    second.carry_over(*reader);
    while (const auto frame = reader->read()) {
        first.write(frame->host, frame->properties);
        second.write(frame->host, frame->properties);
    }
    BOOST_TEST(
        refused([&] { Writer(device, folder.path("late.mp4")).carry_over(*reader); }, {"before the first frame"}));
    reader.reset();
    first.finish();
    second.finish();
    const std::string sound = "packet=data_hash -show_data_hash CRC32";
    BOOST_TEST(folder.probe("first.mp4", sound, "a") == folder.probe("in.mp4", sound, "a"));
    BOOST_TEST(folder.probe("second.mkv", sound, "a") == folder.probe("in.mp4", sound, "a"));
}

RONDO_DEVICE_TEST_IF(sound_is_converted_where_the_container_cannot_hold_it, has_ffmpeg) {
    const std::tuple<const char*, const char*, const char*, const char*> cases[] = {
        {"in.mov", " -c:a pcm_s24be -ac 2", "out.mp4", "aac,2"},
        {"in.mov", " -c:a pcm_mulaw -ar 8000", "out.ts", "aac,1"},
        {"in.mp4", " -ar 44100 -ac 6", "out.webm", "opus,6"},
        {"in.webm", " -c:a libvorbis -cpu-used 8", "out.mp4", "aac,1"},
        {"in.mkv", " -c:a flac -ar 96000", "out.mpg", "mp2,1"},
    };
    const VideoFolder folder;
    for (const auto& [name, coding, output, sound] : cases) {
        BOOST_TEST_INFO_SCOPE(name << coding);
        BOOST_TEST(mentions(transcode(queue, folder.make(name, flashes_and_beeps(3, 3) + coding), folder.path(output)),
                            "was converted to"));
        BOOST_TEST(mentions(folder.probe(output, "stream=codec_name,channels", "a"), sound));
        check_in_step(folder, output, 3);
    }
}

RONDO_DEVICE_TEST_IF(text_subtitles_are_converted_where_the_container_cannot_hold_them, has_ffmpeg) {
    const VideoFolder folder;
    const std::string text = "1\n00:00:00,100 --> 00:00:00,300\nGrüße\n\n2\n00:00:00,500 --> 00:00:00,700\nzwei\n\n";
    folder.write("in.srt", text);
    folder.make("0.mp4", test_picture(20) + " -i in.srt -c:s mov_text -metadata:s:s language=deu");
    std::string input = "0.mp4";
    for (const std::string output : {"1.mkv", "2.webm", "3.mp4"}) {
        BOOST_TEST(mentions(transcode(queue, folder.path(input), folder.path(output)), "was converted to"));
        BOOST_TEST(folder.output_of("ffmpeg -v error -i " + output + " -f srt - | sed 's/<[^>]*>//g; s/\\r//'") == text,
                   output);
        BOOST_TEST(folder.probe(output, "stream_tags=language", "s") == "deu\n");
        input = output;
    }
    BOOST_TEST(
        mentions(transcode(queue, folder.path(input), folder.path("4.ts")), "(subtitle, mov_text) was left out"));
}

RONDO_DEVICE_TEST_IF(sound_that_starts_late_is_kept, has_ffmpeg) {
    const VideoFolder folder;
    for (const char* name : {"in.mpg", "in.ts", "in.flv"}) {
        BOOST_TEST_INFO_SCOPE(name);
        const auto path =
            folder.make(name, flashes_and_beeps(13, 13, 44100) + " -af atrim=start=10 -max_interleave_delta 1");
        for (const bool is_pipe : {false, true}) {
            std::ifstream file(path, std::ios::binary);
            const auto read = [&](std::span<std::uint8_t> into) {
                return static_cast<std::size_t>(
                    file.read(reinterpret_cast<char*>(into.data()), std::ssize(into)).gcount());
            };
            Writer writer(device, folder.path("out.mkv"));
            BOOST_TEST(Pipeline(is_pipe ? Reader::from_stream(queue, read) : Reader(queue, path)).run(writer).problem ==
                       "");
            const std::vector<double> flashes = flash_times(folder, "out.mkv");
            const std::vector<double> beeps = beep_times(folder, "out.mkv");
            BOOST_TEST_REQUIRE((flashes.size() == 13U && beeps.size() == 3U));
            BOOST_TEST(std::abs(beeps.back() - flashes.back()) < 0.05);
        }
    }
    const CommandResult piped = folder.run(on_device(device, "rondo video in.mpg - --container matroska | wc -c"));
    BOOST_TEST(mentions(piped.err, "was left out: it begins after"));
}

RONDO_DEVICE_TEST_IF(long_sound_and_long_videos_take_no_more_memory, has_ffmpeg_and_plain_heap) {
    const VideoFolder folder;
    const auto memory_for = [&](int frames, int sound_seconds) {
        folder.make("in.mkv", test_picture(frames) +
                                  fmt::format(" -f lavfi -i anullsrc=r=8000:cl=mono:d={} -c:a pcm_s16le -c:v mpeg4",
                                              sound_seconds));
        const double memory = peak_memory_of(
            folder, on_device(device, "rondo video -q - out.mkv --encoder vp9 --option deadline=realtime < in.mkv"));
        BOOST_TEST(std::abs(seconds_of(folder, "out.mkv") - sound_seconds) < 0.1);
        return memory;
    };
    const double usual = memory_for(250, 10);
    // The hour is 56 MiB.
    BOOST_TEST(memory_for(25, 3600) < usual + 12 * 1024);
    BOOST_TEST(memory_for(2500, 100) < usual + 4 * 1024);
}

RONDO_DEVICE_TEST_IF(closed_captions_are_kept_or_named, has_ffmpeg) {
    const VideoFolder folder;
    Writer writer(device, folder.path("in.mp4"));
    for (std::uint8_t i = 0; i < 3; ++i) {
        write_noise(writer, {PixelFormat::yuv420p, 32, 32}, {.timestamp = i, .captions = {0xFC, 0x94, i}});
    }
    writer.finish();
    BOOST_TEST(mentions(folder.probe("in.mp4", "frame_side_data=side_data_type"), "A53"));
    for (const char* name : {"out.mkv", "out.mpg"}) {
        BOOST_TEST(!mentions(transcode(queue, folder.path("in.mp4"), folder.path(name)), "captions"));
        BOOST_TEST(
            (Reading(queue, folder.path(name)).properties.at(2).captions == std::vector<std::uint8_t>{0xFC, 0x94, 2}));
    }
    BOOST_TEST(
        mentions(transcode(queue, folder.path("in.mp4"), folder.path("out.webm")), "closed captions were left out"));
}

RONDO_DEVICE_TEST_IF(the_loss_of_a_dolby_vision_record_is_named, has_ffmpeg) {
    const VideoFolder folder;
    const AVDOVIDecoderConfigurationRecord record{1, 0, 8, 4, 1, 0, 1, 1};
    copy_with_side_data(folder.make("plain.mp4", test_picture(2) + hdr10_options("")), folder.path("in.mp4"),
                        AV_PKT_DATA_DOVI_CONF, record);
    BOOST_TEST(
        mentions(transcode(queue, folder.path("in.mp4"), folder.path("out.mp4")), "Dolby Vision record was left out"));
    BOOST_TEST(!mentions(folder.probe("out.mp4", "stream_side_data"), "DOVI"));
}

RONDO_DEVICE_TEST_IF(a_layout_is_kept_while_it_is_true_and_otherwise_named, has_ffmpeg) {
    const VideoFolder folder;
    const auto plain = folder.make("plain.mp4", test_picture(2));
    copy_with_side_data(plain, folder.path("stereo.mkv"), AV_PKT_DATA_STEREO3D,
                        AVStereo3D{.type = AV_STEREO3D_SIDEBYSIDE});
    copy_with_side_data(plain, folder.path("sphere.mkv"), AV_PKT_DATA_SPHERICAL, AVSphericalMapping{.yaw = 90 << 16});
    for (const auto& [name, words, loss] : {std::tuple{"stereo.mkv", "Stereo 3D", "stereo 3D layout was left out"},
                                            {"sphere.mkv", "equirectangular", "360-degree projection was left out"}}) {
        for (const auto& [output, chain, is_kept] : {std::tuple{"out.mp4", "", true},
                                                     {"out.mkv", "resize=32x24", true},
                                                     {"out.mp4", "crop=32x24", false},
                                                     {"out.ts", "", false}}) {
            BOOST_TEST_INFO_SCOPE(name << " to " << output << " " << chain);
            Writer writer(device, folder.path(output));
            Pipeline pipeline(Reader(queue, folder.path(name)));
            const auto stages = *chain != '\0' ? std::optional(rondo::video::Chain::parse(chain)) : std::nullopt;
            BOOST_TEST(pipeline
                           .run(writer,
                                [&](PipelineFrame& frame) {
                                    if (stages) pipeline.apply(*stages, frame);
                                })
                           .problem == "");
            BOOST_TEST(static_cast<bool>(mentions(folder.probe(output, "stream_side_data"), words)) == is_kept);
            BOOST_TEST(static_cast<bool>(mentions(notes_of(writer), loss)) != is_kept);
        }
    }
}

RONDO_DEVICE_TEST_IF(alpha_that_is_not_decoded_or_not_encoded_is_named, has_ffmpeg) {
    const VideoFolder folder;
    const auto path = folder.make("in.webm", test_picture(2) + " -pix_fmt yuva420p");
    BOOST_TEST(mentions(transcode(queue, path, folder.path("out.gif")), "alpha was dropped"));
    Writer writer(device, folder.path("out.webm"));
    BOOST_TEST(Pipeline(Reader(queue, path, {.decoder = "vp9"})).run(writer).problem == "");
    BOOST_TEST(mentions(notes_of(writer), "alpha that only libvpx decodes was left out"));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
