#include <fmt/format.h>

#include <random>

#include "gstreamer/mapped_frame.hpp"
#include "gstreamer/pixel_formats.hpp"
#include "gstreamer/rig.hpp"

using namespace rondo::test;
using namespace rondo::video;

namespace {

std::vector<std::string> supported_formats() {
    parse_caps("ANY");  // starts GStreamer
    const Owned<GstCaps> caps = rondo::gstreamer::supported_caps();
    const GValue* list = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
    std::vector<std::string> names(gst_value_list_get_size(list));
    for (guint i = 0; i < names.size(); ++i) names[i] = g_value_get_string(gst_value_list_get_value(list, i));
    return names;
}

/// The samples of each component in turn, found by GStreamer's own description of the format.
Samples components_in(GstBuffer* buffer, const GstVideoInfo& info) {
    GstVideoFrame frame;
    BOOST_TEST_REQUIRE(gst_video_frame_map(&frame, &info, buffer, GST_MAP_READ));
    Samples samples;
    for (guint c = 0; c < GST_VIDEO_FRAME_N_COMPONENTS(&frame); ++c) {
        const guint sample_bytes = (GST_VIDEO_FRAME_COMP_DEPTH(&frame, c) + 7) / 8;
        // GStreamer 1.22 gives the place of P010's and P016's V in samples, and all others in bytes.
        const guint8* first = GST_VIDEO_FRAME_COMP_DATA(&frame, c) + info.finfo->poffset[c] % sample_bytes;
        for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(&frame, c); ++y) {
            const guint8* row = first + y * GST_VIDEO_FRAME_COMP_STRIDE(&frame, c);
            for (int x = 0; x < GST_VIDEO_FRAME_COMP_WIDTH(&frame, c); ++x) {
                const guint8* sample = row + x * GST_VIDEO_FRAME_COMP_PSTRIDE(&frame, c);
                samples.insert(samples.end(), sample, sample + sample_bytes);
            }
        }
    }
    gst_video_frame_unmap(&frame);
    return samples;
}

/// The same by Rondo's.
Samples components_in(const HostFrame& frame) {
    const PixelInfo& pixels = pixel_info(frame.format().pixels);
    Samples samples;
    for (unsigned c = 0; c < pixels.component_count; ++c) {
        const auto [plane, offset, step] = pixels.components[c];
        for (std::size_t y = 0; y < frame.format().component_height(c); ++y) {
            for (std::size_t x = 0; x < frame.format().component_width(c); ++x) {
                const std::uint8_t* sample = frame.row(plane, y).data() + (offset + x * step) * pixels.sample_bytes;
                samples.insert(samples.end(), sample, sample + pixels.sample_bytes);
            }
        }
    }
    return samples;
}

/// Random samples, with each plane in a memory of its own, at a random offset and stride, and perhaps upside down.
Owned<GstBuffer> scattered_frame(const GstVideoInfo& info, std::mt19937& random, bool is_upside_down) {
    Owned<GstBuffer> buffer(gst_buffer_new());
    gsize offsets[GST_VIDEO_MAX_PLANES] = {};
    gint strides[GST_VIDEO_MAX_PLANES] = {};
    for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES(&info); ++plane) {
        const gint stride = info.stride[plane] + static_cast<gint>(random() % 9);
        const gsize lead = random() % 7;
        offsets[plane] = gst_buffer_get_size(buffer.get()) + lead + (is_upside_down ? (info.height - 1) * stride : 0);
        strides[plane] = is_upside_down ? -stride : stride;
        const Samples bytes = random_samples(lead + stride * info.height, static_cast<std::uint32_t>(random()));
        gst_buffer_append_memory(buffer.get(), gst_buffer_get_memory(buffer_of(bytes).get(), 0));
    }
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(&info), info.width,
                                   info.height, GST_VIDEO_INFO_N_PLANES(&info), offsets, strides);
    return buffer;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gstreamer)

BOOST_AUTO_TEST_CASE(each_format_means_the_same_to_both_libraries) {
    std::mt19937 random(1);
    for (const std::string& name : supported_formats()) {
        BOOST_TEST_INFO_SCOPE(name);
        const GstVideoInfo info = info_of(raw_caps(name, 13, 7));
        const PixelInfo& pixels = pixel_info(rondo::gstreamer::pixels_for(GST_VIDEO_INFO_FORMAT(&info)).value());
        BOOST_TEST(pixels.bits == info.finfo->depth[0]);
        BOOST_TEST(pixels.shift == info.finfo->shift[0]);
        BOOST_TEST((pixels.model == ColourModel::rgb) == GST_VIDEO_INFO_IS_RGB(&info));
        const Owned<GstBuffer> buffer = scattered_frame(info, random, random() % 2 == 0);
        const HostFrame frame = rondo::gstreamer::map_frame(buffer.get(), info, {pixels.format, 13, 7}, GST_MAP_READ);
        BOOST_TEST(components_in(frame) == components_in(buffer.get(), info));
    }
}

RONDO_DEVICE_TEST(frames_of_any_size_and_layout_come_through) {
    std::mt19937 random(2);
    Rig rig(rondo_on(device));
    for (const std::string& name : supported_formats()) {
        for (const unsigned most : {3, 70}) {
            const std::size_t width = 1 + random() % most;
            const std::string caps = raw_caps(name, width, 1 + random() % most);
            const GstVideoInfo info = info_of(caps);
            rig.set_input(caps);
            // PoCL compiles the kernel that turns rows over for each shape anew.
            const Owned<GstBuffer> input = scattered_frame(info, random, name == "BGR" && most > 3);
            const Rig::Frame output = rig.pass(Owned<GstBuffer>(gst_buffer_ref(input.get())));
            BOOST_TEST(components_in(output.buffer.get(), info) == components_in(input.get(), info), caps);
            BOOST_TEST(gst_buffer_is_writable(input.get()));
            BOOST_TEST(gst_buffer_is_writable(output.buffer.get()));
        }
    }
}

RONDO_DEVICE_TEST(a_buffer_that_holds_no_frame_is_an_error) {
    const auto refusal = [&](std::size_t bytes, GstVideoFormat format, gint stride) {
        const Rig rig(rondo_on(device), raw_caps("GRAY8", 16, 16));
        Owned<GstBuffer> buffer = buffer_of(Samples(bytes));
        if (format != GST_VIDEO_FORMAT_UNKNOWN) {
            gst_buffer_add_video_meta(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, format, 16, 16)->stride[0] = stride;
        }
        BOOST_TEST(rig.push(std::move(buffer)) == GST_FLOW_ERROR);
        return rig.take_error();
    };
    BOOST_TEST(refusal(255, GST_VIDEO_FORMAT_UNKNOWN, 0).starts_with("a buffer of 255 bytes"));
    BOOST_TEST(refusal(1024, GST_VIDEO_FORMAT_RGBA, 64).starts_with("a buffer's video meta says 16x16 RGBA"));
    for (const gint stride : {17, 15, 0, -16}) {
        BOOST_TEST(refusal(256, GST_VIDEO_FORMAT_GRAY8, stride).starts_with("plane 0 of a buffer"), stride);
    }
}

RONDO_DEVICE_TEST(the_offered_pool_is_pinned_and_nothing_more_is_allocated) {
    const std::string caps = raw_caps("I420", 256, 128);
    Owned<GstBuffer> kept;
    Samples picture;
    {
        Rig rig(rondo_on(device), caps);
        const auto pass = [&](std::uint32_t seed) {
            picture = random_samples(info_of(caps).size, seed);
            Owned<GstBuffer> buffer(gst_harness_create_buffer(rig.harness(), picture.size()));
            BOOST_TEST_REQUIRE((buffer->pool != nullptr));
            gst_buffer_fill(buffer.get(), 0, picture.data(), picture.size());
            // As a decoder does while it still holds the frame.
            return rig.pass(Owned<GstBuffer>(gst_buffer_copy_deep(buffer.get()))).buffer;
        };
        pass(0);
        const rondo::Counters before = device.counters();
        for (std::uint32_t seed = 1; seed < 10; ++seed) pass(seed);
        kept = pass(10);
        const rondo::Counters after = device.counters();
        BOOST_TEST(after.uploaded_bytes - before.uploaded_bytes == 10 * picture.size());
        BOOST_TEST(after.pageable_bytes == before.pageable_bytes);
        BOOST_TEST(after.host_copied_bytes == before.host_copied_bytes);
        BOOST_TEST(after.host_allocations == before.host_allocations);
        BOOST_TEST(after.device_allocations == before.device_allocations);
    }
    BOOST_TEST(samples_in(kept.get()) == picture, "a frame outlives the element");
    kept.reset(gst_buffer_copy_region(kept.get(), GST_BUFFER_COPY_MEMORY, 100, 50));
    BOOST_TEST(samples_in(kept.get()) == Samples(picture.begin() + 100, picture.begin() + 150));
}

BOOST_AUTO_TEST_SUITE_END()
