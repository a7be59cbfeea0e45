#include "ffmpeg/read/container_crop.hpp"

#include <array>
#include <cstring>

#include "ffmpeg/own_decoder.hpp"
#include "ffmpeg/versions.hpp"
#include "ffmpeg/video_files.hpp"
#include "support/frames.hpp"

namespace rondo::test {
namespace {

using rondo::video::Rectangle;

std::string reports_crops(const DeviceInfo& info) {
    return rondo::ffmpeg::crop_side_data ? has_ffmpeg(info) : "FFmpeg reports a container's crop from version 7.1 on";
}

/// Copies a file's video into a container that shows only `part`. The command has no option for that.
void copy_with_crop(const std::filesystem::path& from, const std::filesystem::path& to, const Rectangle& part) {
    namespace av = rondo::ffmpeg;
    OwnDemuxer input(from);
    AVFormatContext* opened = nullptr;
    BOOST_TEST_REQUIRE(avformat_alloc_output_context2(&opened, nullptr, nullptr, to.c_str()) >= 0);
    const std::unique_ptr<AVFormatContext, av::FreeWith<avformat_free_context>> output(opened);
    AVStream& stream = *avformat_new_stream(opened, nullptr);
    BOOST_TEST_REQUIRE(avcodec_parameters_copy(stream.codecpar, input.video().codecpar) >= 0);
    stream.codecpar->codec_tag = 0;
    std::array<std::uint32_t, 4> sides{};
    std::ranges::copy(std::array{part.y, stream.codecpar->height - part.y - part.height, part.x,
                                 stream.codecpar->width - part.x - part.width},
                      sides.begin());
    av::set_side_data(stream, av::crop_side_data.value(), av::bytes_of(sides));
    BOOST_TEST_REQUIRE(avio_open(&output->pb, to.c_str(), AVIO_FLAG_WRITE) >= 0);
    BOOST_TEST(avformat_write_header(opened, nullptr) >= 0);
    while (const av::OwnedPacket packet = input.next()) {
        av_packet_rescale_ts(packet.get(), input.video().time_base, stream.time_base);
        BOOST_TEST(av_interleaved_write_frame(opened, packet.get()) >= 0);
    }
    BOOST_TEST(av_write_trailer(opened) >= 0);
    avio_closep(&output->pb);
}

/// A packed frame whose samples are `value(component, x, y, row)`: `x` and `y` are in pixels, `row` is in samples.
template <class Value>
std::vector<std::uint8_t> painted_bytes(const FrameFormat& format, const Value& value) {
    std::vector<std::uint8_t> bytes(rondo::video::FrameLayout::packed(format).size_bytes());
    const rondo::video::HostFrame frame = frame_over(format, bytes);
    const rondo::video::PixelInfo& info = pixel_info(format.pixels);
    for (std::size_t i = 0; i < info.component_count; ++i) {
        const auto [plane, offset, step] = info.components[i];
        const unsigned is_chroma = i == 1 || i == 2 ? 1 : 0;
        for (std::size_t y = 0; y < format.component_height(i); ++y) {
            for (std::size_t x = 0; x < format.component_width(i); ++x) {
                const std::size_t sample =
                    value(i, x << is_chroma * info.chroma_shift_x, y << is_chroma * info.chroma_shift_y, y)
                    << info.shift;
                std::memcpy(frame.row(plane, y).data() + (offset + x * step) * info.sample_bytes, &sample,
                            info.sample_bytes);
            }
        }
    }
    return bytes;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(container_crop)

BOOST_AUTO_TEST_CASE(a_part_at_any_corner_has_the_same_slopes_and_fields) {
    for (const PixelFormat pixels :
         {PixelFormat::yuva420p, PixelFormat::p010, PixelFormat::yuv411p, PixelFormat::uyvy}) {
        for (const Fields fields : {Fields::progressive, Fields::top_first}) {
            for (std::size_t corner = 0; corner < 16; ++corner) {
                const FrameFormat whole{pixels, 16, 16, {}, fields};
                const Rectangle part{corner % 4, 2 + corner / 4, 8, 6};
                // The bottom field is brighter by 60.
                const auto slopes_from = [&](std::size_t left, std::size_t top) {
                    return [=](std::size_t component, std::size_t x, std::size_t y, std::size_t row) {
                        return component + 3 * (x + left) + 5 * (y + top) +
                               (is_interlaced(fields) ? (row + top) % 2 * 60 : 0);
                    };
                };
                std::vector<std::uint8_t> source = painted_bytes(whole, slopes_from(0, 0));
                const FrameFormat format = rondo::ffmpeg::format_of_part(whole, part);
                std::vector<std::uint8_t> result(rondo::video::FrameLayout::packed(format).size_bytes());
                rondo::ffmpeg::copy_part(frame_over(whole, source), part, frame_over(format, result));
                BOOST_TEST_INFO_SCOPE(to_string(whole) << " at " << part.x << ", " << part.y);
                BOOST_TEST(result == painted_bytes(format, slopes_from(part.x, part.y)));
                BOOST_TEST((format.fields == fields) == (!is_interlaced(fields) || part.y % 2 == 0));
                const auto view = [&] { static_cast<void>(frame_over(whole, source).crop(part)); };
                BOOST_TEST(rondo::ffmpeg::is_viewable(whole, part) == !refused(view, {"inside"}));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(an_odd_corner_renames_a_mosaic) {
    const FrameFormat whole{PixelFormat::bayer_rggb16, 8, 8};
    BOOST_TEST((rondo::ffmpeg::format_of_part(whole, {1, 2, 4, 4}).pixels == PixelFormat::bayer_grbg16));
    BOOST_TEST((rondo::ffmpeg::format_of_part(whole, {3, 1, 4, 4}).pixels == PixelFormat::bayer_bggr16));
}

RONDO_DEVICE_TEST_IF(the_hidden_border_is_gone_from_reader_to_writer, reports_crops) {
    const VideoFolder folder;
    for (const char* interlacing : {"", " -vf setfield=tff -flags +ildct"}) {
        const auto whole = folder.make("whole.mp4", test_picture(2) + interlacing);
        for (const char* name : {"in.mkv", "in.mov"}) {
            for (const Rectangle& part : {Rectangle{8, 4, 40, 32}, {2, 2, 40, 32}, {3, 5, 41, 33}}) {
                BOOST_TEST_INFO_SCOPE(name << interlacing << " at " << part.x);
                copy_with_crop(whole, folder.path(name), part);
                const std::uint64_t copied = device.counters().host_copied_bytes;
                const Reading reading(queue, folder.path(name));
                const bool is_interlaced = *interlacing != '\0';
                BOOST_TEST((device.counters().host_copied_bytes == copied) == (part.y % (is_interlaced ? 4 : 2) == 0));
                const FieldOrder order = part.y % 2 == 0 ? FieldOrder::top_first : FieldOrder::bottom_first;
                BOOST_TEST((reading.properties.at(1).field_order == (is_interlaced ? order : FieldOrder::progressive)));

                transcode(queue, folder.path(name), folder.path("out.mkv"), {.encoder = "ffv1"});
                BOOST_TEST(folder.probe("out.mkv", "stream=width,height,pix_fmt") ==
                           fmt::format("{},{},yuv420p\n", part.width, part.height));
                const auto luma_of = [&](const char* file, const std::string& filter) {
                    return folder.output_of(
                        fmt::format("ffmpeg -v error -i {} -fps_mode passthrough -vf extractplanes=y{} -f rawvideo -",
                                    file, filter));
                };
                BOOST_TEST((luma_of("out.mkv", "") == luma_of("whole.mp4", fmt::format(",crop={}:{}:{}:{}", part.width,
                                                                                       part.height, part.x, part.y))));
            }
        }
    }
}

RONDO_DEVICE_TEST_IF(a_crop_that_would_leave_nothing_is_passed_over, reports_crops) {
    const VideoFolder folder;
    folder.make("large.h264", test_picture(1, "128x96"));
    folder.make("small.h264", test_picture(1, "32x32"));
    folder.write("both.h264", folder.read("large.h264") + folder.read("small.h264"));
    copy_with_crop(folder.make("both.mkv", "-r 25 -i both.h264 -c copy -bsf:v setts=ts=N*DURATION"),
                   folder.path("in.mkv"), {40, 0, 80, 96});
    const Reading reading(queue, folder.path("in.mkv"));
    BOOST_TEST(reading.formats.at(0).width == 80U);
    BOOST_TEST(reading.formats.at(1).width == 32U);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
