// Negotiation runs no kernel, so these cases are cheap.

#include "gstreamer/colorimetry.hpp"
#include "gstreamer/rig.hpp"

using namespace rondo::test;

namespace {

constexpr const char* display_of_4000_nits =
    "mastering-display-info=(string)34000:16000:13250:34500:7500:3000:15635:16450:40000000:50";

std::string hdr10_caps(const std::string& more) {
    return raw_caps("P010_10LE", 3840, 2160, "colorimetry=bt2100-pq," + more);
}

struct CapsCase {
    std::string input;
    std::string chain;
    std::string output;
    std::vector<std::string> absent{};
};

std::vector<CapsCase> caps_cases() {
    const std::string hd = raw_caps("I420", 1920, 1080);
    const std::string dv = raw_caps(
        "Y41B", 720, 480, "pixel-aspect-ratio=32/27,interlace-mode=interleaved,field-order=bottom-field-first");
    const std::string hdr = hdr10_caps(std::string(display_of_4000_nits) + ",content-light-level=(string)2000:400");
    return {
        {hd, "resize=1280x720,convert=nv12",
         "format=NV12,width=1280,height=720,framerate=50/1,pixel-aspect-ratio=1/1,colorimetry=bt709,chroma-site=mpeg2"},
        // Unstated, these would be taken for BT.601 at this size, and for BT.709 at the next.
        {hd, "resize=640x0", "format=I420,width=640,height=360,colorimetry=bt709,chroma-site=mpeg2"},
        {raw_caps("I420", 640, 360), "resize=1280x720", "colorimetry=bt601,chroma-site=jpeg"},
        {hd, "resize=1440x1080", "pixel-aspect-ratio=4/3"},
        {hd, "convert=bgrx", "format=BGRx,colorimetry=(string)1:1:5:1", {"chroma-site"}},
        {hd, "convert=rgb:transfer=srgb", "format=RGB,colorimetry=sRGB"},
        {hd, "convert=nv12:matrix=bt601:range=full:siting=centre", "colorimetry=(string)1:4:5:1,chroma-site=jpeg"},
        {raw_caps("RGBA", 64, 48), "convert=yuv420p", "format=I420,colorimetry=(string)2:3:7:1,chroma-site=mpeg2"},
        {raw_caps("YV12", 64, 48, "colorimetry=smpte240m,chroma-site=dv"), "crop=32x32",
         "format=YV12,width=32,colorimetry=smpte240m,chroma-site=dv"},
        {raw_caps("YV12", 64, 48), "convert=yuv420p", "format=I420"},
        {dv, "resize=1280x720", "pixel-aspect-ratio=1/1,interlace-mode=interleaved,field-order=bottom-field-first"},
        {dv, "flip_vertically", "interlace-mode=interleaved,field-order=top-field-first"},
        {dv, "letterbox=640x640", "pixel-aspect-ratio=1/1,interlace-mode=progressive", {"field-order"}},
        {hdr, "resize=1920x0",
         "colorimetry=bt2100-pq,content-light-level=(string)2000:400," + std::string(display_of_4000_nits)},
        {hdr, "convert=nv12", "format=NV12,colorimetry=bt709", {"mastering-display-info", "content-light-level"}},
        {hdr,
         "convert=p010:peak_nits=600",
         "colorimetry=bt2100-pq,content-light-level=(string)600:0",
         {"mastering-display-info"}},
        {hdr, "convert=p010:transfer=hlg", "colorimetry=bt2100-hlg", {"mastering-display-info"}},
    };
}

/// What a frame of `caps` ends the stream with.
std::string refusal_of(const Rig& rig, const std::string& caps) {
    rig.set_input(caps);
    BOOST_TEST(rig.push(buffer_of(Samples(info_of(caps).size))) < GST_FLOW_EOS);
    return rig.take_error();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gstreamer)

RONDO_DEVICE_TEST(caps_say_what_the_chain_gives) {
    for (const CapsCase& test : caps_cases()) {
        const Rig rig(rondo_on(device, "chain=\"" + test.chain + "\""), test.input);
        BOOST_TEST_INFO(test.chain);
        BOOST_TEST(rig.gives(test.output, test.absent));
    }
}

BOOST_AUTO_TEST_CASE(the_peak_comes_from_the_caps) {
    const auto peak_of = [](const std::string& more) {
        return rondo::gstreamer::colour_of(parse_caps(hdr10_caps(more)).get(), info_of(hdr10_caps(more))).peak_nits;
    };
    const std::string display = display_of_4000_nits;
    BOOST_TEST(peak_of(display + ",content-light-level=(string)2000:400") == 2000);
    BOOST_TEST(peak_of(display + ",content-light-level=(string)0:0") == 4000);
    BOOST_TEST(peak_of("mastering-display-info=(string)1:1:1:1:1:1:1:1:1000:1") == 1000);
}

RONDO_DEVICE_TEST(the_source_is_asked_for_what_the_chain_leaves_alone) {
    const auto asked_for = [&](const std::string& chain, const std::string& fields) {
        const Rig rig(rondo_on(device, "chain=\"" + chain + "\""));
        rig.set_output(raw_caps("NV12", 320, 200));
        const Owned<GstCaps> asked(gst_pad_peer_query_caps(rig.harness()->srcpad, nullptr));
        BOOST_TEST_REQUIRE(!gst_caps_is_empty(asked.get()));
        return gst_caps_is_subset(asked.get(), parse_caps("video/x-raw," + fields).get()) != FALSE;
    };
    BOOST_TEST(asked_for("blur=2", "format=NV12,width=320,height=200,framerate=50/1"));
    BOOST_TEST(asked_for("convert=nv12", "width=320,height=200"));
    BOOST_TEST(!asked_for("convert=nv12", "format=NV12"));
    for (const char* chain : {"resize=320x200", "crop=320x200:x=900", "pad=320x200", "upright"}) {
        BOOST_TEST(asked_for(chain, "format=NV12,framerate=50/1"), chain);
        BOOST_TEST(!asked_for(chain, "width=320"), chain);
    }
}

RONDO_DEVICE_TEST(the_next_element_is_offered_what_the_chain_fixes) {
    const Rig rig(rondo_on(device, "chain=resize=320x200,convert=rgba"));
    const Owned<GstCaps> offered(gst_pad_peer_query_caps(rig.harness()->sinkpad, nullptr));
    BOOST_TEST(!gst_caps_is_empty(offered.get()));
    BOOST_TEST(gst_caps_is_subset(offered.get(), parse_caps("video/x-raw,format=RGBA,width=320,height=200").get()));
}

RONDO_DEVICE_TEST(what_cannot_work_is_an_error_on_the_bus) {
    const std::string small = raw_caps("I420", 64, 48);
    const CapsCase refusals[] = {
        {small, "resise=8x8", "resize"},
        {small, "crop=100x100", "64x48"},
        {small, "convert=rgb_planar_float", "GStreamer has no format"},
        {small, "convert=nv12:matrix=ycgco", "matrix GStreamer's caps cannot state"},
        {small, "convert=nv12:siting=bottom", "siting GStreamer's caps cannot state"},
        {small, "map='no_such_function(x)'", "no_such_function"},
        {raw_caps("RGB", 64, 48, "colorimetry=(string)2:1:7:1"), "", "RGB of limited range"},
        {raw_caps("GRAY8", 70000, 2), "", "65536"},
    };
    for (const CapsCase& test : refusals) {
        const Rig rig(rondo_on(device));
        rig.set("chain", test.chain);
        const std::string error = refusal_of(rig, test.input);
        BOOST_TEST(error.find(test.output) != std::string::npos, test.chain << ": " << error);
    }

    const Rig rig(rondo_on(device, "chain=convert=nv12"));
    rig.set_output("video/x-raw,format=RGB");
    const std::string error = refusal_of(rig, small);
    BOOST_TEST((error.find("NV12") != std::string::npos && error.find("RGB") != std::string::npos), error);
}

RONDO_DEVICE_TEST(a_good_chain_mends_a_stream_that_a_bad_one_stopped) {
    const Samples picture = random_samples(64 * 48, 1);
    Rig rig(rondo_on(device), raw_caps("GRAY8", 64, 48));
    rig.pass(buffer_of(picture));
    rig.set("chain", "blur=much");
    BOOST_TEST(rig.push(buffer_of(picture, 1)) == GST_FLOW_ERROR);
    BOOST_TEST(rig.take_error().find("much") != std::string::npos);
    BOOST_TEST(rig.take_frames().empty());
    rig.set("chain", "");
    rig.flush();
    BOOST_TEST(samples_in(rig.pass(buffer_of(picture, 2)).buffer.get()) == picture);
}

BOOST_AUTO_TEST_SUITE_END()
