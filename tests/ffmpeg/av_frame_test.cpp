extern "C" {
#include <libavutil/display.h>
}

#include <array>
#include <cstring>

#include "ffmpeg/formats.hpp"
#include "ffmpeg/versions.hpp"
#include "ffmpeg/video_files.hpp"
#include "support/frames.hpp"

namespace rondo::test {
namespace {

using rondo::ffmpeg::host_frame;
using rondo::ffmpeg::OwnedFrame;
using rondo::video::ChromaSiting;
using rondo::video::Colour;
using rondo::video::ColourRange;

OwnedFrame bare_av_frame(AVPixelFormat format, int width, int height) {
    OwnedFrame frame = rondo::ffmpeg::new_frame();
    frame->format = format;
    frame->width = width;
    frame->height = height;
    return frame;
}

OwnedFrame allocated_av_frame(AVPixelFormat format, int width, int height) {
    OwnedFrame frame = bare_av_frame(format, width, height);
    BOOST_TEST_REQUIRE(av_frame_get_buffer(frame.get(), 0) == 0);
    return frame;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(av_frames)

RONDO_DEVICE_TEST(a_negative_line_size_goes_up_and_down_top_row_first) {
    std::array<std::uint8_t, 6> memory{1, 2, 3, 4, 5, 6};
    const OwnedFrame frame = bare_av_frame(AV_PIX_FMT_GRAY8, 2, 3);
    frame->data[0] = &memory[4];
    frame->linesize[0] = -2;

    const auto on_host = host_frame(*frame);
    const auto on_device = rondo::video::allocate_frame(device, on_host.format());
    upload(queue, on_host, on_device);
    BOOST_TEST(frame_to_host(queue, on_device) == (std::vector<std::uint8_t>{5, 6, 3, 4, 1, 2}));
    BOOST_TEST(on_host.plane(0).bytes.data() == memory.data());
}

BOOST_AUTO_TEST_CASE(rgb_has_the_colour_of_a_frame_made_by_hand) {
    BOOST_TEST((host_frame(*allocated_av_frame(AV_PIX_FMT_RGB24, 5, 3)).format().colour == Colour{}));
}

BOOST_AUTO_TEST_CASE(each_component_lies_where_ffmpeg_says) {
    for (const rondo::video::PixelInfo& info : rondo::video::pixel_formats()) {
        const AVPixelFormat format = rondo::ffmpeg::av_pixel_format(info.format);
        if (info.format == PixelFormat::rgb_planar_half && format == AV_PIX_FMT_NONE) continue;
        BOOST_TEST_INFO_SCOPE(info.name);
        const OwnedFrame frame = allocated_av_frame(format, 5, 3);
        const auto view = host_frame(*frame);
        BOOST_TEST((view.format().pixels == info.format));
        if (info.model == rondo::video::ColourModel::bayer) {
            BOOST_TEST(std::string_view(av_get_pix_fmt_name(format)).starts_with(info.name));
            continue;
        }
        for (unsigned i = 0; i < info.component_count; ++i) {
            const AVComponentDescriptor& theirs = av_pix_fmt_desc_get(format)->comp[i];
            const rondo::video::Component& ours = info.components[i];
            BOOST_TEST((view.row(ours.plane, 1).data() + ours.offset * info.sample_bytes ==
                        frame->data[theirs.plane] + frame->linesize[theirs.plane] + theirs.offset));
            BOOST_TEST(static_cast<int>(ours.step * info.sample_bytes) == theirs.step);
            BOOST_TEST(static_cast<int>(info.shift) == theirs.shift);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_view_holds_the_buffers_and_honours_the_crop) {
    OwnedFrame frame = allocated_av_frame(AV_PIX_FMT_GRAY8, 4, 3);
    for (int y = 0; y < 3; ++y) std::memcpy(frame->data[0] + y * frame->linesize[0], &"abcdefghijkl"[4 * y], 4);
    frame->crop_left = frame->crop_top = frame->crop_right = 1;
    const rondo::ffmpeg::OwnedBuffer buffer(av_buffer_ref(frame->buf[0]));

    auto view = host_frame(*frame);
    frame.reset();
    BOOST_TEST(packed_bytes(view) == "fgjk");
    BOOST_TEST(av_buffer_get_ref_count(buffer.get()) == 2);
    view = {};
    BOOST_TEST(av_buffer_get_ref_count(buffer.get()) == 1);
}

BOOST_AUTO_TEST_CASE(tags_give_the_colour_and_missing_ones_have_defaults) {
    const auto colour_of = [](const OwnedFrame& frame) { return host_frame(*frame).format().colour; };
    const OwnedFrame small = allocated_av_frame(AV_PIX_FMT_YUV420P, 720, 576);
    BOOST_TEST((colour_of(small) == Colour{ColourMatrix::bt601, ColourRange::limited, ChromaSiting::left}));
    BOOST_TEST((colour_of(allocated_av_frame(AV_PIX_FMT_YUV420P, 1280, 2)).matrix == ColourMatrix::bt709));
    BOOST_TEST((colour_of(allocated_av_frame(AV_PIX_FMT_GRAY8, 2, 2)).range == ColourRange::full));
    BOOST_TEST((colour_of(allocated_av_frame(AV_PIX_FMT_YUVJ420P, 2, 2)) ==
                Colour{ColourMatrix::bt601, ColourRange::full, ChromaSiting::centre}));

    small->color_primaries = AVCOL_PRI_BT2020;
    BOOST_TEST((colour_of(small).matrix == ColourMatrix::bt2020));
    small->colorspace = AVCOL_SPC_BT709;
    small->color_range = AVCOL_RANGE_JPEG;
    small->chroma_location = AVCHROMA_LOC_TOPLEFT;
    BOOST_TEST((colour_of(small) ==
                Colour{ColourMatrix::bt709, ColourRange::full, ChromaSiting::top_left, Primaries::bt2020}));
}

BOOST_AUTO_TEST_CASE(no_matrix_is_read_as_another) {
    const std::tuple<AVColorSpace, AVColorPrimaries, ColourMatrix> cases[] = {
        {AVCOL_SPC_YCGCO, AVCOL_PRI_BT709, ColourMatrix::ycgco},
        {AVCOL_SPC_ICTCP, AVCOL_PRI_BT2020, ColourMatrix::ictcp},
        {AVCOL_SPC_BT2020_CL, AVCOL_PRI_BT2020, ColourMatrix::bt2020_constant_luminance},
        {AVCOL_SPC_SMPTE2085, AVCOL_PRI_BT709, ColourMatrix::other},
        {AVCOL_SPC_CHROMA_DERIVED_CL, AVCOL_PRI_BT709, ColourMatrix::other},
        {AVCOL_SPC_CHROMA_DERIVED_NCL, AVCOL_PRI_SMPTE432, ColourMatrix::other},
        {AVCOL_SPC_CHROMA_DERIVED_NCL, AVCOL_PRI_BT2020, ColourMatrix::bt2020},
    };
    const OwnedFrame frame = allocated_av_frame(AV_PIX_FMT_YUV420P, 4, 4);
    for (const auto& [tag, primaries, matrix] : cases) {
        frame->colorspace = tag;
        frame->color_primaries = primaries;
        BOOST_TEST((host_frame(*frame).format().colour.matrix == matrix), av_color_space_name(tag));
    }
}

BOOST_AUTO_TEST_CASE(the_format_has_what_the_frame_says_and_no_more) {
    const OwnedFrame frame = allocated_av_frame(AV_PIX_FMT_P010, 8, 8);
    frame->color_primaries = AVCOL_PRI_FILM;
    frame->color_trc = AVCOL_TRC_LOG;
    FrameFormat expected{PixelFormat::p010, 8, 8, {ColourMatrix::bt601}};
    BOOST_TEST((host_frame(*frame).format() == expected));

    frame->color_primaries = AVCOL_PRI_BT2020;
    frame->color_trc = AVCOL_TRC_SMPTE2084;
    frame->sample_aspect_ratio = {32, 27};
    rondo::ffmpeg::set_field_order(*frame, FieldOrder::bottom_first);
    av_content_light_metadata_create_side_data(frame.get())->MaxCLL = 640;
    const AVFrameSideData* turn = av_frame_new_side_data(frame.get(), AV_FRAME_DATA_DISPLAYMATRIX, 36);
    av_display_rotation_set(reinterpret_cast<std::int32_t*>(turn->data), 90);
    expected.colour = {
        .matrix = ColourMatrix::bt2020, .primaries = Primaries::bt2020, .transfer = Transfer::pq, .peak_nits = 640};
    expected.fields = Fields::bottom_first;
    expected.pixel_aspect = {32, 27};
    expected.orientation = {false, 90};
    BOOST_TEST((host_frame(*frame).format() == expected), to_string(host_frame(*frame).format()));
}

BOOST_AUTO_TEST_CASE(an_interlaced_frame_is_cropped_wherever_a_progressive_one_is) {
    for (const auto& [pixels, top, fields] : {std::tuple{AV_PIX_FMT_YUV420P, 2U, Fields::top_first},
                                              std::tuple{AV_PIX_FMT_YUV422P, 1U, Fields::bottom_first}}) {
        const OwnedFrame frame = allocated_av_frame(pixels, 8, 8);
        rondo::ffmpeg::set_field_order(*frame, FieldOrder::top_first);
        frame->crop_top = top;
        BOOST_TEST(host_frame(*frame).height() == 8 - top);
        BOOST_TEST((host_frame(*frame).format().fields == fields));
    }
}

BOOST_AUTO_TEST_CASE(a_format_that_rondo_lacks_is_named) {
    for (const char* name : {"pal8", "yvyu422", "gbrp10le", "yuv420p14le", "yuv420p10be"}) {
        BOOST_TEST(refused<Unsupported>([&] { host_frame(*allocated_av_frame(av_get_pix_fmt(name), 4, 4)); }, {name}));
    }
    BOOST_TEST(refused([] { host_frame(*rondo::ffmpeg::new_frame()); }, {"no pixel format"}));
}

BOOST_AUTO_TEST_CASE(every_format_has_a_nearest_that_loses_no_sample) {
    for (const AVPixFmtDescriptor* from = nullptr; (from = av_pix_fmt_desc_next(from)) != nullptr;) {
        if ((from->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0) continue;
        const auto& to = pixel_info(rondo::ffmpeg::nearest_pixel_format(av_pix_fmt_desc_get_id(from)));
        BOOST_TEST_INFO_SCOPE(from->name);
        BOOST_TEST(static_cast<int>(to.bits) >= std::min(from->comp[0].depth, 16));
        const bool has_chroma = from->nb_components > 2;
        BOOST_TEST(
            (!has_chroma || (to.chroma_shift_x <= from->log2_chroma_w && to.chroma_shift_y <= from->log2_chroma_h)));
        BOOST_TEST(to.has_alpha() == ((from->flags & AV_PIX_FMT_FLAG_ALPHA) != 0));
    }
}

BOOST_AUTO_TEST_CASE(planes_that_are_too_short_are_refused) {
    const auto refusal_after = [](auto spoil, std::string_view cause) {
        const OwnedFrame frame = allocated_av_frame(AV_PIX_FMT_YUV420P, 64, 64);
        spoil(*frame);
        return refused([&] { host_frame(*frame); }, {cause});
    };
    BOOST_TEST(refusal_after([](AVFrame& frame) { frame.linesize[1] = 31; }, "plane 1"));
    BOOST_TEST(refusal_after([](AVFrame& frame) { frame.linesize[0] = 0; }, "too short"));
    BOOST_TEST(refusal_after([](AVFrame& frame) { frame.linesize[0] *= -1; }, "too short"));
    BOOST_TEST(refusal_after([](AVFrame& frame) { frame.height = 6400; }, "too short"));
    BOOST_TEST(refusal_after([](AVFrame& frame) { frame.data[2] = nullptr; }, "plane 2"));
    BOOST_TEST(refusal_after([](AVFrame& frame) { frame.crop_right = 65; }, "crop"));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
