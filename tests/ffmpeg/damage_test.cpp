// Every frame that decodes is delivered, and what is lost is told.

#include <random>

#include "ffmpeg/flashes.hpp"
#include "ffmpeg/own_decoder.hpp"
#include "support/probe.hpp"

namespace rondo::test {
namespace {

/// A few bytes changed, a run of them overwritten or taken out, or the end cut off.
std::string damaged_at_random(std::string bytes, std::mt19937& random) {
    const std::size_t place = random() % bytes.size();
    const std::size_t length = std::min<std::size_t>(1 + random() % 400, bytes.size() - place);
    switch (random() % 8) {
        case 0:
            return bytes.substr(0, place);
        case 1:
            return bytes.erase(place, length);
        case 2:
            return bytes.replace(place, length, length, '\0');
        default:
            for (auto count = 1 + random() % 20; count > 0; --count)
                bytes[random() % bytes.size()] = static_cast<char>(random());
            return bytes;
    }
}

struct DamageSample {
    const char* name;
    const char* coding;
};

constexpr int frames_of_sample = 50;
constexpr DamageSample damage_samples[] = {
    {"in.mp4", " -g 12"},
    {"in.mkv", " -g 12 -c:a aac -cluster_time_limit 400"},
    {"in.ts", " -g 12 -c:v libx264 -c:a aac"},
    {"in.avi", " -bf 2"},
    {"in.flv", " -g 12 -c:v libx264 -c:a aac"},
    // The rest only with RONDO_BIG_TESTS.
    {"in.webm", " -g 12 -cpu-used 8"},
    {"in.mpg", " -c:v mpeg2video -bf 2"},
    {"hevc.ts", " -c:v libx265 -x265-params log-level=none:keyint=12"},
    {"in.mov", " -c:v mjpeg -c:a pcm_s16le -ar 8000 -movflags faststart"},
};

/// Gives the command and a plain Reader `count` damaged copies, beside `ffmpeg`.
void check_random_damage(const Queue& queue, const DamageSample& sample, int count) {
    const VideoFolder folder;
    const std::string whole = folder.read(folder.make(
        sample.name,
        noisy_picture(frames_of_sample) + " -f lavfi -i sine=duration=2 -fflags bitexact -threads 1" + sample.coding));
    const std::string name = std::string("bad-") + sample.name;
    for (int seed = 0; seed < count; ++seed) {
        BOOST_TEST_INFO_SCOPE(sample.name << " with seed " << seed);
        std::mt19937 random(seed);
        folder.write(name, damaged_at_random(whole, random));
        const CommandResult oracle =
            folder.run("ffmpeg -v error -i " + name + " -map 0:V:0 -fps_mode passthrough -f framecrc -");
        const std::size_t expected = occurrences(oracle.out, "\n0,");
        const bool has_reported_loss = expected < frames_of_sample && !oracle.err.empty();

        const CommandResult result = folder.run(
            "rm -f out.mp4; " + on_device(queue.device(), "timeout -s KILL 60 rondo video -q " + name + " out.mp4"));
        BOOST_TEST_INFO_SCOPE("ffmpeg: " << oracle.err.substr(0, 300) << "\nrondo: " << result.err);
        BOOST_TEST((result.status >= 0 && result.status <= 3), "status " << result.status);
        BOOST_TEST((result.status != 0 || !has_reported_loss));
        const bool has_output = std::filesystem::exists(folder.path("out.mp4"));
        BOOST_TEST(has_output == (result.status == 0 || result.status == 3));
        BOOST_TEST((has_output ? Reading(queue, folder.path("out.mp4")).frames.size() : 0) >= expected);
        if (expected == 0) continue;
        const Reading reading(queue, folder.path(name), {.threads = 3});
        BOOST_TEST(reading.frames.size() >= expected);
        // A lost FLV tag and a missing HEVC reference are told only in messages, which this process does not heed.
        if (name.ends_with(".flv") || oracle.err.find("Could not find ref") != std::string::npos) continue;
        BOOST_TEST((!reading.damage.empty() || !has_reported_loss || reading.frames.size() >= frames_of_sample));
    }
}

/// Leaves out the first `count` packets, which no muxer of `ffmpeg` does with a key frame.
void drop_first_packets(const VideoFolder& folder, const std::string& from, const std::string& to, int count) {
    folder.make(to, fmt::format("-i {} -c copy -copyinkf -bsf:v 'noise=drop=lt(n\\,{})'", from, count));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(damage)

RONDO_DEVICE_TEST_IF(random_damage_in_five_containers_costs_no_more_than_in_ffmpeg, has_ffmpeg) {
    for (const DamageSample& sample : std::span(damage_samples).first(5)) check_random_damage(queue, sample, 5);
}

RONDO_DEVICE_TEST_IF(much_random_damage_costs_no_more_than_in_ffmpeg, big_tests_on_clips) {
    for (const DamageSample& sample : damage_samples) check_random_damage(queue, sample, 150);
}

RONDO_DEVICE_TEST_IF(damaged_mpeg4_with_threads_never_ends_the_process, has_ffmpeg) {
    const VideoFolder folder;
    const std::string whole = folder.read(folder.make("in.avi", noisy_picture(40) + " -bf 2 -q:v 4"));
    const std::size_t data = packets_of(folder, "in.avi").at(1).first;
    std::mt19937 random(21);
    int reported = 0;
    for (int i = 0; i < 200; ++i) {
        std::string bytes = whole;
        for (int n = 0; n < 8; ++n) bytes[data + random() % (bytes.size() - data)] = static_cast<char>(random());
        const Reading reading(Reader::from_memory(queue, std::move(bytes), {.threads = 4}));
        BOOST_TEST(reading.frames.size() >= 30U);
        reported += reading.damage.empty() ? 0 : 1;
    }
    BOOST_TEST(reported > 150);
}

RONDO_DEVICE_TEST_IF(damaged_sound_costs_no_frame_and_no_step, has_ffmpeg) {
    const VideoFolder folder;
    const std::string whole = folder.read(folder.make("in.ts", flashes_and_beeps(3, 3) + " -c:v libx264 -c:a aac"));
    const auto packets = packets_of(folder, "in.ts", "a");
    for (const auto& [start, size] : packets) {
        for (const std::size_t offset : {0, 3, 8}) {
            BOOST_TEST_INFO_SCOPE("at " << start << " + " << offset);
            std::string bytes = whole;
            bytes.replace(bytes.find("\xFF\xF1", start + 18) + offset, 3, "\x5A\xFF\xA5");
            Writer writer(device, folder.path("out.mp4"));
            BOOST_TEST(Pipeline(Reader::from_memory(queue, bytes)).run(writer).progress.frames == 75U);
            BOOST_TEST(Reader(queue, writer.path()).frame_count() == 75U);
        }
    }
    std::string bytes = whole;
    bytes.replace(bytes.find("\xFF\xF1", packets.at(2).first + 18) + 7, 6, 6, '\xFF');
    Writer writer(device, folder.path("one.mp4"));
    const Report report = Pipeline(Reader::from_memory(queue, bytes)).run(writer);
    BOOST_TEST(mentions(report.problem, "sound is damaged"));
    BOOST_TEST(report.losses.damaged_packets > 0U);
    check_in_step(folder, "one.mp4", 3);
}

RONDO_DEVICE_TEST_IF(a_damaged_index_or_cluster_gives_the_count, has_ffmpeg) {
    const VideoFolder folder;
    const auto check = [&](const std::string& name, const std::string& bytes) {
        folder.write(name, bytes);
        const std::size_t frames = folder.frames_in(name);
        BOOST_TEST_REQUIRE((frames > 0 && frames < 100), name << " has " << frames);
        Reader reader(queue, folder.path(name));
        const Reading reading(reader);
        BOOST_TEST(reading.frames.size() >= frames, name);
        BOOST_TEST(mentions(reading.damage, fmt::format("gave {} frames", reading.frames.size())));
        BOOST_TEST(reader.losses().missing_frames == 100 - reading.frames.size(), name);
    };
    const std::string mp4 =
        folder.read(folder.make("in.mp4", test_picture(100) + " -f lavfi -i sine=duration=4 -g 10 -bf 0"));
    // The number of sizes, and of chunks; and one size.
    for (const auto& [box, offset, value] : {std::tuple{"stsz", 15, 8}, {"stco", 11, 8}, {"stsz", 16 + 4 * 8, 0x70}}) {
        std::string bytes = mp4;
        bytes.at(bytes.find(box) + offset) = static_cast<char>(value);
        check(fmt::format("{}-{}.mp4", box, offset), bytes);
    }
    const std::string mkv = folder.read(folder.make("in.mkv", "-i in.mp4 -c copy -an -cluster_time_limit 300"));
    const std::size_t cluster = mkv.find("\x1F\x43\xB6\x75", mkv.size() / 2);
    const std::size_t block = packets_of(folder, "in.mkv").at(55).first;
    for (const auto& [place, value] : {std::pair{cluster + 2, 0x11}, {cluster, 0}, {block, 0x85}}) {
        std::string bytes = mkv;
        bytes.at(place) = static_cast<char>(value);
        check(fmt::format("at-{}.mkv", place), bytes);
    }
}

RONDO_DEVICE_TEST_IF(a_writer_puts_what_it_carried_from_a_damaged_file_beside_a_good_one, has_ffmpeg) {
    const VideoFolder folder;
    const std::string whole = folder.read(folder.make("in.mkv", noisy_picture(20)));
    folder.write("out.mp4", "precious");
    Reader reader = Reader::from_memory(queue, whole.substr(0, whole.size() * 2 / 3));
    Writer writer(device, folder.path("out.mp4"));
    writer.carry_over(reader);
    std::size_t frames = 0;
    BOOST_TEST(refused<CorruptData>([&] {
        for (; const auto frame = reader.read(); ++frames) writer.write(frame->host, frame->properties);
    }));
    writer.finish();
    BOOST_TEST(folder.read("out.mp4") == "precious");
    BOOST_TEST(writer.path() == folder.path("out.rescued.mp4"));
    BOOST_TEST(folder.frames_in("out.rescued.mp4") == frames);
    BOOST_TEST(writer.losses().missing_frames == 20 - frames);
}

RONDO_DEVICE_TEST_IF(a_copy_that_starts_in_an_open_group_is_not_damaged, has_ffmpeg) {
    const VideoFolder folder;
    folder.make(
        "h264.mp4",
        test_picture(100) + " -x264-params keyint=20:open-gop=1:bframes=3:b-adapt=0:scenecut=0:ref=4:repeat-headers=1");
    folder.make("hevc.mp4", test_picture(100) + " -c:v libx265 -x265-params log-level=none:keyint=20:min-keyint=20");
    for (const std::string codec : {"h264", "hevc"}) {
        for (const auto& [name, start] :
             {std::pair{"cut.mp4", 1.1}, {"cut.mp4", 1.6}, {"cut.mkv", 1.1}, {"cut.ts", 2.0}}) {
            BOOST_TEST_INFO_SCOPE(codec << " " << name << " from " << start);
            const auto path = folder.make(name, fmt::format("-ss {} -i {}.mp4 -c copy", start, codec));
            const Reading reading(queue, path);
            BOOST_TEST(reading.damage == "");
            BOOST_TEST((reading.all_pixels() == folder.decoded(name, "yuv420p")));
            BOOST_TEST(Reader(queue, path).frame_count() == reading.frames.size());
            if (path.extension() == ".mp4") BOOST_TEST(Reader(queue, path).expected_frames() == reading.frames.size());
            if (codec == "h264") folder.output_of(on_device(device, fmt::format("rondo probe --check {}", name)));
        }
    }
}

RONDO_DEVICE_TEST_IF(a_start_between_key_frames_is_reported, has_ffmpeg) {
    const VideoFolder folder;
    for (const char* coding : {"libx264 -g 10", "libx265 -x265-params log-level=none:keyint=10", "mpeg4 -g 10"}) {
        BOOST_TEST_INFO_SCOPE(coding);
        const Reading whole(queue, folder.make("whole.ts", test_picture(30) + " -c:v " + coding));
        folder.write("in.ts", folder.read("whole.ts").substr(packets_of(folder, "whole.ts").at(3).first));
        const Reading reading(queue, folder.path("in.ts"));
        BOOST_TEST(mentions(reading.damage, "starts between key frames"));
        BOOST_TEST(std::equal(whole.frames.rbegin(), whole.frames.rbegin() + 15, reading.frames.rbegin()));
    }
}

RONDO_DEVICE_TEST_IF(a_joined_file_is_read_or_reported, has_ffmpeg) {
    const VideoFolder folder;
    for (const auto& [name, coding] : {std::pair{"in.mp4", ""},
                                       {"fragments.mp4", " -movflags frag_keyframe+empty_moov"},
                                       {"in.flv", ""},
                                       {"in.mkv", ""}}) {
        const std::string whole = folder.read(folder.make(name, test_picture(5) + coding));
        BOOST_TEST(Reading(Reader::from_memory(queue, whole)).damage == "", name);
        const Reading joined(Reader::from_memory(queue, whole + whole));
        BOOST_TEST((joined.frames.size() == 10U || !joined.damage.empty()), name);
    }
}

RONDO_DEVICE_TEST_IF(a_change_of_size_keeps_every_frame, has_ffmpeg) {
    const std::pair<const char*, const char*> kinds[] = {
        {"m2v", "mpeg2video -bf 2"},   {"ts", "mpeg2video"}, {"m1v", "mpeg1video -bf 2"},
        {"m4v", "mpeg4 -bf 2 -f m4v"}, {"ts", "libx264"},    {"ts", "libx265 -x265-params log-level=none"}};
    const VideoFolder folder;
    for (const auto& [kind, coding] : kinds) {
        BOOST_TEST_INFO_SCOPE(coding << " in " << kind);
        const auto small = folder.make(fmt::format("small.{}", kind), test_picture(10) + " -c:v " + coding);
        const auto large = folder.make(fmt::format("large.{}", kind), test_picture(10, "96x80") + " -c:v " + coding);
        folder.write(fmt::format("in.{}", kind), folder.read(small) + folder.read(large) + folder.read(small));
        const Reading reading(queue, folder.path(fmt::format("in.{}", kind)));
        BOOST_TEST(reading.damage == "");
        BOOST_TEST(reading.frames.size() == 30U);
        const std::string small_pixels = Reading(queue, small).all_pixels();
        BOOST_TEST((reading.all_pixels() == small_pixels + Reading(queue, large).all_pixels() + small_pixels));
    }
}

RONDO_DEVICE_TEST_IF(new_extradata_outlasts_a_bad_packet_and_a_seek, has_ffmpeg) {
    const VideoFolder folder;
    const std::string coding = " -c:v libx264 -g 5 -bf 0 -flvflags no_sequence_end+no_metadata";
    folder.make("small.flv", noisy_picture(10) + coding);
    folder.make("large.flv", test_picture(30, "96x80") + ",noise=alls=30:allf=t -output_ts_offset 0.4" + coding);
    constexpr std::size_t flv_header_bytes = 13;
    std::string bytes = folder.read("small.flv") + folder.read("large.flv").substr(flv_header_bytes);
    const Reading whole(Reader::from_memory(queue, bytes));
    BOOST_TEST_REQUIRE((whole.frames.size() == 40U && whole.damage.empty()));
    Reader seeker = Reader::from_memory(queue, bytes);
    for (const std::size_t number : {37, 6, 22}) {
        seeker.seek_frame(number);
        BOOST_TEST((packed_bytes(seeker.read().value().host) == whole.frames[number]));
    }

    folder.write("in.flv", bytes);
    const auto [start, size] = packets_of(folder, "in.flv").at(32);
    bytes.replace(start + 16, 4, 4, '\x7F');
    const Reading bad(Reader::from_memory(queue, bytes));
    BOOST_TEST(bad.damage != "");
    BOOST_TEST_REQUIRE(bad.frames.size() == 39U);
    BOOST_TEST(std::equal(whole.frames.rbegin(), whole.frames.rbegin() + 5, bad.frames.rbegin()));
}

RONDO_DEVICE_TEST_IF(a_palette_outlasts_a_bad_packet_and_a_seek, has_ffmpeg) {
    const VideoFolder folder;
    const Reading whole(queue, folder.make("in.mov", test_picture(20) + " -c:v smc -pix_fmt pal8 -g 3"));
    Reader seeker(queue, folder.path("in.mov"));
    seeker.seek_frame(17);
    BOOST_TEST((packed_bytes(seeker.read().value().host) == whole.frames.at(17)));

    std::string bytes = folder.read("in.mov");
    const auto [start, size] = packets_of(folder, "in.mov").at(12);
    bytes.replace(start + 4, size - 4, size - 4, '\x2F');
    folder.write("bad.mov", bytes);
    const Reading bad(queue, folder.path("bad.mov"));
    BOOST_TEST((bad.all_pixels() ==
                folder.output_of("ffmpeg -v quiet -i bad.mov -fps_mode passthrough -pix_fmt rgba -f rawvideo -")));
    BOOST_TEST(bad.damage != "");
}

RONDO_DEVICE_TEST_IF(what_was_never_coded_is_black, has_ffmpeg) {
    const VideoFolder folder;
    folder.make("whole.mov", test_picture(10) + " -c:v qtrle -pix_fmt rgb24 -g 100");
    drop_first_packets(folder, "whole.mov", "in.mov", 3);
    const std::string expected = folder.decoded("in.mov", "rgb24");
    BOOST_TEST_REQUIRE(std::ranges::count(expected, 0) > std::ssize(expected) / 2);
    folder.output_of(on_device(device, "MALLOC_PERTURB_=85 rondo video in.mov out.npy"));
    BOOST_TEST((folder.read("out.npy").substr(128) == expected));

    // One pool for a second file.
    const rondo::ffmpeg::DecoderPool pool(device);
    std::string pixels;
    for (const char* name : {"whole.mov", "in.mov"}) {
        pixels.clear();
        OwnDecoder decoder(folder.path(name), [&](AVCodecContext& context) { pool.attach(context); });
        while (const AVFrame* frame = decoder.next()) pixels += packed_bytes(rondo::ffmpeg::host_frame(*frame));
    }
    BOOST_TEST((pixels == expected));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
