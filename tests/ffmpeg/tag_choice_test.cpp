// Whose word a Writer takes for each tag.

#include "ffmpeg/video_files.hpp"

namespace rondo::test {
namespace {

/// The first frame of a file, to be changed and written.
struct Rewrite {
    Rewrite(const Queue& queue, const std::filesystem::path& path) : Rewrite(Reader(queue, path).read().value()) {}
    explicit Rewrite(const DecodedFrame& frame) : format(frame.format()), properties(frame.properties) {}

    /// What a Reader finds after writing.
    Rewrite stored(const Queue& queue, const VideoFolder& folder, const WriterOptions& options = {}) const {
        write_noise_file(queue.device(), folder.path("out.mp4"), format, properties, options);
        return {queue, folder.path("out.mp4")};
    }

    /// "bt2020 smpte2084 display 4000 light 700"
    std::string light() const {
        std::string text = fmt::format("{} {}", av_color_primaries_name(properties.primaries),
                                       av_color_transfer_name(properties.transfer));
        if (const auto& display = properties.mastering_display)
            text += fmt::format(" display {}", av_q2d(display->max_luminance));
        if (const auto& level = properties.content_light; level && level->MaxCLL != 0)
            text += fmt::format(" light {}", level->MaxCLL);
        return text;
    }

    FrameFormat format;
    Properties properties;
};

Rewrite hdr10_frame(const Queue& queue, const VideoFolder& folder) {
    return {queue,
            folder.make("in.mp4", test_picture(1) + hdr10_options(mastering_display(4000) + ":max-cll=700,100"))};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(tag_choice)

RONDO_DEVICE_TEST_IF(a_frame_alone_gives_every_tag, has_ffmpeg) {
    const VideoFolder folder;
    FrameFormat format{PixelFormat::yuv420p10, 64, 64};
    format.colour = {.matrix = ColourMatrix::bt2020,
                     .primaries = Primaries::display_p3,
                     .transfer = Transfer::pq,
                     .peak_nits = 2500};
    format.fields = Fields::bottom_first;
    format.pixel_aspect = {4, 3};
    format.orientation = {true, -90};
    BOOST_TEST(write_noise_file(device, folder.path("out.mp4"), format, {}, {.encoder = "libx264"}) == "");
    format.orientation = {true, 270};
    BOOST_TEST(to_string(Reading(queue, folder.path("out.mp4")).formats.at(0)) == to_string(format));
}

RONDO_DEVICE_TEST_IF(the_program_comes_before_the_frame_and_the_frame_before_the_reader, has_ffmpeg) {
    const VideoFolder folder;
    folder.make("in.mp4",
                test_picture(1) +
                    " -vf setsar=32/27,setfield=tff -flags +ildct -x264-params colorprim=bt470bg:transfer=smpte170m");
    turn_mp4(folder, "in.mp4");
    Rewrite frame(queue, folder.path("in.mp4"));
    const auto stored = [&] { return to_string(frame.stored(queue, folder).format); };

    frame.format = {PixelFormat::yuv420p, 64, 48};
    BOOST_TEST(mentions(stored(), "bt601_625 primaries, bt1886, top_first, pixels of 32:27, shown turned by 90)"));

    frame.format.colour.primaries = Primaries::bt709;
    frame.format.colour.transfer = Transfer::srgb;
    frame.format.fields = Fields::progressive;
    frame.format.pixel_aspect = {1, 1};
    frame.format.orientation = {false, 0};
    BOOST_TEST(mentions(stored(), "bt709 primaries, srgb, progressive, pixels of 1:1)"));

    frame.properties.primaries = AVCOL_PRI_SMPTE432;
    frame.properties.transfer = AVCOL_TRC_GAMMA22;
    frame.properties.field_order = FieldOrder::bottom_first;
    frame.properties.pixel_aspect = {2, 1};
    frame.properties.orientation = {false, 180};
    BOOST_TEST(mentions(stored(), "display_p3 primaries, gamma22, bottom_first, pixels of 2:1, shown turned by 180)"));
}

RONDO_DEVICE_TEST_IF(a_program_may_clear_the_readers_tags, has_ffmpeg) {
    const VideoFolder folder;
    hdr10_frame(queue, folder);
    turn_mp4(folder, "in.mp4");
    Rewrite frame(queue, folder.path("in.mp4"));
    frame.properties.orientation = {};
    frame.properties.content_light.reset();
    const Rewrite stored = frame.stored(queue, folder);
    BOOST_TEST(stored.light() == "bt2020 smpte2084 display 4000");
    BOOST_TEST(!stored.format.orientation.is_specified());
}

RONDO_DEVICE_TEST_IF(tags_that_rondo_has_no_name_for_pass_through, has_ffmpeg) {
    const VideoFolder folder;
    for (const auto& [primaries, transfer] : {std::pair{"film", "log100"}, {"smpte240m", "bt2020-10"}}) {
        const auto path = folder.make(
            "in.mp4", fmt::format("{} -x264-params colorprim={}:transfer={}", test_picture(1), primaries, transfer));
        BOOST_TEST(Rewrite(queue, path).stored(queue, folder).light() == fmt::format("{} {}", primaries, transfer));
    }
}

RONDO_DEVICE_TEST_IF(the_tags_of_xyz_do_not_go_onto_the_rgb_made_of_it, has_ffmpeg) {
    const VideoFolder folder;
    folder.make("in.mkv", test_picture(1) +
                              " -vf setparams=color_primaries=smpte428:color_trc=smpte428 -c:v jpeg2000 "
                              "-format j2k -pix_fmt yuv444p -color_primaries smpte428 -color_trc smpte428");
    // JPEG 2000 is XYZ if its header has the profile for cinema, and 12 bits in each component.
    std::string bytes = folder.read("in.mkv");
    const std::size_t header = bytes.find("\xFF\x4F\xFF\x51");
    bytes.at(header + 7) = 3;
    for (const std::size_t depth : {42, 45, 48}) bytes.at(header + depth) = 12 - 1;
    folder.write("in.mkv", bytes);
    BOOST_TEST_REQUIRE(folder.probe("in.mkv", "stream=pix_fmt,color_primaries") == "xyz12le,smpte428\n");
    BOOST_TEST(Rewrite(queue, folder.path("in.mkv")).light() == "unknown unknown");
}

RONDO_DEVICE_TEST_IF(the_readers_hdr_tags_stay_only_while_they_are_true, has_ffmpeg) {
    const VideoFolder folder;
    const Rewrite original = hdr10_frame(queue, folder);
    const auto light_of = [&](PixelFormat pixels, Primaries primaries, Transfer transfer, float peak) {
        Rewrite frame = original;
        frame.format = {pixels, 64, 48, {.primaries = primaries, .transfer = transfer, .peak_nits = peak}};
        return frame.stored(queue, folder).light();
    };
    const std::string all = "bt2020 smpte2084 display 4000 light 700";
    BOOST_TEST(original.stored(queue, folder).light() == all);
    BOOST_TEST(light_of(PixelFormat::p010, {}, {}, 0) == all);
    BOOST_TEST(light_of(PixelFormat::nv12, Primaries::bt2020, Transfer::pq, 700) == all);
    BOOST_TEST(light_of(PixelFormat::nv12, {}, {}, 0) == "bt709 bt709");
    BOOST_TEST(light_of(PixelFormat::rgb_planar_float, {}, {}, 0) == "bt709 bt709");
    BOOST_TEST(light_of(PixelFormat::p010, Primaries::bt709, Transfer::bt1886, 0) == "bt709 bt709");
    BOOST_TEST(light_of(PixelFormat::p010, Primaries::bt2020, Transfer::pq, 400) == "bt2020 smpte2084 light 400");
    BOOST_TEST(light_of(PixelFormat::p010, Primaries::bt2020, Transfer::hlg, 1000) == "bt2020 arib-std-b67");

    Rewrite retagged = original;
    retagged.properties.transfer = AVCOL_TRC_BT709;
    BOOST_TEST(retagged.stored(queue, folder).light() == "bt2020 bt709");
}

RONDO_DEVICE_TEST_IF(an_untagged_source_gets_the_tags_that_it_was_taken_to_have, has_ffmpeg) {
    const VideoFolder folder;
    const Rewrite original(queue, folder.make("in.mp4", test_picture(1)));
    const auto matrix_of = [&](const FrameFormat& format) {
        Rewrite frame = original;
        frame.format = format;
        return *frame.stored(queue, folder).properties.matrix;
    };
    BOOST_TEST(matrix_of(original.format) == AVCOL_SPC_SMPTE170M);
    BOOST_TEST(folder.probe("out.mp4", "stream=color_range,color_transfer,color_primaries") == "tv,bt709,bt709\n");
    BOOST_TEST(matrix_of({PixelFormat::yuv420p, 1280, 16, original.format.colour}) == AVCOL_SPC_SMPTE170M);
    BOOST_TEST(matrix_of({PixelFormat::yuv420p, 1280, 16, {ColourMatrix::bt709}}) == AVCOL_SPC_BT709);
    BOOST_TEST(matrix_of({PixelFormat::rgb, 1280, 16, original.format.colour}) == AVCOL_SPC_BT709);
}

RONDO_DEVICE_TEST_IF(a_rare_matrix_is_written_with_its_tag_and_never_converted, has_ffmpeg) {
    const VideoFolder folder;
    for (const std::string tag : {"ycgco", "ictcp", "bt2020c", "smpte2085"}) {
        BOOST_TEST_INFO_SCOPE(tag);
        const auto input = folder.make("in.mp4", test_picture(2) + " -x264-params colormatrix=" + tag);
        transcode(queue, input, folder.path("out.mkv"), {.encoder = "ffv1", .pixel_format = "yuv444p"});
        BOOST_TEST(folder.probe("out.mkv", "stream=color_space") == tag + "\n");
        const Reading before(queue, input);
        BOOST_TEST(
            (Reading(queue, folder.path("out.mkv")).frames.at(0).starts_with(before.frames.at(0).substr(0, 64 * 48))));
        const std::string name = tag == "smpte2085" ? "other" : tag;
        for (const char* encoder : {"png", "mjpeg"}) {
            BOOST_TEST(refused<Unsupported>(
                [&] { transcode(queue, input, folder.path("out.mov"), {.encoder = encoder}); }, {"matrix", name}));
        }
    }

    FrameFormat format{PixelFormat::yuv420p, 64, 64};
    write_noise_file(device, folder.path("out.mp4"), format, {.matrix = AVCOL_SPC_YCGCO});
    BOOST_TEST(folder.probe("out.mp4", "stream=color_space") == "ycgco\n");

    Writer writer(device, folder.path("out.mp4"));
    write_noise(writer, format, {});
    format.colour.matrix = ColourMatrix::ycgco;
    BOOST_TEST(refused<Unsupported>([&] { write_noise(writer, format, {.timestamp = 1}); }, {"ycgco", "Chain"}));
    format.colour.matrix = ColourMatrix::other;
    BOOST_TEST(refused([&] { write_noise(writer, format, {.timestamp = 1}); }, {"Properties::matrix"}));
    writer.finish();
    BOOST_TEST(folder.probe("out.mp4", "stream=color_space,nb_frames") == "bt709,1\n");
}

RONDO_DEVICE_TEST(a_change_of_light_in_mid_stream_is_named) {
    const VideoFolder folder;
    Writer writer(device, folder.path("out.y4m"));
    write_noise(writer, {PixelFormat::yuv420p10, 8, 8, {.transfer = Transfer::hlg}}, {});
    write_noise(writer, {PixelFormat::yuv420p10, 8, 8, {.transfer = Transfer::bt1886}}, {.timestamp = 1});
    BOOST_TEST(mentions(notes_of(writer), "the transfer function changes in mid-stream"));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
