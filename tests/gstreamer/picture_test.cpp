// Sizes are multiples of 8, so GStreamer's layout is the packed one.

#include <fmt/format.h>

#include "gstreamer/rig.hpp"
#include "rondo/video/chain.hpp"
#include "support/frames.hpp"

using namespace rondo::test;
using namespace rondo::video;

namespace {

constexpr const char* halving = "resize=32x24,convert=nv12:matrix=bt709:range=limited:siting=left";

Samples made_by_library(const rondo::Queue& queue, const std::string& text, const FrameFormat& format,
                        const Samples& bytes) {
    const Chain chain = Chain::parse(text);
    const DeviceFrame result = allocate_frame(queue.device(), chain.output_format(format));
    chain.run(queue, frame_to_device(queue, format, bytes), result);
    return frame_to_host(queue, result);
}

/// Grey, mirrored left to right and then turned clockwise, as GStreamer defines its tag.
Samples shown_upright(Samples picture, std::size_t width, bool mirrored, int quarters) {
    for (auto row = picture.begin(); mirrored && row != picture.end(); row += width) std::reverse(row, row + width);
    for (int turn = 0; turn < quarters; ++turn) {
        const std::size_t height = picture.size() / width;
        Samples turned(picture.size());
        for (std::size_t i = 0; i < picture.size(); ++i)
            turned[i % width * height + height - 1 - i / width] = picture[i];
        picture = turned;
        width = height;
    }
    return picture;
}

GstVideoRegionOfInterestMeta* add_region(GstBuffer* buffer, int id, guint x, guint y, guint width, guint height) {
    auto* region = gst_buffer_add_video_region_of_interest_meta(buffer, "face", x, y, width, height);
    region->id = id;
    return region;
}

std::string region_text(GstBuffer* buffer, int id) {
    const auto* region = gst_buffer_get_video_region_of_interest_meta_id(buffer, id);
    return region != nullptr ? fmt::format("{}x{} at {},{}", region->w, region->h, region->x, region->y) : "none";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gstreamer)

RONDO_DEVICE_TEST(the_picture_is_the_chains_of_the_frame_that_the_caps_describe) {
    struct Described {
        const char* fields;
        guint flags;
        Colour colour;
        Fields order;
    };
    const Colour sd{ColourMatrix::bt601, ColourRange::limited, ChromaSiting::centre};
    const Described cases[] = {
        {"", 0, sd, Fields::progressive},
        {"colorimetry=(string)1:3:5:1,chroma-site=cosited",
         0,
         {ColourMatrix::bt709, ColourRange::full, ChromaSiting::top_left},
         Fields::progressive},
        {"interlace-mode=interleaved,field-order=top-field-first", 0, sd, Fields::top_first},
        {"interlace-mode=interleaved", 0, sd, Fields::bottom_first},
        {"interlace-mode=mixed", GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF, sd, Fields::top_first},
        {"interlace-mode=mixed", 0, sd, Fields::progressive},
    };
    const Samples picture = random_samples(64 * 48 * 3 / 2, 3);
    Rig rig(rondo_on(device, std::string("chain=") + halving));
    for (const Described& test : cases) {
        BOOST_TEST_INFO_SCOPE(test.fields);
        rig.set_input(raw_caps("I420", 64, 48, test.fields));
        Owned<GstBuffer> input = buffer_of(picture);
        GST_BUFFER_FLAG_SET(input.get(), test.flags);
        const Owned<GstBuffer> output = rig.pass(std::move(input)).buffer;
        const FrameFormat format{PixelFormat::yuv420p, 64, 48, test.colour, test.order};
        BOOST_TEST(samples_in(output.get()) == made_by_library(queue, halving, format, picture));
        BOOST_TEST(GST_BUFFER_FLAG_IS_SET(output.get(), GST_VIDEO_BUFFER_FLAG_TFF) ==
                   (test.order == Fields::top_first));
    }
}

RONDO_DEVICE_TEST(colours_follow_the_matrix_and_range_that_gstreamer_reads) {
    constexpr std::size_t pixels = 16 * 16;
    const Samples picture = random_samples(3 * pixels, 4);
    Rig rig(rondo_on(device, "chain=convert=rgb"));
    for (const std::string colorimetry : {"bt601", "bt709", "1:4:7:1", "1:3:5:1", "2:6:5:1"}) {
        const std::string caps = raw_caps("Y444", 16, 16, "colorimetry=(string)" + colorimetry);
        rig.set_input(caps);
        const Samples result = samples_in(rig.pass(buffer_of(picture)).buffer.get());

        const GstVideoInfo info = info_of(caps);
        double kr = 0;
        double kb = 0;
        int offsets[GST_VIDEO_MAX_COMPONENTS];
        int scales[GST_VIDEO_MAX_COMPONENTS];
        gst_video_color_matrix_get_Kr_Kb(info.colorimetry.matrix, &kr, &kb);
        gst_video_color_range_offsets(info.colorimetry.range, info.finfo, offsets, scales);
        std::vector<double> expected;
        for (std::size_t i = 0; i < pixels; ++i) {
            const auto value = [&](std::size_t c) {
                return 255.0 * (picture[c * pixels + i] - offsets[c]) / scales[c];
            };
            const double red = value(0) + 2 * (1 - kr) * value(2);
            const double blue = value(0) + 2 * (1 - kb) * value(1);
            expected.insert(expected.end(), {red, (value(0) - kr * red - kb * blue) / (1 - kr - kb), blue});
        }
        const auto is_near = [](int code, double exact) {
            return std::abs(code - std::clamp(exact, 0.0, 255.0)) < 0.6;
        };
        BOOST_TEST(std::ranges::equal(result, expected, is_near), colorimetry);
    }
}

RONDO_DEVICE_TEST(upright_applies_the_tag_and_other_chains_keep_it) {
    const Samples picture = random_samples(24 * 16, 5);
    for (int i = 0; i < 8; ++i) {
        const std::string tag = fmt::format("{}rotate-{}", i >= 4 ? "flip-" : "", i % 4 * 90);
        BOOST_TEST_INFO_SCOPE(tag);
        Rig rig(rondo_on(device, "chain=upright"), raw_caps("GRAY8", 24, 16, "pixel-aspect-ratio=4/3"));
        rig.send(orientation_event(tag));
        const Rig::Frame upright = rig.pass(buffer_of(picture));
        BOOST_TEST(samples_in(upright.buffer.get()) == shown_upright(picture, 24, i >= 4, i % 4));
        BOOST_TEST(upright.orientation == "rotate-0");
        BOOST_TEST(rig.gives(i % 2 == 1 ? "width=16,pixel-aspect-ratio=3/4" : "width=24,pixel-aspect-ratio=4/3"));

        rig.set("chain", "");
        const Rig::Frame kept = rig.pass(buffer_of(picture, 1));
        BOOST_TEST(samples_in(kept.buffer.get()) == picture);
        BOOST_TEST(kept.orientation == tag);
    }
}

RONDO_DEVICE_TEST(caps_that_fit_only_upright_wait_for_the_tag) {
    const Samples picture = random_samples(24 * 16, 6);
    Rig rig(rondo_on(device, "chain=upright"));
    rig.set_output(raw_caps("GRAY8", 16, 24));
    rig.set_input(raw_caps("GRAY8", 24, 16));
    rig.send(orientation_event("rotate-90"));
    BOOST_TEST(samples_in(rig.pass(buffer_of(picture)).buffer.get()) == shown_upright(picture, 24, false, 1));

    // The next stream has no tag.
    rig.send(gst_event_new_stream_start("next"));
    const std::string portrait = raw_caps("GRAY8", 16, 24);
    rig.set_input(portrait);
    BOOST_TEST(samples_in(rig.pass(buffer_of(picture, 1)).buffer.get()) == picture);
}

RONDO_DEVICE_TEST(a_turn_leaves_no_flag_of_fields) {
    Rig rig(rondo_on(device, "chain=turn=1"), raw_caps("GRAY8", 24, 16, "interlace-mode=mixed"));
    constexpr guint flags = GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_RFF;
    Owned<GstBuffer> input = buffer_of(Samples(24 * 16));
    GST_BUFFER_FLAG_SET(input.get(), flags);
    BOOST_TEST((GST_BUFFER_FLAGS(rig.pass(std::move(input)).buffer.get()) & flags) == 0U);
    BOOST_TEST(rig.gives("interlace-mode=progressive"));
}

RONDO_DEVICE_TEST(metas_and_pointers_follow_the_picture) {
    Rig rig(rondo_on(device), raw_caps("I420", 64, 48));
    const auto through = [&](const std::string& chain) {
        rig.set("chain", chain);
        Owned<GstBuffer> input = buffer_of(Samples(64 * 48 * 3 / 2));
        gst_video_region_of_interest_meta_add_param(add_region(input.get(), 1, 20, 10, 8, 6),
                                                    gst_structure_new_empty("detection"));
        add_region(input.get(), 2, 0, 0, 4, 4);
        add_region(input.get(), 3, 40, 0, 24, 48);
        const guint8 caption[] = {1, 2, 3};
        gst_buffer_add_video_caption_meta(input.get(), GST_VIDEO_CAPTION_TYPE_CEA708_RAW, caption, sizeof(caption));
        GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(input.get());
        crop->width = 40;
        crop->height = 20;
        return rig.pass(std::move(input)).buffer;
    };

    const Owned<GstBuffer> halved = through(halving);
    BOOST_TEST(region_text(halved.get(), 1) == "4x3 at 10,5");
    const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(halved.get());
    BOOST_TEST((crop != nullptr && crop->width == 20 && crop->height == 10));

    const Owned<GstBuffer> cut = through(std::string("crop=32x24:x=16:y=8,") + halving);
    BOOST_TEST_REQUIRE(region_text(cut.get(), 1) == "8x6 at 4,2");
    BOOST_TEST(region_text(cut.get(), 2) == "none");
    BOOST_TEST(region_text(cut.get(), 3) == "8x24 at 24,0");
    auto* face = gst_buffer_get_video_region_of_interest_meta_id(cut.get(), 1);
    BOOST_TEST((gst_video_region_of_interest_meta_get_param(face, "detection") != nullptr));
    BOOST_TEST((gst_buffer_get_video_caption_meta(cut.get()) != nullptr));
    BOOST_TEST((gst_buffer_get_video_crop_meta(cut.get()) == nullptr));

    gst_harness_push_upstream_event(rig.harness(),
                                    gst_navigation_event_new_mouse_move(4, 2, GST_NAVIGATION_MODIFIER_NONE));
    Point pointer;
    while (const Owned<GstEvent> event{gst_harness_try_pull_upstream_event(rig.harness())}) {
        if (GST_EVENT_TYPE(event.get()) != GST_EVENT_NAVIGATION) continue;
        gst_navigation_event_get_coordinates(event.get(), &pointer.x, &pointer.y);
    }
    BOOST_TEST((pointer == Point{20, 10}));
}

BOOST_AUTO_TEST_SUITE_END()
