// One clock for all of a file's streams, through jumps and cuts.

#include "ffmpeg/flashes.hpp"

namespace rondo::test {
namespace {

constexpr const char* h264_and_aac = " -c:v libx264 -c:a aac";

/// Writes the frames that `keeps`, which may change their properties.
std::string write_chosen(Reader reader, const std::filesystem::path& path,
                         const std::function<bool(Properties&)>& keeps) {
    Writer writer(reader.queue().device(), path);
    writer.carry_over(reader);
    while (auto frame = reader.read()) {
        if (keeps(frame->properties)) writer.write(frame->host, frame->properties);
    }
    writer.finish();
    return notes_of(writer);
}

bool is_between(const Properties& frame, double from, double to) {
    return frame.origin.seconds > from - 0.001 && frame.origin.seconds < to - 0.001;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(timeline)

RONDO_DEVICE_TEST_IF(joined_pieces_keep_sound_and_picture_together, has_ffmpeg) {
    const std::tuple<const char*, double, std::string, double> pieces[] = {
        {"ts", 1, h264_and_aac, 30},
        {"ts", 0.85, h264_and_aac, 30},
        {"ts", 1.5, " -c:v mpeg2video -c:a ac3", 45},
        {"mpg", 0.85, " -c:v mpeg2video -bf 2 -c:a mp2", 30},
    };
    const VideoFolder folder;
    for (const auto& [kind, sound_seconds, coding, seconds] : pieces) {
        BOOST_TEST_INFO_SCOPE(kind << " with sound of " << sound_seconds);
        const std::string piece = folder.read(
            folder.make(fmt::format("piece.{}", kind), flashes_and_beeps(1, std::min(sound_seconds, 1.0)) + coding +
                                                           fmt::format(" -af apad=whole_dur={}", sound_seconds)));
        std::string joined;
        for (int i = 0; i < 30; ++i) joined += piece;
        folder.write("in", joined);
        transcode(queue, folder.path("in"), folder.path("out.mp4"));
        check_in_step(folder, "out.mp4", 30);
        BOOST_TEST(folder.probe("out.mp4", "stream=nb_frames") == "750\n");
        BOOST_TEST(std::abs(seconds_of(folder, "out.mp4") - seconds) < 0.01 * seconds);
    }
}

RONDO_DEVICE_TEST_IF(pieces_of_one_recording_join_without_damage, has_ffmpeg) {
    const VideoFolder folder;
    for (const char* clock : {"0", "1"}) {
        folder.make("part%d.ts", flashes_and_beeps(4, 4) + h264_and_aac +
                                     " -g 25 -sc_threshold 0 -f segment -segment_time 1 -reset_timestamps " + clock);
        folder.output_of("cat part?.ts > in.ts");
        transcode(queue, folder.path("in.ts"), folder.path("out.mkv"));
        check_in_step(folder, "out.mkv", 4);
    }
}

RONDO_DEVICE_TEST_IF(sound_that_changes_its_rate_between_pieces_is_converted, has_ffmpeg) {
    const VideoFolder folder;
    const std::string first = folder.read(folder.make("a.ts", flashes_and_beeps(2, 2) + h264_and_aac));
    const std::string second =
        folder.read(folder.make("b.ts", flashes_and_beeps(2, 2, 32000) + h264_and_aac + " -ac 2"));
    folder.write("in.ts", first + second + first);
    BOOST_TEST(mentions(transcode(queue, folder.path("in.ts"), folder.path("out.mp4")), "that part was converted"));
    check_in_step(folder, "out.mp4", 6);
}

RONDO_DEVICE_TEST_IF(a_clock_that_steps_either_way_lasts_as_long_as_its_frames, has_ffmpeg) {
    const VideoFolder folder;
    const auto piece_at = [&](int seconds) {
        return folder.read(folder.make(
            "piece.ts", flashes_and_beeps(2, 2) + h264_and_aac + fmt::format(" -output_ts_offset {}", seconds)));
    };
    const std::string first = piece_at(100);
    // FFmpeg takes a step back of over a minute for the clock's wrapping round, and the last one does wrap.
    for (const int second : {12, 72, 3700, 95441}) {
        BOOST_TEST_INFO_SCOPE(second);
        folder.write("in.ts", first + piece_at(second));
        transcode(queue, folder.path("in.ts"), folder.path("out.mkv"));
        check_in_step(folder, "out.mkv", 4);
        BOOST_TEST(std::abs(seconds_of(folder, "out.mkv") - 4) < 0.1);
    }
}

RONDO_DEVICE_TEST_IF(a_gap_is_real_where_the_clock_cannot_jump, has_ffmpeg) {
    const VideoFolder folder;
    folder.make("in.mkv", test_picture(10) + " -vf 'setpts=PTS+gte(N\\,5)*600/TB' -fps_mode passthrough");
    transcode(queue, folder.path("in.mkv"), folder.path("out.mp4"));
    BOOST_TEST(std::abs(seconds_of(folder, "out.mp4") - 600.4) < 0.01);
    Reader reader(queue, folder.path("in.mkv"));
    reader.seek(300);
    BOOST_TEST(reader.read().value().number() == 4U);
}

RONDO_DEVICE_TEST_IF(times_count_from_the_start_of_the_file, has_ffmpeg) {
    const std::tuple<const char*, int, const char*> cases[] = {{"in.ts", 60000, "out.mp4"},
                                                               {"in.ts", 0, "out.mkv"},
                                                               {"in.mkv", 60000, "out.mp4"},
                                                               {"in.flv", 5000, "out.mkv"}};
    const VideoFolder folder;
    for (const auto& [name, start, output] : cases) {
        BOOST_TEST_INFO_SCOPE(name << " from " << start);
        const auto path =
            folder.make(name, flashes_and_beeps(2, 2) + h264_and_aac + fmt::format(" -output_ts_offset {}", start));
        BOOST_TEST(std::abs(Reader(queue, path).info().start_seconds - start) < 1.5);
        transcode(queue, path, folder.path(output));
        BOOST_TEST(std::abs(numbers_in(folder.probe(output, "format=start_time")).at(0)) < 0.001);
        BOOST_TEST(std::abs(seconds_of(folder, output) - 2) < 0.06);
        check_in_step(folder, output, 2);
    }
}

RONDO_DEVICE_TEST_IF(the_frames_of_two_seconds_get_the_sound_of_those, has_ffmpeg) {
    const VideoFolder folder;
    for (const auto& [name, coding, output] : {std::tuple{"in.mp4", " -g 20", "out.mp4"},
                                               {"in.ts", " -g 20", "out.mkv"},
                                               {"in.mov", " -c:a pcm_s16le", "out.mp4"},
                                               {"in.avi", " -c:a pcm_s16le", "out.mov"}}) {
        BOOST_TEST_INFO_SCOPE(name);
        const auto path = folder.make(name, flashes_and_beeps(7, 7) + coding);
        const double first = Reader(queue, path).read().value().properties.seconds();
        const auto check = [&] {
            check_in_step(folder, output, 2);
            BOOST_TEST(std::abs(flash_times(folder, output).at(0) - 0.24) < 0.001);
            BOOST_TEST(std::abs(seconds_of(folder, output) - 2) < 0.05);
        };
        write_chosen(Reader(queue, path), folder.path(output),
                     [&](Properties& frame) { return is_between(frame, first + 2, first + 4); });
        check();

        // After a seek, with times of the program's own, and without reading further.
        Reader reader(queue, path);
        reader.seek_frame(50);
        Writer writer(device, folder.path(output));
        writer.carry_over(reader);
        for (int i = 0; i < 50; ++i) writer.write(reader.read().value().host, {.timestamp = i});
        writer.finish();
        check();
    }
}

RONDO_DEVICE_TEST_IF(sound_follows_the_cuts_that_a_program_makes, has_ffmpeg) {
    const VideoFolder folder;
    const auto path = folder.make("in.mp4", flashes_and_beeps(7, 7) + " -g 20");
    write_chosen(Reader(queue, path), folder.path("out.mp4"), [](Properties& frame) {
        const bool is_second_part = is_between(frame, 4, 6);
        frame.timestamp -= (is_second_part ? 3 : 1) * frame.time_base.den;
        return is_between(frame, 1, 2) || is_second_part;
    });
    check_in_step(folder, "out.mp4", 3);
    BOOST_TEST(std::abs(seconds_of(folder, "out.mp4") - 3) < 0.05);

    Reader reader(queue, path);
    Writer writer(device, folder.path("back.mp4"));
    writer.carry_over(reader);
    for (const double start : {5, 3, 0}) {
        reader.seek(start);
        for (int i = 0; i < 25; ++i) {
            const DecodedFrame frame = reader.read().value();
            writer.write(frame.host, frame.properties);
        }
    }
    writer.finish();
    check_in_step(folder, "back.mp4", 3);
}

RONDO_DEVICE_TEST_IF(every_second_frame_keeps_all_the_sound, has_ffmpeg) {
    const VideoFolder folder;
    const auto path = folder.make("in.mp4", flashes_and_beeps(2, 3));
    write_chosen(Reader(queue, path), folder.path("out.mp4"),
                 [](Properties& frame) { return frame.origin.number % 2 == 0; });
    const std::string sound = "packet=data_hash -show_data_hash CRC32";
    BOOST_TEST(folder.probe("out.mp4", sound, "a") == folder.probe("in.mp4", sound, "a"));
}

RONDO_DEVICE_TEST_IF(a_cut_moves_chapters_and_subtitles, has_ffmpeg) {
    const VideoFolder folder;
    folder.write("chapters",
                 ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=3\ntitle=A\n[CHAPTER]\nTIMEBASE=1/1\n"
                 "START=3\nEND=5\ntitle=B\n[CHAPTER]\nTIMEBASE=1/1\nSTART=5\nEND=6\ntitle=C\n");
    folder.write("in.srt",
                 "1\n00:00:00,000 --> 00:00:00,500\nbefore\n\n2\n00:00:00,600 --> 00:00:02,500\nacross\n\n"
                 "3\n00:00:03,500 --> 00:00:05,000\nlast\n\n4\n00:00:05,100 --> 00:00:05,500\nafter\n");
    const Reader reader(
        queue, folder.make("in.mkv", test_picture(150) + " -i in.srt -i chapters -map_metadata 2 -c:s srt -g 20"));
    Writer writer(device, folder.path("out.mkv"));
    BOOST_TEST(Pipeline(reader, {.from = 2, .to = 4}).run(writer).progress.frames == 50U);
    BOOST_TEST(folder.probe("out.mkv", "chapter=start_time,end_time:chapter_tags=title") ==
               "0.000000,1.000000,A\n1.000000,2.000000,B\n");
    BOOST_TEST(folder.probe("out.mkv", "packet=pts,duration", "s") == "0,500\n1500,500\n");
}

RONDO_DEVICE_TEST_IF(frames_without_times_follow_one_another, has_ffmpeg) {
    const VideoFolder folder;
    for (const auto& [properties, seconds] : {std::pair{Properties{}, 0.4}, {Properties{.frame_rate = {50, 1}}, 0.2}}) {
        Writer writer(device, folder.path("out.mp4"));
        for (int i = 0; i < 10; ++i) write_noise(writer, {PixelFormat::yuv420p, 32, 32}, properties);
        writer.finish();
        BOOST_TEST(notes_of(writer) == "");
        BOOST_TEST(std::abs(seconds_of(folder, "out.mp4") - seconds) < 0.001);
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
